package people

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"nsx/internal/signin"
	"nsx/internal/signin/keys"
)

// ErrSignedOut means that there is no live sign-in, and the person must sign in again.
// Any other error means that nsx cannot tell, and must not cost them their sign-in.
var ErrSignedOut = errors.New("not signed in to NetSuite")

func signedOut(reason string) error {
	return fmt.Errorf("%w (%s); connect again to sign in", ErrSignedOut, reason)
}

// Lookup returns a live sign-in of this gateway's, with one query. It fails with [ErrSignedOut] if there is none.
func (p *People) Lookup(ctx context.Context, id string) (SignIn, error) {
	found, err := p.liveRow(ctx, id)
	if err != nil {
		return SignIn{}, err
	}
	p.lookedUp.Store(id, reading{found, time.Now()})
	return found.SignIn, nil
}

// reading spares a call a second query for the row that admitted it a moment ago.
type reading struct {
	row row
	at  time.Time
}

const readingLasts = time.Second

func (p *People) liveRow(ctx context.Context, id string) (row, error) {
	found, err := p.query(ctx, `WHERE id = ? AND server = ?`, id, p.netSuite.Origin())
	switch {
	case err != nil:
	case len(found) == 0:
		err = signedOut("there is no such sign-in")
	case found[0].Ended != "":
		err = signedOut(found[0].Ended)
	default:
		return found[0], nil
	}
	p.lookedUp.Delete(id)
	return row{}, err
}

// Transport returns base with a sign-in's token added to requests for the connector, and to no others.
// It holds no state. A request fails with [ErrSignedOut] once the sign-in has ended.
func (p *People) Transport(signInID string, base http.RoundTripper) http.RoundTripper {
	return signin.NewTransport(keeper{p, signInID}, base)
}

// Renew renews a sign-in's token if that is due, or waits for whoever is at it. [People.Transport] does so too.
func (p *People) Renew(ctx context.Context, signInID string) error {
	_, err := keeper{p, signInID}.Access(ctx, "")
	return err
}

// keeper has the tokens of one sign-in.
type keeper struct {
	people *People
	id     string
}

func (k keeper) IsFor(address *url.URL) bool { return k.people.netSuite.IsConnector(address) }

func (k keeper) Access(ctx context.Context, rejected string) (string, error) {
	if last, ok := k.people.lookedUp.Load(k.id); ok && rejected == "" {
		if last, ok := last.(reading); ok && time.Since(last.at) < readingLasts {
			if tokens, err := last.row.tokens(k.people.options.Keys); err == nil && tokens.IsFresh() {
				return tokens.Access, nil
			}
		}
	}
	tokens, err := signin.Renewer{Keeper: k, Patience: signin.DatabasePatience}.Current(ctx, rejected)
	return tokens.Access, err
}

// Refused ends the sign-in, as its role has lost the connector, unless the token merely aged on its way.
func (k keeper) Refused(ctx context.Context, access string) error {
	tokens, _, err := k.Load(ctx)
	if err != nil {
		return err
	}
	if tokens.Access == access && tokens.IsFresh() && tokens.Renewal == "" {
		if ended, err := k.Swap(ctx, tokens, signin.Tokens{}, signin.RefusedAnew); err != nil {
			return err
		} else if ended {
			return signedOut(signin.RefusedAnew)
		}
	}
	return errors.New("NetSuite turned the token down while it was being renewed, and did nothing; try again")
}

func (k keeper) Load(ctx context.Context) (signin.Tokens, signin.Client, error) {
	found, err := k.people.liveRow(ctx, k.id)
	if err != nil {
		return signin.Tokens{}, signin.Client{}, err
	}
	tokens, err := found.tokens(k.people.options.Keys)
	if errors.Is(err, keys.ErrDamaged) {
		err = k.endDamaged(ctx, found)
	}
	// A token is renewed by the record that it was issued to.
	client := k.people.netSuite.Client()
	client.ID = found.clientID
	return tokens, client, err
}

// endDamaged ends a sign-in whose tokens the right key does not open, so that its clients sign in again.
func (k keeper) endDamaged(ctx context.Context, damaged row) error {
	err := k.people.store.Update(ctx, schema, func(tx *sql.Tx) error {
		same, err := selectRows(ctx, tx, `WHERE id = ? AND tokens = ?`, k.id, damaged.sealed)
		if err != nil || len(same) == 0 {
			return err
		}
		return endRow(ctx, tx, &damaged.SignIn, keys.ErrDamaged.Error())
	})
	if err != nil {
		return err
	}
	if damaged.Ended != "" {
		k.auditEnd(ctx, damaged.SignIn)
	}
	return fmt.Errorf("%w: %w", ErrSignedOut, keys.ErrDamaged)
}

func (k keeper) auditEnd(ctx context.Context, ended SignIn) {
	if err := k.people.audit(ctx, outcomeEnded, "", ended); err != nil {
		k.people.options.Log.Error("the end of a sign-in was not audited", "sign_in", k.id, "error", err)
	}
}

func (k keeper) Swap(ctx context.Context, old, next signin.Tokens, endReason string) (swapped bool, err error) {
	ring := k.people.options.Keys
	var signIn SignIn
	err = k.people.store.UpdateDurably(ctx, schema, func(tx *sql.Tx) error {
		found, err := selectRows(ctx, tx, `WHERE id = ? AND ended_at = 0`, k.id)
		if err != nil || len(found) == 0 {
			return err
		}
		stored, err := found[0].tokens(ring)
		if err != nil || !stored.Is(old) {
			return err
		}
		swapped, signIn = true, found[0].SignIn
		if endReason != "" {
			return endRow(ctx, tx, &signIn, endReason)
		}
		sealed, err := next.Seal(ring, signIn.place())
		if err != nil {
			return err
		}
		if next.Access != old.Access {
			signIn.RenewedAt = now()
		}
		_, err = tx.ExecContext(ctx, `UPDATE sign_ins SET tokens = ?, renewed_at = ? WHERE id = ?`, sealed, signIn.RenewedAt.UnixMilli(), k.id)
		return err
	})
	k.people.lookedUp.Delete(k.id)
	if err == nil && swapped && endReason != "" {
		k.auditEnd(ctx, signIn)
	}
	return swapped && err == nil, err
}
