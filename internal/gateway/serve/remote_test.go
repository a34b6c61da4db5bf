package serve_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"nsx/internal/config"
	"nsx/internal/gateway"
	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/serve"
	"nsx/internal/gateway/upstream"
)

// revocable takes any token until it is revoked.
type revocable struct{ revoked atomic.Bool }

func (a *revocable) Authenticate(context.Context, string) (gateway.Caller, error) {
	if a.revoked.Load() {
		return gateway.Caller{}, errors.New("revoked")
	}
	return gateway.Caller{ID: "ann"}, nil
}

func TestAnOpenStreamEndsWithItsToken(t *testing.T) {
	t.Parallel()
	auth := new(revocable)
	s := newSite(t, handlerOf(echoServer()), serve.Options{Auth: auth, Recheck: time.Millisecond})
	open := func(method, body string, header http.Header) <-chan error {
		request, err := http.NewRequestWithContext(t.Context(), method, s.url, strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		request.Header = header
		header.Set("Content-Type", "application/json")
		header.Set("Accept", "text/event-stream")
		response, err := bearer("any").RoundTrip(request) //nolint:bodyclose // it is closed once it ends
		if err != nil || response.StatusCode != http.StatusOK {
			t.Fatal(response, err)
		}
		ended := make(chan error, 1)
		go func() {
			defer response.Body.Close()
			_, err := io.Copy(io.Discard, response.Body)
			ended <- err
		}()
		return ended
	}
	key := s.post(initialize, "Authorization", "Bearer any").header.Get(upstream.SessionHeader)
	ofSession := open(http.MethodGet, "", http.Header{upstream.SessionHeader: {key}})
	ofChanges := open(http.MethodPost, `{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true}`+noForms+`}}`,
		http.Header{upstream.VersionHeader: {rpc.Stateless}, "Mcp-Method": {rpc.Listen}})
	s.post(ping, upstream.SessionHeader, key, "Authorization", "Bearer any").want(t, 200, "result")
	if len(ofSession)+len(ofChanges) > 0 {
		t.Fatal("a stream ended while its token was good")
	}
	auth.revoked.Store(true)
	if err := errors.Join(receive(t, ofSession), receive(t, ofChanges)); err != nil {
		t.Error(err)
	}
}

func TestARemoteCallerIsNotToldWhereTheStoreIs(t *testing.T) {
	t.Parallel()
	s := newSite(t, handlerOf(echoServer()), serve.Options{Auth: new(revocable)})
	expectFault := func(want string) {
		t.Helper()
		got := s.stateless(toolCall(write, "{}", noForms), "Authorization", "Bearer any").want(t, 200, want)
		if strings.Contains(got.body, s.store.Path()) || strings.Contains(got.body, "127.0.0.1") {
			t.Errorf("the caller read %s", got.body)
		}
	}
	if !s.store.Shared() {
		if err := os.WriteFile(s.store.Path("audit.db"), []byte(strings.Repeat("damaged", 1000)), 0o600); err != nil {
			t.Fatal(err)
		}
		expectFault("cannot use the gateway's database")
	}
	if err := s.store.WriteBlob(t.Context(), config.Blob, []byte("x=")); err != nil {
		t.Fatal(err)
	}
	expectFault("the gateway's config.toml")
}
