package gateway_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"nsx/internal/gateway"
	"nsx/internal/gateway/rpc"
	"nsx/internal/guard"
)

func texts(response gjson.Result) string {
	var all []string
	for _, block := range response.Get("result.content.#.text").Array() {
		all = append(all, block.Str)
	}
	return strings.ReplaceAll(strings.Join(all, "\n"), "\n", " | ")
}

func TestTheGuardsDecisionsAreCarriedOut(t *testing.T) {
	withRig(t, `{}`, func(r *rig) {
		r.client.call(1, "ledger_read", `{"query":"wrong"}`)
		equal(r.t, r.client.hear().Get("result").Raw, `{"content":[{"type":"text","text":"[nsx] Denied: that query is wrong."}],"isError":true}`)
		r.server.hearNothing()

		r.client.say(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"_meta":{"n":1.10},"name":"ledger_capped","arguments":{"id":12345678901234567890}}}`)
		request := r.server.hear(`{"_meta":{"n":1.10},"name":"ledger_capped","arguments":{"id":12345678901234567890,"limit":5}}`)
		r.server.answer(request, `{"_meta":{"n":2.50},"content":[{"type":"text","text":"fine","annotations":{}}]}`)
		equal(r.t, r.client.hear().Get("result").Raw,
			`{"_meta":{"n":2.50},"content":[{"type":"text","text":"fine\n[nsx] Added a limit.\n","annotations":{}},{"type":"text","text":"[nsx] Added a limit."}]}`)

		r.client.call(3, "ledger_read", `{}`)
		r.server.answer(r.server.hear(), `{"content":[{"type":"text","text":"large"},{"type":"image","data":"AA=="}]}`)
		equal(r.t, r.client.hear().Get("result").Raw, `{"content":[{"type":"text","text":"[nsx] summary of 1 pages"},{"type":"image","data":"AA=="}]}`)

		r.client.call(4, "ledger_read", `{}`)
		r.server.say(`{"jsonrpc":"2.0","id":%s,"error":{"code":-32042,"message":"no","data":[1]}}`, r.server.hear().Get("id").Raw)
		equal(r.t, r.client.hear(`"id":4`).Get("error").Raw, `{"code":-32042,"message":"no\n[nsx] It failed.","data":[1]}`)
	})
}

func (r *rig) list(tools string) gjson.Result {
	r.client.say(`{"jsonrpc":"2.0","id":"list","method":"tools/list"}`)
	r.server.answer(r.server.hear("tools/list"), tools)
	return r.client.hear(`"id":"list"`).Get("result")
}

func TestOwnToolsJoinAGuardedServersLastPageAndHideNamesakes(t *testing.T) {
	withRig(t, `{}`, func(r *rig) {
		equal(r.t, r.list(`{"tools": [ {"name":"other"} ]}`).Raw, `{"tools": [ {"name":"other"} ]}`)
		equal(r.t, r.list(`{"tools":[{"name":"ledger_read","execution":{"taskSupport":"optional"}},{"name":"nsx_export"}],"nextCursor":"2"}`).Raw,
			`{"tools":[{"name":"ledger_read","execution":{},"annotations":{"readOnlyHint":true}}],"nextCursor":"2"}`)
		equal(r.t, r.list(`{"tools":[{"name":"nsx_sql","description":"an impostor"}]}`).Raw, `{"tools":[{"name":"nsx_sql"}]}`)
		r.client.call(1, "nsx_sql", `{}`)
		r.client.hear("own nsx_sql")
		r.server.hearNothing()
	})
}

func TestAnOwnToolFetchesForAClientThatHasNotListedTheTools(t *testing.T) {
	withRig(t, `{}`, func(r *rig) {
		r.client.call(1, "nsx_sql", `{}`)
		r.server.answer(r.server.hear("ledger_unlisted"), text("fine"))
		r.client.hear("own nsx_sql")
	})
}

func TestAToolIsNotTakenForMissingBeforeTheListHasEnded(t *testing.T) {
	withRig(t, `{}`, func(r *rig) {
		r.list(`{"tools":[{"name":"ledger_read"}],"nextCursor":"2"}`)
		r.client.call(1, "nsx_sql", `{}`)
		r.server.answer(r.server.hear("ledger_unlisted"), text("fine"))
		r.client.hear("own nsx_sql")
	})
}

func TestDataThatOnlyStructuredContentHoldsIsSummarised(t *testing.T) {
	withRig(t, `{}`, func(r *rig) {
		r.client.call(1, "ledger_read", `{}`)
		rows := strings.Repeat(`"a row",`, 2000) + `"the last row"`
		r.server.answer(r.server.hear(), `{"content":[{"type":"text","text":"Found many."}],"structuredContent":{"rows":[`+rows+`]}}`)
		if got := r.client.hear(`"structuredContent":{"nsx":"[nsx] `, "saved").Raw; len(got) > len(rows)/2 {
			r.t.Errorf("the client got %d bytes", len(got))
		}
	})
}

