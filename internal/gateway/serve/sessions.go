package serve

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"sync"
	"time"

	"nsx/internal/gateway"
	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/shared"
)

// stopGrace is how long open requests have to finish when their session ends.
const stopGrace = 20 * time.Second

// session is a gateway session as HTTP knows it, while it is open in this process.
type session struct {
	*gateway.Session
	key    string
	caller gateway.Caller
	// record is what the store has of it, or would have.
	record shared.Session
	// kept is set if the store has the session, so that it can be opened again here or on another replica.
	kept bool
	// pooled is set if it has no connection of its own. It is then open only during a visit, and takes no room.
	pooled     bool
	standalone standalone
	ended      chan struct{}

	// These are guarded by the mutex of sessions.
	visits   int
	lastUsed time.Time
	expiry   *time.Timer
}

type sessions struct {
	gateway *gateway.Gateway
	pool    *gateway.Pool
	kept    shared.Sessions
	most    int
	closing sync.WaitGroup

	mu      sync.Mutex
	open    map[string]*session
	stopped bool
}

func newSessions(g *gateway.Gateway, pool *gateway.Pool, most int) *sessions {
	return &sessions{gateway: g, pool: pool, kept: shared.Sessions{Store: g.Guard.Store()}, most: most, open: map[string]*session{}}
}

// begin opens a session and enters it.
func (all *sessions) begin(ctx context.Context, caller gateway.Caller, handshake rpc.Message) (*session, *refusal) {
	s := &session{key: rand.Text(), caller: caller, pooled: all.pool.Serves(ctx, caller)}
	s.kept = s.pooled || all.kept.Store.Shared()
	if len(handshake.Raw) <= gateway.MaxHandshakeBytes {
		s.record = shared.Session{ID: gateway.NewSessionID(), Handshake: handshake}
	} else if s.kept {
		return nil, refuse(http.StatusRequestEntityTooLarge, "The request to initialize is larger than 64 KB.")
	}
	if _, refused := all.add(ctx, s); refused != nil {
		return nil, refused
	}
	if !s.kept {
		return s, nil
	}
	if err := all.kept.Add(ctx, s.key, caller.Key(), s.record); err != nil {
		all.close(s)
		return nil, all.unavailable(err)
	}
	return s, nil
}

