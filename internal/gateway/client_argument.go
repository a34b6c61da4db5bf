package gateway

import (
	"context"
	"slices"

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
// the server if need be, since the client may never have listed the tools.
func (x *exchange) declares(ctx context.Context, tool, argument string) bool {
	if !x.tools.has(tool) {
		_ = x.listOnce(ctx) // the call itself will meet a lasting fault, and report it
	}
	return slices.Contains(x.tools.argumentsOf(tool), argument)
}
