package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// step is one tool call that the scripted model makes.
type step struct {
	// Tool is a built-in such as Bash, a full mcp__ name, or an ns_ tool of the server "netsuite".
	Tool string
	// Input is JSON. {{id}} becomes the last result id that the model has seen.
	Input string
	// Approve answers the permission prompt, if one comes.
	Approve bool
	// Before runs just before the model makes the call.
	Before func()
}

func bash(command string) step {
	return step{Tool: "Bash", Input: object("command", command)}
}

func query(sql string) step {
	return step{Tool: "ns_runCustomSuiteQL", Input: object("sqlQuery", sql)}
}

// object builds a JSON object from names and values in turn.
func object(pairs ...any) string {
	members := map[string]any{}
	for i := 0; i < len(pairs); i += 2 {
		members[pairs[i].(string)] = pairs[i+1]
	}
	text, err := json.Marshal(members, json.Deterministic(true))
	if err != nil {
		panic(err)
	}
	return string(text)
}

// turn is what came of one step.
type turn struct {
	// Saw is the tool's result and whatever hooks added, as the model got them.
	Saw     string
	IsError bool
	// Prompted is set if the host asked the user, and Prompt is the reason it gave.
	Prompted bool
	Prompt   string
}

// model stands in for the Messages API and plays a script.
type model struct {
	// script returns step n, given the turns so far, or false at the end.
	script func(n int, turns []turn) (step, bool)

	mu      sync.Mutex
	steps   []step
	opening string
	turns   []turn
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var raw jsontext.Value
	if r.URL.Path != "/v1/messages" || json.UnmarshalRead(r.Body, &raw, jsontext.AllowInvalidUTF8(true)) != nil {
		http.NotFound(w, r)
		return
	}
	request := gjson.ParseBytes(raw)
	block, delta, stop := `{"type":"text","text":""}`, object("type", "text_delta", "text", "done"), "end_turn"
	// Requests without tools are the host's own, such as for a title.
	if request.Get("tools.#").Int() > 0 {
		if n, next, ok := m.advance(request.Get("messages").Array()); ok {
			block = object("type", "tool_use", "id", fmt.Sprint("toolu_", n), "name", next.Tool, "input", struct{}{})
			delta, stop = object("type", "input_json_delta", "partial_json", next.Input), "tool_use"
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(kind, members string) {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%q%s}\n\n", kind, kind, members)
	}
	id := fmt.Sprint("msg_", request.Get("messages.#"))
	send("message_start", fmt.Sprintf(`,"message":{"id":%q,"type":"message","role":"assistant","model":%s,"content":[],"usage":{"input_tokens":1,"output_tokens":1}}`, id, request.Get("model").Raw))
	send("content_block_start", `,"index":0,"content_block":`+block)
	send("content_block_delta", `,"index":0,"delta":`+delta)
	send("content_block_stop", `,"index":0`)
	send("message_delta", fmt.Sprintf(`,"delta":{"stop_reason":%q},"usage":{"output_tokens":1}`, stop))
	send("message_stop", "")
}

// advance records what the model has been shown since it last spoke, and picks its next call.
func (m *model) advance(messages []gjson.Result) (int, step, bool) {
	var shown, all strings.Builder
	failed := false
	for _, message := range messages {
		if message.Get("role").Str == "assistant" {
			shown.Reset()
			failed = false
			continue
		}
		text := textOf(message.Get("content"))
		shown.WriteString(text)
		all.WriteString(text)
		failed = failed || message.Get(`content.#(is_error==true)`).Exists()
	}
	n, next, ok := m.next(turn{Saw: shown.String(), IsError: failed}, all.String())
	if strings.HasPrefix(next.Tool, "ns_") || strings.HasPrefix(next.Tool, "nsx_") {
		next.Tool = "mcp__netsuite__" + next.Tool
	}
	return n, next, ok
}

// next is advance for any host, given the latest turn and all that the model has read.
func (m *model) next(latest turn, all string) (int, step, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	n := len(m.steps)
	if n == 0 {
		m.opening = latest.Saw
	} else {
		m.turns[n-1].Saw, m.turns[n-1].IsError = latest.Saw, latest.IsError
	}

	next, ok := m.script(n, m.turns)
	if !ok {
		return n, next, false
	}
	if ids := regexp.MustCompile(`r_[0-9a-f]{6}`).FindAllString(all, -1); ids != nil {
		next.Input = strings.ReplaceAll(next.Input, "{{id}}", ids[len(ids)-1])
	}
	if next.Before != nil {
		next.Before()
	}
	m.steps, m.turns = append(m.steps, next), append(m.turns, turn{})
	return n, next, true
}

// prompted records a question to the user about the current step, and returns their answer.
func (m *model) prompted(reason string) (approved bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	last := len(m.steps) - 1
	m.turns[last].Prompted, m.turns[last].Prompt = true, reason
	return m.steps[last].Approve
}

func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.String() + "\n"
	}
	var text strings.Builder
	for _, block := range content.Array() {
		if block.Get("type").Str == "tool_result" {
			text.WriteString(textOf(block.Get("content")))
		} else {
			text.WriteString(textOf(block.Get("text")))
		}
	}
	return text.String()
}
