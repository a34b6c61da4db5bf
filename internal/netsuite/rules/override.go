package rules

import (
	"strings"
	"unicode"

	"nsx/internal/suiteql"
)

// overrides holds the rules that [nolint:rule,…] names, and "" for a bare [nolint].
type overrides map[string]bool

func readOverrides(src *suiteql.Source, description string) overrides {
	lifted := overrides{}
	lifted.read(description)
	for _, comment := range src.Comments {
		lifted.read(src.Slice(comment))
	}
	return lifted
}

func (o overrides) read(text string) {
	for {
		inside, rest, closed := strings.Cut(text, "]")
		if !closed {
			return
		}
		text = rest
		open := strings.LastIndexByte(inside, '[')
		word, names, listed := strings.Cut(inside[open+1:], ":")
		if open < 0 || normalName(word) != "nolint" {
			continue
		}
		if !listed {
			o[""] = true
		}
		for _, name := range strings.FieldsFunc(names, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
			o[normalName(name)] = true
		}
	}
}

func (o overrides) lifts(rule *Rule) bool { return !rule.Hard && (o[""] || o[rule.Name]) }
