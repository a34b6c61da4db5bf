package redact

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Mask returns a text with [DefaultReplacement] wherever a rewrite of it
// differs. It holds nothing that the rewrite took out, and nothing that it put in.
func Mask(text, rewritten string) string {
	switch {
	case text == rewritten:
		return text
	case isContainer(text):
		return maskJSON(gjson.Parse(text), gjson.Parse(rewritten))
	}
	lines, others := strings.Split(text, "\n"), strings.Split(rewritten, "\n")
	if len(lines) != len(others) {
		return maskWords(text, rewritten)
	}
	for i := range lines {
		lines[i] = maskWords(lines[i], others[i])
	}
	return strings.Join(lines, "\n")
}

func isContainer(text string) bool {
	text = strings.TrimSpace(text)
	return (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && gjson.Valid(text)
}

// maskJSON keeps every key and item, so that a rewrite cannot hide that a value is sent.
func maskJSON(value, rewritten gjson.Result) string {
	var parts []string
	switch {
	case value.Raw == rewritten.Raw:
		return value.Raw
	case value.IsObject():
		others := rewritten.Map()
		for key, member := range value.ForEach {
			parts = append(parts, key.Raw+":"+maskJSON(member, others[key.Str]))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case value.IsArray():
		others := rewritten.Array()
		for i, item := range value.Array() {
			var other gjson.Result
			if i < len(others) {
				other = others[i]
			}
			parts = append(parts, maskJSON(item, other))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case value.Type == gjson.String:
		return string(quote([]byte(Mask(value.Str, rewritten.Str))))
	}
	return string(quote([]byte(DefaultReplacement)))
}

// maskWords masks whole words, so that 9000000 rewritten as 9000 does not read as 9000.
func maskWords(text, rewritten string) string {
	if text == rewritten {
		return text
	}
	words, others := strings.Split(text, " "), strings.Split(rewritten, " ")
	shortest := min(len(words), len(others))
	start, end := 0, 0
	for start < shortest && words[start] == others[start] {
		start++
	}
	for start+end < shortest && words[len(words)-1-end] == others[len(others)-1-end] {
		end++
	}
	if start+end == len(words) {
		return text // the rewrite only added words
	}
	return strings.Join(slices.Replace(words, start, len(words)-end, DefaultReplacement), " ")
}
