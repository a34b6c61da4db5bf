package redact

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// maxLayers bounds JSON inside a string inside JSON, since each layer is read again.
const maxLayers = 16

var errTooDeep = fmt.Errorf("it holds JSON inside strings more than %d layers deep", maxLayers)

var errBroken = errors.New("not JSON from here on")

func lenient() []jsontext.Options {
	return []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}
}

// document redacts any text. JSON in it is read token by token for as long as
// it is JSON, so a payload behind a prefix, or cut short, is reached too.
func (r *Redactor) document(ctx context.Context, text, key []byte, layer int) ([]byte, error) {
	start := firstJSON(text)
	if start == len(text) {
		return r.prose(text, key), nil
	}
	if layer > maxLayers {
		return nil, errTooDeep
	}
	w := &walker{Redactor: r, edits: edits{source: text}, layer: layer}
	for done := 0; ; start = done + nextJSON(text[done:]) {
		if redacted := r.prose(text[done:start], key); redacted != nil {
			w.replace(span{done, start}, redacted)
		}
		if start == len(text) {
			return w.result(), nil
		}
		if err := w.walk(ctx, start, key); err != nil && !errors.Is(err, errBroken) {
			return nil, err
		}
		done = w.last.end
	}
}

// firstJSON returns where JSON begins in a text, or the text's length.
func firstJSON(text []byte) int {
	if kind := jsontext.Value(text).Kind(); (kind == '[' || kind == '"') && jsontext.Value(text).IsValid(lenient()...) {
		return 0
	}
	return nextJSON(text)
}

// nextJSON finds brackets that open on a string. Others, as in "[415] 555-0100", are prose.
func nextJSON(text []byte) int {
	start := -1
	for i, c := range text {
		switch {
		case c == '{' || c == '[':
			if start < 0 {
				start = i
			}
		case c == '"' && start >= 0:
			return start
		case c > ' ':
			start = -1
		}
	}
	return len(text)
}

// walker redacts the JSON values of one text.
type walker struct {
	*Redactor
	edits
	layer   int
	decoder jsontext.Decoder
	// origin is where the decoder began, and last is what it read last.
	origin int
	last   span
}

func (w *walker) walk(ctx context.Context, start int, key []byte) error {
	w.decoder.Reset(bytes.NewBuffer(w.source[start:]), lenient()...)
	w.origin, w.last = start, span{start, start}
	return w.value(ctx, key, -1)
}

// read takes one whole value.
func (w *walker) read() ([]byte, error) {
	raw, err := w.decoder.ReadValue()
	if err != nil {
		return nil, errBroken
	}
	w.advance(len(raw))
	return w.source[w.last.start:w.last.end], nil
}

func (w *walker) bracket() error {
	if _, err := w.decoder.ReadToken(); err != nil {
		return errBroken
	}
	w.advance(1)
	return nil
}

func (w *walker) advance(length int) {
	end := w.origin + int(w.decoder.InputOffset())
	w.last = span{end - length, end}
}

// value redacts the next value. Its key begins at keyStart, or that is -1.
func (w *walker) value(ctx context.Context, key []byte, keyStart int) error {
	switch w.decoder.PeekKind() {
	case '{':
		return w.object(ctx)
	case '[':
		return w.array(ctx, key)
	}
	raw, err := w.read()
	if err != nil {
		return err
	}
	if keyStart >= 0 && w.spansMember(keyStart) {
		w.blank(w.last)
		return nil
	}
	var redacted []byte
	switch jsontext.Value(raw).Kind() {
	case '"':
		redacted, err = w.document(ctx, unquote(raw), key, w.layer+1)
	case '0':
		redacted = w.number(raw, key)
	}
	if redacted != nil {
		w.replace(w.last, quote(redacted))
	}
	return err
}

// number finds personal data in a number only under a key that names it: any other is an id or an amount.
func (w *walker) number(raw, key []byte) []byte {
	found := w.findPatterns(raw)
	if w.personal.isLabel(key) {
		found = append(found, w.personal.find(raw, key)...)
	}
	return w.replaceAll(raw, found)
}

// spansMember serves patterns that were written for serialised JSON, such as "token":"[^"]*".
func (w *walker) spansMember(keyStart int) bool {
	valueStart := w.last.start - keyStart
	for _, pattern := range w.spanning {
		match := pattern.FindIndex(w.source[keyStart:w.last.end])
		if match != nil && match[0] < valueStart-1 && match[1] > valueStart+1 {
			return true
		}
	}
	return false
}

func (w *walker) blank(at span) {
	if replacement := quote([]byte(w.replacement)); !bytes.Equal(w.source[at.start:at.end], replacement) {
		w.replace(at, replacement)
		w.Count++
	}
}

func (w *walker) array(ctx context.Context, key []byte) error {
	err := w.bracket()
	for err == nil && w.decoder.PeekKind() != ']' {
		if err = ctx.Err(); err == nil {
			err = w.value(ctx, key, -1)
		}
	}
	if err != nil {
		return err
	}
	return w.bracket()
}

func (w *walker) object(ctx context.Context) error {
	err := w.bracket()
	for renamed := 0; err == nil && w.decoder.PeekKind() != '}'; {
		err = w.member(ctx, &renamed)
	}
	if err != nil {
		return err
	}
	return w.bracket()
}

func (w *walker) member(ctx context.Context, renamed *int) error {
	raw, err := w.read()
	if err != nil {
		return err
	}
	key, keyStart := unquote(raw), w.last.start
	if redacted := w.prose(key, nil); redacted != nil {
		// Numbered, because strict readers refuse a repeated key.
		*renamed++
		if *renamed > 1 {
			redacted = fmt.Appendf(redacted, " %d", *renamed)
		}
		w.replace(w.last, quote(redacted))
	}
	if !slices.ContainsFunc(w.fields, func(field string) bool { return strings.EqualFold(field, string(key)) }) {
		return w.value(ctx, key, keyStart)
	}
	if _, err = w.read(); err == nil {
		w.blank(w.last)
	} else if rest, isMember := bytes.CutPrefix(bytes.TrimLeft(w.source[w.last.end:], " \t\r\n"), []byte(":")); isMember {
		// The value has no end that can be trusted, so all that follows goes.
		w.last = span{len(w.source) - len(rest), len(w.source)}
		w.blank(w.last)
	}
	return err
}

// Neither function below can fail on what the decoder accepted, but for bad UTF-8, which is replaced.

func unquote(raw []byte) []byte {
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, raw)
	return text
}

func quote(text []byte) []byte {
	raw, _ := jsontext.AppendQuote(nil, text)
	return raw
}
