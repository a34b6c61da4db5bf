package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nsx/internal/gateway/approval"
	"nsx/internal/guard"
	"nsx/internal/op"
	"nsx/internal/table"
	"nsx/internal/team/people"
)

func signInsCommand(e *env) *cobra.Command {
	return group("signins", "List and revoke people's sign-ins at a team's gateway", listSignInsCommand(e), revokeCommand(e))
}

const personHelp = "by `id`, such as 1234567:42, or by the internal id of their employee record alone"

func listSignInsCommand(e *env) *cobra.Command {
	var person string
	var withEnded bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List who is signed in to NetSuite, and under which role",
		Long: `List the sign-ins that people made at "nsx gateway --public-url". A person has one for each role, which their
clients and browsers share. Times are UTC. One that NetSuite has ended shows as live until it is next used.
"nsx doctor" lists those of "nsx login".`,
		Example: "  nsx signins list --all --person 42",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			all, err := people.NewRegistry(e.store).List(cmd.Context())
			if err != nil {
				return err
			}
			stored := len(all)
			all = slices.DeleteFunc(all, func(s people.SignIn) bool {
				return s.Ended != "" && !withEnded || cmd.Flags().Changed("person") && !s.Person.Is(person)
			})
			return op.Report(signInList{all}, func(d op.Display) error {
				switch {
				case stored == 0:
					_, err = fmt.Fprintln(d.Out, noSignIns(e))
				case len(all) == 0:
					_, err = fmt.Fprintln(d.Out, "No sign-in matches. `nsx signins list --all` shows every one, with those that have ended.")
				default:
					err = signInTable(all, withEnded).WriteText(d.Out, table.ForTerminal())
				}
				return err
			}).Show(e.display(cmd))
		},
	}
	cmd.Flags().StringVar(&person, "person", "", "only one person's, "+personHelp)
	cmd.Flags().BoolVar(&withEnded, "all", false, "also those that ended in the last 30 days, with the reason")
	return cmd
}

type signInList struct {
	SignIns []people.SignIn `json:"sign_ins"`
}

// noSignIns names the store, since the likely slip is a missing --database.
func noSignIns(e *env) string {
	if e.store.Shared() {
		return "This database has no sign-ins."
	}
	return "This data folder has no sign-ins. If the gateway has --database, give the same one here."
}

func signInTable(all []people.SignIn, withEnded bool) *table.Table {
	const minute = "2006-01-02 15:04"
	names := []string{"id", "person", "name", "role", "signed in", "renewed"}
	if withEnded {
		names = append(names, "ended")
	}
	rows := make([][]string, len(all))
	for i, s := range all {
		who, ended := s.Person, ""
		if s.Ended != "" {
			ended = s.EndedAt.Format(minute) + ", " + s.Ended
		}
		role := strings.TrimSpace(who.Role + " " + who.RoleName)
		rows[i] = []string{s.ID, who.ID, who.Name, role, s.SignedInAt.Format(minute), s.RenewedAt.Format(minute), ended}[:len(names)]
	}
	return table.OfText(names, rows...)
}

func revokeCommand(e *env) *cobra.Command {
	var person string
	cmd := &cobra.Command{
		Use:   "revoke [ID...]",
		Short: "End sign-ins, by their ids or all of one person",
		Long: `End sign-ins on every replica at once, and delete their NetSuite tokens. Each client's token and browser session
that came of them is dead for good, their waiting writes are dropped, and the person's unused approvals are taken back.
They can sign in again: to keep them out, take the role away in NetSuite. Each revocation goes into the audit log.`,
		Example: "  nsx signins revoke s-k3v6q2m7x4d5h2ab\n  nsx signins revoke --person 1234567:42",
		RunE: func(cmd *cobra.Command, ids []string) error {
			if (person == "") == (len(ids) == 0) {
				return op.Usagef("give the ids of sign-ins, or --person; `nsx signins list` shows both")
			}
			all, err := people.NewRegistry(e.store).List(cmd.Context())
			if err != nil {
				return err
			}
			if len(all) == 0 {
				return fmt.Errorf("nothing was revoked. %s", noSignIns(e))
			}
			if ids, err = chooseSignIns(all, ids, person); err != nil {
				return err
			}
			var revoked []people.SignIn
			for _, id := range ids {
				ended, err := revoke(cmd.Context(), e, id)
				if err != nil {
					return fmt.Errorf("at sign-in %s: %w", id, err)
				}
				revoked = append(revoked, ended...)
			}
			var text strings.Builder
			for _, s := range revoked {
				fmt.Fprintf(&text, "Revoked %s of %s.\n", s.ID, s.Person)
			}
			return op.Text(signInList{revoked}, "%s", cmp.Or(text.String(), "Nothing to revoke: it had all ended before.\n")).Show(e.display(cmd))
		},
	}
	cmd.Flags().StringVar(&person, "person", "", "every sign-in of one person, "+personHelp)
	return cmd
}

// revoke ends a sign-in with the writes that it left waiting, which signing in again would otherwise take up.
func revoke(ctx context.Context, e *env, id string) ([]people.SignIn, error) {
	ended, err := people.NewRegistry(e.store).Revoke(ctx, id, approval.LocalUser())
	for _, signIn := range ended {
		err = errors.Join(err, approval.Queue{Guard: guard.New(e.store)}.Revoke(ctx, signIn.Person.ID, signIn.Person.Role))
	}
	return ended, err
}

// chooseSignIns returns the ids of a person's sign-ins, or checks those given.
func chooseSignIns(all []people.SignIn, ids []string, person string) ([]string, error) {
	const look = "nothing was revoked, and `nsx signins list` shows the ids"
	for _, id := range ids {
		if !slices.ContainsFunc(all, func(s people.SignIn) bool { return s.ID == id }) {
			return nil, fmt.Errorf("there is no sign-in %s; %s", table.Quote(id, 40), look)
		}
	}
	if person == "" {
		return ids, nil
	}
	var named string
	for _, s := range all {
		if !s.Person.Is(person) {
			continue
		}
		if named != "" && named != s.Person.ID {
			return nil, op.Usagef("%s could be %s or %s; give the whole id", table.Quote(person, 40), named, s.Person.ID)
		}
		named, ids = s.Person.ID, append(ids, s.ID)
	}
	if named == "" {
		return nil, fmt.Errorf("no person %s has signed in; %s", table.Quote(person, 40), look)
	}
	return ids, nil
}
