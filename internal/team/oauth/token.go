package oauth

import (
	"context"
	"database/sql"
	"errors"

	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"nsx/internal/team/people"
)

func badGrant(description string) error {
	return oidc.ErrInvalidGrant().WithDescription("%s", description)
}

func deadGrant() error {
	return badGrant("the code or token has expired, was revoked, or is not this client's; connect again")
}

// CodeExchange gives a grant's first tokens.
func (p protocol) CodeExchange(ctx context.Context, r *op.ClientRequest[oidc.AccessTokenRequest]) (*op.Response, error) {
	if err := p.checkResource(r.Form); err != nil {
		return nil, err
	}
	t, err := p.presented(ctx, r.Client, code, r.Data.Code)
	if err != nil {
		return nil, err
	}
	// These come before the check for a replay, or whoever saw a code in a browser's history could end its grant.
	if r.Data.RedirectURI != t.grant.Redirect {
		return nil, badGrant("redirect_uri is not the one that the code was sent to")
	}
	if err := op.AuthorizeCodeChallenge(r.Data.CodeVerifier, &oidc.CodeChallenge{Challenge: t.grant.Challenge, Method: oidc.CodeChallengeMethodS256}); err != nil {
		return nil, err
	}
	return p.exchange(ctx, r.Data.Code, t)
}

// RefreshToken gives a grant's next tokens.
func (p protocol) RefreshToken(ctx context.Context, r *op.ClientRequest[oidc.RefreshTokenRequest]) (*op.Response, error) {
	if err := p.checkResource(r.Form); err != nil {
		return nil, err
	}
	t, err := p.presented(ctx, r.Client, refreshToken, r.Data.RefreshToken)
	if err != nil {
		return nil, err
	}
	switch t.state {
	case live:
		err = p.awaitTwins(ctx)
	case answering:
		err = p.awaitDelivery(ctx, r.Data.RefreshToken)
	case spent:
	}
	if err != nil {
		return nil, unavailable(err)
	}
	response, err := p.exchange(ctx, r.Data.RefreshToken, t)
	if err == nil {
		spendOnDelivery(ctx, t)
	}
	return response, err
}

// presented finds a client's code or refresh token, if the sign-in behind it still stands.
func (s *Server) presented(ctx context.Context, c op.Client, k kind, text string) (token, error) {
	t, err := s.readToken(ctx, text)
	switch {
	case errors.Is(err, errNotFound), err == nil && (t.kind != k || t.grant.Client != c.GetID()):
		return t, deadGrant()
	case err != nil:
		return t, unavailable(err)
	}
	_, err = s.people.Lookup(ctx, t.grant.SignIn)
	switch {
	case errors.Is(err, people.ErrSignedOut):
		return t, badGrant(errSignInEnded.Error())
	case err != nil:
		return t, unavailable(err)
	}
	return t, nil
}

// exchange reads the token again under the lock, and goes by what has become of it since it arrived.
func (s *Server) exchange(ctx context.Context, text string, arrived token) (*op.Response, error) {
	answer := oidc.AccessTokenResponse{TokenType: oidc.BearerToken, ExpiresIn: uint64(accessLife.Seconds()), Scope: []string{scope}}
	var t token
	var replayed bool
	err := s.store.UpdateDurably(ctx, grantSchema, func(tx *sql.Tx) (err error) {
		if t, err = s.findToken(ctx, tx, text); err != nil {
			return err
		}
		switch {
		case t.state == live, t.state == answering && arrived.state == answering: // its first use, or the answer to that was lost
			err = s.spend(ctx, tx, t)
		case t.kind == refreshToken && arrived.state == live: // a twin of its first use
		default:
			replayed = true
			return endGrant(ctx, tx, t.grant)
		}
		if err == nil {
			answer.AccessToken, answer.RefreshToken, err = s.addTokens(ctx, tx, t.grant)
		}
		return err
	})
	switch {
	case errors.Is(err, errNotFound):
		return nil, deadGrant()
	case err != nil:
		return nil, unavailable(err)
	case replayed:
		s.log.Warn("a code or refresh token came a second time, so its grant was ended", "caller", t.grant.Person, "client", t.grant.Client)
		return nil, badGrant("the code or token has been used before; connect again")
	}
	return op.NewResponse(&answer), nil
}

// Revocation ends the whole grant, whichever of its tokens is named. An unknown token is no error (RFC 7009).
func (p protocol) Revocation(ctx context.Context, r *op.ClientRequest[oidc.RevocationRequest]) (*op.Response, error) {
	t, err := p.readToken(ctx, r.Data.Token)
	switch {
	case errors.Is(err, errNotFound), err == nil && t.kind == code:
		return op.NewResponse(struct{}{}), nil
	case err != nil:
		return nil, unavailable(err)
	case t.grant.Client != r.Client.GetID():
		return nil, badGrant("the token is another client's")
	}
	if err := p.store.UpdateDurably(ctx, grantSchema, func(tx *sql.Tx) error { return endGrant(ctx, tx, t.grant) }); err != nil {
		return nil, unavailable(err)
	}
	p.log.Info("a client ended its grant", "caller", t.grant.Person, "client", t.grant.Client)
	return op.NewResponse(struct{}{}), nil
}
