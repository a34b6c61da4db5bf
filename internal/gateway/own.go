package gateway

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/rpc"
	"nsx/internal/guard"
	"nsx/internal/rawjson"
	"nsx/internal/run"
)

// OwnTools are the tools that the gateway answers itself, named by [guard.Declared].
type OwnTools interface {
	// List returns each tool as tools/list describes it. Some are only for a server that has an account.
	List(hasAccount bool) []jsontext.Value
	// Call answers one. The runner makes any calls that it needs.
	Call(ctx context.Context, call guard.Call, runner *run.Runner) (guard.Result, error)
}

func (x *exchange) callOwnTool(ctx context.Context, call guard.Call) rpc.Message {
	select {
	case x.gateway.workers <- struct{}{}:
		defer func() { <-x.gateway.workers }()
	case <-ctx.Done():
		return x.toolError(context.Cause(ctx).Error())
	}
	sender := &sender{exchange: x, call: call}
	runner := sender.runner()
	if !x.belongsToApp(ctx, call.Connector) {
		runner.Lacks = func(string) bool { return true }
	}
	result, err := x.gateway.Own.Call(ctx, call, runner)
	if err != nil {
		return x.toolError(err.Error())
	}
	answer := rawjson.Object{}.With("content", rawjson.Encode(content(result.Blocks, result.Media)))
	if result.Failed {
		answer = answer.With("isError", rawjson.Encode(true))
	}
	return rpc.NewResult(x.request.ID, answer.JSON())
}
