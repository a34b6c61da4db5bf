// Package rows turns the connector's payloads into tables: it finds the rows in
// an envelope, types them, says what each column means, and judges how complete
// they are and which page comes next.
package rows

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/rawjson"
	"nsx/internal/table"
)

// envelope is what a payload says about its rows. What it leaves out is nil or 0.
type envelope struct {
	rows      int
	count     *int // how many rows it claims to hold
	total     *int
	pageIndex *int
	offset    *int
	pageSize  int
	pages     int
	hasMore   *bool
	query     string
	// cut is set if the text ends in the middle.
	cut bool
}

// readEnvelope adds a payload's rows, but for the first skip, to those collected
// so far. It returns [table.ErrNotRows] for a payload that holds none.
func readEnvelope(payload string, into *table.JSONRows, skip int) (envelope, error) {
	var e envelope
	before := into.Len()
	if start := rowsStart(payload); start > 0 && skip == 0 {
		rest, err := into.ReadFlat(payload[start:])
		if err != nil {
			return e, err
		}
		if into.Len() > before {
			payload = payload[:start] + rest
		}
	}
	decoder := newDecoder(payload)
	err := e.read(decoder, into, skip)
	e.rows = into.Len() - before
	switch {
	case errors.Is(err, table.ErrTooLarge):
		return e, err
	case errors.Is(err, io.ErrUnexpectedEOF) && e.rows > 0:
		e.cut = true
	case err != nil:
		return e, table.ErrNotRows
	default:
		// Anything after the envelope would be lost from a summary.
		if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
			return e, table.ErrNotRows
		}
	}
	return e, nil
}

// rowsStart returns the position after the bracket that opens a payload's rows, or 0.
func rowsStart(payload string) (start int) {
	decoder := newDecoder(payload)
	enter := func() error {
		if _, err := decoder.ReadToken(); err == nil {
			start = len(payload) - len(strings.TrimPrefix(payload, byteOrderMark)) + int(decoder.InputOffset())
		}
		return io.EOF // the rest is of no interest
	}
	switch decoder.PeekKind() {
	case '[':
		_ = enter()
	case '{':
		_ = eachMember(decoder, func(name string) error { // a fault is met again when the payload is read
			if holdsRows(name) && decoder.PeekKind() == '[' {
				return enter()
			}
			return decoder.SkipValue()
		})
	}
	return start
}

const byteOrderMark = "\uFEFF"

func newDecoder(payload string) *jsontext.Decoder {
	return jsontext.NewDecoder(strings.NewReader(strings.TrimPrefix(payload, byteOrderMark)), rawjson.Tolerant())
}

func (e *envelope) read(decoder *jsontext.Decoder, into *table.JSONRows, skip int) error {
	if decoder.PeekKind() != '{' {
		return into.Read(decoder, skip)
	}
	found := false
	err := eachMember(decoder, func(name string) error {
		if holdsRows(name) && !found && decoder.PeekKind() == '[' {
			found = true
			return into.Read(decoder, skip)
		}
		value, err := decoder.ReadValue()
		e.note(name, value)
		return err
	})
	if err == nil && !found {
		return table.ErrNotRows
	}
	return err
}

// eachMember reads an object. The visitor must read each member's value.
func eachMember(decoder *jsontext.Decoder, visit func(name string) error) error {
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	for decoder.PeekKind() != '}' {
		name, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		if err := visit(name.String()); err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}

func holdsRows(name string) bool {
	return name == "data" || name == "items" || name == "results" || name == "rows"
}

func (e *envelope) note(name string, value jsontext.Value) {
	text := table.JSONText(value)
	var number *int
	if n, err := strconv.ParseUint(text, 10, 31); err == nil {
		number = new(int(n))
	}
	switch name {
	case "resultCount", "count":
		e.count = number
	case "totalResults":
		e.total = number
	case "pageIndex":
		e.pageIndex = number
	case "offset":
		e.offset = number
	case "pageSize":
		e.pageSize = orZero(number)
	case "numberOfPages":
		e.pages = orZero(number)
	case "hasNextPage", "hasMore":
		if more, err := strconv.ParseBool(text); err == nil {
			e.hasMore = &more
		}
	case "queryExecuted":
		e.query = text
	}
}

func orZero(number *int) int {
	if number == nil {
		return 0
	}
	return *number
}
