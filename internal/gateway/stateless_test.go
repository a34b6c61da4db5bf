package gateway_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"nsx/internal/guard"
)

const statelessMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"elicitation":{},"roots":{}}}`

func (p *peer) request(id int, method, params string) {
	p.say(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s%s}}`, id, method, params, statelessMeta)
}

// beginDiscovery plays the server's part in the handshake that server/discover leads to.
func (r *rig) beginDiscovery() {
	r.client.request(1, "server/discover", "")
	r.accept().answer(r.server.hear(`"initialize"`, `"capabilities":{"elicitation":{},"roots":{}}`), `{"protocolVersion":"2025-06-18","capabilities":{"tools":{},"tasks":{}},"instructions":"Be kind."}`)
	r.server.hear("initialized")
}

func (r *rig) discover() {
	r.beginDiscovery()
	r.client.hear(`"instructions":"Be kind.\n\n[nsx] Mind the ledger."`, `"capabilities":{"tools":{}}`, `"supportedVersions":["2026-07-28"`)
	r.client.request(2, "tools/list", "")
	r.server.answer(r.server.hear(`"params":{}`), `{"tools":[{"name":"ledger_write"}]}`)
	r.client.hear(`"id":2`, "nsx_sql")
}

const ledgerWrite = `"name":"ledger_write","arguments":{},`

func answering(form gjson.Result, name, answer string) string {
	return fmt.Sprintf(`"requestState":%s,"inputResponses":{%q:%s},`, form.Get("result.requestState").Raw, name, answer)
}

func TestTheStatelessFormOnStdio(t *testing.T) {
	const yes, no = `{"action":"accept","content":{"approve":true}}`, `{"action":"decline"}`
	for name, test := range map[string]struct {
		after        time.Duration
		answer, want string
	}{
		"declined at once":     {0, no, "before anyone could have read it"},
		"declined by a person": {time.Second, no, "the user declined"},
		"expired":              {16 * time.Minute, yes, "has expired"},
		"ambiguous":            {time.Second, `{"action":"accept","content":{"approve":true,"Approve":false}}`, "Held"},
		"approved":             {time.Minute, yes, "written"},
	} {
		t.Run(name, func(t *testing.T) {
			withRig(t, "{}", func(r *rig) {
				r.discover()
				r.client.request(3, "tools/call", ledgerWrite)
				form := r.client.hear(`"id":3`, "input_required", "This writes to the ledger.")
				time.Sleep(test.after)
				r.client.request(4, "tools/call", ledgerWrite+answering(form, "approval", test.answer))
				if test.want == "written" {
					r.server.answer(r.server.hear(`"params":{"name":"ledger_write","arguments":{}}`), text("written"))
				}
				r.client.hear(`"id":4`, test.want)
				r.server.hearNothing()
			})
		})
	}
}

func TestAStatelessCallOnStdioCanBeWithdrawn(t *testing.T) {
	withRig(t, "{}", func(r *rig) {
		r.discover()
		r.client.request(3, "tools/call", `"name":"other",`)
		id := r.server.hear(`"other"`).Get("id").Raw
		r.client.request(3, "tools/call", `"name":"other",`)
		r.client.hear("still open")
		r.client.say(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":3}}`)
		r.server.hear(`"requestId":` + id)
		r.client.hearNothing()
	})
}

func TestAQuestionBetweenStatelessCallsComesWithTheNext(t *testing.T) {
	withRig(t, "{}", func(r *rig) {
		r.discover()
		r.server.say(`{"jsonrpc":"2.0","id":5,"method":"roots/list"}`)
		r.client.request(3, "tools/call", `"name":"other",`)
		asked := r.client.hear("input_required", "roots/list")
		r.server.hearNothing()
		answer := answering(asked, asked.Get("result.inputRequests.@keys.0").Str, `{"roots":[]}`)
		r.client.request(4, "tools/call", `"name":"other",`+answer)
		r.server.hear(`"id":5,"result":{"roots":[]}`)
		r.server.answer(r.server.hear(`"other"`), text("done"))
		r.client.hear(`"id":4`, "done")
		r.client.request(5, "tools/call", `"name":"other",`+answer)
		r.client.hear("has been used")
	})
}

func TestAServerThatAsksRightAfterTheHandshakeKeepsTheFallback(t *testing.T) {
	withRig(t, "{}", func(r *rig) {
		// From here on no app claims the server.
		*r.guard = *guard.New(r.store)
		r.beginDiscovery()
		r.server.say(`{"jsonrpc":"2.0","id":0,"method":"roots/list"}`)
		r.server.answer(r.server.hear(`"ping"`), "{}")
		r.client.hear(`"id":1`, "-32601")
	})
}
