package gateway

import (
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/clients"
	"nsx/internal/rawjson"
)

func (x *exchange) shows() clients.Shows { return x.knownClient().Shows }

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

// ownTools lists the gateway's own. For a client that shows no instructions, the briefing
// goes into the description of the first that it names.
func (x *exchange) ownTools(ctx context.Context) []jsontext.Value {
	hasAccount := x.belongsToApp(ctx, x.gateway.Name)
	tools := x.gateway.Own.List(hasAccount)
	if hasAccount && len(tools) > 0 && x.shows().Instructions == clients.None {
		briefing := x.gateway.Guard.Briefing(ctx, x.identity())
		at := max(0, slices.IndexFunc(tools, func(tool jsontext.Value) bool { return strings.Contains(briefing, rawjson.Members(tool).Text("name")) }))
		tool := rawjson.Members(tools[at])
		tools[at] = tool.With("description", rawjson.Encode(strings.TrimSpace(tool.Text("description")+"\n\n"+briefing))).JSON()
	}
	return tools
}
