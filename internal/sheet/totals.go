package sheet

import (
	"slices"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/sheet/bank"
)

// totalLabel is how much a row's label says that it is a total.
type totalLabel int

const (
	notTotal totalLabel = iota
	// unnamedTotal is a row without a date among dated ones, in any language. Only its figures can tell.
	unnamedTotal
	// maybeTotal is "Total Travel", but also a customer called Total Tools, or no label at all.
	maybeTotal
	surelyTotal
)

const totalWords = "total,totals,subtotal,sub-total,grand total,sum,summe,gesamt,gesamtsumme,totaal,totale,totaux,totales,totalt," +
	"razem,celkem,összesen,yhteensä,toplam,итого,всего,合計,合计,합계"

func labelOf(r row, isLast bool) totalLabel {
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
	for word := range strings.SplitSeq(totalWords, ",") {
		switch {
		case label == word:
			return surelyTotal
		case strings.HasPrefix(label, word+" "), strings.HasSuffix(label, " "+word):
			return maybeTotal
		}
	}
	return notTotal
}

// isTurnover knows the dated rows in which some banks add up each side.
func isTurnover(r row) bool {
	return slices.ContainsFunc(r.cells, func(c cell) bool { return bank.IsTurnover(c.text) })
}

// dropTotals leaves out rows that add up the rows above them, which a sum would count twice.
func (b *body) dropTotals(s shape) {
	labels := make([]totalLabel, len(b.rows))
	for i, r := range b.rows {
		labels[i] = labelOf(r, i == len(b.rows)-1)
		if labels[i] == notTotal && s.lacksDate(r) && s.hasAmount(r) {
			labels[i] = unnamedTotal
		}
	}
	if len(labels) == 0 || slices.Max(labels) == notTotal && !b.hasBalances {
		return
	}
	sums := runningSums{mark: s.mark, columns: make([]runningSum, len(b.names))}
	var kept []row
	var dropped, suspect, untied []int
	for i, r := range b.rows {
		covered := 0
		if labels[i] != notTotal {
			covered = sums.covered(r, labels[i] == unnamedTotal)
		}
		switch {
		case labels[i] == surelyTotal && covered == 0:
			untied = append(untied, r.number)
		case labels[i] == surelyTotal, covered > 1, b.hasBalances && isTurnover(r):
			dropped = append(dropped, r.number)
		case covered == 1 && labels[i] == unnamedTotal && b.endsWithSideTotals(s, i):
			dropped = append(dropped, r.number)
		case covered == 1 && labels[i] == maybeTotal && (len(dropped) > 0 || s.lacksDate(r)):
			dropped = append(dropped, r.number)
		case covered == 1 && labels[i] == maybeTotal:
			suspect = append(suspect, r.number)
			fallthrough
		default:
			sums.add(r)
			kept = append(kept, r)
		}
	}
	b.rows = kept
	if dropped != nil {
		b.notef("Left out as totals of other rows: row %s. --keep-totals keeps them.", listRows(dropped))
	}
	if untied != nil {
		b.doubtf("The file's own total in row %s was left out, and the rows above it do not add up to it.", listRows(untied))
	}
	if suspect != nil {
		b.doubtf("Row %s of the file may be a subtotal of the row above, which a sum would count twice.", listRows(suspect))
	}
}

// endsWithSideTotals reports whether a row is one of the last two, which have different labels for dates.
func (b body) endsWithSideTotals(s shape, at int) bool {
	last := len(b.rows) - 1
	return at >= last-1 && last > 1 && s.lacksDate(b.rows[last]) && s.lacksDate(b.rows[last-1]) && b.rows[last].at(s.date) != b.rows[last-1].at(s.date)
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
	// sides add up the negative figures (true) and the others, for "Total debits".
	sides map[bool]sideSum
}

type sideSum struct {
	total udecimal.Decimal
	rows  int
}

func (s *runningSums) figure(r row, column int) (udecimal.Decimal, bool) {
	number, ok := numberIn(r.at(column), s.mark)
	return number, ok && !number.IsZero()
}

func (s *runningSums) add(r row) {
	for i := range s.columns {
		if number, ok := s.figure(r, i); ok {
			column := &s.columns[i]
			if column.startOf == nil {
				column.startOf, column.sides = map[string]int{}, map[bool]sideSum{}
			}
			column.startOf[column.total.String()] = s.rows
			column.total = column.total.Add(number)
			side := column.sides[number.IsNeg()]
			column.sides[number.IsNeg()] = sideSum{total: side.total.Add(number.Abs()), rows: side.rows + 1}
		}
	}
	s.rows++
}

// covered returns the most rows that one of the row's figures is the sum of.
// With needsProof, a small count such as 1 + 1 = 2 is taken for chance.
func (s *runningSums) covered(r row, needsProof bool) (most int) {
	const fewestCharacters = 4
	for i, column := range s.columns {
		number, ok := s.figure(r, i)
		if !ok || needsProof && len(r.at(i).text) < fewestCharacters {
			continue
		}
		if start, found := column.startOf[column.total.Sub(number).String()]; found {
			most = max(most, s.rows-start)
		}
		for _, side := range column.sides {
			if len(column.sides) > 1 && side.total.Equal(number.Abs()) {
				most = max(most, side.rows)
			}
		}
	}
	return most
}