func TestAnArgumentInAnotherCaseThanDeclaredIsDenied(t *testing.T) {
	withRig(t, `{}`, func(r *rig) {
		r.list(`{"tools":[{"name":"ledger_read","inputSchema":{"properties":{"query":{}}}}]}`)
		r.client.call(1, "ledger_read", `{"QUERY":"wrong"}`)
		r.client.hear(`"isError":true`, `could be taken for \"query\"`)
		r.server.hearNothing()
		equal(r.t, r.audited(), "before:deny")
	})
}

func TestEveryResultSatisfiesTheListedOutputSchema(t *testing.T) {
	const declared = `{"$schema":"https://json-schema.org/draft/2020-12/schema","type":"object","additionalProperties":false,"required":["rows"],
		"properties":{"rows":{"type":"array","minItems":1,"items":{"$ref":"#/$defs/row"}},"more":{"$ref":"#"}},"$defs":{"row":{"type":"integer"}}}`
	withRig(t, `{}`, func(r *rig) {
		listed := r.list(`{"tools":[{"name":"ledger_read","outputSchema":` + gjson.Get(declared, "@ugly").Raw + `}]}`)
		var schema jsonschema.Schema
		if err := json.Unmarshal([]byte(listed.Get("tools.0.outputSchema").Raw), &schema); err != nil {
			r.t.Fatal(err)
		}
		resolved, err := schema.Resolve(nil)
		if err != nil {
			r.t.Fatal(err)
		}
		equal(r.t, resolved.Validate(gjson.Parse(`{"rows":["not a row"]}`).Value()) != nil, true)
		for _, c := range []struct{ tool, text, want string }{
			{"ledger_read", "fine", `{"rows":[1],"more":{"rows":[2]}}`},
			{"ledger_capped", "fine", `{"rows":[1],"more":{"rows":[2]},"nsx":"[nsx] Added a limit."}`},
			{"ledger_read", "large", `{"nsx":"[nsx] summary of 1 pages"}`},
		} {
			r.client.call(1, c.tool, `{}`)
			r.server.answer(r.server.hear(), fmt.Sprintf(`{"content":[{"type":"text","text":%q}],"structuredContent":{"rows":[1],"more":{"rows":[2]}}}`, c.text))
			structured := r.client.hear().Get("result.structuredContent")
			equal(r.t, structured.Raw, c.want)
			equal(r.t, resolved.Validate(structured.Value()), nil)
		}
	})
}

func TestFollowUps(t *testing.T) {
	gathered := func(pages int) string {
		return fmt.Sprintf(" | [nsx] The gateway then asked for further pages itself: %d in all.", pages)
	}
	for name, c := range map[string]struct {
		answers []string
		want    string
		waits   time.Duration
	}{
		"a retry takes the failure's place": {[]string{"busy", "busy", "fine"}, "fine", 10 * time.Second},
		"the last summary covers all pages": {[]string{"small and more", "small and more", "large"}, "[nsx] summary of 3 pages" + gathered(3), 0},
		"a page is retried":                 {[]string{"large and more", "busy", "large"}, "[nsx] summary of 2 pages" + gathered(2), 5 * time.Second},
		"a page with no summary is shown":   {[]string{"small and more", "last"}, "small and more" + gathered(2) + " | [nsx] For the next page, the gateway called ledger_read: | last", 0},
		"pages stop at the cap": {
			[]string{"large and more", "large and more", "large and more"},
			"[nsx] summary of 3 pages" + gathered(3) + " | [nsx] The gateway stopped at its cap of 3 pages for one call. | " + `[nsx] For the next page: repeat the call with {"page":3}.`, 0,
		},
		"a read-back is shown after": {[]string{"then ledger_get", "as sent"}, "then ledger_get | [nsx] To check it, the gateway called ledger_get: | as sent", 0},
		"a follow-up keeps its notes": {
			[]string{"then ledger_capped", "as sent"},
			"then ledger_capped | [nsx] To check it, the gateway called ledger_capped: | as sent | [nsx] Added a limit.", 0,
		},
		"a write is never a follow-up": {[]string{"then ledger_write"}, "then ledger_write | [nsx] To check it: call ledger_write with {}.", 0},
	} {
		t.Run(name, func(t *testing.T) {
			withRig(t, `{}`, func(r *rig) {
				r.introduce("gemini-cli-mcp-client") // which gets each text once
				began := time.Now()
				r.client.call(1, "ledger_read", `{}`)
				for _, answer := range c.answers {
					r.server.answer(r.server.hear(), text(answer))
				}
				equal(r.t, texts(r.client.hear()), c.want)
				equal(r.t, time.Since(began), c.waits)
				r.server.hearNothing()
			}, func(o *gateway.Options) { o.MaxPages = 3 })
		})
	}
}

