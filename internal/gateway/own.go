package gateway

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/rpc"
	"nsx/internal/guard"
	"nsx/internal/table"
)

// OwnTools are the tools that the gateway answers itself, named by [guard.OwnTools].
type OwnTools interface {
	// List returns each tool as tools/list describes it. Some are only for a server that has an account.
	List(hasAccount bool) []jsontext.Value
	// Needs returns the calls to the server that should come before a call.
	Needs(ctx context.Context, call guard.Call) []guard.Next
	// Previewed returns the call to the server that a call previews, if it previews one.
	Previewed(call guard.Call) (guard.Call, bool)
	Call(ctx context.Context, call guard.Call) (guard.Result, error)
}

func isOwnTool(name string) bool { return slices.Contains(guard.OwnTools(), name) }

func (x *exchange) callOwnTool(ctx context.Context, call guard.Call) rpc.Message {
	if previewed, ok := x.gateway.Own.Previewed(call); ok {
		x.readFirst(ctx, previewed)
	}
	fetched := x.prepare(ctx, call)
	select {
	case x.gateway.workers <- struct{}{}:
		defer func() { <-x.gateway.workers }()
	case <-ctx.Done():
		return x.toolError(context.Cause(ctx).Error())
	}
	result, err := x.gateway.Own.Call(ctx, call)
	if err != nil {
		return x.toolError(append([]string{err.Error()}, fetched.account()...)...)
	}
	if calls := len(fetched.outcomes) - 1; calls > 0 {
		result.Blocks = append(result.Blocks, guard.Say(fmt.Sprintf("For this, the gateway first made %s to the server.", table.Count(calls, "call"))))
	}
	return rpc.NewResult(x.request.ID, rpc.Object{}.With("content", rpc.JSON(content(result.Blocks, result.Media))).JSON())
}

// prepare makes the calls that an own tool needs, unless the server lacks their tools.
func (x *exchange) prepare(ctx context.Context, call guard.Call) callChain {
	var needs []guard.Next
	if x.belongsToApp(ctx, call.Connector) {
		needs = x.gateway.Guard.Addressed(ctx, x.identity(), x.gateway.Own.Needs(ctx, call))
		needs = slices.DeleteFunc(needs, func(next guard.Next) bool { return x.tools.lacks(next.Call.Name()) })
	}
	return x.followUp(ctx, outcome{call: call, reply: guard.Reply{Next: needs}}, nil)
}

// account tells what came of each follow-up, which may explain why an own tool failed.
func (chain callChain) account() (notes []string) {
	for _, done := range chain.outcomes[1:] {
		note := fmt.Sprintf("%s, the gateway called %s and got %.300q.", done.after.Why, done.call.Tool, strings.Join(done.texts(), " "))
		notes = append(append(notes, note), done.reply.Notes...)
	}
	return notes
}
