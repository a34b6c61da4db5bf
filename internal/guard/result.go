package guard

import (
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/rawjson"
)

// Result is what a call gave back.
type Result struct {
	// Blocks are the texts, in order. Of a failed call they are the error.
	Blocks []string
	// Structured is the JSON beside the blocks, if any: MCP's structuredContent,
	// or the data of a JSON-RPC error. Only policies read it.
	Structured jsontext.Value
	// Media are the blocks that are not text. They are passed on as they came.
	Media []jsontext.Value
	// Extra is an object of the result's other members, such as _meta, and BlockExtras
	// are those of its text blocks. Only policies read them.
	Extra       jsontext.Value
	BlockExtras []jsontext.Value
	// Failed is set if the call itself failed. An app may find an error in any other result.
	Failed bool
	// Interrupted is set if the user stopped the call.
	Interrupted bool
	// Unsent is set if the call never left. Only [Guard.Unsent] sets it.
	Unsent bool
	// Held is set beside it if the same call may come again once a person has said yes.
	Held bool
	// Truncated is set if the host cut the text short.
	Truncated bool
	// Spilled is set if the host shows the agent only the name of a file.
	Spilled bool
	// Unreadable says why the front door could not recover the result, if it could not.
	Unreadable error
	Duration   time.Duration
}

// Failure returns the result of a call that failed with this message.
func Failure(message string) Result { return Result{Blocks: []string{message}, Failed: true} }

// Text returns all blocks as one text.
func (r Result) Text() string { return strings.Join(r.Blocks, "\n") }

// Chars returns the length of the text in characters.
func (r Result) Chars() int { return countChars(r.Blocks) }

func countChars(texts []string) int {
	total := 0
	for _, text := range texts {
		total += utf8.RuneCountInString(text)
	}
	return total
}

// ParseResult reads a tool result in any form that MCP servers and hosts give
// it: a string, an array of content blocks, or an object around either.
// Other JSON is taken to be the payload itself.
func ParseResult(raw jsontext.Value) Result {
	switch raw.Kind() {
	case jsontext.KindInvalid, 'n':
		return Result{}
	case '"':
		text, _ := jsontext.AppendUnquote(nil, raw) // bad UTF-8 is replaced, which will do
		return Result{Blocks: []string{string(text)}}
	case '[':
		if result, ok := parseBlocks(raw); ok {
			return result
		}
	case '{':
		if result, ok := ParseToolResult(raw); ok {
			return result
		}
	}
	return Result{Blocks: []string{string(raw)}}
}

// ParseToolResult reads MCP's CallToolResult, and reports whether raw is one.
func ParseToolResult(raw jsontext.Value) (Result, bool) {
	var wire struct {
		Content    jsontext.Value `json:"content"`
		Structured jsontext.Value `json:"structuredContent"`
		IsError    bool           `json:"isError"`
		Rest       jsontext.Value `json:",embed"` //nolint:staticcheck // the linter does not know this library's tag
	}
	if json.Unmarshal(raw, &wire, Lenient()) != nil {
		return Result{}, false
	}
	result, ok := parseBlocks(wire.Content)
	if len(result.Blocks) == 0 && wire.Structured.Kind() == '{' {
		result.Blocks, ok = []string{string(wire.Structured)}, true
	}
	if wire.Structured.Kind() != 'n' {
		result.Structured = wire.Structured
	}
	result.Failed, result.Extra = wire.IsError, wire.Rest
	return result, ok
}

func parseBlocks(raw jsontext.Value) (Result, bool) {
	if text, ok := rawjson.SoleText(raw); ok {
		return Result{Blocks: []string{text}}, true
	}
	var blocks []struct {
		Type string         `json:"type"`
		Text *string        `json:"text,omitzero"`
		Rest jsontext.Value `json:",embed"` //nolint:staticcheck // the linter does not know this library's tag
	}
	if json.Unmarshal(raw, &blocks, Lenient()) != nil {
		return Result{}, false
	}
	var result Result
	for _, block := range blocks {
		switch block.Type {
		case "text":
			if block.Text == nil {
				return Result{}, false
			}
			result.Blocks = append(result.Blocks, *block.Text)
			if len(block.Rest) > 0 {
				result.BlockExtras = append(result.BlockExtras, block.Rest)
			}
		case "image", "audio", "document", "resource", "resource_link":
			media, err := json.Marshal(block, Lenient())
			if err != nil {
				return Result{}, false
			}
			result.Media = append(result.Media, media)
		default:
			return Result{}, false
		}
	}
	return result, true
}

// Lenient reads and writes JSON that JavaScript made, where half of a
// surrogate pair is a valid string.
func Lenient() json.Options { return jsontext.AllowInvalidUTF8(true) }
