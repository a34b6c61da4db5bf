package gateway

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/shared"
	"nsx/internal/rawjson"
)

// ErrBusy means that a caller's request would need one more connection or session than there is room for.
var ErrBusy = errors.New("too many are in use")

// Pool has the links that outlive a session: one for each caller and handshake,
// so that a link never serves another caller, role or sign-in.
type Pool struct {
	gateway *Gateway
	mail    *shared.Mail
	most    int
	idle    time.Duration
	closing sync.WaitGroup

	mu     sync.Mutex
	links  map[string]*pooledLink
	closed bool
}

type pooledLink struct {
	*link
	key, callerID string
	subscriptions subscriptions
	logs          logging

	// These are guarded by the mutex of the pool.
	sessions int
	lastUsed time.Time
	expiry   *time.Timer
}

// NewPool returns a pool of at most so many links, each of which is closed once it has been idle for so long.
func (g *Gateway) NewPool(most int, idle time.Duration) *Pool {
	return &Pool{gateway: g, mail: shared.NewMail(g.Guard.Store()), most: most, idle: idle, links: map[string]*pooledLink{}}
}

// Mail is how this replica reaches the others.
func (p *Pool) Mail() *shared.Mail { return p.mail }

// Serves reports whether a caller's sessions can do with one link between them. An
// app's server keeps nothing in a session, but any other might.
func (p *Pool) Serves(ctx context.Context, caller Caller) bool {
	return caller.ID != "" && !p.gateway.Stateful && (caller.Server != nil || p.gateway.belongsToApp(ctx, p.gateway.Name))
}

// Resume takes up a session from its handshake, which another replica may have
// answered or may go on with. It gets a link of its own, unless pooled is set.
func (p *Pool) Resume(caller Caller, kept shared.Session, pooled bool, send Sender) (*Session, error) {
	questions := newQuestions(send)
	questions.mailbox = rand.Text() + "-"
	if !pooled {
		s := p.gateway.newSession(kept.ID, questions, newGreetingLink(p.gateway, caller, kept.Handshake, p.gateway.Log.With("session", kept.ID)))
		s.useMail(p.mail)
		return s, nil
	}
	link, err := p.take(caller, kept.Handshake)
	if err != nil {
		return nil, err
	}
	s := p.join(link, kept.ID, questions)
	s.useMail(p.mail)
	return s, nil
}

// join begins a session on a link that has been taken, and gives that back when it ends.
func (p *Pool) join(link *pooledLink, id string, questions *questions) *Session {
	s := p.gateway.newSession(id, questions, link.link)
	s.letGo = func() { p.giveBack(link) }
	return s
}

// linkKey is equal for two handshakes of one caller that would tell the server the same.
func linkKey(caller Caller, handshake rpc.Message) string {
	return digest(caller.Key(), inOrder(rawjson.Members(handshake.Params).Without("_meta").JSON()))
}

// inOrder spells a value the same in whatever order its keys came.
func inOrder(value jsontext.Value) string {
	value = value.Clone()
	_ = value.Format(jsontext.ReorderRawObjects(true)) // what cannot be tidied must match as written
	return string(value)
}

func (p *Pool) take(caller Caller, handshake rpc.Message) (*pooledLink, error) {
	key := linkKey(caller, handshake)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, ErrStopped
	}
	link := p.links[key]
	if link == nil {
		if err := p.makeRoom(caller.ID); err != nil {
			return nil, err
		}
		link = &pooledLink{link: newGreetingLink(p.gateway, caller, handshake, p.gateway.Log.With("caller", caller.ID)), key: key, callerID: caller.ID}
		link.pooled = true
		link.expiry = time.AfterFunc(p.idle, func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.removeIfIdle(link)
		})
		p.links[key] = link
	}
	if link.sessions >= maxOpenRequests {
		return nil, fmt.Errorf("%w: one caller may have %d requests open", ErrBusy, maxOpenRequests)
	}
	link.sessions++
	return link, nil
}

func (p *Pool) giveBack(link *pooledLink) {
	p.mu.Lock()
	defer p.mu.Unlock()
	link.sessions--
	link.lastUsed = time.Now()
	link.expiry.Reset(p.idle)
}

// ShareOf returns how many of the most sessions or links one caller may have.
func ShareOf(most int, callerID string) int {
	if callerID == "" {
		return most
	}
	return max(most/4, 1)
}

// makeRoom closes the longest idle link, whose caller will only have to wait for a new one.
func (p *Pool) makeRoom(callerID string) error {
	own, share := 0, ShareOf(p.most, callerID)
	for _, link := range p.links {
		if link.callerID == callerID {
			own++
		}
	}
	if own < share && len(p.links) < p.most {
		return nil
	}
	var idlest *pooledLink
	for _, link := range p.links {
		if link.sessions == 0 && (own < share || link.callerID == callerID) && (idlest == nil || link.lastUsed.Before(idlest.lastUsed)) {
			idlest = link
		}
	}
	if idlest == nil {
		return fmt.Errorf("%w: the gateway holds %d connections to the server, and %d for one caller (--max-sessions)", ErrBusy, p.most, share)
	}
	p.removeIfIdle(idlest)
	return nil
}

func (p *Pool) removeIfIdle(link *pooledLink) {
	if link.sessions == 0 && p.links[link.key] == link {
		delete(p.links, link.key)
		link.expiry.Stop()
		p.closing.Go(link.close)
	}
}

// linksOf returns a caller's links, taken.
func (p *Pool) linksOf(caller Caller) (links []*pooledLink) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, link := range p.links {
		if link.caller == caller.Key() {
			link.sessions++
			links = append(links, link)
		}
	}
	return links
}

// CloseIdle lets go of every link that no session uses.
func (p *Pool) CloseIdle() {
	p.mu.Lock()
	for _, link := range p.links {
		p.removeIfIdle(link)
	}
	p.mu.Unlock()
	p.closing.Wait()
}

// Close lets go of the server. Every session must have been closed.
func (p *Pool) Close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.CloseIdle()
}
