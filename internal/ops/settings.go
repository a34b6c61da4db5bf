package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/audit"
	"nsx/internal/config"
	"nsx/internal/guard"
	"nsx/internal/netsuite/rules"
)

// ChangeSettings makes the assignments, audits them and returns the settings
// now in force. If they loosen the guard, approve must agree first.
func (o Ops) ChangeSettings(ctx context.Context, assignments []config.Assignment, atTerminal bool, approve func(loosened []string) error) (config.Settings, error) {
	current, err := config.Load(o.Store.Path())
	if err != nil {
		return config.Settings{}, err
	}
	proposed, err := current.With(o.Connector, assignments)
	if err != nil {
		return config.Settings{}, err
	}
	if slices.ContainsFunc(assignments, func(a config.Assignment) bool { return a.Setting.Name == "rules" && a.Text != "" }) {
		if err := rules.ValidateActions(proposed.For(o.Connector).Rules); err != nil {
			return config.Settings{}, fmt.Errorf("rules: %w", err)
		}
	}
	// Asked before the lock is taken: a person may leave the question open for long.
	approved := config.Loosened(current, proposed)
	if len(approved) > 0 {
		if err := approve(approved); err != nil {
			return config.Settings{}, err
		}
	}

	var settings config.Settings
	err = config.Update(o.Store.Path(), func(before *config.File) (*config.File, error) {
		after, err := before.With(o.Connector, assignments)
		if err != nil {
			return nil, err
		}
		loosened := config.Loosened(before, after)
		if !slices.Equal(loosened, approved) {
			return nil, fmt.Errorf("the settings changed meanwhile; run the command again")
		}
		after.NoteConfirmation(before, o.Connector, assignments, atTerminal)
		settings = after.For(o.Connector)
		return after, o.unlessTightening(o.auditChange(ctx, assignments, before.For(o.Connector), settings), loosened)
	})
	return settings, o.Store.Explain("", err)
}

// unlessTightening passes on a failure to audit only if the change loosens the
// guard. A broken log must not keep anyone from turning writes off.
func (o Ops) unlessTightening(auditErr error, loosened []string) error {
	if auditErr == nil || len(loosened) > 0 {
		return auditErr
	}
	o.Warn(fmt.Sprintf("This change is missing from the audit log: %v.", auditErr))
	return nil
}

func (o Ops) auditChange(ctx context.Context, assignments []config.Assignment, before, after config.Settings) error {
	given := guard.Args{}
	var changes []string
	for _, assignment := range assignments {
		setting := assignment.Setting
		given = given.WithText(setting.Name, assignment.Text)
		changes = append(changes, fmt.Sprintf("%s: %s → %s", setting.Name, setting.Text(before), setting.Text(after)))
	}
	return audit.New(o.Store).Append(ctx, audit.Event{
		Kind:      audit.Settings,
		Session:   o.Session,
		Scope:     after.Scope(o.Connector),
		Arguments: given.JSON(),
		Message:   strings.Join(changes, "; "),
	})
}
