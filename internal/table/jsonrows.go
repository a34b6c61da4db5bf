package table

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
)

// ErrNotRows means that JSON is not an array of objects.
var ErrNotRows = errors.New("not an array of objects")

// maxCells stops rows that each bring their own keys from filling memory with blanks.
const maxCells = 64_000_000

// JSONRows collects arrays of JSON objects as text columns, one for each key
// that any row has. The zero value is ready.
type JSONRows struct {
	columns []*jsonColumn
	byName  map[string]*jsonColumn
	first   *jsonColumn
	rows    int
	scratch []byte
}

type jsonColumn struct {
	name, key string
	cells     Builder
	quoted    bool
	// next followed this column in the last row, and most likely will again.
	next *jsonColumn
	// twin takes the second value where one row repeats the key.
	twin *jsonColumn
}

// Len returns the number of rows so far.
func (r *JSONRows) Len() int { return r.rows }

// Read adds the objects of the array that the decoder stands before, without
// the first skip of them. Whole rows before an error are kept.
func (r *JSONRows) Read(decoder *jsontext.Decoder, skip int) error {
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '[' {
		return errors.Join(ErrNotRows, err)
	}
	for ; decoder.PeekKind() != ']'; skip-- {
		read := r.readRow
		if skip > 0 {
			read = (*jsontext.Decoder).SkipValue
		}
		if err := read(decoder); err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}

func (r *JSONRows) readRow(decoder *jsontext.Decoder) error {
	token, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	if token.Kind() != '{' {
		return ErrNotRows
	}
	for expected := &r.first; decoder.PeekKind() != '}'; {
		key, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		c := *expected
		if !r.takes(c, string(key)) {
			if c, err = r.nextColumn(expected, string(key)); err != nil {
				return err
			}
		}
		value, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		if err := r.add(c, value); err != nil {
			return err
		}
		expected = &c.next
	}
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	r.rows++
	return r.checkSize()
}

// takes reports whether a key, as it was written, is that of a column which this row has not filled.
func (r *JSONRows) takes(c *jsonColumn, key string) bool {
	return c != nil && c.key == key && c.cells.Len() <= r.rows
}

// nextColumn returns the column for a key, and expects it in the same place of the next row.
func (r *JSONRows) nextColumn(expected **jsonColumn, key string) (*jsonColumn, error) {
	if r.takes(*expected, key) {
		return *expected, nil
	}
	*expected = r.columnFor(key)
	return *expected, CheckSize(0, len(r.columns))
}

// pad gives a column a blank for each earlier row that lacked it.
func (r *JSONRows) pad(c *jsonColumn) error {
	if c.cells.Len() >= r.rows {
		return nil
	}
	err := r.checkSize()
	if err == nil {
		c.cells.Pad(r.rows)
	}
	return err
}

func (r *JSONRows) checkSize() error {
	if r.rows*len(r.columns) > maxCells {
		return fmt.Errorf("more than %s is %w; keep fewer columns", Count(maxCells, "cell"), ErrTooLarge)
	}
	return CheckSize(r.rows, 0)
}

func (r *JSONRows) columnFor(key string) *jsonColumn {
	r.scratch, _ = jsontext.AppendUnquote(r.scratch[:0], key) // bad UTF-8 is replaced, which will do
	c := r.byName[string(r.scratch)]
	var last *jsonColumn
	for c != nil && c.cells.Len() > r.rows {
		last, c = c, c.twin
	}
	if c != nil {
		return c
	}
	c = &jsonColumn{name: string(r.scratch), key: key}
	r.columns = append(r.columns, c)
	switch {
	case last != nil:
		last.twin = c
	case r.byName == nil:
		r.byName = map[string]*jsonColumn{c.name: c}
	default:
		r.byName[c.name] = c
	}
	return c
}

func (r *JSONRows) add(c *jsonColumn, value jsontext.Value) error {
	if err := r.pad(c); err != nil {
		return err
	}
	r.scratch = appendJSONText(r.scratch[:0], value)
	c.quoted = c.quoted || value[0] == '"' && len(r.scratch) > 0
	c.cells.addBytes(r.scratch)
	return nil
}

// JSONText returns a JSON value as a cell: null is a blank, and an object or array stays JSON.
func JSONText(value jsontext.Value) string { return string(appendJSONText(nil, value)) }

func appendJSONText(text []byte, value jsontext.Value) []byte {
	switch value.Kind() {
	case 'n':
		return text
	case '"':
		text, _ = jsontext.AppendUnquote(text, value) // bad UTF-8 is replaced, which will do
		return text
	case '{', '[':
		value = value.Clone()
		_ = value.Compact(jsontext.AllowInvalidUTF8(true)) // what cannot be compacted stays as it is
	case '0':
		if isExponent(value) {
			value = plainNumber(value)
		}
	}
	return append(text, value...)
}

func isExponent(number []byte) bool {
	for _, b := range number {
		if b|0x20 == 'e' {
			return true
		}
	}
	return false
}

// plainNumber spells out an exponent, which in JSON cannot be a code.
func plainNumber(number []byte) []byte {
	sign, digits := "", string(number)
	if number[0] == '-' {
		sign, digits = "-", digits[1:]
	}
	if plain, ok := spellExponent(sign, digits); ok {
		return []byte(plain)
	}
	return number
}

// Table returns the rows as text, for [Column.Infer], and for each column
// whether any of its values was a JSON string.
func (r *JSONRows) Table() (t *Table, quoted []bool) {
	columns := make([]*Column, len(r.columns))
	for i, c := range r.columns {
		c.cells.Pad(r.rows)
		columns[i] = c.cells.Build(c.name, Text)
		if cut := columns[i].cells; len(cut.ends) > r.rows { // the start of a row that broke off
			cut.text, cut.ends = cut.text[:len(cut.text)-len(cut.at(r.rows))], cut.ends[:r.rows]
		}
		quoted = append(quoted, c.quoted)
	}
	return New(columns...), quoted
}
