// Package gateway relays MCP between a client and a server, and puts every
// tool call through the guard. It knows no app.
package gateway

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"time"

	"nsx/internal/advice"
	"nsx/internal/gateway/telemetry"
	"nsx/internal/gateway/upstream"
	"nsx/internal/guard"
	"nsx/internal/run"
)

// The limits that apply unless [Options] sets others.
const (
	DefaultTimeout     = 3 * time.Minute
	DefaultMaxInFlight = 4
)

// MaxRequestBytes is the largest message that a client may send.
const MaxRequestBytes = 16 << 20

const ownWorkers = 4

// Options say what a gateway stands in front of.
type Options struct {
	// Name is the connector that settings, policies and the audit log know the server as.
	Name string
	// Role is the one that the gateway is signed in with, if it knows.
	Role   string
	Server upstream.Server
	Guard  *guard.Guard
	Own    OwnTools
	// Wording gives a suggestion as a call to one of those.
	Wording advice.Wording
	Log     *slog.Logger
	// Telemetry may be nil.
	Telemetry *telemetry.Telemetry
	// PagesURL is where people with a sign-in of their own find their pages, without a closing slash.
	PagesURL string
	// Stateful is set for a server that keeps state for each client, who then needs a session and a connection of its own.
	Stateful bool

	// Timeout is how long the server may stay silent about a request.
	Timeout time.Duration
	// MaxPages is how many pages one call may gather, the first included.
	MaxPages int
	// MaxInFlight is how many guarded calls may be at the server, over all sessions and replicas.
	MaxInFlight int
}

// Caller is who sent a message. The zero value is the user who started the gateway.
type Caller struct {
	// ID keeps one caller's data from another's.
	ID string
	// Claims must have been verified.
	Claims guard.Claims
	// Name is how people know the caller, where that differs from ID.
	Name string
	// Person is the id of a person with a sign-in of their own. It is the same under each of their roles.
	Person string
	// RoleName is how people know Role.
	RoleName string
	// Role and Server are set for a person with a sign-in of their own, and stand in for the gateway's.
	Role   string
	Server upstream.Server
	// SignIn names the sign-in that Server uses. It is no secret. A person may have
	// several, and a connection made with one never serves another, which may outlast it.
	SignIn string
	// Renew, if set, returns once that sign-in has a token that works.
	Renew func(context.Context) error
}

// Key is equal for two callers who may use one session or connection.
func (c Caller) Key() string { return fmt.Sprintf("%q %q %q", c.ID, c.Role, c.SignIn) }

// Gateway is what all sessions with one server share.
type Gateway struct {
	Options
	// workers are for the own tools, which hold whole tables.
	workers chan struct{}
}

// New returns a gateway. It connects to the server once a session needs it.
func New(options Options) *Gateway {
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	options.MaxPages = cmp.Or(options.MaxPages, run.DefaultMaxPages)
	options.MaxInFlight = cmp.Or(options.MaxInFlight, DefaultMaxInFlight)
	return &Gateway{Options: options, workers: make(chan struct{}, ownWorkers)}
}

// digest is equal only for equal parts.
func digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d %s", len(part), part)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
