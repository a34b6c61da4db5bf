package redact

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// aligned stands for the separator of a table whose columns are lined up with spaces.
const aligned = "  "

// cell is a field of a line, without its quotes. Its key says what it holds.
type cell struct {
	span
	key []byte
}

// textTable follows the tables in a text, line by line: CSV with any separator, Markdown, or aligned columns.
type textTable struct {
	*finder
	text []byte
	// separator is empty for a table of one column.
	separator string
	// columns is nil outside a table. offsets are where aligned ones stand, in characters.
	columns [][]byte
	offsets []span
	// interrupted is set after a line that was no row. Only a whole row takes the table up again.
	interrupted bool
	// tried is where the last record ended. The lines of one that was no row are not read as far again.
	tried int
}

// line reads the line at from, and returns its cells if it is a row under a header.
func (t *textTable) line(from int) (cells []cell, next int) {
	end := lineEnd(t.text, from)
	if t.columns != nil {
		text := t.text
		if from < t.tried {
			text = text[:min(end+1, len(text))]
		}
		cells, next = split(text, from, t.separator)
		t.tried = max(t.tried, next)
		if t.isRow(cells, end) {
			t.interrupted = false
			t.name(from, cells)
			return cells, next
		}
	}
	t.interrupted = true
	t.tryHeader(from, end)
	return nil, min(end+1, len(t.text))
}

func (t *textTable) isRow(cells []cell, end int) bool {
	switch {
	case len(t.columns) == 1 && t.separator == "":
		const mostLetters = 4 // as in N/A, or around a passport's number
		return !t.interrupted && cells[0].end > cells[0].start && countLetters(t.of(cells[0])) <= mostLetters
	case len(cells) < 2 && (t.separator != aligned || t.interrupted || countLetters(t.of(cells[0])) > 0):
		return false
	case end < len(t.text) && isRule(t.text[end+1:lineEnd(t.text, end+1)]) && t.areNames(cells):
		return false // the header of the next table
	case t.interrupted:
		return len(cells) == len(t.columns) && !t.areNames(cells)
	}
	return true
}

// name gives a row's cells their keys.
func (t *textTable) name(from int, cells []cell) {
	var offsets []span
	if t.separator == aligned && len(cells) != len(t.columns) {
		offsets = characterOffsets(t.text, from, cells)
	}
	// What was taken for the header may have been a title above it, so a row of names adds to it.
	mayBeHeader := t.areNames(cells)
	for i, column := 0, 0; i < len(cells); i, column = i+1, column+1 {
		for offsets != nil && column < len(t.offsets) && t.offsets[column].end <= offsets[i].start {
			column++
		}
		if column >= len(t.columns) && mayBeHeader && t.separator != aligned {
			t.columns = append(t.columns, nil)
		}
		var heading, before []byte
		if column < len(t.columns) {
			heading = t.columns[column]
			if mayBeHeader && !t.says(heading) && t.isHeading(t.of(cells[i])) {
				t.columns[column] = t.of(cells[i])
			}
		}
		if len(cells) != len(t.columns) && !t.isLabel(heading) {
			heading = nil // in a ragged row, what stands under "id" may be anything
		}
		if i > 0 {
			before = t.of(cells[i-1])
		}
		cells[i].key = t.cellKey(heading, before)
	}
}

// tryHeader starts a table if the line names a column that holds personal data, ids or amounts.
func (t *textTable) tryHeader(from, end int) {
	const longestHeader = 64 << 10
	line := t.text[from:end]
	if len(line) > longestHeader || countLetters(line) == 0 {
		return
	}
	separator, most := "", 1
	for _, candidate := range []string{"\t", "|", "│", ";", ",", "^", "~", aligned} {
		if bytes.Contains(line, []byte(candidate)) {
			if cells, _ := split(t.text[:end], from, candidate); len(cells) > most {
				separator, most = candidate, len(cells)
			}
		}
	}
	cells, _ := split(t.text[:end], from, separator)
	names := make([][]byte, len(cells))
	for i, c := range cells {
		names[i] = t.of(c)
	}
	switch {
	case t.isHeader(names) && (len(names) > 1 || t.isBareLabel(names[0])):
		t.separator, t.columns, t.offsets, t.interrupted = separator, names, characterOffsets(t.text, from, cells), false
	case separator == t.separator && len(names) > 1 && t.areNames(cells):
		t.columns = nil
	}
}

