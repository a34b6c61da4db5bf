package signin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// ErrUnavailable means that a [Probe] failed for a reason that says nothing of the role.
var ErrUnavailable = errors.New("the server is busy or out of reach")

// probeTransport sends one token, and notes whether the last POST found the server unavailable.
type probeTransport struct {
	access      string
	unavailable atomic.Bool
}

func (t *probeTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+t.access)
	response, err := http.DefaultTransport.RoundTrip(request)
	if request.Method == http.MethodPost {
		t.unavailable.Store(err != nil || response.StatusCode == http.StatusTooManyRequests || response.StatusCode >= http.StatusInternalServerError)
	}
	return response, err
}

// Probe tries new tokens, and returns the names of the tools that the server
// lists for them. If then is not nil, it can ask more in the same session.
func Probe(ctx context.Context, serverURL string, tokens Tokens, then func(ctx context.Context, session *mcp.ClientSession, tools []string)) (names []string, err error) {
	transport := &probeTransport{access: tokens.Access}
	defer func() {
		if err == nil {
			return
		}
		// The error may quote the server, and the server the request.
		err = errors.New(strings.ReplaceAll(err.Error(), tokens.Access, hiddenToken))
		if transport.unavailable.Load() {
			err = fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	client := &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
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
