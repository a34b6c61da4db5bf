// Package rpc reads and writes JSON-RPC messages without re-encoding them, and
// refuses those that two parsers could read differently.
package rpc

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/rawjson"
)

// The error codes of JSON-RPC.
const (
	CodeParse          = -32700
	CodeInvalidRequest = -32600
	CodeNoSuchMethod   = -32601
	CodeInvalidParams  = -32602
	CodeInternal       = -32603
)

// The methods of MCP that the gateway takes part in.
const (
	Initialize  = "initialize"
	Initialized = "notifications/initialized"
	Discover    = "server/discover"
	Ping        = "ping"
	ListTools   = "tools/list"
	CallTool    = "tools/call"
	Elicit      = "elicitation/create"
	Progress    = "notifications/progress"
	Cancelled   = "notifications/cancelled"

	GetPrompt    = "prompts/get"
	ReadResource = "resources/read"
	SetLogLevel  = "logging/setLevel"
	Log          = "notifications/message"

	Listen           = "subscriptions/listen"
	Listening        = "notifications/subscriptions/acknowledged"
	Subscribe        = "resources/subscribe"
	Unsubscribe      = "resources/unsubscribe"
	ToolsChanged     = "notifications/tools/list_changed"
	PromptsChanged   = "notifications/prompts/list_changed"
	ResourcesChanged = "notifications/resources/list_changed"
	ResourceUpdated  = "notifications/resources/updated"
	RootsChanged     = "notifications/roots/list_changed"
)

// Message is a request, a notification or a response.
type Message struct {
	// Raw is the whole message, on one line.
	Raw                       []byte
	Method                    string
	ID, Params, Result, Error jsontext.Value

	members rawjson.Object
}

// Parse reads one message, which keeps raw's memory. Beside an error it
// returns as much as tells whom to refuse.
func Parse(raw []byte) (Message, error) {
	raw = bytes.TrimSpace(bytes.TrimPrefix(raw, []byte("\uFEFF")))
	members, err := rawjson.ParseObject(raw)
	message := fromMembers(raw, members)
	switch {
	case jsontext.Value(raw).Kind() == '[':
		err = errors.New("it is a batch; send one message at a time")
	case err == nil:
		err = message.check()
	}
	if err != nil {
		if !isID(message.ID) {
			message.ID = nil
		}
		return message, err
	}
	// A line break would start another message on stdio or in an event stream.
	// In valid JSON it can only be white space.
	for _, lineBreak := range []byte("\r\n") {
		for rest, at := raw, 0; at >= 0; rest = rest[at+1:] {
			at = bytes.IndexByte(rest, lineBreak)
			if at >= 0 {
				rest[at] = ' '
			}
		}
	}
	return message, nil
}

func fromMembers(raw []byte, members rawjson.Object) Message {
	return Message{
		Raw: raw, members: members, Method: members.Text("method"), ID: members.Get("id"),
		Params: members.Get("params"), Result: members.Get("result"), Error: members.Get("error"),
	}
}

func (m Message) check() error {
	if err := Unambiguous(m.members, "jsonrpc", "id", "method", "params", "result", "error"); err != nil {
		return err
	}
	answers := m.Result != nil || m.Error != nil
	switch {
	case m.members.Get("method") == nil && answers:
		return nil
	case m.Method == "":
		return errors.New("it has no method")
	case answers:
		return errors.New("it is both a request and a response")
	case m.ID != nil && !isID(m.ID):
		return errors.New("its id is neither a string nor a number")
	case m.Method != CallTool && Resembles(m.Method, CallTool):
		return fmt.Errorf("its method %.40q could be taken for %q", m.Method, CallTool)
	}
	return nil
}

// ParseStrict is [Parse] for a client's message. It also refuses bytes that
// are not UTF-8, which some parsers drop and others replace.
func ParseStrict(raw []byte) (Message, error) {
	message, err := Parse(raw)
	if err == nil && !utf8.Valid(raw) {
		err = errors.New("it is not UTF-8")
	}
	return message, err
}

// Refusal answers a message that could not be parsed.
func Refusal(message Message, cause error) Message {
	code := CodeInvalidRequest
	if !jsontext.Value(message.Raw).IsValid(rawjson.AsWritten()) {
		code = CodeParse
	}
	if message.Result != nil && message.Method == "" {
		message.ID = nil // the id of a response belongs to the other side's requests
	}
	return NewError(message.ID, code, fmt.Sprintf("[nsx] The message was not passed on: %v.", cause))
}

func isID(id jsontext.Value) bool { return id.Kind() == '"' || id.Kind() == '0' }

// IsRequest reports whether the message awaits a response.
func (m Message) IsRequest() bool { return m.Method != "" && m.ID != nil }

// IsResponse reports whether the message answers a request.
func (m Message) IsResponse() bool { return m.Method == "" }

// Failed reports whether a response is an error.
func (m Message) Failed() bool { return m.Error != nil && m.Error.Kind() != 'n' }

// With returns the message with one member set. An equal value leaves its text as it came.
func (m Message) With(name string, value jsontext.Value) Message {
	if bytes.Equal(m.members.Get(name), value) {
		return m
	}
	return build(m.members.With(name, value))
}

// ProgressToken returns the token under which a request asks for progress, or nil.
func (m Message) ProgressToken() jsontext.Value { return m.Meta().Get("progressToken") }

// Code returns the code of an error, or 0.
func (m Message) Code() int {
	code, _ := strconv.Atoi(string(rawjson.Members(m.Error).Get("code"))) // anything else is no code
	return code
}

// Key is equal for two ids or tokens that a peer may take for one, such as 1 and 1.0.
func Key(id jsontext.Value) string {
	canonical := id.Clone()
	if canonical.Canonicalize() != nil {
		return string(id)
	}
	return string(canonical)
}

// NewRequest returns a request, or a notification if id is nil.
func NewRequest(id jsontext.Value, method string, params jsontext.Value) Message {
	members := envelope()
	if id != nil {
		members = members.With("id", id)
	}
	return build(members.With("method", rawjson.Encode(method)).With("params", params))
}

// NewResult returns the response to a request that succeeded.
func NewResult(id, result jsontext.Value) Message {
	return build(envelope().With("id", id).With("result", result))
}

// NewError returns the response to a request that failed. The id may be nil.
func NewError(id jsontext.Value, code int, text string) Message {
	if id == nil {
		id = jsontext.Value("null")
	}
	failure := rawjson.Object{}.With("code", rawjson.Encode(code)).With("message", rawjson.Encode(text))
	return build(envelope().With("id", id).With("error", failure.JSON()))
}

func envelope() rawjson.Object {
	return rawjson.Object{{Name: "jsonrpc", Value: jsontext.Value(`"2.0"`)}}
}

func build(members rawjson.Object) Message {
	raw := members.JSON()
	if bytes.ContainsAny(raw, "\r\n") {
		_ = raw.Compact(rawjson.AsWritten()) // every member is valid JSON
	}
	return fromMembers(raw, members)
}
