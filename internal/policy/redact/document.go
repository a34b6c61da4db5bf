package redact

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/rawjson"
)

// maxLayers bounds JSON inside a string inside JSON, since each layer is read again.
const maxLayers = 16

var errTooDeep = fmt.Errorf("it holds JSON inside strings more than %d layers deep", maxLayers)

// document redacts any text. JSON in it is read token by token for as long as
// it is JSON, so a payload behind a prefix, or cut short, is reached too. The
// rows of a table are read cell by cell.
func (r *Redactor) document(ctx context.Context, text, key []byte, layer int) ([]byte, error) {
	start := firstJSON(text)
	if start == len(text) && (!r.readsTables || !endsBefore(text, 0, len(text))) {
		return r.prose(text, key), nil
	}
	if layer > maxLayers {
		return nil, errTooDeep
	}
	w := &walker{Redactor: r, edits: edits{source: text}, layer: layer}
	table := textTable{finder: r.personal, text: text}
	// All before done is redacted, and all before scanned was tried as a row.
	for done, scanned := 0, 0; ; {
		if start < done {
			start = done + nextJSON(text[done:])
		}
		// JSON may stand in a row's cell, but not in a header.
		mayBeRow := table.columns != nil && scanned < start && !opensLine(text, scanned, start)
		if r.readsTables && (mayBeRow || endsBefore(text, scanned, start)) {
			cells, next := table.line(scanned)
			if cells != nil {
				w.redactProse(span{done, scanned}, key)
				if err := w.row(ctx, cells, key); err != nil {
					return nil, err
				}
				done = next
			}
			scanned = next
			continue
		}
		w.redactProse(span{done, start}, key)
		if start == len(text) {
			return w.result(), nil
		}
		if err := w.walk(ctx, start, key); err != nil && !errors.Is(err, errBroken) {
			return nil, err
		}
		done = w.last.end
		if scanned <= done {
			scanned = min(lineEnd(text, done)+1, len(text))
		}
	}
}

// opensLine reports whether only space is between a line's beginning and a position.
func opensLine(text []byte, line, at int) bool { return len(bytes.TrimLeft(text[line:at], " \t")) == 0 }

// endsBefore reports whether a line ends before a position.
func endsBefore(text []byte, line, at int) bool { return line < at && lineEnd(text[:at], line) < at }

func (w *walker) redactProse(at span, key []byte) {
	if redacted := w.prose(w.source[at.start:at.end], key); redacted != nil {
		w.replace(at, redacted)
	}
}

// row redacts a table's cells. One whose column says nothing has the key of the whole text.
func (w *walker) row(ctx context.Context, cells []cell, key []byte) error {
	for _, c := range cells {
		if !w.personal.says(c.key) {
			c.key = key
		}
		redacted, err := w.document(ctx, w.source[c.start:c.end], c.key, w.layer+1)
		if err != nil {
			return err
		}
		if redacted != nil {
			w.replace(c.span, redacted)
		}
	}
	return ctx.Err()
}

// firstJSON returns where JSON begins in a text, or the text's length.
func firstJSON(text []byte) int {
	if kind := jsontext.Value(text).Kind(); (kind == '[' || kind == '"') && jsontext.Value(text).IsValid(rawjson.Tolerant()) {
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
