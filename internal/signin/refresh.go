package signin

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"golang.org/x/oauth2"
)

// Keeper stores the tokens of one sign-in.
type Keeper interface {
	// Load fails once the sign-in has ended.
	Load(ctx context.Context) (Tokens, Client, error)
	// Swap stores next, durably, if old is still what is stored, and reports whether it was.
	// A reason ends the sign-in.
	Swap(ctx context.Context, old, next Tokens, endReason string) (bool, error)
}

// Renewer renews a sign-in's tokens, one renewal at a time among all who share its keeper.
//
// Sending a refresh token twice ends the sign-in at NetSuite. So a renewal first
// swaps the token for a note that it is under way, and only then sends it. No lock
// is held meanwhile, so none can be lost: whatever dies, the token is not there to send again.
type Renewer struct {
	Keeper Keeper
	// Patience is how long to keep trying to store new tokens, which exist nowhere else.
	Patience time.Duration
}

// DatabasePatience is a [Renewer.Patience] that outlasts a restart of the database.
const DatabasePatience = 2 * time.Minute

const (
	lostRenewal = "a renewal got no answer, and its token must not be sent twice"

	longestRenewal = requestTimeout + 5*time.Second
	renewalPoll    = 50 * time.Millisecond
	// overduePolls let a renewal that was kept from the database store its tokens before it is given up.
	overduePolls = 20
	storeRetry   = 200 * time.Millisecond
)

// Current returns tokens that should work. rejected is an access token that the server has turned down, or "".
func (r Renewer) Current(ctx context.Context, rejected string) (Tokens, error) {
	for overdue := 0; ; {
		tokens, client, err := r.Keeper.Load(ctx)
		if err != nil || tokens.Access != rejected && tokens.IsFresh() {
			return tokens, err
		}
		stillWorks := tokens.Access != rejected && time.Now().Before(tokens.ExpiresAt)
		if tokens.Renewal == "" || overdue > overduePolls {
			renewed, err := r.renew(ctx, tokens, client)
			switch {
			case errors.Is(err, errChanged):
				overdue = 0
				continue
			case err != nil && stillWorks && time.Now().Before(tokens.ExpiresAt):
				return tokens, nil
			}
			return renewed, err
		}
		if stillWorks {
			return tokens, nil
		}
		if time.Now().After(tokens.RenewalEnds) {
			overdue++
		}
		select {
		case <-time.After(renewalPoll):
		case <-ctx.Done():
			return Tokens{}, fmt.Errorf("waiting for another nsx to renew the sign-in: %w", ctx.Err())
		}
	}
}

// errChanged means that what is stored must be read again: it has been replaced, or has ended.
var errChanged = errors.New("the sign-in has changed")

func (r Renewer) renew(ctx context.Context, before Tokens, client Client) (Tokens, error) {
	if err := ctx.Err(); err != nil {
		return Tokens{}, err
	}
	// A caller that gives up must not make us lose the answer.
	ctx = context.WithoutCancel(ctx)
	switch {
	case before.Refresh == "" && before.Renewal != "":
		return Tokens{}, r.end(ctx, before, lostRenewal)
	case before.Refresh == "":
		return Tokens{}, r.end(ctx, before, "the server gave no way to renew it")
	}

	underWay, unchanged := before, before
	underWay.Renewal, underWay.RenewalEnds = rand.Text(), time.Now().Add(longestRenewal)
	unchanged.Renewal, unchanged.RenewalEnds = "", time.Time{}
	if !client.mayResend(before) {
		underWay.Refresh = ""
	}
	switch swapped, err := r.Keeper.Swap(ctx, before, underWay, ""); {
	case err != nil:
		// A database that went away may have committed first. The token was not sent, so it can go back.
		go r.undo(ctx, underWay, unchanged)
		return Tokens{}, fmt.Errorf("cannot renew the sign-in, because it cannot be saved: %w", err)
	case !swapped:
		return Tokens{}, errChanged
	}

	token, sent, err := client.refresh(ctx, before.Refresh)
	if err == nil {
		after := before.with(token)
		return after, r.store(ctx, underWay, after, "")
	}
	refusal, refused := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case !sent:
		err = fmt.Errorf("cannot reach the server to renew the sign-in: %w; try again", err)
	case refused && (!client.mayResend(before) || refusal.ErrorCode == "invalid_grant" || refusal.ErrorCode == "invalid_request"):
		return Tokens{}, r.end(ctx, underWay, "the server refused to renew it: "+describeRefusal(refusal))
	case refused:
		err = fmt.Errorf("the server did not renew the sign-in (%s); try again, and if it lasts, have an admin check the client's secret", describeRefusal(refusal))
	case client.mayResend(before):
		err = errors.New("the server gave no answer to a renewal of the sign-in; try again")
	default:
		return Tokens{}, r.end(ctx, underWay, lostRenewal)
	}
	return Tokens{}, errors.Join(err, r.store(ctx, underWay, unchanged, ""))
}

func (r Renewer) undo(ctx context.Context, underWay, unchanged Tokens) {
	if r.Patience > 0 {
		_ = r.store(ctx, underWay, unchanged, "") // if this fails too, the sign-in ends as a lost renewal
	}
}

func (r Renewer) end(ctx context.Context, stored Tokens, reason string) error {
	if err := r.store(ctx, stored, Tokens{ClientSecret: stored.ClientSecret}, reason); err != nil {
		return err
	}
	return errChanged
}

// store outlasts a restart of the database.
func (r Renewer) store(ctx context.Context, old, next Tokens, endReason string) error {
	for giveUp := time.Now().Add(r.Patience); ; time.Sleep(storeRetry) {
		swapped, err := r.Keeper.Swap(ctx, old, next, endReason)
		if err == nil && !swapped {
			return errChanged
		}
		if err == nil || !time.Now().Before(giveUp) {
			return err
		}
	}
}
