// Package guard is the pipeline that every call passes, whichever front door
// it came through. It knows no app and no host.
package guard

import (
	"errors"
	"maps"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/advice"
)

// MaxPayloadBytes is the largest result that nsx reads.
const MaxPayloadBytes = 256 << 20

// Call is one use of an MCP tool.
type Call struct {
	ID      string
	Session string
	// Agent is the kind of subagent that made the call, if one did.
	Agent     string
	Connector string
	// Tool is the name that the server knows, without the host's prefix.
	Tool string
	// Prefix is what an aggregator puts before Tool. A front door leaves it in Tool, and the guard splits it off.
	Prefix string
	Input  jsontext.Value

	// Role, Caller and Claims are known only to the gateway.
	Role   string
	Caller string
	Claims Claims
	// OwnRole is set if the caller signed in to the server under Role themselves.
	OwnRole bool
	// Person is who that is.
	Person Person
	// Wording is how the front door gives its reader a suggestion.
	Wording advice.Wording
	// Sample is set for a sample company that a command stands in the place of a connector.
	Sample bool
	// Awaited is set if an operation is to read the result, so that the agent need not.
	Awaited bool
	// Gathered is set for a page that the gateway fetched itself. However small, it
	// is summarised with the pages before it, so that many cannot flood the agent.
	Gathered bool
	// LastGathered is set if the gateway will fetch no page after this one.
	LastGathered bool
	// Parts are set for a call that is never sent, and stands for them in one question to a person.
	Parts []Call

	// settings are nil until [Guard.Begin] has read them.
	settings *loadedSettings
	// anticipation is set by [Guard.Anticipate].
	anticipation *anticipation
}

// Args are a call's arguments. Values stay as they were written, so that a
// rewritten call keeps its large numbers.
type Args map[string]jsontext.Value

// ErrNotObject means that a call's input is not a JSON object.
var ErrNotObject = errors.New("the arguments are not a JSON object")

// Args returns the call's arguments. Absent input gives none.
func (c Call) Args() (Args, error) {
	args := Args{}
	if len(c.Input) == 0 || c.Input.Kind() == 'n' {
		return args, nil
	}
	if c.Input.Kind() != '{' {
		return args, ErrNotObject
	}
	err := json.Unmarshal(c.Input, &args, jsontext.AllowInvalidUTF8(true))
	return args, err
}

// With returns the call with other arguments.
func (c Call) With(args Args) Call {
	c.Input = args.JSON()
	return c
}

// Has reports whether an argument is given and not null.
func (a Args) Has(name string) bool { return len(a[name]) > 0 && a[name].Kind() != 'n' }

// Text returns an argument that is a string or a number, as text.
func (a Args) Text(name string) string {
	if a[name].Kind() == '0' {
		return string(a[name])
	}
	text, _ := jsontext.AppendUnquote(nil, a[name]) // anything else has no text
	return string(text)
}

// Int returns an argument that is a whole number, even one sent as a string.
func (a Args) Int(name string) (int, bool) {
	number, err := strconv.ParseFloat(strings.TrimSpace(a.Text(name)), 64)
	if err != nil || number != math.Trunc(number) || math.Abs(number) > math.MaxInt32 {
		return 0, false
	}
	return int(number), true
}

// WithInt returns a copy of the arguments with one set to a number.
func (a Args) WithInt(name string, number int) Args {
	return a.with(name, strconv.AppendInt(nil, int64(number), 10))
}

// WithText returns a copy of the arguments with one set to a string.
func (a Args) WithText(name, text string) Args {
	quoted, _ := jsontext.AppendQuote(nil, text) // bad UTF-8 is replaced, which will do
	return a.with(name, quoted)
}

func (a Args) with(name string, value jsontext.Value) Args {
	changed := Args{}
	maps.Copy(changed, a)
	changed[name] = value
	return changed
}

// JSON returns the arguments as one object, with its keys in order.
func (a Args) JSON() jsontext.Value {
	// Every value was read as JSON or written by this file, so this cannot fail.
	object, _ := json.Marshal(a, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.PreserveRawStrings(true))
	return object
}
