//go:build unix

package e2e

import (
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"nsx/internal/demo/connector"
	"nsx/internal/demo/standin"
)

func TestOnePersonsRenewalKeepsNoSlotFromOthers(t *testing.T) {
	t.Parallel()
	sample := connector.New(connector.Options{})
	t.Cleanup(func() { sample.Close() })
	netSuite := standin.New(sample, standin.Options{ExtraPeople: 2, TokenLifetime: time.Second})
	var holdsNext atomic.Bool
	held, release := make(chan struct{}), make(chan struct{})
	f := startFleet(t, fleetOptions{replicas: 1, people: 2, slots: 1, netSuite: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == standin.TokenPath && holdsNext.Swap(false) {
			close(held)
			<-release
		}
		netSuite.ServeHTTP(w, r)
	})})
	read := func(c *teamClient) {
		if got, err := c.call(1, "ns_runCustomSuiteQL", markedQuery("a")); err != nil || got.isError {
			t.Errorf("person %d got %s (%v)", c.person, got.body, err)
		}
	}
	slow, other := &teamClient{fleet: f, person: 0}, &teamClient{fleet: f, person: 1}
	for _, c := range []*teamClient{slow, other} {
		if err := c.connect(); err != nil {
			t.Fatal(err)
		}
		read(c)
	}

	time.Sleep(time.Second) // the tokens lapse
	holdsNext.Store(true)
	var waiting sync.WaitGroup
	waiting.Go(func() { read(slow) })
	<-held
	// Behind the renewal, this would wait until that had timed out and failed the first call.
	read(other)
	close(release)
	waiting.Wait()
}
