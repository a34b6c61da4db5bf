package redact

import (
	"bytes"
	"slices"
)

// A table's cell is judged as a JSON value is, with its column's heading for a key.

const (
	longestHeading   = 80
	mostHeadingWords = 6
)

// says reports whether a key names personal data, an id or an amount.
func (f *finder) says(key []byte) bool {
	return len(key) > 0 && (f.meaning(key).isFigure || f.isLabel(key))
}

// isHeading reports whether a text is short enough for a column's name, and says what the column holds.
func (f *finder) isHeading(text []byte) bool {
	return len(text) <= longestHeading && bytes.Count(text, []byte(" ")) < mostHeadingWords && f.says(text)
}

// isBareLabel reports whether a text is a name for personal data, such as "Home phone no.", and no sentence about it.
func (f *finder) isBareLabel(text []byte) bool {
	return f.isHeading(text) && f.meaning(text).leads
}

// isHeader reports whether a row names its columns: one says what it holds, and none is a long number other than a date.
func (f *finder) isHeader(row [][]byte) bool {
	isValue := func(text []byte) bool {
		return countDigits(text) >= fewestDigits && !date().Match(text) && !yearAndMonth().Match(text)
	}
	return !slices.ContainsFunc(row, isValue) && slices.ContainsFunc(row, f.isHeading)
}

var yearAndMonth = lazily(`^\D*(?:19|20)\d\d[-/ ]?\d\d?$`)

// cellKey returns a cell's heading or, in a table of names and values, the cell before it.
func (f *finder) cellKey(heading, before []byte) []byte {
	if !f.says(heading) && countDigits(before) <= 1 && f.isBareLabel(before) {
		return before
	}
	return heading
}
