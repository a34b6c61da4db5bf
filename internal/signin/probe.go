package signin

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"
)

// Probe tries new tokens, and returns the names of the tools that the server
// lists for them. If then is not nil, it can ask more in the same session.
func Probe(ctx context.Context, serverURL string, tokens Tokens, then func(ctx context.Context, session *mcp.ClientSession, tools []string)) (names []string, err error) {
	defer func() {
		if err != nil {
			// The error may quote the server, and the server the request.
			err = errors.New(strings.ReplaceAll(err.Error(), tokens.Access, hiddenToken))
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	client := oauth2.NewClient(ctx, oauth2.StaticTokenSource(&oauth2.Token{AccessToken: tokens.Access}))
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	session, err := mcp.NewClient(&mcp.Implementation{Name: clientName}, nil).
		Connect(ctx, &mcp.StreamableClientTransport{Endpoint: serverURL, HTTPClient: client, DisableStandaloneSSE: true}, nil)
	if err != nil {
		return nil, err
	}
	defer session.Close()

	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		names = append(names, tool.Name)
	}
	if len(names) == 0 {
		return nil, errors.New("the list is empty")
	}
	if then != nil {
		then(ctx, session, names)
	}
	return names, nil
}
