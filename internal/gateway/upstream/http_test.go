package upstream_test

import (
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/upstream"
)

func TestWhatBecomesOfAnHTTPRefusal(t *testing.T) {
	const (
		own      = `{"jsonrpc":"2.0","id":2,"error":{"code":-5,"message":"private","data":1.10}}`
		noMethod = `{"jsonrpc":"2.0","id":2,"error":{"code":-32601,"message":"no"}}`
		lost     = "no longer knows this session"
	)
	for name, c := range map[string]struct {
		status, pingStatus int
		body, want         string
	}{
		"an answer under 500":       {500, 200, own, own},
		"an answer under 400":       {400, 200, own, own},
		"no such method under 404":  {404, 200, noMethod, noMethod},
		"a rate limit keeps status": {429, 200, own, "HTTP 429"},
		"a session lost with 404":   {404, 404, "", lost},
		"a session lost with 400":   {400, 400, own, lost},
		"plain text":                {400, 200, "private", "HTTP 400 Bad Request: private"},
		"a proxy's page":            {502, 502, "<html>private", "HTTP 502 Bad Gateway"},
		"a sign-in page":            {200, 200, "<html>private", "check the gateway's --url"},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				switch request, _ := rpc.Parse(body); request.Method {
				case rpc.Initialize:
					w.Header().Set(upstream.SessionHeader, "s")
					fmt.Fprint(w, `{"jsonrpc":"2.0","id":1,"result":{}}`)
				case rpc.Ping:
					w.WriteHeader(c.pingStatus)
				default:
					w.WriteHeader(c.status)
					fmt.Fprint(w, c.body)
				}
			}))
			defer server.Close()
			conn, _ := upstream.Endpoint{URL: server.URL}.Connect(nil, slog.New(slog.DiscardHandler))
			defer conn.Close()
			if _, err := conn.Start(t.Context(), rpc.NewRequest([]byte("1"), rpc.Initialize, []byte("{}")), nil)(); err != nil {
				t.Fatal(err)
			}

			response, err := conn.Start(t.Context(), rpc.NewRequest([]byte("2"), "x/y", []byte("{}")), nil)()
			got := fmt.Sprint(string(response.Raw), err)
			if !strings.Contains(got, c.want) || strings.Contains(got, "<html>") || conn.Lost() != (c.want == lost) {
				t.Errorf("got %s, lost: %v", got, conn.Lost())
			}
			if logged := slog.AnyValue(err).Resolve().String(); strings.Contains(logged, "private") {
				t.Errorf("the log would say %s", logged)
			}
		})
	}
}
