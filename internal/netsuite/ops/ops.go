// Package ops has the operations on a NetSuite account. Each file declares its own.
package ops

import (
	"context"
	"fmt"

	"nsx/internal/guard"
	"nsx/internal/netsuite"
	"nsx/internal/op"
)

var declared = op.Set{Groups: []op.Group{
	{Name: "sql", Summary: "Check SuiteQL for wrong numbers, correct it and run it"},
	{Name: "reports", Summary: "Find a report in the cache"},
	{Name: "searches", Summary: "Find a saved search in the cache"},
	{Name: "tables", Summary: "Find a SuiteQL table in the cache"},
	{Name: "cache", Summary: "Check, fill and clear what nsx remembers of the account"},
}}

// All returns the package's operations.
func All() op.Set { return declared }

// Account returns the connector that an operation is about: the one named, else
// the session's last, else the last of all. Where there was a choice, the note
// says which was used. Before any call, the connector is "".
func Account(ctx context.Context, env *op.Env) (request *guard.Request, note string, err error) {
	request, err = env.Guard.NewRequest(env.Call)
	if request.Connector == "" {
		known, err := netsuite.Connectors(ctx, request.Store, env.Session)
		if err != nil {
			return nil, "", err
		}
		if len(known) > 0 {
			request = request.On(known[0])
		}
		if len(known) > 1 {
			note = fmt.Sprintf("Connector %q; --connector picks another.", request.Connector)
		}
	}
	request.SetPrefix(netsuite.App{}.Prefix(ctx, request))
	return request, note, err
}
