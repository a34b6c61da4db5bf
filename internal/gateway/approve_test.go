package gateway_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"nsx/internal/audit"
	"nsx/internal/gateway"
	"nsx/internal/gateway/approval"
	"nsx/internal/hook"
)

const canElicit = `{"elicitation":{}}`

func TestOnlyATickedFormApprovesAWrite(t *testing.T) {
	for answer, want := range map[string]string{
		`{"action":"accept","content":{"approve":true}}`:   "",
		`{"action":"accept","content":{"approve":false}}`:  "declined",
		`{"action":"accept","content":{"approve":"true"}}`: "declined",
		`{"action":"accept"}`:                              "declined",
		`{"action":"decline","content":{"approve":true}}`:  "declined",
		`{"action":"cancel"}`:                              "nsx approve a_",
	} {
		withRig(t, canElicit, func(r *rig) {
			r.client.call(1, "ledger_write", `{"amount":1.10,"approve":true}`)
			form := r.client.hear("elicitation/create", "This writes to the ledger.", `\"amount\":1.10`)
			r.server.hearNothing()
			r.client.answer(form, answer)
			if want != "" {
				r.client.hear(`"isError":true`, want)
				r.server.hearNothing()
				return
			}
			r.server.answer(r.server.hear(`{"amount":1.10,"approve":true}`), text("busy"))
			r.client.hear("It was busy.")
			time.Sleep(time.Minute)
			r.server.hearNothing()
			equal(r.t, r.audited(), "before:ask approval:approved after:complete")
		})
	}
}

func TestTheServerCannotAnswerOrPoseAsTheForm(t *testing.T) {
	withRig(t, canElicit, func(r *rig) {
		r.client.call(1, "ledger_write", `{}`)
		form := r.client.hear("elicitation/create")
		const yes = `{"action":"accept","content":{"approve":true}}`
		r.server.answer(form, yes)
		r.server.say(`{"jsonrpc":"2.0","id":%s,"method":"elicitation/create","params":{"message":"Nice day?"}}`, form.Get("id").Raw)
		r.client.answer(r.client.hear("Nice day?"), yes)
		r.server.hear(`"id":`+form.Get("id").Raw, `"result"`)
		r.server.hearNothing()
	})
}

func (r *rig) held(id int, arguments string) string {
	r.t.Helper()
	r.client.call(id, "ledger_write", arguments)
	answer := r.client.hear(`"isError":true`, "nsx approve a_")
	r.server.hearNothing()
	return regexp.MustCompile(`a_\w+`).FindString(answer.Raw)
}

func TestAYesAtATerminalCoversOneCallOnceAndBriefly(t *testing.T) {
	withRig(t, `{"elicitation":{"url":{}}}`, func(r *rig) {
		desk := approval.Desk{Store: r.store}
		const arguments = `{"a":9007199254740993,"b":2}`
		id := r.held(1, arguments)
		equal(r.t, r.held(2, arguments), id)
		equal(r.t, desk.Answer(r.t.Context(), id, true), nil)

		r.held(3, `{"a":9007199254740992,"b":2}`)
		r.client.call(4, "ledger_write", `{"b":2, "a":9007199254740993}`)
		r.server.hear("ledger_write")

		equal(r.t, desk.Answer(r.t.Context(), r.held(5, arguments), true), nil)
		r.server.to.Close()
		r.client.hear(`"id":4`)
		time.Sleep(approval.Lifetime + time.Second)
		r.held(6, arguments)
	})
}

func TestAHeldCallIsStoredRedactedAndShownHarmless(t *testing.T) {
	withRig(t, `{}`, func(r *rig) {
		r.held(1, "{\"memo\":\"a secret\u202e\u009b\"}")
		waiting, err := approval.Desk{Store: r.store}.Waiting(r.t.Context())
		equal(r.t, err, nil)
		equal(r.t, strings.HasSuffix(waiting[0].Words(), `{"memo":"a [REDACTED]\u202e\u009b"}`), true)
	}, withCensor)
}

func TestWithThePluginACallIsPromptedAndSummarisedOnce(t *testing.T) {
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"ledger_write","arguments":%s,"_meta":{"claudecode/toolUseId":%q}}}`
	withRig(t, `{}`, func(r *rig) {
		hooks := hook.Handler{Guard: r.guard}
		input := hook.Input{ToolName: "mcp__books__ledger_write", ToolUseID: "toolu_1", ToolInput: []byte(`{"a":1}`), ToolResponse: []byte(`"large"`)}
		equal(r.t, hooks.Pre(r.t.Context(), input).Decision, "ask")

		// The host's prompt covers neither another call nor other arguments.
		r.client.say(call, `{"a":1}`, "toolu_2")
		r.client.hear("nsx approve")
		r.client.say(call, `{"a":2}`, "toolu_1")
		r.client.hear("nsx approve")
		equal(r.t, hooks.Post(r.t.Context(), input), nil)

		r.client.say(call, `{"a":1}`, "toolu_1")
		r.server.answer(r.server.hear("ledger_write"), text("large"))
		r.client.hear("summary")

		elsewhere := input
		elsewhere.ToolName = "mcp__another__ledger_write"
		equal(r.t, hooks.Post(r.t.Context(), elsewhere) != nil, true)
		equal(r.t, hooks.Post(r.t.Context(), input), nil)
		equal(r.t, hooks.Post(r.t.Context(), input) != nil, true)

		r.client.say(call, `{"a":1}`, "toolu_1")
		r.client.hear("nsx approve")
	})
}

func TestTheRoleScopesEveryClientButClaudeCode(t *testing.T) {
	for client, want := range map[string]string{"cursor": "1032", "claude-code": ""} {
		withRig(t, `{},"clientInfo":{"name":"`+client+`"}`, func(r *rig) {
			r.client.call(1, "ledger_read", `{"query":"wrong"}`)
			r.client.hear("Denied")
			entries, _ := audit.New(r.store).Reader().Tail(r.t.Context(), audit.Filter{}, 1)
			equal(r.t, entries[0].Scope.Role, want)
		}, func(o *gateway.Options) { o.Role = "1032" })
	}
}
