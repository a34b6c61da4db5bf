package gateway

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/rpc"
	"nsx/internal/guard"
	"nsx/internal/rawjson"
)

// clientArgument is what Gemini CLI adds to every tool's schema, to order its own calls, and then sends on.
const clientArgument = "wait_for_previous"

// dropClientArgument takes that argument out of a call and its request, unless the tool has one of that name.
func (x *exchange) dropClientArgument(ctx context.Context, call *guard.Call) {
	arguments := rawjson.Members(call.Input)
	kept, changed := x.withoutClientArgument(ctx, call.Tool, arguments)
	// A preview holds another tool's arguments, which must equal those sent later.
	if x.gateway.Guard.IsOwnTool(call.Tool) {
		if input, dropped := x.withoutClientArgument(ctx, kept.Text("tool"), rawjson.Members(kept.Get("input"))); dropped {
			kept, changed = kept.With("input", input.JSON()), true
		}
	}
	if changed {
		call.Input = kept.JSON()
		x.request = x.request.With("params", rawjson.Members(x.request.Params).With("arguments", call.Input).JSON())
	}
}

func (x *exchange) withoutClientArgument(ctx context.Context, tool string, arguments rawjson.Object) (kept rawjson.Object, dropped bool) {
	if arguments.Get(clientArgument) == nil || !x.gateway.Guard.IsOwnTool(tool) && x.declares(ctx, tool, clientArgument) {
		return arguments, false
	}
	return arguments.Without(clientArgument), true
}

// declares reports whether the server's schema of a tool has an argument. It asks
// the server if need be, since the client may have listed the tools at another replica.
func (x *exchange) declares(ctx context.Context, tool, argument string) bool {
	const mostPages = 100
	params := rawjson.Object{}
	for range mostPages {
		if x.tools.has(tool) || x.tools.lacks(tool) {
			break
		}
		response, err := x.link.request(ctx, outgoing{request: rpc.NewRequest(x.link.newID(), rpc.ListTools, params.JSON())})
		if err != nil || response.Failed() {
			break // the call itself will meet a lasting fault, and report it
		}
		result := rawjson.Members(response.Result)
		at := slices.IndexFunc(rawjson.Elements(result.Get("tools")), func(listed jsontext.Value) bool { return rawjson.Members(listed).Text("name") == tool })
		if at >= 0 {
			x.tools.add(rawjson.Members(rawjson.Elements(result.Get("tools"))[at]))
		}
		if result.Text("nextCursor") == "" {
			break
		}
		params = params.With("cursor", result.Get("nextCursor"))
	}
	return slices.Contains(x.tools.argumentsOf(tool), argument)
}
