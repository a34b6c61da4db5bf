// Package redact takes patterns, named fields and personal data out of text.
// JSON stays JSON, also inside a string, and what is not redacted keeps its bytes.
package redact

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// DefaultReplacement stands where something was taken out.
const DefaultReplacement = "[REDACTED]"

// Rules say what to take out, in the words of a policy's transform.
type Rules struct {
	// Patterns are RE2 expressions.
	Patterns []string `json:"redact_patterns"`
	// Fields are JSON keys, in any letter case and at any depth.
	Fields []string `json:"redact_fields"`
	// Kinds are among those that [Kinds] lists.
	Kinds       []string `json:"redact_kinds"`
	Replacement *string  `json:"replacement"`
}

// IsEmpty reports whether the rules take nothing out.
func (r Rules) IsEmpty() bool { return len(r.Patterns)+len(r.Fields)+len(r.Kinds) == 0 }

// Redactor applies rules. It is not safe for concurrent use.
type Redactor struct {
	patterns []*regexp.Regexp
	// spanning are the patterns that could match a key together with its value.
	spanning    []*regexp.Regexp
	fields      []string
	personal    *finder
	replacement string
	// readsTables is set if there are only kinds to find. A pattern may span cells, so other rules run first, without it.
	readsTables bool
}

// New checks the rules and returns their redactor.
func New(rules Rules) (*Redactor, error) {
	r := &Redactor{fields: rules.Fields, replacement: DefaultReplacement}
	if rules.Replacement != nil {
		r.replacement = *rules.Replacement
	}
	for _, pattern := range rules.Patterns {
		compiled, err := regexp.Compile(pattern)
		if err != nil {
			return nil, fmt.Errorf("redact_patterns: %w", err)
		}
		r.patterns = append(r.patterns, compiled)
		if strings.ContainsAny(pattern, `":`) {
			r.spanning = append(r.spanning, compiled)
		}
	}
	r.readsTables = len(rules.Patterns)+len(rules.Fields) == 0
	var err error
	r.personal, err = newFinder(rules.Kinds)
	return r, err
}

// Text returns the text without what the rules name. It stops when ctx ends.
func (r *Redactor) Text(ctx context.Context, text string) (string, error) {
	redacted, err := r.document(ctx, []byte(text), nil, 0)
	if redacted != nil {
		text = string(redacted)
	}
	if err != nil || r.readsTables || len(r.personal.labels) == 0 {
		return text, err
	}
	kinds := Redactor{personal: r.personal, replacement: r.replacement, readsTables: true}
	return kinds.Text(ctx, text)
}

// span is a range of bytes.
type span struct{ start, end int }

// edits builds a changed copy of a text from replacements made left to right.
type edits struct {
	source, changed []byte
	copied          int
}

func (e *edits) replace(at span, with []byte) {
	if e.changed == nil {
		e.changed = make([]byte, 0, len(e.source))
	}
	e.changed = append(append(e.changed, e.source[e.copied:at.start]...), with...)
	e.copied = at.end
}

// result is nil if nothing was replaced, as in every function of this package
// that returns redacted bytes.
func (e *edits) result() []byte {
	if e.changed == nil {
		return nil
	}
	return append(e.changed, e.source[e.copied:]...)
}

// prose redacts text that is not JSON. The key is that of the string it came from, if any.
func (r *Redactor) prose(text, key []byte) []byte {
	redacted := r.replaceAll(text, r.find(text, key))
	rest := text
	if redacted != nil {
		rest = redacted
	}
	// Broken or cut-off JSON is prose here, but a reader still decodes its escapes.
	if decoded := unescape(rest); decoded != nil {
		if more := r.replaceAll(decoded, r.find(decoded, key)); more != nil {
			return more
		}
	}
	return redacted
}

func (r *Redactor) find(text, key []byte) []span {
	found, from := r.findPatterns(text), 0
	if r.readsTables && (bytes.Contains(text, []byte("<t")) || bytes.Contains(text, []byte("<T"))) {
		for _, c := range r.personal.htmlCells(text) {
			found = append(found, r.personal.findIn(text, span{from, c.start}, key)...)
			found, from = append(found, r.personal.findIn(text, c.span, c.key)...), c.end
		}
	}
	return append(found, r.personal.findIn(text, span{from, len(text)}, key)...)
}

func (r *Redactor) findPatterns(text []byte) (found []span) {
	for _, pattern := range r.patterns {
		for _, match := range pattern.FindAllIndex(text, -1) {
			if match[0] < match[1] {
				found = append(found, span{match[0], match[1]})
			}
		}
	}
	return found
}

// replaceAll replaces spans that overlap as one.
func (r *Redactor) replaceAll(text []byte, found []span) []byte {
	slices.SortFunc(found, func(a, b span) int { return a.start - b.start })
	out := edits{source: text}
	for _, at := range found {
		if at.start < out.copied {
			out.copied = max(out.copied, at.end)
			continue
		}
		out.replace(at, []byte(r.replacement))
	}
	return out.result()
}

// unescape decodes each \uXXXX.
func unescape(text []byte) []byte {
	const length = len(`\u0040`)
	out := edits{source: text}
	for at := 0; ; at++ {
		next := bytes.Index(text[at:], []byte(`\u`))
		at += next
		if next < 0 || at+length > len(text) {
			return out.result()
		}
		if code, err := strconv.ParseUint(string(text[at+2:at+length]), 16, 16); err == nil {
			out.replace(span{at, at + length}, utf8.AppendRune(nil, rune(code)))
		}
	}
}
