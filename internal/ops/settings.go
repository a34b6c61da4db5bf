package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"nsx/internal/audit"
	"nsx/internal/config"
	"nsx/internal/guard"
	"nsx/internal/op"
)

func init() {
	declared.Add(op.Operation{
		Name: "config show", Summary: "Show the general settings, or with --connector those of one connector",
		ReadOnly: true, NoTool: forAdmins, Func: op.Do(showSettings),
	}, op.Operation{
		Name: "config set", Args: "KEY=VALUE:assignments...", Summary: "Change settings; an empty value resets one",
		Help: `They hold for all connectors, or with --connector for one. A change that loosens the guard needs a person
at a terminal. An environment or account_id that is set without one is shown as unconfirmed.`,
		Example: `  nsx config set inline_max_chars=8000
  nsx config set --connector sandbox environment=sandbox read_only=false write_types=customer,vendor
  nsx config set inline_max_chars=`,
		NoTool: forAdmins, Complete: completeSettings, Func: op.Do(setSettings),
	})
}

func completeSettings(_ context.Context, env *op.Env, _ []string) (names []string) {
	for _, setting := range config.Empty(env.Guard.AppSettings()...).Declared() {
		names = append(names, setting.Name+"=\t"+setting.Meaning)
	}
	return names
}

func showSettings(_ context.Context, env *op.Env, _ struct{}) (op.Answer, error) {
	file, err := env.Guard.Settings(env.Call)
	if err != nil {
		return nil, err
	}
	settings := file.For(env.Connector)
	return op.Report(settings, func(d op.Display) error {
		out := tabwriter.NewWriter(d.Out, 0, 0, 2, ' ', 0)
		fmt.Fprintln(out, "setting\tvalue\tfrom\tmeaning")
		for _, setting := range file.Declared() {
			fmt.Fprintf(out, "%s\t%s\t%s\t%s\n", setting.Name, setting.Text(settings), file.Source(env.Connector, setting.Name), setting.Meaning)
		}
		fmt.Fprintf(out, "\nFile: %s\n", env.Guard.Store().Locate(config.Blob))
		if own := file.Connectors(); len(own) > 0 && env.Connector == "" {
			fmt.Fprintf(out, "With settings of their own (see --connector): %s\n", strings.Join(own, ", "))
		}
		return out.Flush()
	}), nil
}

type setRequest struct {
	Assignments []string `json:"assignments" help:"each KEY=VALUE"`
}

func setSettings(ctx context.Context, env *op.Env, request setRequest) (op.Answer, error) {
	known := config.Empty(env.Guard.AppSettings()...)
	var assignments []config.Assignment
	for _, written := range request.Assignments {
		assignment, err := known.ParseAssignment(written)
		if err != nil {
			return nil, op.Usage(err)
		}
		assignments = append(assignments, assignment)
	}
	settings, err := changeSettings(ctx, env, assignments)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	for _, assignment := range assignments {
		fmt.Fprintf(&text, "%s = %s (%s)\n", assignment.Setting.Name, assignment.Setting.Text(settings), cmp.Or(env.Connector, "general"))
	}
	if len(settings.Unconfirmed) > 0 {
		fmt.Fprintf(&text, "Unconfirmed: %s. Approval prompts say so until a person sets the same at a terminal.\n", strings.Join(settings.Unconfirmed, " and "))
	}
	return op.Text(settings, "%s", text.String()), nil
}

// changeSettings makes the assignments, audits them and returns the settings
// now in force. If they loosen the guard, a person must agree first.
func changeSettings(ctx context.Context, env *op.Env, assignments []config.Assignment) (config.Settings, error) {
	current, err := env.Guard.Settings(env.Call)
	if err != nil {
		return config.Settings{}, err
	}
	proposed, err := current.With(env.Connector, assignments)
	if err != nil {
		return config.Settings{}, err
	}
	// Asked before the lock is taken: a person may leave the question open for long.
	approved := config.Loosened(current, proposed)
	if len(approved) > 0 {
		if err := env.Shell.Confirm("loosening the guard through " + strings.Join(approved, " and ")); err != nil {
			return config.Settings{}, err
		}
	}

	var settings config.Settings
	err = config.Update(ctx, env.Guard.Store(), env.Guard.AppSettings(), func(before *config.File) (*config.File, error) {
		after, err := before.With(env.Connector, assignments)
		if err != nil {
			return nil, err
		}
		loosened := config.Loosened(before, after)
		if !slices.Equal(loosened, approved) {
			return nil, fmt.Errorf("the settings changed meanwhile; run the command again")
		}
		after.NoteConfirmation(before, env.Connector, assignments, env.Shell.AtTerminal)
		settings = after.For(env.Connector)
		return after, unlessTightening(env, auditChange(ctx, env, assignments, before.For(env.Connector), settings), loosened)
	})
	return settings, env.Guard.Store().Explain("", err)
}

// unlessTightening passes on a failure to audit only if the change loosens the
// guard. A broken log must not keep anyone from turning writes off.
func unlessTightening(env *op.Env, auditErr error, loosened []string) error {
	if auditErr == nil || len(loosened) > 0 {
		return auditErr
	}
	env.Shell.Warn(fmt.Sprintf("This change is missing from the audit log: %v.", auditErr))
	return nil
}

func auditChange(ctx context.Context, env *op.Env, assignments []config.Assignment, before, after config.Settings) error {
	given := guard.Args{}
	var changes []string
	for _, assignment := range assignments {
		setting := assignment.Setting
		given = given.WithText(setting.Name, assignment.Text)
		changes = append(changes, fmt.Sprintf("%s: %s → %s", setting.Name, setting.Text(before), setting.Text(after)))
	}
	return audit.New(env.Guard.Store()).Append(ctx, audit.Event{
		Kind:      audit.Settings,
		Session:   env.Session,
		Scope:     after.Scope(env.Connector),
		Arguments: given.JSON(),
		Message:   strings.Join(changes, "; "),
	})
}
