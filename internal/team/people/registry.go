package people

import (
	"context"
	"database/sql"
	"fmt"

	"nsx/internal/audit"
	"nsx/internal/config"
	"nsx/internal/store"
)

// Registry is the sign-ins of a store, as an admin sees them. Listing and revoking need no key.
type Registry struct{ store *store.Store }

// NewRegistry returns the registry of a store.
func NewRegistry(s *store.Store) Registry { return Registry{s} }

// List returns every sign-in, with those that have ended and are not yet swept, by person and then by age.
func (g Registry) List(ctx context.Context) ([]SignIn, error) {
	if !g.store.Exists(store.State) {
		return nil, nil
	}
	found, err := g.query(ctx, `ORDER BY account, length(entity), entity, signed_in_at, id`)
	all := make([]SignIn, len(found))
	for i, one := range found {
		all[i] = one.SignIn
	}
	return all, err
}

// Revoke ends a sign-in for good, and returns it unless it had ended before. by is who asks, for the audit log.
func (g Registry) Revoke(ctx context.Context, id, by string) (revoked []SignIn, err error) {
	err = g.store.UpdateDurably(ctx, schema, func(tx *sql.Tx) error {
		live, err := selectRows(ctx, tx, `WHERE id = ? AND ended_at = 0`, id)
		if err != nil || len(live) == 0 {
			return err
		}
		revoked = []SignIn{live[0].SignIn}
		return endRow(ctx, tx, &revoked[0], "revoked by an admin")
	})
	if err != nil {
		return nil, err
	}
	if err := g.audit(ctx, outcomeRevoked, by, revoked...); err != nil {
		return revoked, fmt.Errorf("the sign-in is revoked, but the audit log does not say so: %w", err)
	}
	return revoked, nil
}

func (g Registry) query(ctx context.Context, rest string, args ...any) ([]row, error) {
	db, err := g.store.Open(ctx, schema)
	if err != nil {
		return nil, err
	}
	found, err := selectRows(ctx, db, rest, args...)
	return found, g.store.Explain(store.State, err)
}

// The outcomes of an [audit.SignIn] event.
const (
	outcomeSignedIn = "signed-in"
	outcomeRevoked  = "revoked"
	outcomeEnded    = "ended"
)

func (g Registry) audit(ctx context.Context, outcome, by string, signIns ...SignIn) error {
	if len(signIns) == 0 {
		return nil
	}
	events := make([]audit.Event, len(signIns))
	for i, s := range signIns {
		events[i] = audit.Event{
			Kind: audit.SignIn, Outcome: outcome, By: by, Message: fmt.Sprintf("sign-in %s of %s", s.ID, s.Person),
			Scope: config.Scope{Connector: s.Connector, AccountID: s.Person.Account, Role: s.Person.Role, Caller: s.Person.ID},
		}
		if s.Ended != "" {
			events[i].Message += ": " + s.Ended
		}
	}
	return audit.New(g.store).Append(ctx, events...)
}
