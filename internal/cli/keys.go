package cli

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nsx/internal/gateway/approval"
	"nsx/internal/op"
	"nsx/internal/signin/keys"
	"nsx/internal/table"
	"nsx/internal/team/people"
)

func keysCommand(e *env) *cobra.Command {
	cmd := group("keys", "Make and rotate the keys that encrypt a team's NetSuite tokens", newKeyCommand(e), reencryptCommand(e))
	cmd.Long = `A team's gateway stores NetSuite's tokens encrypted. Its keys come from --key-file, from the file that
` + keys.FileVariable + ` names, or from ` + keys.Variable + `, between commas or lines. The first encrypts, and all decrypt.
Keep them apart from the database's backups. Without them, everyone must sign in again.

To rotate with nobody signed out, restarting the replicas one by one after each change of the keys:
  1. Add a new key after the old one.
  2. Move it to the front.
  3. Run "nsx keys reencrypt".
  4. Remove the old key.
With one replica, begin at 2.`
	return cmd
}

func declareKeyFile(flags *pflag.FlagSet, path *string) {
	flags.StringVar(path, "key-file", "", "a `file` of the keys that encrypt NetSuite's tokens (default: $"+keys.Variable+", or the file that $"+keys.FileVariable+" names)")
}

func newKeyCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:     "new",
		Short:   "Print a new key",
		Long:    "Print a new key. nsx keeps no copy of it.",
		Example: "  (umask 077; nsx keys new >> nsx.keys)",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			made := struct {
				Key string `json:"key"`
				ID  string `json:"id"`
			}{Key: keys.New()}
			ring, err := keys.Parse(made.Key)
			if err != nil {
				return err
			}
			made.ID = ring.ID()
			return op.Text(made, "%s\n", made.Key).Show(e.display(cmd))
		},
	}
}

func reencryptCommand(e *env) *cobra.Command {
	var keyFile string
	var drop bool
	cmd := &cobra.Command{
		Use:   "reencrypt",
		Short: "Put every stored token under the first key",
		Long: `Encrypt the tokens of every sign-in again, under the first key, so that the others can be removed.
Gateways can run meanwhile, once they all have that key first. If a key is missing, the command stops and nothing is lost.`,
		Example: "  nsx keys reencrypt --key-file nsx.keys --database postgres://nsx@db.example.com/nsx",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ring, err := keys.Load(keyFile)
			if err != nil {
				return err
			}
			count, err := people.NewRegistry(e.store).Reencrypt(cmd.Context(), ring, drop, approval.LocalUser())
			if err != nil {
				return err
			}
			text := fmt.Sprintf("Re-encrypted %s under the key %s; %d had it already. No other key is needed now.\n", table.Count(count.Reencrypted, "sign-in"), ring.ID(), count.Unchanged)
			if count == (keys.Count{}) {
				text = noSignIns(e) + "\n"
			}
			if count.Unreadable > 0 {
				text += fmt.Sprintf("Ended %s that no key opens.\n", table.Count(count.Unreadable, "sign-in"))
			}
			return op.Text(struct {
				Key string `json:"key_id"`
				keys.Count
			}{ring.ID(), count}, "%s", text).Show(e.display(cmd))
		},
	}
	declareKeyFile(cmd.Flags(), &keyFile)
	cmd.Flags().BoolVar(&drop, "drop-unreadable", false, "end the sign-ins that no key opens; those people must sign in again")
	return cmd
}
