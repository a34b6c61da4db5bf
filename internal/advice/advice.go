// Package advice holds suggestions as data. Any package can make one; only a
// front door, which knows its reader, turns one into words.
package advice

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/rawjson"
)

// Suggestion is a request that the reader could make next.
type Suggestion struct {
	// Operation is named as its command is: "results agg".
	Operation string         `json:"operation"`
	Request   jsontext.Value `json:"request"`
}

// For suggests an operation with its typed request.
func For(operation string, request any) Suggestion {
	return Suggestion{Operation: operation, Request: rawjson.Encode(request)}
}

// Suggest is [For] in a package that the operation imports, and that so cannot
// name its request's type. Arguments are added by [Suggestion.With].
func Suggest(operation string) Suggestion { return For(operation, struct{}{}) }

// With adds an argument, unless its value is empty.
func (s Suggestion) With(name string, value any) Suggestion {
	encoded := rawjson.Encode(value)
	if slices.Contains([]string{`""`, "0", "false", "[]"}, string(encoded)) {
		return s
	}
	s.Request = rawjson.Members(s.Request).With(name, encoded).JSON()
	return s
}

// Wording gives a suggestion as its reader would type or call it.
type Wording func(Suggestion) string

// Of words a suggestion. With no reader known, it shows the data.
func (w Wording) Of(s Suggestion) string {
	if w == nil {
		return s.Operation + " " + string(s.Request)
	}
	return w(s)
}
