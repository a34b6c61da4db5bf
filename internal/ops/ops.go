// Package ops is what people and agents can ask of nsx: a typed request in, a
// table and notes out. It serves the command line and the gateway's own tools.
package ops

import (
	"context"
	"fmt"

	"nsx/internal/guard"
	"nsx/internal/netsuite"
	"nsx/internal/store"
)

// Ops answers one caller's requests.
type Ops struct {
	Store *store.Store
	// Connector is the one that the caller named, if any.
	Connector string
	Session   string

	// Role, Caller and NoShell are the gateway's, as in [guard.Call].
	Role    string
	Caller  string
	NoShell bool
	Claims  guard.Claims
	// Guard is the one that the caller's calls pass. A preview runs its policies.
	Guard *guard.Guard
	// Warn tells a person of a fault that did not stop a change of settings or policies.
	Warn func(string)
}

// Account returns the NetSuite connector that an operation is about: the one
// named, else the session's last, else the last of all. Where there was a
// choice, the note says which was used. Before any call, the connector is "".
func (o Ops) Account(ctx context.Context) (request *guard.Request, note string, err error) {
	connector := o.Connector
	if connector == "" {
		known, err := netsuite.Connectors(ctx, o.Store, o.Session)
		if err != nil {
			return nil, "", err
		}
		if len(known) > 0 {
			connector = known[0]
		}
		if len(known) > 1 {
			note = fmt.Sprintf("Connector %q; --connector picks another.", connector)
		}
	}
	request, err = guard.NewRequest(o.Store, guard.Call{
		Session: o.Session, Connector: connector, Role: o.Role, Caller: o.Caller, NoShell: o.NoShell, Claims: o.Claims,
	})
	request.SetPrefix(netsuite.App{}.Prefix(ctx, request))
	return request, note, err
}
