package sheet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"nsx/internal/table"
)

func readCSV(text string, options Options) (grid, error) {
	text, delimiter := withoutWrapping(text)
	if options.Delimiter != 0 {
		delimiter = options.Delimiter
	}
	if delimiter == 0 {
		delimiter = likeliestDelimiter(text)
	}
	found, err := split(text, delimiter, false)
	if errors.Is(err, csv.ErrBareQuote) {
		// Banks write 12" pipe without quoting it.
		found, err = split(text, delimiter, true)
	}
	if fault, ok := errors.AsType[*csv.ParseError](err); ok {
		return grid{}, fmt.Errorf("row %d has a quotation mark that is not closed or doubled; correct it, or name the separator with --delimiter", fault.StartLine)
	}
	return found, err
}

// withoutWrapping blanks a Markdown fence and Excel's "sep=;" line, so that rows keep their numbers.
func withoutWrapping(text string) (rest string, delimiter rune) {
	first, rest, _ := strings.Cut(text, "\n")
	if strings.HasPrefix(first, "```") {
		return "\n" + strings.TrimSuffix(strings.TrimRight(rest, " \n"), "```"), 0
	}
	if named, ok := strings.CutPrefix(strings.ToLower(strings.Trim(first, `"`)), "sep="); ok && len(named) == 1 {
		return "\n" + rest, rune(named[0])
	}
	return text, 0
}

// likeliestDelimiter picks the separator that gives the most rows the same width.
// The comma is also a decimal mark, so it loses a tie, and to one that gives far more values.
func likeliestDelimiter(text string) rune {
	const sampleRows = 200
	best, bestRows, bestWidth := ',', 0, 0
	values := map[rune]int{}
	richest := ','
	for _, candidate := range "\t;|," {
		reader := newReader(text, candidate, true)
		rowsOfWidth := map[int]int{}
		for range sampleRows {
			fields, err := reader.Read()
			if err != nil {
				break
			}
			width := len(fields)
			rowsOfWidth[width]++
			if rows := rowsOfWidth[width]; width > 1 && (rows > bestRows || rows == bestRows && width > bestWidth) {
				best, bestRows, bestWidth = candidate, rows, width
			}
			for _, field := range fields[:min(width, table.MaxColumns)] {
				if width > 1 && isValue(cell{text: tidy(field)}) {
					values[candidate]++
				}
			}
		}
		if values[candidate] > values[richest] {
			richest = candidate
		}
	}
	if best == ',' && values[richest] > 2*values[','] {
		return richest
	}
	return best
}

func newReader(text string, delimiter rune, lazyQuotes bool) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.LazyQuotes, reader.FieldsPerRecord, reader.ReuseRecord = delimiter, lazyQuotes, -1, true
	reader.TrimLeadingSpace = delimiter != '\t'
	return reader
}

func split(text string, delimiter rune, lazyQuotes bool) (grid, error) {
	found := grid{delimited: true}
	for reader := newReader(text, delimiter, lazyQuotes); ; {
		fields, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return found, nil
		}
		if err != nil {
			return grid{}, err
		}
		line, _ := reader.FieldPos(0)
		// Read lazily, a quote that is never closed would swallow the rows after it.
		if lazyQuotes && slices.ContainsFunc(fields, func(field string) bool { return strings.Contains(field, "\n") }) {
			return grid{}, &csv.ParseError{StartLine: line, Err: csv.ErrQuote}
		}
		r := row{number: line, width: len(fields), cells: make([]cell, 0, lastFilled(fields)+1)}
		if err := table.CheckSize(0, cap(r.cells)); err != nil {
			return grid{}, err
		}
		for i, field := range fields {
			r.set(i, cell{text: unguard(tidy(field))})
		}
		if err := found.add(r); err != nil {
			return grid{}, err
		}
	}
}

func lastFilled(fields []string) int {
	last := len(fields) - 1
	for last >= 0 && fields[last] == "" {
		last--
	}
	return last
}

// unguard undoes the two ways in which a CSV keeps a spreadsheet from reading
// text as something else: '=text and ="007".
func unguard(text string) string {
	if rest, ok := strings.CutPrefix(text, "'"); ok && startsFormula(rest) {
		return rest
	}
	if rest, ok := strings.CutPrefix(text, `="`); ok && strings.Index(rest, `"`) == len(rest)-1 {
		return strings.TrimSuffix(rest, `"`)
	}
	return text
}
