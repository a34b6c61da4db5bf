package gateway_test

import (
	"fmt"
	"testing"

	"github.com/tidwall/gjson"
)

// introduce shakes hands again, as a client of this name, and returns the instructions.
func (r *rig) introduce(name string) string {
	r.client.say(`{"jsonrpc":"2.0","id":"again","method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":%q}}}`, name)
	r.server.answer(r.server.hear(`"initialize"`), `{"protocolVersion":"2025-11-25","instructions":"Be kind."}`)
	return r.client.hear(`"id":"again"`).Get("result.instructions").Str
}

func TestNotesReachEachClientAndJSONStaysJSON(t *testing.T) {
	const note, codex, copilot = "[nsx] Added a limit.", "codex-mcp-client", "copilot-cli"
	for _, c := range []struct {
		client, text string
		want         []string
		structured   string
	}{
		{"a program", ` { "n": 1.10 }`, []string{` {"nsx":"` + note + `", "n": 1.10 }`, note}, note},
		{"a program", `{ }`, []string{`{"nsx":"` + note + `" }`, note}, note},
		{"a program", `[1]`, []string{"[1]", note}, note},
		{"a program", `{"nsx":1}`, []string{`{"nsx":1}`, note}, note},
		{"a program", `{"cut":`, []string{"{\"cut\":\n" + note + "\n", note}, note},
		{codex, `a,b`, []string{"a,b\n" + note + "\n"}, note},
		{codex, `{"n":1}`, []string{`{"nsx":"` + note + `","n":1}`}, note},
		{codex, `[1]`, []string{`{"nsx":"` + note + `","data":[1]}`}, note},
		{copilot, `{"n":1}`, []string{"{\"n\":1}\n", note}, "See the text."},
		{"gemini-cli-mcp-client", `{"n":1}`, []string{`{"n":1}`, note}, note},
		{"claude-code", `{"n":1}`, []string{`{"n":1}`, note}, note},
	} {
		withRig(t, `{}`, func(r *rig) {
			r.introduce(c.client)
			r.client.call(1, "ledger_capped", `{}`)
			r.server.answer(r.server.hear(), fmt.Sprintf(`{"content":[{"type":"text","text":%q}],"structuredContent":{"n":1}}`, c.text))
			result := r.client.hear().Get("result")
			equal(r.t, fmt.Sprintf("%s %q", c.client, result.Get("content.#.text").Array()), fmt.Sprintf("%s %q", c.client, c.want))
			equal(r.t, result.Get("structuredContent").Raw, fmt.Sprintf(`{"n":1,"nsx":%q}`, c.structured))
		})
	}
}

func TestJSONThatAFollowUpFetchedKeepsItsOwnBlock(t *testing.T) {
	const (
		called, note = "[nsx] To check it, the gateway called ledger_capped:", "[nsx] Added a limit."
		first        = "then ledger_capped\n" + called + "\n[nsx] Its answer is in content[%d].\n" + note + "\n"
	)
	for client, want := range map[string][]string{
		"a program":        {fmt.Sprintf(first, 2), called, `{"id":7}`, note},
		"codex-mcp-client": {fmt.Sprintf(first, 1), `{"id":7}`},
	} {
		withRig(t, `{}`, func(r *rig) {
			r.introduce(client)
			r.client.call(1, "ledger_read", `{}`)
			r.server.answer(r.server.hear(), text("then ledger_capped"))
			r.server.answer(r.server.hear(), text(`{"id":7}`))
			equal(r.t, fmt.Sprintf("%q", r.client.hear().Get("result.content.#.text").Array()), fmt.Sprintf("%q", want))
		})
	}
}

func TestTheBriefingGoesWhereTheClientShowsIt(t *testing.T) {
	for client, want := range map[string][2]string{
		"another":          {"Be kind.\n\n[nsx] Mind the ledger.", ""},
		"codex-mcp-client": {"[nsx] Mind the ledger.\n\nBe kind.", ""},
		"copilot-cli":      {"Be kind.", "[nsx] Mind the ledger."},
	} {
		withRig(t, `{}`, func(r *rig) {
			equal(r.t, r.introduce(client), want[0])
			equal(r.t, r.list(`{"tools":[{"name":"ledger_read"}]}`).Get("tools.1.description").Str, want[1])
		})
	}
}

func TestOnlyKnownReadsAreMarkedAsSuch(t *testing.T) {
	withRig(t, `{}`, func(r *rig) {
		tools := r.list(`{"tools":[{"name":"ledger_read","annotations":{"title":"Read","destructiveHint":true}},{"name":"ledger_erase"},{"name":"other"}]}`).Get("tools")
		equal(r.t, tools.Get("#.annotations").Raw, `[{"title":"Read","readOnlyHint":true}]`)
	})
}

func TestGeminisOwnArgumentIsDroppedUnlessTheToolHasIt(t *testing.T) {
	const (
		plain     = `{"name":"ledger_read","inputSchema":{"properties":{"id":{}}}}`
		declaring = `{"name":"ledger_get","inputSchema":{"properties":{"wait_for_previous":{}}}}`
		arguments = `{"id":1.10,"wait_for_previous":true}`
	)
	sent := map[string]string{"ledger_read": `{"id":1.10}`, "ledger_get": arguments, "other": arguments}
	for tool, want := range sent {
		for _, listed := range []bool{true, false} {
			withRig(t, `{}`, func(r *rig) {
				if listed {
					r.list(`{"tools":[` + plain + `,` + declaring + `]}`)
				}
				r.client.call(1, tool, arguments)
				var request gjson.Result
				for request = r.server.hear(); !listed && request.Get("method").Str == "tools/list"; request = r.server.hear() {
					page := `{"tools":[` + plain + `],"nextCursor":"2"}`
					if request.Get("params.cursor").Str == "2" {
						page = `{"tools":[` + declaring + `]}`
					}
					r.server.answer(request, page)
				}
				equal(r.t, request.Get("params.arguments").Raw, want)
				r.server.answer(request, text("fine"))
				r.client.hear("fine")
			})
		}
	}
}
