package gateway_test

import (
	"context"
	"strings"
	"testing"

	"nsx/internal/gateway"
	"nsx/internal/guard"
)

// aggregated is the ledger behind an aggregator that calls it "erp".
type aggregated struct{ ledger }

func (aggregated) Prefix(_ context.Context, request *guard.Request) string {
	if request.Tool == "" || strings.HasPrefix(request.Tool, "erp-") {
		return "erp-"
	}
	return ""
}

func TestCallsBehindAnAggregatorAreGuardedAndKeepTheirPrefix(t *testing.T) {
	withRig(t, `{}`, func(r *rig) {
		r.client.call(1, "erp-ledger_read", `{"query":"wrong"}`)
		r.client.hear("that query is wrong")

		r.client.call(2, "erp-ledger_read", `{}`)
		r.server.answer(r.server.hear(`"erp-ledger_read"`), text("then ledger_check"))
		r.server.answer(r.server.hear(`"erp-ledger_check"`), text("fine"))
		r.client.hear("the gateway called erp-ledger_check")

		r.client.call(3, "nsx_sql", `{}`)
		r.server.answer(r.server.hear(`"erp-ledger_unlisted"`), text("fine"))
		r.client.hear("own nsx_sql")
	}, func(o *gateway.Options) { o.Guard = guard.New(o.Guard.Store(), aggregated{}).With(ownTools) })
}
