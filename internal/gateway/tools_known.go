package gateway

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"nsx/internal/gateway/rpc"
	"nsx/internal/guard"
	"nsx/internal/rawjson"
)

// listing says whether a link has seen all of the server's tools. The client may
// have listed them on another replica or link, and then the gateway does so itself.
type listing struct {
	done atomic.Bool

	mu         sync.Mutex
	timeout    error
	timedOutAt time.Time
}

// listPage answers tools/list. The last page depends on what the earlier ones held.
func (x *exchange) listPage(ctx context.Context) (rpc.Message, error) {
	isFirst := rawjson.Members(x.request.Params).Text("cursor") == ""
	if !isFirst {
		if err := x.learnTools(ctx); err != nil {
			return rpc.Message{}, err
		}
	}
	response, err := x.listTools(ctx)
	if isFirst && err == nil && !response.Failed() && rawjson.Members(response.Result).Text("nextCursor") == "" {
		x.link.listing.done.Store(true)
	}
	return response, err
}

// learnTools lists the server's tools if the client may have done so where this link could not see it.
func (x *exchange) learnTools(ctx context.Context) error {
	if !x.link.greets {
		return nil
	}
	return x.listOnce(ctx)
}

func (x *exchange) listOnce(ctx context.Context) error {
	l := &x.link.listing
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.done.Load():
		return nil
	case time.Since(l.timedOutAt) < time.Second:
		return l.timeout // those who waited for that try do not each wait out another
	}
	err := x.listEveryPage(ctx)
	l.done.Store(err == nil)
	if errors.Is(err, errSilent) {
		l.timeout, l.timedOutAt = err, time.Now()
	}
	return err
}

func (x *exchange) listEveryPage(ctx context.Context) error {
	const mostPages = 1000
	params := rawjson.Object{}
	for range mostPages {
		own := &exchange{Session: x.Session, request: rpc.NewRequest(x.link.newID(), rpc.ListTools, params.JSON()), caller: x.caller, send: x.send}
		response, err := own.listTools(ctx)
		if err != nil || response.Code() == rpc.CodeNoSuchMethod {
			return err
		}
		if response.Failed() {
			return fmt.Errorf("the server did not list its tools: %.500s", rawjson.Members(response.Error).Text("message"))
		}
		cursor := rawjson.Members(response.Result).Text("nextCursor")
		if cursor == "" {
			return nil
		}
		params = params.With("cursor", rawjson.Encode(cursor))
	}
	return fmt.Errorf("the server's list of tools has more than %d pages", mostPages)
}

// lacks reports whether the server is known not to have a tool.
func (x *exchange) lacks(tool string) bool {
	return x.learnTools(x.ctx) == nil && x.tools.lacks(tool)
}

// checkLate checks the arguments of a call whose tool was not known when the guard decided on it.
func (x *exchange) checkLate(ctx context.Context, call guard.Call) error {
	if !x.decidedUnlisted {
		return nil
	}
	if err := x.learnTools(ctx); err != nil {
		return err
	}
	return x.checkArguments(call)
}
