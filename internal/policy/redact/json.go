package redact

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/rawjson"
)

var errBroken = errors.New("not JSON from here on")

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
	w.decoder.Reset(bytes.NewBuffer(w.source[start:]), rawjson.Tolerant())
	w.origin, w.last = start, span{start, start}
	return w.value(ctx, place{key: key}, -1)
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
func (w *walker) value(ctx context.Context, at place, keyStart int) error {
	switch w.decoder.PeekKind() {
	case '{':
		return w.object(ctx, at)
	case '[':
		return w.array(ctx, at)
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
		redacted, err = w.text(ctx, unquote(raw), at)
	case '0':
		redacted = w.number(raw, at.key)
	}
	if redacted != nil {
		w.replace(w.last, quote(redacted))
	}
	return err
}

// text redacts what a string holds.
func (w *walker) text(ctx context.Context, text []byte, at place) ([]byte, error) {
	data, mediaType := text, at.mediaType
	if !at.isEncoded {
		mediaType, data = cutDataURL(text)
	}
	if len(data) > 0 {
		redacted, isText, err := w.encoded(ctx, data, mediaType, w.layer)
		if redacted != nil {
			redacted = slices.Concat(text[:len(text)-len(data)], redacted)
		}
		if isText || err != nil {
			return redacted, err
		}
	}
	cuts := slices.DeleteFunc(slices.Clone(at.cuts), func(cut span) bool { return cut.start == cut.end || cut.end > len(text) })
	cut := w.replaceAll(text, cuts)
	if cut != nil {
		text = cut
	}
	redacted, err := w.document(ctx, text, at.key, w.layer+1)
	if redacted == nil {
		return cut, err
	}
	return redacted, err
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
	}
}

func (w *walker) array(ctx context.Context, at place) error {
	var columns [][]byte
	var cuts [][]span
	switch {
	case at.isRichText:
		cuts = w.cutsIn(w.peekArray(), at.key)
	case at.isRow && at.grid.columns == nil && !at.grid.begun:
		at.grid.columns, at.grid.begun = w.headerIn(w.peekArray()), true
	case at.isRow:
		columns = at.grid.columns
	}
	rows := at.grid
	if w.readsTables && (rows == nil || at.isRow) {
		rows = &grid{}
	}
	var before []byte
	err := w.bracket()
	for i := 0; err == nil && w.decoder.PeekKind() != ']'; i++ {
		item, isText := place{key: at.key, grid: rows, isRow: rows != nil}, w.decoder.PeekKind() == '"'
		if i < len(cuts) {
			item.cuts = cuts[i]
		}
		var heading []byte
		if i < len(columns) {
			heading = columns[i]
		}
		if at.isRow && isText {
			heading = w.personal.cellKey(heading, before)
		}
		if w.personal.says(heading) {
			item.key = heading
		}
		if err = ctx.Err(); err == nil {
			err = w.value(ctx, item, -1)
		}
		before = nil
		if err == nil && at.isRow && isText {
			before = unquote(w.source[w.last.start:w.last.end])
		}
	}
	if err != nil {
		return err
	}
	return w.bracket()
}

func (w *walker) object(ctx context.Context, at place) error {
	err := w.bracket()
	others := siblings{start: w.last.start, outer: at.siblings}
	for renamed := 0; err == nil && w.decoder.PeekKind() != '}'; {
		err = w.member(ctx, at, &others, &renamed)
	}
	if err != nil {
		return err
	}
	return w.bracket()
}

func (w *walker) member(ctx context.Context, outer place, others *siblings, renamed *int) error {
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
		return w.value(ctx, w.placeOfMember(outer, key, others), keyStart)
	}
	if _, err = w.read(); err == nil {
		w.blank(w.last)
	} else if rest, isMember := bytes.CutPrefix(bytes.TrimLeft(w.source[w.last.end:], whitespace), []byte(":")); isMember {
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
