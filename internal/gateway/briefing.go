package gateway

import (
	"context"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/clients"
	"nsx/internal/rawjson"
)

// clientName is the name that the client gave itself, or "".
func (x *exchange) clientName() string {
	handshake := x.link.handshake.Load()
	if handshake == nil {
		return ""
	}
	return rawjson.Members(rawjson.Members(handshake.Params).Get("clientInfo")).Text("name")
}

func (x *exchange) shows() clients.Shows { return clients.Introduced(x.clientName()).Shows }

// instructions adds the briefing to the server's, where the client's model will see it.
func (x *exchange) instructions(ctx context.Context, servers string) string {
	switch x.shows().Instructions {
	case clients.None:
		return servers // ownTools has it
	case clients.FirstLine:
		return strings.TrimSpace(x.gateway.Guard.Briefing(ctx, x.identity()) + "\n\n" + servers)
	default:
		return strings.TrimSpace(servers + "\n\n" + x.gateway.Guard.Briefing(ctx, x.identity()))
	}
}

// ownTools lists the gateway's own. For a client that shows no instructions, the first carries the briefing.
func (x *exchange) ownTools(ctx context.Context) []jsontext.Value {
	hasAccount := x.belongsToApp(ctx, x.gateway.Name)
	tools := x.gateway.Own.List(hasAccount)
	if hasAccount && len(tools) > 0 && x.shows().Instructions == clients.None {
		first := rawjson.Members(tools[0])
		description := strings.TrimSpace(first.Text("description") + "\n\n" + x.gateway.Guard.Briefing(ctx, x.identity()))
		tools[0] = first.With("description", rawjson.Encode(description)).JSON()
	}
	return tools
}
