package gateway

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/rpc"
	"nsx/internal/rawjson"
)

// logging gives each stateless request the server's log from the level that it names.
// A session has one level, so the server is asked for everything.
type logging struct {
	// asked is the answer to the handshake of the connection that was asked.
	asked atomic.Pointer[rpc.Message]
	// standing is the level for a request that names none, if the client has set one.
	standing atomic.Value
}

func (l *logging) setDefault(level string) { l.standing.Store(level) }

// ask has the server send its log, if it keeps one. A failure shows in the request that follows.
func (l *logging) ask(ctx context.Context, link *link) {
	if _, err := link.greet(ctx); err != nil {
		return
	}
	greeting := link.greeting.Load()
	if l.asked.Load() == greeting || rawjson.Members(link.serverSaid("capabilities")).Get("logging") == nil {
		return
	}
	if _, err := link.request(ctx, outgoing{request: rpc.NewRequest(nil, rpc.SetLogLevel, jsontext.Value(`{"level":"debug"}`))}); err == nil {
		l.asked.Store(greeting)
	}
}

func (l *logging) wants(request, entry rpc.Message) bool {
	levels := []string{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"}
	standing, _ := l.standing.Load().(string)
	least := slices.Index(levels, cmp.Or(request.Meta().Text(rpc.MetaLogLevel), standing))
	return least >= 0 && slices.Index(levels, rawjson.Members(entry.Params).Text("level")) >= least
}
