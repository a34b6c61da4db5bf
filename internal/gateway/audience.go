package gateway

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/rpc"
	"nsx/internal/rawjson"
)

const (
	// mostUnasked is how many of the server's requests wait for a session that can take them.
	mostUnasked = 16
	// longestHoldUp is how long one of those may keep another request from its answer.
	longestHoldUp = 5 * time.Second
)

// audience is the sessions that a link serves, which are all one caller's. It
// gives each message of the server to the one that it concerns.
type audience struct {
	mu      sync.Mutex
	members []*questions
	unasked []serverRequest
	// unprompted is set once the server has asked something that no member could take.
	unprompted bool
	// progress has a listener for each token that the link made up.
	progress map[string]func(rpc.Message)
}

type serverRequest struct {
	conn    *connection
	message rpc.Message
}

// join hands a new member what the server has asked while nobody could answer.
func (a *audience) join(member *questions) {
	a.mu.Lock()
	a.members = append(a.members, member)
	var unasked []serverRequest
	if !member.refuses {
		unasked, a.unasked = a.unasked, nil
	}
	a.mu.Unlock()
	for _, request := range unasked {
		member.relay(request.conn, request.message, nil)
	}
}

func (a *audience) leave(member *questions) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.members = slices.DeleteFunc(a.members, func(other *questions) bool { return other == member })
}

func (a *audience) all() []*questions {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.members)
}

// relay passes on a message from a pooled connection. It came with the request out, if that is not empty.
func (a *audience) relay(conn *connection, message rpc.Message, out outgoing) {
	switch {
	case message.IsRequest() && message.Method == rpc.Ping:
		go question{conn: conn, id: message.ID}.settle(context.Background(), rpc.NewResult(message.ID, jsontext.Value("{}")))
	case message.IsRequest() && (out.from == nil || out.from.refuses):
		a.askAnyone(serverRequest{conn, message})
		if out.from != nil {
			time.AfterFunc(longestHoldUp, func() { a.refuseIfHoldingUp(out.from, conn, message.ID) })
		}
	case message.Method == rpc.Progress:
		a.mu.Lock()
		hear := a.progress[rpc.Key(rawjson.Members(message.Params).Get("progressToken"))]
		a.mu.Unlock()
		if hear != nil {
			hear(message)
		}
	case out.from != nil && !isChange(message) && message.Method != rpc.Cancelled:
		out.from.relay(conn, message, out.related)
	default:
		if message.Method == rpc.Cancelled {
			a.takeUnasked(conn, rawjson.Members(message.Params).Get("requestId"))
		}
		for _, member := range a.all() {
			if member == out.from {
				member.relay(conn, message, out.related)
			} else {
				member.relay(conn, message, nil)
			}
		}
	}
}

// isChange reports whether a message is news for whoever subscribes, whichever request it came with.
func isChange(message rpc.Message) bool {
	return slices.Contains([]string{rpc.ToolsChanged, rpc.PromptsChanged, rpc.ResourcesChanged, rpc.ResourceUpdated}, message.Method)
}

// askAnyone puts a request to the newest member that can take it, or keeps it for the next.
func (a *audience) askAnyone(request serverRequest) {
	a.mu.Lock()
	for _, member := range slices.Backward(a.members) {
		if !member.refuses {
			a.mu.Unlock()
			member.relay(request.conn, request.message, nil)
			return
		}
	}
	defer a.mu.Unlock()
	a.unprompted = true
	if len(a.unasked) < mostUnasked {
		a.unasked = append(a.unasked, request)
		return
	}
	go request.refuse()
}

func (r serverRequest) refuse() {
	question{conn: r.conn, id: r.message.ID}.settle(context.Background(), failure(r.message, errNoClient))
}

func (a *audience) takeUnasked(conn *connection, id jsontext.Value) (request serverRequest, found bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	at := slices.IndexFunc(a.unasked, func(r serverRequest) bool { return r.conn == conn && rpc.Key(r.message.ID) == rpc.Key(id) })
	if at < 0 {
		return request, false
	}
	request = a.unasked[at]
	a.unasked = slices.Delete(a.unasked, at, at+1)
	return request, true
}

// refuseIfHoldingUp fails a question that the member's request, which cannot carry it, seems to wait for.
func (a *audience) refuseIfHoldingUp(member *questions, conn *connection, id jsontext.Value) {
	if !slices.Contains(a.all(), member) {
		return
	}
	if request, found := a.takeUnasked(conn, id); found {
		request.refuse()
	}
}

func (a *audience) wasAskedUnprompted() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.unprompted
}

// follow has a request ask for progress under its id, since two members may use one
// token. Until stop is called, hear gets that progress under the member's own token.
func (a *audience) follow(request rpc.Message, hear func(rpc.Message)) (changed rpc.Message, stop func()) {
	token, key := request.ProgressToken(), rpc.Key(request.ID)
	if token == nil {
		return request, func() {}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.progress == nil {
		a.progress = map[string]func(rpc.Message){}
	}
	a.progress[key] = func(progress rpc.Message) { hear(underToken(progress, token)) }
	return request.WithMeta("progressToken", request.ID), func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		delete(a.progress, key)
	}
}

func underToken(progress rpc.Message, token jsontext.Value) rpc.Message {
	return progress.With("params", rawjson.Members(progress.Params).With("progressToken", token).JSON())
}

// serverLastWaited returns the latest moment at which the server was waiting for any member.
func (a *audience) serverLastWaited() (latest time.Time) {
	for _, member := range a.all() {
		if waited := member.serverLastWaited(); waited.After(latest) {
			latest = waited
		}
	}
	return latest
}

// forget drops the questions of a connection that is closing.
func (a *audience) forget(conn *connection) {
	for _, member := range a.all() {
		member.forget(conn)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.unasked = slices.DeleteFunc(a.unasked, func(request serverRequest) bool { return request.conn == conn })
}
