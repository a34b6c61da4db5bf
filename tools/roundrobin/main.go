// Command roundrobin hands each HTTP request to the next of some replicas. It
// stands in for a team's own proxy in deploy/local.sh.
package main

import (
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"sync/atomic"
	"time"
)

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: roundrobin LISTEN REPLICA..., each as HOST:PORT")
	}
	proxy := &httputil.ReverseProxy{
		Rewrite:       func(r *httputil.ProxyRequest) { r.SetXForwarded() },
		Transport:     &inTurn{replicas: os.Args[2:], transport: &http.Transport{DisableKeepAlives: true}},
		FlushInterval: -1,
	}
	server := &http.Server{Addr: os.Args[1], Handler: proxy, ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServe())
}

type inTurn struct {
	replicas  []string
	transport http.RoundTripper
	turn      atomic.Uint64
}

// RoundTrip passes over a replica that takes no connection. What has been sent is never sent again.
func (t *inTurn) RoundTrip(r *http.Request) (response *http.Response, err error) {
	first := t.turn.Add(1)
	for i := range uint64(len(t.replicas)) {
		attempt := r.Clone(r.Context())
		attempt.URL.Scheme, attempt.URL.Host = "http", t.replicas[(first+i)%uint64(len(t.replicas))]
		if r.Body != nil {
			attempt.Body = io.NopCloser(r.Body) // a failed attempt would close it
		}
		response, err = t.transport.RoundTrip(attempt)
		if fault, ok := errors.AsType[*net.OpError](err); !ok || fault.Op != "dial" {
			break
		}
	}
	return response, err
}