// add opens a session in this process and enters it, unless another request has just done so.
func (all *sessions) add(ctx context.Context, s *session) (*session, *refusal) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.stopped {
		return nil, stopping()
	}
	if open := all.open[s.key]; open != nil {
		open.visits++
		return open, nil
	}
	if !s.pooled {
		if refused := all.makeRoom(ctx, s.caller.ID); refused != nil {
			return nil, refused
		}
	}
	s.ended, s.visits = make(chan struct{}), 1
	if s.kept {
		if all.kept.Store.Shared() {
			s.standalone.mail, s.standalone.address = all.pool.Mail(), "stream "+s.record.ID
		}
		var err error
		if s.Session, err = all.pool.Resume(s.caller, s.record, s.pooled, s.standalone.send); err != nil {
			return nil, refusalFor(err)
		}
	} else {
		s.Session = all.gateway.Open(s.caller, s.standalone.send)
		s.record.ID = s.ID
	}
	s.expiry = time.AfterFunc(shared.SessionIdle, func() {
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

func (all *sessions) unavailable(cause error) *refusal {
	all.gateway.Log.Error("a session could not be read or stored", "error", cause)
	return refuse(http.StatusServiceUnavailable, databaseDown)
}

// makeRoom closes an idle session if there is no room for another, since many clients
// never end theirs: one of the caller's own, or else, within their share, anybody's.
func (all *sessions) makeRoom(ctx context.Context, caller string) *refusal {
	const shortestIdle = time.Minute
	total, own, share := 0, 0, gateway.ShareOf(all.most, caller)
	var ownIdlest, idlest *session
	for _, s := range all.open {
		if s.pooled {
			continue
		}
		total++
		if s.caller.ID == caller {
			own++
		}
		if s.visits > 0 {
			continue
		}
		// One that is kept does not end, and can be opened again.
		if s.caller.ID == caller && (s.kept || time.Since(s.lastUsed) > shortestIdle) {
			ownIdlest = longerIdle(ownIdlest, s)
		}
		if s.record.Handshake.Raw != nil {
			idlest = longerIdle(idlest, s)
		}
	}
	switch {
	case own < share && total < all.most:
	case ownIdlest != nil:
		all.remove(ownIdlest)
	case own < share && idlest != nil && all.keep(ctx, idlest):
		all.remove(idlest)
	default:
		return refuse(http.StatusTooManyRequests, "Too many sessions: the gateway holds %d, and %d for one caller. End one, or try later.", all.most, share)
	}
	return nil
}

func longerIdle(idlest, s *session) *session {
	if idlest == nil || s.lastUsed.Before(idlest.lastUsed) {
		return s
	}
	return idlest
}

// keep reports whether the store has a session, so that its caller can go on with it after it is closed.
func (all *sessions) keep(ctx context.Context, s *session) bool {
	return s.kept || all.kept.Add(ctx, s.key, s.caller.Key(), s.record) == nil
}

// idOf returns the id of the session that a key opens here, or "".
func (all *sessions) idOf(key string) string {
	all.mu.Lock()
	defer all.mu.Unlock()
	if s := all.open[key]; s != nil {
		return s.ID
	}
	return ""
}

// enter finds a caller's session, here or in the store. Another caller's does not exist.
func (all *sessions) enter(ctx context.Context, key string, caller gateway.Caller) (*session, *refusal) {
	if key == "" {
		return nil, refuse(http.StatusBadRequest, "The request names no session. Begin with initialize.")
	}
	s, refused := all.visit(key, caller)
	if refused != nil || s != nil && !s.kept {
		return s, refused
	}
	// The store is asked even about a session that is open here, which another replica may have ended.
	record, err := shared.Session{}, shared.ErrNoSession
	if caller.ID != "" || all.kept.Store.Shared() {
		record, err = all.kept.Use(ctx, key, caller.Key())
	}
	switch {
	case errors.Is(err, shared.ErrNoSession):
		if s != nil {
			all.close(s)
		}
		return nil, refuse(http.StatusNotFound, "There is no such session. Begin again with initialize.")
	case err != nil:
		if s != nil {
			all.leave(s)
		}
		return nil, all.unavailable(err)
	case s != nil:
		return s, nil
	}
	return all.add(ctx, &session{key: key, caller: caller, record: record, kept: true, pooled: all.pool.Serves(ctx, caller)})
}

// visit enters a session if it is open here.
func (all *sessions) visit(key string, caller gateway.Caller) (*session, *refusal) {
	all.mu.Lock()
	defer all.mu.Unlock()
	s := all.open[key]
	switch {
	case all.stopped:
		return nil, stopping()
	case s == nil || s.caller.Key() != caller.Key():
		return nil, nil
	}
	s.visits++
	return s, nil
}

func (all *sessions) leave(s *session) {
	all.mu.Lock()
	defer all.mu.Unlock()
	s.visits--
	s.lastUsed = time.Now()
	if s.pooled && s.visits == 0 {
		all.remove(s)
	} else if all.open[s.key] == s {
		s.expiry.Reset(shared.SessionIdle)
	}
}

// watch closes a session here once another replica has ended it, and keeps it from expiring, until ctx ends.
func (all *sessions) watch(ctx context.Context, s *session) {
	for beat := time.Tick(heartbeat); ; {
		select {
		case <-ctx.Done():
			return
		case <-beat:
		}
		if _, err := all.kept.Use(ctx, s.key, s.caller.Key()); errors.Is(err, shared.ErrNoSession) {
			all.close(s)
		}
	}
}

// end ends a session on every replica.
func (all *sessions) end(ctx context.Context, s *session) *refusal {
	all.close(s)
	if !s.kept {
		return nil
	}
	if err := all.kept.End(context.WithoutCancel(ctx), s.key); err != nil {
		return all.unavailable(err)
	}
	return nil
}

func (all *sessions) close(s *session) {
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

// closeAll closes every session and begins no more. Those that are kept go on at another replica.
func (all *sessions) closeAll() {
	all.mu.Lock()
	all.stopped = true
	for _, s := range all.open {
		all.remove(s)
	}
	all.mu.Unlock()
	all.closing.Wait()
}
