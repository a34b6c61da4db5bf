package gateway_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"nsx/internal/gateway"
)

const odd = `{"_meta":{"k":[1.10,12345678901234567890123]}, "a":1,"A":"\ud800\u00e9<&>"}`

func TestWhatIsNotClaimedPassesByteForByte(t *testing.T) {
	withRig(t, `{}`, func(r *rig) {
		pass := func(from, to *peer, line string) {
			t.Helper()
			from.say("%s", line)
			equal(r.t, to.hear().Raw, line)
		}
		pass(r.client, r.server, `{"id":"a", "jsonrpc":"2.0","method":"x/unknown","params":`+odd+`,"extra":true}`)
		pass(r.client, r.server, `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"other","_meta":{"progressToken":"p"},"arguments":`+odd+`}}`)
		pass(r.server, r.client, `{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":"p","progress":0.50}}`)
		pass(r.server, r.client, `{"jsonrpc":"2.0","id":7,"method":"sampling/createMessage","params":`+odd+`}`)
		pass(r.client, r.server, `{"jsonrpc":"2.0","id":7,"result":`+odd+`}`)
		pass(r.server, r.client, `{"jsonrpc":"2.0","id":7,"result":`+odd+`,"extra":null}`)
		pass(r.client, r.server, `{"jsonrpc":"2.0","method":"notifications/cancelled", "params":{"requestId":"a","reason":"bored"}}`)
		pass(r.server, r.client, `{"jsonrpc":"2.0","method":"notifications/resources/updated","params":`+odd+`}`)
		pass(r.client, r.server, `{"jsonrpc":"2.0","id":8,"method":"prompts/get"}`)
		pass(r.server, r.client, `{"jsonrpc":"2.0","id":8,"error":{"code":-1,"message":"no","data":`+odd+`}}`)
		r.client.hearNothing()
		equal(r.t, r.audited(), "")
	})
}

func TestAnIDThatAServerMightRoundComesBackWhole(t *testing.T) {
	withRig(t, `{}`, func(r *rig) {
		for _, id := range []string{"9007199254740993", "1.0", "-1", `"\u0061"`, `"nsx-1"`} {
			r.client.say(`{"jsonrpc":"2.0","id":%s,"method":"ping"}`, id)
			r.server.answer(r.server.hear(`"id":"nsx-`), `{}`)
			equal(r.t, r.client.hear().Get("id").Raw, id)
		}
	})
}

