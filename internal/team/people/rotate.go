package people

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"nsx/internal/signin"
	"nsx/internal/signin/keys"
	"nsx/internal/store"
)

// checkKeys fails if a live sign-in needs a key that the ring lacks.
func (g Registry) checkKeys(ctx context.Context, ring keys.Ring) error {
	live, err := g.query(ctx, `WHERE ended_at = 0`)
	for _, one := range live {
		// One damaged row is that person's trouble, and must not keep the gateway from starting.
		if _, err := one.tokens(ring); err != nil && !errors.Is(err, keys.ErrDamaged) {
			return err
		}
	}
	return err
}

// Reencrypt puts the tokens of every sign-in under the ring's first key, with those of `nsx login` in a database. Gateways can run meanwhile.
// With dropUnreadable it ends those that no key opens, and by is who asks, for the audit log.
func (g Registry) Reencrypt(ctx context.Context, ring keys.Ring, dropUnreadable bool, by string) (count keys.Count, err error) {
	if !g.store.Exists(store.State) {
		return count, nil
	}
	if err := signin.Reencrypt(ctx, g.store, ring, dropUnreadable, &count); err != nil {
		return keys.Count{}, err
	}
	var dropped []SignIn
	err = g.store.UpdateDurably(ctx, schema, func(tx *sql.Tx) error {
		live, err := selectRows(ctx, tx, `WHERE ended_at = 0`)
		if err != nil {
			return err
		}
		for _, one := range live {
			sealed, err := ring.Reseal(one.sealed, one.place(), &count)
			switch {
			case err != nil && !dropUnreadable:
				return fmt.Errorf("sign-in %s: %w", one.ID, err)
			case err != nil:
				err = endRow(ctx, tx, &one.SignIn, "no key opens its tokens")
				dropped = append(dropped, one.SignIn)
			case sealed != one.sealed:
				_, err = tx.ExecContext(ctx, `UPDATE sign_ins SET tokens = ? WHERE id = ?`, sealed, one.ID)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return keys.Count{}, err
	}
	return count, g.audit(ctx, outcomeRevoked, by, dropped...)
}
