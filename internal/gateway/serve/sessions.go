package serve

import (
	"context"
	"crypto/rand"
	"net/http"
	"sync"
	"time"

	"nsx/internal/gateway"
)

const (
	// sessionIdle is how long a session lasts without a request or an open stream.
	sessionIdle = 30 * time.Minute
	// stopGrace is how long open requests have to finish when their session ends.
	stopGrace = 20 * time.Second
)

// session is a gateway session as HTTP knows it.
type session struct {
	*gateway.Session
	key        string
	caller     gateway.Caller
	standalone standalone
	ended      chan struct{}

	// These are guarded by the mutex of sessions.
	visits   int
	lastUsed time.Time
	expiry   *time.Timer
}

type sessions struct {
	gateway *gateway.Gateway
	most    int
	closing sync.WaitGroup

	mu      sync.Mutex
	open    map[string]*session
	stopped bool
}

func newSessions(g *gateway.Gateway, most int) *sessions {
	return &sessions{gateway: g, most: most, open: map[string]*session{}}
}

// begin opens a session and enters it.
func (all *sessions) begin(caller gateway.Caller) (*session, *refusal) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.stopped {
		return nil, stopping()
	}
	if refused := all.makeRoom(caller.ID); refused != nil {
		return nil, refused
	}
	s := &session{key: rand.Text(), caller: caller, ended: make(chan struct{}), visits: 1}
	s.Session = all.gateway.Open(caller, s.standalone.send)
	s.expiry = time.AfterFunc(sessionIdle, func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		if s.visits == 0 {
			all.remove(s)
		}
	})
	all.open[s.key] = s
	return s, nil
}

func stopping() *refusal {
	return refuse(http.StatusServiceUnavailable, "The gateway is stopping. Try again shortly.")
}

// makeRoom ends the caller's longest idle session if there is no room for
// another, since many clients never end theirs. Nobody else's is touched.
func (all *sessions) makeRoom(caller string) *refusal {
	const shortestIdle = time.Minute
	own, share := 0, all.most
	if caller != "" {
		share = max(all.most/4, 1)
	}
	var idlest *session
	for _, s := range all.open {
		if s.caller.ID != caller {
			continue
		}
		own++
		if s.visits == 0 && time.Since(s.lastUsed) > shortestIdle && (idlest == nil || s.lastUsed.Before(idlest.lastUsed)) {
			idlest = s
		}
	}
	if own < share && len(all.open) < all.most {
		return nil
	}
	if idlest == nil {
		return refuse(http.StatusTooManyRequests, "Too many sessions: the gateway holds %d, and %d for one caller. End one, or try later.", all.most, share)
	}
	all.remove(idlest)
	return nil
}

// idOf returns the id of the session that a key opens, or "".
func (all *sessions) idOf(key string) string {
	all.mu.Lock()
	defer all.mu.Unlock()
	if s := all.open[key]; s != nil {
		return s.ID
	}
	return ""
}

// enter finds a caller's session. Another caller's does not exist.
func (all *sessions) enter(key string, caller gateway.Caller) (*session, *refusal) {
	all.mu.Lock()
	defer all.mu.Unlock()
	s := all.open[key]
	switch {
	case all.stopped:
		return nil, stopping()
	case key == "":
		return nil, refuse(http.StatusBadRequest, "The request names no session. Begin with initialize.")
	case s == nil || s.caller.Key() != caller.Key():
		return nil, refuse(http.StatusNotFound, "There is no such session. Begin again with initialize.")
	}
	s.visits++
	return s, nil
}

func (all *sessions) leave(s *session) {
	all.mu.Lock()
	defer all.mu.Unlock()
	s.visits--
	s.lastUsed = time.Now()
	if all.open[s.key] == s {
		s.expiry.Reset(sessionIdle)
	}
}

func (all *sessions) end(s *session) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.remove(s)
}

// remove gives a session's open requests the usual grace.
func (all *sessions) remove(s *session) {
	if all.open[s.key] != s {
		return
	}
	delete(all.open, s.key)
	s.expiry.Stop()
	all.closing.Go(func() {
		defer close(s.ended)
		ctx, cancel := context.WithTimeout(context.Background(), stopGrace)
		defer cancel()
		s.Close(ctx)
	})
}

// closeAll ends every session and begins no more.
func (all *sessions) closeAll() {
	all.mu.Lock()
	all.stopped = true
	for _, s := range all.open {
		all.remove(s)
	}
	all.mu.Unlock()
	all.closing.Wait()
}
