package oauth

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"unicode/utf8"

	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"nsx/internal/table"
)

const longestState = 4096

// arrival is what is known of a request to connect before the library sees it.
type arrival struct {
	client  *client
	browser string
}

type arrivalKey struct{}

// checkArrival finds the client and checks its redirect. Until both are known
// good nothing can be sent to the client, so a fault is told to the person on a page.
func (s *Server) checkArrival(library http.Handler) http.HandlerFunc {
	const title = "This app cannot be connected"
	return func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		for name, values := range query {
			if len(values) > 1 && name != "resource" {
				s.site.Error(w, r, http.StatusBadRequest, title, fmt.Sprintf("Its request has %s twice. Tell its maker.", table.Quote(name, 40)))
				return
			}
		}
		c, problem, err := s.arrivingClient(r.Context(), query.Get("client_id"))
		switch {
		case err != nil:
			s.site.Fail(w, r, err)
		case problem != "":
			s.site.Error(w, r, http.StatusBadRequest, title, problem)
		case !c.redirectsTo(query.Get("redirect_uri")):
			s.site.Error(w, r, http.StatusBadRequest, title,
				"It asks to send you to an address that it has not registered.\nRemove the connection in the app, and add it again.")
		default:
			ctx := context.WithValue(op.ContextWithIssuer(r.Context(), s.issuer), arrivalKey{}, arrival{c, s.cookies.Mark(w, r, browserCookie)})
			library.ServeHTTP(w, r.WithContext(ctx))
		}
	}
}

// arrivingClient returns the client, or else what to tell the person.
func (s *Server) arrivingClient(ctx context.Context, id string) (c *client, problem string, err error) {
	if s.noDocuments && isDocumentID(id) {
		return nil, "This gateway takes only apps that register with it.\nRemove the connection in the app, and add it again.", nil
	}
	c, err = s.loadClient(ctx, id)
	switch {
	case err == nil && (!isDocumentID(id) || s.now().Before(c.FreshUntil)):
		return c, "", nil
	case err != nil && !errors.Is(err, errNotFound):
		return nil, "", err
	case !isDocumentID(id):
		return nil, "The gateway does not know it. A registration that nobody uses is forgotten after a day.\n" +
			"Remove the connection in the app, and add it again.", nil
	}
	if c, err = s.fetchClient(ctx, id); err != nil {
		s.log.Warn("a client's document could not be used; if this gateway cannot reach the internet, give it --no-client-documents",
			"client", table.Line(id, 200), "error", table.Line(err.Error(), 500))
		if errors.Is(err, errUnreachable) {
			err = errUnreachable
		}
		return nil, fmt.Sprintf("Its description at %s cannot be used: %v.\nTry again in a minute. If this lasts, tell your admin.", table.Quote(id, 200), err), nil
	}
	return c, "", s.saveClient(ctx, c)
}

// AuthorizationResponseIssParameterSupported has the library add iss to its errors (RFC 9207).
func (protocol) AuthorizationResponseIssParameterSupported() bool { return true }

// VerifyAuthRequest hands the library the client. There is one scope, so whatever is asked for gets that.
func (protocol) VerifyAuthRequest(ctx context.Context, r *op.Request[oidc.AuthRequest]) (*op.ClientRequest[oidc.AuthRequest], error) {
	// The library reads names in any case, so it may have found another redirect than the one that was checked.
	r.Data.RedirectURI = r.Form.Get("redirect_uri")
	r.Data.Scopes = []string{scope}
	return &op.ClientRequest[oidc.AuthRequest]{Request: r, Client: ctx.Value(arrivalKey{}).(arrival).client}, nil
}

// Authorize keeps the request, and leads to the question of consent. The library sends its errors to the client.
func (p protocol) Authorize(ctx context.Context, r *op.ClientRequest[oidc.AuthRequest]) (*op.Redirect, error) {
	asked := r.Data
	digest, err := base64.RawURLEncoding.DecodeString(asked.CodeChallenge)
	switch {
	case asked.CodeChallengeMethod != oidc.CodeChallengeMethodS256 || err != nil || len(digest) != sha256.Size || !isPlainASCII(asked.CodeChallenge):
		return nil, oidc.ErrInvalidRequest().WithDescription("PKCE is required, with code_challenge_method S256")
	case asked.ResponseMode != "" && asked.ResponseMode != oidc.ResponseModeQuery:
		return nil, oidc.ErrInvalidRequest().WithDescription("response_mode must be query")
	case len(asked.State) > longestState || !utf8.ValidString(asked.State):
		return nil, oidc.ErrInvalidRequest().WithDescription("state must be text of up to %d bytes", longestState)
	case asked.RequestParam != "":
		return nil, oidc.ErrRequestNotSupported()
	case slices.Contains(asked.Prompt, oidc.PromptNone):
		return nil, oidc.ErrInteractionRequired().WithDescription("a person must consent each time")
	}
	if err := p.checkResource(r.Form); err != nil {
		return nil, err
	}
	from := ctx.Value(arrivalKey{}).(arrival)
	id, err := p.saveRequest(ctx, request{
		Client: from.client.ID, ClientName: from.client.Name, Redirect: asked.RedirectURI, State: asked.State, Challenge: asked.CodeChallenge,
	}, from.browser)
	if err != nil {
		return nil, unavailable(err)
	}
	return op.NewRedirect(p.issuer + consentPath + "?request=" + id), nil
}
