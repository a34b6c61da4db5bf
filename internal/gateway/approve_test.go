package gateway_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"nsx/internal/audit"
	"nsx/internal/gateway"
	"nsx/internal/gateway/approval"
	"nsx/internal/guard"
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
			form := r.client.hear("elicitation/create", "This writes to the ledger.", `\"amount\":1.10`, `"default":false`)
			r.server.hearNothing()
			time.Sleep(2 * time.Second)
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

func (r *rig) answerHeld(id, outcome string) {
	r.t.Helper()
	queue := approval.Queue{Guard: r.guard}
	waiting, err := queue.Unapproved(r.t.Context())
	equal(r.t, err, nil)
	held := waiting[slices.IndexFunc(waiting, func(held approval.Held) bool { return held.ID == id })]
	equal(r.t, queue.Answer(r.t.Context(), held, guard.Answer{Outcome: outcome, Means: "nsx approve", By: "ann"}), nil)
}

// answers returns the outcome, means and giver of each audited answer.
func (r *rig) answers() string {
	entries, err := audit.New(r.store).Reader().Tail(r.t.Context(), audit.Filter{}, 100)
	equal(r.t, err, nil)
	var answers []string
	for _, entry := range entries {
		if entry.Kind == audit.Approval {
			answers = append(answers, entry.Outcome+", "+entry.Message+", "+entry.By)
		}
	}
	return strings.Join(answers, "; ")
}

func TestAClientThatDeclinesByItselfLeavesTheCallHeld(t *testing.T) {
	withRig(t, canElicit+`,"clientInfo":{"name":"headless"}`, func(r *rig) {
		r.client.call(1, "ledger_write", `{}`)
		form := r.client.hear("elicitation/create")
		time.Sleep(10 * time.Millisecond)
		r.client.answer(form, `{"action":"decline"}`)
		said := r.client.hear("Held", "closed the form", "nsx approve a_")
		r.answerHeld(regexp.MustCompile(`a_\w+`).FindString(said.Raw), approval.Approved)
		r.client.call(2, "ledger_write", `{}`)
		r.server.hear("ledger_write")
		equal(r.t, r.answers(), "held, the client declined the form by itself, headless; approved, nsx approve, ann; approved, nsx approve, ann")
	})
}

func TestAnAnswerToTheFormIsAuditedWithWhoGaveIt(t *testing.T) {
	withRig(t, canElicit+`,"clientInfo":{"name":"editor"}`, func(r *rig) {
		r.client.call(1, "ledger_write", `{}`)
		r.client.answer(r.client.hear("elicitation/create"), `{"action":"accept","content":{"approve":false}}`)
		r.client.hear("the user declined")
		equal(r.t, r.answers(), "declined, elicitation, "+approval.LocalUser()+" in editor")
	})
}

func TestTheAgentHearsOfANoAtATerminalOnce(t *testing.T) {
	withRig(t, `{}`, func(r *rig) {
		r.answerHeld(r.held(1, `{}`), approval.Declined)
		r.client.call(2, "ledger_write", `{}`)
		r.client.hear("the user declined")
		r.held(3, `{}`)
	})
}

func TestAYesAtATerminalCoversOneCallOnceAndBriefly(t *testing.T) {
	withRig(t, `{"elicitation":{"url":{}}}`, func(r *rig) {
		const arguments = `{"a":9007199254740993,"b":2}`
		id := r.held(1, arguments)
		equal(r.t, r.held(2, arguments), id)
		r.answerHeld(id, approval.Approved)

		r.held(3, `{"a":9007199254740992,"b":2}`)
		r.client.call(4, "ledger_write", `{"b":2, "a":9007199254740993}`)
		r.server.hear("ledger_write")

		r.answerHeld(r.held(5, arguments), approval.Approved)
		r.server.to.Close()
		r.client.hear(`"id":4`)
		time.Sleep(approval.Lifetime + time.Second)
		r.held(6, arguments)
	})
}

func TestAHeldCallIsStoredRedactedAndShownHarmless(t *testing.T) {
	withRig(t, `{}`, func(r *rig) {
		r.held(1, "{\"memo\":\"a secret\u202e\u009b\"}")
		waiting, err := approval.Queue{Guard: r.guard}.Unapproved(r.t.Context())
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
