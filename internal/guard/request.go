package guard

import (
	"context"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/audit"
	"nsx/internal/config"
	"nsx/internal/results"
	"nsx/internal/store"
)

// Request is a call with all that an app needs to judge it.
type Request struct {
	Call
	Scope    config.Scope
	Settings config.Settings
	// Store holds the app's own tables.
	Store store.Tables
	// Sent is the input as it came, where a policy may have redacted Input after
	// the call. It serves to tell calls apart, and is never stored or shown.
	Sent jsontext.Value
	// Began is when this step of the call began. A result that the step saves is no older.
	Began time.Time

	guard  *Guard
	screen Screen
	// saved are the results of the call, for its audit event.
	saved []audit.Saved
}

// loadedSettings are the settings file, or else why it could not be read.
type loadedSettings struct {
	file *config.File
	err  error
}

// Begin reads the settings for a call, unless it has them. They then serve every
// step of it and its follow-ups, except [Guard.Release], which reads them again.
func (g *Guard) Begin(call Call) Call {
	if call.settings == nil {
		file, err := config.Load(context.Background(), g.store, g.declared.Settings...)
		call.settings = &loadedSettings{file: file, err: err}
	}
	return call
}

// Settings returns the settings of all connectors, as they were when a call began.
func (g *Guard) Settings(call Call) (*config.File, error) {
	loaded := g.Begin(call).settings
	return loaded.file, loaded.err
}

// NewRequest gives a call its settings and scope. The request is usable even
// beside an error: it then has the default settings.
func (g *Guard) NewRequest(call Call) (*Request, error) {
	call = g.Begin(call)
	var settings config.Settings
	if call.settings.err == nil {
		settings = call.settings.file.For(call.Connector)
	} else {
		settings = config.Defaults()
	}
	scope := settings.Scope(call.Connector)
	if call.Sample {
		scope = config.Scope{Connector: call.Connector, Environment: "sample", Sample: true}
	}
	scope.Role, scope.Caller, scope.OwnRole = call.Role, call.Caller, call.OwnRole
	scope.ToolPrefix = call.Prefix
	return &Request{Call: call, Scope: scope, Settings: settings, Store: g.store.ForApps(), Sent: call.Input, Began: time.Now(), guard: g}, call.settings.err
}

// On returns the same request to another connector.
func (r *Request) On(connector string) *Request {
	call := r.Call
	call.Connector = connector
	request, _ := r.guard.NewRequest(call) // broken settings were reported with the first
	return request
}

// Results returns the caller's saved results.
func (r *Request) Results() *results.Store {
	kept := results.Open(r.guard.store, r.Scope.Caller, r.settings.file).Watching(r.guard.changes)
	if r.OwnRole {
		kept.Role = r.Role
	}
	kept.Rejoin = r.joiner
	kept.OnSave = func(saved results.Result) { r.saved = append(r.saved, Audited(saved)) }
	return kept
}

// Audit adds events to the audit log, all or none.
func (r *Request) Audit(ctx context.Context, events ...audit.Event) error {
	return r.guard.log.Append(ctx, events...)
}
