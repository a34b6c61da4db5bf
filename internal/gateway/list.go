package gateway

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/clients"
	"nsx/internal/gateway/rpc"
	"nsx/internal/guard"
	"nsx/internal/rawjson"
)

// identity is a call of this exchange's caller, so far without a tool.
func (x *exchange) identity() guard.Call {
	call := guard.Call{Session: x.ID, Connector: x.gateway.Name, Caller: x.caller.ID, Claims: x.caller.Claims, Wording: x.gateway.Wording}
	// A known caller's pages and retries go on in their next session, and on any replica.
	if call.Caller != "" {
		call.Session, call.OwnRole = sessionID(x.caller.ID, x.caller.Role), x.caller.Server != nil
	}
	if x.caller.Person != "" {
		call.Person = guard.Person{ID: x.caller.Person, Name: x.caller.Name, RoleName: x.caller.RoleName}
	}
	// Claude Code's hooks and commands know no role, and must find the same previews and cache.
	if call.Caller != "" || x.knownClient().Name != clients.ClaudeCode {
		call.Role = cmp.Or(x.caller.Role, x.gateway.Role)
	}
	return call
}

// belongsToApp reports whether an app claims a server whatever the tool. The briefing,
// look-ups and previews are about such a server's account, and would be untrue of any other.
func (x *exchange) belongsToApp(ctx context.Context, server string) bool {
	return x.gateway.belongsToApp(ctx, server)
}

func (g *Gateway) belongsToApp(ctx context.Context, server string) bool {
	return g.Guard.WithPolicies(nil).Guards(ctx, guard.Call{Connector: server})
}

// toolList is what a link has learnt from tools/list: the names of the arguments of each guarded tool.
type toolList struct {
	mu        sync.Mutex
	arguments map[string][]string
	// whole is set once the last page has been read.
	whole atomic.Bool
}

func (t *toolList) add(tool rawjson.Object) {
	var names []string
	for _, property := range rawjson.Members(rawjson.Members(tool.Get("inputSchema")).Get("properties")) {
		names = append(names, property.Name)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.arguments == nil {
		t.arguments = map[string][]string{}
	}
	t.arguments[tool.Text("name")] = names
}

func (t *toolList) argumentsOf(tool string) []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.arguments[tool]
}

// lacks reports whether the server has listed all its tools without this one.
func (t *toolList) lacks(tool string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	_, listed := t.arguments[tool]
	return !listed && t.whole.Load()
}

func (t *toolList) has(tool string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	_, listed := t.arguments[tool]
	return listed
}

func (t *toolList) anyGuarded() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.arguments) > 0
}

// listTools adapts the guarded tools and, if there are any, adds the gateway's
// own to the last page.
func (x *exchange) listTools(ctx context.Context) (rpc.Message, error) {
	response, err := x.ask(ctx, outgoing{request: x.request, related: x.send, started: x.yield})
	if err != nil || response.Failed() {
		return response, err
	}
	result := rawjson.Members(response.Result)
	listed := rawjson.Elements(result.Get("tools"))
	names := make([]string, len(listed))
	for i, tool := range listed {
		names[i] = rawjson.Members(tool).Text("name")
	}
	call := x.gateway.Guard.Begin(x.identity())
	if err := x.gateway.Guard.Introduce(ctx, call, names); err != nil {
		x.log.Warn("the guard could not note the server's tools", "error", err)
	}

	shown, changed := []jsontext.Value{}, false
	for i, tool := range listed {
		call.Tool = names[i]
		switch {
		case x.gateway.Guard.IsOwnTool(call.Tool):
			changed = true
		case x.gateway.Guard.Guards(ctx, call):
			x.tools.add(rawjson.Members(tool))
			shown, changed = append(shown, adapted(rawjson.Members(tool), x.gateway.Guard.OnlyReads(ctx, call))), true
		default:
			shown = append(shown, tool)
		}
	}
	if result.Text("nextCursor") == "" && x.tools.anyGuarded() {
		x.tools.whole.Store(true)
		shown, changed = append(shown, x.ownTools(ctx)...), true
	}
	if !changed {
		return response, nil
	}
	return response.With("result", result.With("tools", rawjson.Encode(shown)).JSON()), nil
}

// adapted describes a guarded tool as it behaves behind the gateway: it cannot
// run as a task, and its result may be what nsx says.
func adapted(tool rawjson.Object, onlyReads bool) jsontext.Value {
	// Some clients run no other tool unattended, and the connector calls some reads destructive.
	if onlyReads {
		hints := rawjson.Members(tool.Get("annotations")).Without("destructiveHint")
		tool = tool.With("annotations", hints.With("readOnlyHint", rawjson.Encode(true)).JSON())
	}
	if schema := tool.Get("outputSchema"); schema.Kind() == '{' {
		tool = tool.With("outputSchema", widened(schema))
	}
	if execution := rawjson.Members(tool.Get("execution")); execution.Get("taskSupport") != nil {
		tool = tool.With("execution", execution.Without("taskSupport").JSON())
	}
	return tool.JSON()
}