func (t *textTable) of(c cell) []byte { return t.text[c.start:c.end] }

// areNames reports whether cells hold words and no value. Markdown leaves the first and the last empty.
func (t *textTable) areNames(cells []cell) bool {
	for i, c := range cells {
		isEdge := t.separator == "|" && (i == 0 || i == len(cells)-1)
		if name := t.of(c); !isEdge && countLetters(name) == 0 || countDigits(name) > 1 {
			return false
		}
	}
	return true
}

// isRule reports whether a line is the one under a header, such as |---|:-:|.
func isRule(line []byte) bool {
	return bytes.Contains(line, []byte("-")) && len(bytes.Trim(line, "-|:+ \t\r")) == 0
}

func countLetters(text []byte) (count int) {
	for _, r := range string(text) {
		if unicode.IsLetter(r) {
			count++
		}
	}
	return count
}

func characterOffsets(text []byte, from int, cells []cell) []span {
	offsets, at := make([]span, len(cells)), 0
	for i, c := range cells {
		start := at + utf8.RuneCount(text[from:c.start])
		at, from = start+utf8.RuneCount(text[c.start:c.end]), c.end
		offsets[i] = span{start, at}
	}
	return offsets
}

// lineEnd returns where a line's break is: \n, or a \r that stands alone.
func lineEnd(text []byte, from int) int {
	for at := from; at < len(text); at++ {
		if endsLine(text, at) {
			return at
		}
	}
	return len(text)
}

func endsLine(text []byte, at int) bool {
	return text[at] == '\n' || text[at] == '\r' && (at+1 == len(text) || text[at+1] != '\n')
}

// split cuts a record into cells. It runs past the end of the line only inside double quotes.
func split(text []byte, from int, separator string) (cells []cell, next int) {
	for at := from; ; at += len(separator) {
		for at < len(text) && text[at] == ' ' {
			at++
		}
		field, isQuoted := span{at, at}, false
		if closing := closingQuote(text, at, separator); closing > 0 {
			field, at, isQuoted = span{at + 1, closing}, closing+1, true
		}
		for at < len(text) && !endsLine(text, at) && !separates(text, at, separator) {
			at++
		}
		if !isQuoted {
			field.end += len(bytes.TrimRight(text[field.start:at], " \r"))
		}
		if field.end > field.start || separator != aligned || cells == nil {
			cells = append(cells, cell{span: field})
		}
		if at == len(text) || endsLine(text, at) {
			return cells, min(at+1, len(text))
		}
	}
}

// separates is false for a separator that a backslash escapes.
func separates(text []byte, at int, separator string) bool {
	return separator != "" && text[at] == separator[0] && bytes.HasPrefix(text[at:], []byte(separator)) && (at == 0 || text[at-1] != '\\')
}

// closingQuote returns where the quoted field that opens here ends, or 0.
func closingQuote(text []byte, open int, separator string) int {
	if open >= len(text) || text[open] != '"' && text[open] != '\'' || separator == aligned {
		return 0
	}
	mark := text[open]
	for at := open + 1; at < len(text) && (mark == '"' || !endsLine(text, at)); at++ {
		if text[at] != mark {
			continue
		}
		after := len(text) - len(bytes.TrimLeft(text[at+1:], " "))
		ends := after == len(text) || text[after] == '\r' || text[after] == '\n' || separates(text, after, separator)
		switch {
		case text[at-1] == '\\' && (!ends || at+2 < len(text) && text[at+2] == ' '):
		case ends:
			return at
		case text[at+1] == mark:
			at++
		default:
			return 0
		}
	}
	return 0
}