func TestAmbiguousMessagesNeverReachTheServer(t *testing.T) {
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":%s}`
	const write = `{"name":"ledger_write","arguments":{}}`
	for name, c := range map[string]struct{ line, want string }{
		"repeated method":       {`{"id":1,"method":"ping","method":"tools/call","params":` + write + `}`, "repeated"},
		"escaped repeat":        {`{"id":1,"method":"ping","m\u0065thod":"tools/call","params":` + write + `}`, "repeated"},
		"method in two cases":   {`{"id":1,"method":"ping","Method":"tools/call","params":` + write + `}`, "taken for"},
		"method in other case":  {`{"id":1,"result":{},"METHOD":"tools/call","params":` + write + `}`, "taken for"},
		"long s in params":      {`{"id":1,"method":"tools/call","params":{"name":"other"},"paramſ":` + write + `}`, "taken for"},
		"method's value":        {`{"id":1,"method":"Tools/Call ","params":` + write + `}`, "taken for"},
		"method cut by NUL":     {`{"id":1,"method":"tools/call\u0000x","params":` + write + `}`, "taken for"},
		"method in an array":    {`{"id":1,"method":["tools/call"],"params":` + write + `}`, "no method"},
		"request and response":  {`{"id":1,"result":{},"method":"tools/call","params":` + write + `}`, "both"},
		"null id":               {`{"id":null,"method":"tools/call","params":` + write + `}`, "its id"},
		"batch":                 {`[` + fmt.Sprintf(call, write) + `]`, "batch"},
		"two on a line":         {`{"id":1,"method":"ping"}` + fmt.Sprintf(call, write), "-32700"},
		"not UTF-8":             {fmt.Sprintf(call, "{\"name\":\"led\xffger_write\"}"), "UTF-8"},
		"repeated name":         {fmt.Sprintf(call, `{"name":"other","name":"ledger_write"}`), "repeated"},
		"name in two cases":     {fmt.Sprintf(call, `{"name":"other","Name":"ledger_write"}`), "taken for"},
		"arguments' case":       {fmt.Sprintf(call, `{"name":"ledger_read","Arguments":{"query":"wrong"}}`), "taken for"},
		"params by position":    {fmt.Sprintf(call, `["ledger_write",{}]`), "names no tool"},
		"repeated argument":     {fmt.Sprintf(call, `{"name":"ledger_read","arguments":{"query":"fine","query":"wrong"}}`), `"isError":true`},
		"nested argument":       {fmt.Sprintf(call, `{"name":"ledger_read","arguments":{"a":[{"k":1,"K":2}]}}`), `"isError":true`},
		"arguments as a string": {fmt.Sprintf(call, `{"name":"ledger_read","arguments":"{\"query\":\"wrong\"}"}`), `"isError":true`},
		"as a task":             {fmt.Sprintf(call, `{"name":"ledger_read","task":{}}`), `"isError":true`},
		"too long":              {fmt.Sprintf(call, `{"name":"other","x":"`+strings.Repeat("x", gateway.MaxRequestBytes)+`"}`), `"id":1,"error"`},
		"discovery":             {`{"id":1,"method":"server/discover","params":{}}`, "-32601"},
		"newer protocol":        {fmt.Sprintf(call, `{"name":"ledger_read","arguments":{"query":"wrong"},"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}}`), "that query is wrong"},
		"notification":          {`{"method":"tools/call","params":` + write + `}`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			withRig(t, `{}`, func(r *rig) {
				r.client.say("%s", c.line)
				if c.want != "" {
					r.client.hear(c.want)
				}
				r.server.hearNothing()
				r.client.say(`{"jsonrpc":"2.0","id":2,"method":"ping"}`)
				r.server.hear(`"ping"`)
			})
		})
	}
}

func TestALineBreakCannotSplitAMessage(t *testing.T) {
	withRig(t, `{}`, func(r *rig) {
		r.client.say("{\"id\":1,\"method\":\"ping\",\"params\":\r{\"id\":2,\"method\":\"tools/call\"}\r}")
		equal(r.t, strings.Contains(r.server.hear().Raw, "\r"), false)
	})
}