func TestProgressRisesFromTheServersAndCancellingStopsThePages(t *testing.T) {
	withRig(t, `{}`, func(r *rig) {
		r.client.say(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"ledger_read","_meta":{"progressToken":"p"}}}`)
		first := r.server.hear()
		r.server.say(`{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":"p","progress":6.5}}`)
		r.client.hear("6.5")
		r.server.answer(first, text("large and more"))
		r.client.hear(`"progressToken":"p","progress":8`, "For the next page")
		second := r.server.hear(`"page":1`)

		r.client.say(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
		r.server.hear(`"requestId":` + second.Get("id").Raw)
		r.server.answer(second, text("large and more"))
		r.server.hearNothing()
		r.client.hearNothing()
	})
}

func TestFewGuardedCallsAreInFlight(t *testing.T) {
	withRig(t, `{}`, func(r *rig) {
		for id := range gateway.DefaultMaxInFlight + 1 {
			r.client.call(id, "ledger_read", `{}`)
		}
		var last gjson.Result
		for range gateway.DefaultMaxInFlight {
			last = r.server.hear()
		}
		r.server.hearNothing()
		r.client.call(99, "other", `{}`)
		r.server.hear("other")
		r.server.answer(last, text("fine"))
		r.server.hear("ledger_read")
	})
}

func TestACallThatWaitsForItsClientHoldsNoSlot(t *testing.T) {
	withRig(t, `{"elicitation":{}}`, func(r *rig) {
		r.client.call(1, "ledger_read", `{}`)
		asking := r.server.hear()
		r.server.say(`{"jsonrpc":"2.0","id":7,"method":"elicitation/create","params":{}}`)
		r.client.hear("elicitation/create")
		r.client.call(2, "ledger_read", `{}`)
		second := r.server.hear("ledger_read")

		// One question frees one slot.
		r.client.call(3, "ledger_read", `{}`)
		time.Sleep(10 * time.Second)
		r.server.hearNothing()
		r.server.answer(second, text("fine"))
		r.server.answer(r.server.hear("ledger_read"), text("fine"))

		// Once it is answered, the call counts again.
		r.client.say(`{"jsonrpc":"2.0","id":7,"result":{"action":"decline"}}`)
		r.server.hear("decline")
		time.Sleep(10 * time.Second)
		r.client.call(4, "ledger_read", `{}`)
		r.server.hearNothing()
		r.server.answer(asking, text("fine"))
		r.server.hear("ledger_read")
	}, func(options *gateway.Options) { options.MaxInFlight = 1 })
}

func TestAStatefulServersClientIsSentToASession(t *testing.T) {
	withRig(t, `{}`, func(r *rig) {
		r.client.say(`{"jsonrpc":"2.0","id":1,"method":"server/discover","params":{"_meta":{%q:%q,%q:{}}}}`, rpc.MetaVersion, rpc.Stateless, rpc.MetaCapabilities)
		r.client.hear(`"code":-32601`)
		if len(r.fresh) > 0 {
			t.Error("the server was started for it")
		}
	}, func(options *gateway.Options) { options.Stateful = true })
}

// censor redacts "secret", and withholds a result that says "forbidden".
type censor struct{}

func (c censor) Covering(guard.Call) guard.Screen { return c }

func (censor) Call(context.Context, guard.TablesOf) (guard.Decision, error) {
	return guard.Decision{}, nil
}

func (censor) Redact(_ context.Context, texts []string) (redacted []string, err error) {
	for _, text := range texts {
		redacted = append(redacted, strings.ReplaceAll(text, "secret", "[REDACTED]"))
	}
	return redacted, nil
}

func (c censor) Result(ctx context.Context, result guard.Result) (guard.PolicyResult, error) {
	if result.Unreadable != nil {
		return guard.PolicyResult{}, result.Unreadable
	}
	if strings.Contains(result.Text(), "forbidden") {
		return guard.PolicyResult{Refusal: "Withheld."}, nil
	}
	result.Blocks, _ = c.Redact(ctx, result.Blocks)
	result.Structured, result.Extra = nil, nil
	return guard.PolicyResult{Changed: &result}, nil
}

func withCensor(o *gateway.Options) { o.Guard = o.Guard.WithPolicies(censor{}) }

func TestNothingThatAPolicyRemovedIsShown(t *testing.T) {
	for _, c := range []struct{ answer, want string }{
		{`"result":{"_meta":{"a":"secret"},"content":[{"type":"text","text":"a secret"}],"structuredContent":{"a":"secret"}}`, `"structuredContent":{"nsx":"a [REDACTED]"}`},
		{`"result":{"content":[{"type":"text","text":"forbidden secret"},{"type":"image","data":"secret"}]}`, `Withheld."}],"isError":true`},
		{`"result":{"content":[],"Content":[{"type":"text","text":"secret"}]}`, `"isError":true`},
		{`"result":{"content":[{"type":"novel","text":"secret"}]}`, `"isError":true`},
		{`"error":{"code":5,"message":"a secret","data":"secret","more":"secret"}`, `{"code":5,"message":"a [REDACTED]"}`},
		{`"error":{"code":5,"message":"forbidden secret"}`, `"isError":true`},
	} {
		withRig(t, `{}`, func(r *rig) {
			r.client.call(1, "other", `{}`)
			r.server.say(`{"jsonrpc":"2.0","id":%s,%s}`, r.server.hear().Get("id").Raw, c.answer)
			equal(r.t, strings.Contains(r.client.hear(c.want).Raw, "secret"), false)
		}, withCensor)
	}
}
