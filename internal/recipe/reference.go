package recipe

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"nsx/internal/results"
	"nsx/internal/table"
)

// reference is $name, $name.column, $name[row] or $name.column[row]. Braces may enclose what follows the $.
type reference struct {
	name, column, row string
	// written is the reference as the file has it, or the number that stands in its place.
	written string
}

// eachName stands for the item that a repeated step is run for.
const eachName = "each"

var referencePattern = sync.OnceValue(func() *regexp.Regexp {
	const parts = `([a-z][a-z0-9_]*)(?:\.([A-Za-z0-9_]+))?(?:\[([^\]]+)\])?`
	return regexp.MustCompile(`\$(?:\$|\{` + parts + `\}|` + parts + `)`)
})

func referenceOf(match []string) reference {
	return reference{name: match[1] + match[4], column: match[2] + match[5], row: match[3] + match[6], written: match[0]}
}

func referencesIn(text string) (all []reference) {
	for _, match := range referencePattern().FindAllStringSubmatch(text, -1) {
		if ref := referenceOf(match); ref.name != "" {
			all = append(all, ref)
		}
	}
	return all
}

// soleReference reports whether text is one reference and nothing else.
func soleReference(text string) (reference, bool) {
	if all := referencesIn(text); len(all) == 1 && all[0].written == text {
		return all[0], true
	}
	return reference{}, false
}

// value is what a reference stands for.
type value struct {
	text     string
	isNumber bool
}

type lookUp func(reference) (value, error)

// expand replaces the references in text. In SQL, a value can be no more than a literal or a result's id.
func expand(text string, isSQL bool, find lookUp) (string, error) {
	var out strings.Builder
	var failure error
	closer, done := "", 0
	for _, span := range referencePattern().FindAllStringIndex(text, -1) {
		before := text[done:span[0]]
		out.WriteString(before)
		closer, done = awaitedAfter(before, closer), span[1]
		ref, isReference := soleReference(text[span[0]:span[1]])
		if !isReference {
			out.WriteString("$")
			continue
		}
		found, err := find(ref)
		if err == nil && isSQL {
			found.text, err = inSQL(ref, found.text, closer == "'")
		}
		failure = errors.Join(failure, err)
		out.WriteString(found.text)
	}
	return out.String() + text[done:], failure
}

// awaitedAfter returns what would end the literal, name or comment that is open after some SQL, given what was awaited before it.
func awaitedAfter(sql, closer string) string {
	for ; sql != ""; sql = sql[1:] {
		switch {
		case closer != "":
			if strings.HasPrefix(sql, closer) {
				sql, closer = sql[len(closer)-1:], ""
			}
		case sql[0] == '\'' || sql[0] == '"':
			closer = sql[:1]
		case strings.HasPrefix(sql, "--"):
			closer = "\n"
		case strings.HasPrefix(sql, "/*"):
			sql, closer = sql[1:], "*/"
		}
	}
	return closer
}

func inSQL(ref reference, text string, isQuoted bool) (string, error) {
	number, isNumber := table.ParseNumber(text)
	switch {
	case isQuoted:
		return strings.ReplaceAll(text, "'", "''"), nil
	case isNumber && number.IsNeg():
		return "(" + text + ")", nil // after a minus sign it would open a comment
	case isNumber || results.IsID(text):
		return text, nil
	}
	return "", fmt.Errorf("%s is %s, but outside quotes a query takes only a number", ref.written, table.Quote(text, nameWidth))
}

// cellOf returns the cell that a reference names: in the row with its label, in the only row, or else the column's total.
func cellOf(t *table.Table, ref reference) (value, error) {
	c, err := columnOf(t, ref)
	if err != nil {
		return value{}, err
	}
	rows := t.All()
	if ref.row != "" {
		rows = nil
		for row := range t.Len() {
			if strings.EqualFold(t.Columns[0].Text(row), ref.row) {
				rows = append(rows, row)
			}
		}
	}
	switch {
	case len(rows) == 1 && c.IsRefused(rows[0]):
		return value{}, fmt.Errorf("%s is n/a", ref.written)
	case len(rows) == 1:
		return value{text: c.Text(rows[0]), isNumber: c.Kind == table.Number}, nil
	case ref.row != "" || c.Kind != table.Number:
		return value{}, fmt.Errorf("%s fits %s, not one", ref.written, table.Count(len(rows), "row"))
	}
	total, refusal := t.Sum(c, rows)
	if refusal != nil {
		return value{}, fmt.Errorf("%s has no total: %s", ref.written, refusal.Reason)
	}
	return value{text: table.FormatNumber(total), isNumber: true}, nil
}

// columnOf takes the first column of numbers where a reference names none.
func columnOf(t *table.Table, ref reference) (*table.Column, error) {
	if ref.column != "" {
		return t.Column(ref.column)
	}
	for _, c := range t.Columns {
		if c.Kind == table.Number {
			return c, nil
		}
	}
	return nil, fmt.Errorf("%s has no column of numbers", ref.written)
}