func TestAReusedIDCannotFetchAnUnguardedResult(t *testing.T) {
	withRig(t, `{}`, func(r *rig) {
		r.client.call(1, "ledger_read", `{}`)
		guarded := r.server.hear("ledger_read")
		r.client.say(`{"jsonrpc":"2.0","id":1,"method":"ping"}`)
		r.client.hear("still open")

		r.client.say(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
		r.server.hear(`"requestId":` + guarded.Get("id").Raw)
		for _, id := range []string{"1", guarded.Get("id").Raw} {
			r.client.say(`{"jsonrpc":"2.0","id":%s,"method":"ping"}`, id)
			r.server.hear("ping")
		}
		r.server.answer(guarded, text("large"))
		r.client.hearNothing()
		equal(r.t, r.audited(), "before:pass after:complete")
	})
}

func TestStrayOutputOfTheServerIsDropped(t *testing.T) {
	withRig(t, `{}`, func(r *rig) {
		r.client.say(`{"jsonrpc":"2.0","id":1,"method":"ping"}`)
		r.client.say(`{"jsonrpc":"2.0","id":2,"method":"ping"}`)
		r.server.say("Starting up...\n\n" + `{"id":9,"result":{}}`)
		r.client.hearNothing()
		r.server.say(`[{"jsonrpc":"2.0","id":1,"result":{}}]`)
		r.client.hear(`"id":1,"result"`)
		r.server.say(`{"jsonrpc":"2.0","id":2,"result":{},"Result":{}}`)
		r.client.hear(`"id":2,"error"`)
	})
}

func TestAServerThatDiesOrHangsFailsEachCallerAndIsReplaced(t *testing.T) {
	for name, c := range map[string]struct {
		fail func(*rig)
		want string
	}{
		"dies":  {func(r *rig) { r.server.to.Close() }, "connection closed"},
		"hangs": {func(*rig) { time.Sleep(gateway.DefaultTimeout) }, "timed out after 3m"},
	} {
		t.Run(name, func(t *testing.T) {
			withRig(t, `{"roots":{}}`, func(r *rig) {
				r.client.call(1, "ledger_read", `{}`)
				r.client.call(2, "other", `{}`)
				c.fail(r)
				answers := map[int64]string{}
				for range 2 {
					answer := r.client.hear(c.want)
					answers[answer.Get("id").Int()] = answer.Raw
				}
				equal(r.t, strings.Contains(answers[1], `"isError":true`) && strings.Contains(answers[1], "[nsx] It failed."), true)
				equal(r.t, strings.Contains(answers[2], `"error"`), true)

				r.client.call(3, "ledger_read", `{}`)
				r.accept().answer(r.server.hear(`"initialize"`, `"capabilities":{"roots":{}}`), `{}`)
				r.server.hear("notifications/initialized")
				r.server.answer(r.server.hear("ledger_read"), text("fine"))
				r.client.hear(`"id":3`, "fine")
			})
		})
	}
}

func TestProgressAndAnOpenQuestionAreSignsOfLife(t *testing.T) {
	withRig(t, `{}`, func(r *rig) {
		r.client.say(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"other","_meta":{"progressToken":1}}}`)
		request := r.server.hear()
		for range 3 {
			time.Sleep(gateway.DefaultTimeout - time.Second)
			r.server.say(`{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":1}}`)
			r.client.hear("progress")
		}
		r.server.say(`{"jsonrpc":"2.0","id":1,"method":"elicitation/create"}`)
		question := r.client.hear("elicitation")
		time.Sleep(5*gateway.DefaultTimeout - time.Second)
		r.client.answer(question, `{}`)
		r.server.hear(`"result"`)
		time.Sleep(gateway.DefaultTimeout - time.Second)
		r.server.answer(request, text("fine"))
		r.client.hear("fine")
	})
}

func TestOtherChatterIsNoSignOfLife(t *testing.T) {
	for chatter, within := range map[string]time.Duration{
		`"method":"notifications/message"`: gateway.DefaultTimeout,
		`"id":1,"method":"ping"`:           gateway.DefaultTimeout,
		`"id":1,"method":"roots/list"`:     35 * time.Minute,
	} {
		withRig(t, `{}`, func(r *rig) {
			began := time.Now()
			r.client.call(1, "other", `{}`)
			time.Sleep(time.Minute)
			r.server.say(`{"jsonrpc":"2.0",%s}`, chatter)
			r.client.hear(chatter)
			r.client.hear("timed out")
			equal(r.t, time.Since(began) <= within, true)
		})
	}
}

func TestCallersOfAServerThatHangsAtOnceDoNotTimeOutInTurn(t *testing.T) {
	withRig(t, `{}`, func(r *rig) {
		r.server.to.Close()
		synctest.Wait()
		began := time.Now()
		const callers = 8
		for id := range callers {
			r.client.call(id, "other", `{}`)
		}
		for range callers {
			r.client.hear("timed out")
		}
		equal(r.t, time.Since(began), 2*gateway.DefaultTimeout)
	})
}

func TestRequestsAreAnsweredAfterTheInputEnds(t *testing.T) {
	withRig(t, `{}`, func(r *rig) {
		r.client.call(1, "ledger_read", `{}`)
		r.client.to.Close()
		time.Sleep(time.Minute)
		r.server.answer(r.server.hear(), text("fine"))
		r.client.hear("fine")
	})
}
