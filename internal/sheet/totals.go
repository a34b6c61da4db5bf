package sheet

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

// totalLabel is how much a row's label says that it is a total.
type totalLabel int

const (
	notTotal totalLabel = iota
	// maybeTotal is "Total Travel", but also a customer called Total Tools, or no label at all.
	maybeTotal
	surelyTotal
)

func labelOf(r row, isLast bool) totalLabel {
	words := []string{"total", "totals", "subtotal", "sub-total", "grand total", "sum", "summe", "gesamt", "gesamtsumme", "totaal", "totale"}
	at := slices.IndexFunc(r.cells, func(c cell) bool { return c.text != "" && !isValue(c) })
	switch {
	case slices.ContainsFunc(r.cells, func(c cell) bool { return isDate(c.text) }):
		return notTotal
	case at < 0 && isLast && r.at(0).text == "":
		return maybeTotal
	case at < 0:
		return notTotal
	}
	label := strings.TrimRight(strings.ToLower(r.cells[at].text), ": ")
	for _, word := range words {
		switch {
		case label == word:
			return surelyTotal
		case strings.HasPrefix(label, word+" "), strings.HasSuffix(label, " "+word):
			return maybeTotal
		}
	}
	return notTotal
}

// dropTotals leaves out rows that add up the rows above them, which a sum would count twice.
// It returns what the reader must be told for as long as the table lives.
func (b *body) dropTotals(mark rune) (doubts []string) {
	labels := make([]totalLabel, len(b.rows))
	for i, r := range b.rows {
		labels[i] = labelOf(r, i == len(b.rows)-1)
	}
	if len(labels) == 0 || slices.Max(labels) == notTotal {
		return nil
	}
	sums := runningSums{mark: mark, columns: make([]runningSum, len(b.names))}
	var kept []row
	var dropped, suspect, untied []string
	for i, r := range b.rows {
		covered := 0
		if labels[i] != notTotal {
			covered = sums.covered(r)
		}
		number := strconv.Itoa(r.number)
		switch {
		case labels[i] == surelyTotal && covered == 0:
			untied = append(untied, number)
		case labels[i] == surelyTotal, covered > 1, covered == 1 && len(dropped) > 0:
			dropped = append(dropped, number)
		case covered == 1:
			suspect = append(suspect, number)
			fallthrough
		default:
			sums.add(r)
			kept = append(kept, r)
		}
	}
	b.rows = kept
	const listed = 10
	if dropped != nil {
		b.notef("Left out as totals of other rows: row %s. --keep-totals keeps them.", table.List(dropped, listed))
	}
	if untied != nil {
		doubts = append(doubts, fmt.Sprintf("The file's own total in row %s was left out, and the rows above it do not add up to it.", table.List(untied, listed)))
	}
	if suspect != nil {
		doubts = append(doubts, fmt.Sprintf("Row %s of the file may be a subtotal of the row above, which a sum would count twice.", table.List(suspect, listed)))
	}
	return doubts
}

// runningSums tells in constant time whether a figure is the sum of some run of rows that ends here.
type runningSums struct {
	mark    rune
	rows    int
	columns []runningSum
}

type runningSum struct {
	total udecimal.Decimal
	// startOf maps each earlier total to the last row that began with it.
	startOf map[string]int
}

func (s *runningSums) figure(r row, column int) (udecimal.Decimal, bool) {
	parsed, ok := parseAmount(r.at(column))
	if !ok {
		return udecimal.Zero, false
	}
	text, _ := parsed.spell(s.mark) // one that does not fit is no number below
	number, ok := table.ParseNumber(text)
	return number, ok && !number.IsZero()
}

func (s *runningSums) add(r row) {
	for i := range s.columns {
		if number, ok := s.figure(r, i); ok {
			column := &s.columns[i]
			if column.startOf == nil {
				column.startOf = map[string]int{}
			}
			column.startOf[column.total.String()] = s.rows
			column.total = column.total.Add(number)
		}
	}
	s.rows++
}

// covered returns the most rows that one of the row's figures is the sum of.
func (s *runningSums) covered(r row) (most int) {
	for i, column := range s.columns {
		if number, ok := s.figure(r, i); ok {
			if start, found := column.startOf[column.total.Sub(number).String()]; found {
				most = max(most, s.rows-start)
			}
		}
	}
	return most
}
