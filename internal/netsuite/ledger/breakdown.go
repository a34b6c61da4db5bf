package ledger

import (
	"context"
	"fmt"
	"slices"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
)

// amounts are the figures of one row of a breakdown, by the names of their columns.
type amounts map[string]udecimal.Decimal

func (a amounts) add(more amounts) {
	for name, amount := range more {
		a[name] = a[name].Add(amount)
	}
}

// breakdown adds up rows that have several figures each, as agings and documents do.
type breakdown struct {
	// rankBy names the figure that puts the rows in order.
	rankBy  string
	rows    []*listRow
	byKey   map[string]*listRow
	figures map[*listRow]amounts
}

func newBreakdown(rankBy string) *breakdown {
	return &breakdown{rankBy: rankBy, byKey: map[string]*listRow{}, figures: map[*listRow]amounts{}}
}

func (b *breakdown) add(labels []label, currency string, more amounts) {
	key := keyOf(labels) + currency
	row := b.byKey[key]
	if row == nil {
		row = &listRow{labels: labels, currency: currency, side: debit}
		b.rows, b.byKey[key], b.figures[row] = append(b.rows, row), row, amounts{}
	}
	b.figures[row].add(more)
	row.own = b.figures[row][b.rankBy]
}

func (b *breakdown) dropZeros() {
	b.rows = slices.DeleteFunc(b.rows, func(row *listRow) bool {
		for _, amount := range b.figures[row] {
			if !amount.IsZero() {
				return false
			}
		}
		return true
	})
}

// totals has a row for each currency.
func (b *breakdown) totals() *breakdown {
	totals := newBreakdown(b.rankBy)
	for _, row := range b.rows {
		totals.add([]label{{name: "Total"}}, row.currency, b.figures[row])
	}
	return totals
}

// theRest is the id of the row that stands for those beyond a limit.
const theRest = "the rest"

// keepLargest keeps as many rows as a limit allows, and adds one for the rest.
func (b *breakdown) keepLargest(limit int) error {
	b.rows = sortedRows(b.rows)
	kept, rest := splitLargest(b.rows, limit)
	if rest == nil {
		return nil
	}
	if len(b.totals().rows) > 1 {
		return usagef("limit needs rows that can be ranked and added, so in one currency")
	}
	labels := make([]label, len(rest[0].labels))
	labels[0] = label{id: theRest, name: fmt.Sprintf("(%d more)", len(rest))}
	b.rows = kept
	for _, row := range rest {
		b.add(labels, row.currency, b.figures[row])
	}
	return nil
}

// written returns the rows with a cell for each column. A figure that a row lacks is blank.
func (b *breakdown) written(kind RowKind, columns []Column, complete func(amounts)) (rows []Row) {
	for _, row := range b.rows {
		figures := b.figures[row]
		complete(figures)
		written := Row{Kind: kind, Labels: namesOf(row.labels), Currency: row.currency}
		for _, column := range columns {
			figure, has := figures[column.Name]
			written.Cells = append(written.Cells, Cell{Number: figure, IsNumber: has})
		}
		rows = append(rows, written)
	}
	return rows
}

const (
	changeColumn    = "change"
	changePctColumn = "change_pct"
)

// comparedColumn names the figure of the span that is compared with.
func (c Comparison) comparedColumn() string { return columnName(resolve.Dimension(c)) }

func (c Comparison) columns() []Column {
	return []Column{{Name: c.comparedColumn(), Unit: Money}, {Name: changeColumn, Unit: Money}, {Name: changePctColumn, Unit: Percent}}
}

// addChange works out how a figure has moved.
func (c Comparison) addChange(figures amounts, own string) {
	if c == "" {
		return
	}
	before := figures[c.comparedColumn()]
	figures.add(amounts{own: udecimal.Zero, c.comparedColumn(): udecimal.Zero, changeColumn: figures[own].Sub(before)})
	if share := percentOf(figures[changeColumn], before.Abs()); share.IsNumber {
		figures[changePctColumn] = share.Number
	}
}

// comparedWindow returns the window that a comparison sets beside another.
func (l *Ledger) comparedWindow(c Comparison, w Window) (Window, error) {
	shift := l.calendar.Prior
	if c == PriorYear {
		shift = l.calendar.PriorYear
	}
	span, err := shift(w.span())
	return Window(span), err
}

// needsRates reports whether a scope's amounts must be translated to be added up.
func (l *Ledger) needsRates(s Scope) bool {
	return s.Company.Consolidated && (l.hasForeign(s.Company) || !s.Book.Primary)
}

// translatorFor loads the rates that were asked for a scope, with those of some further periods.
func (l *Ledger) translatorFor(ctx context.Context, s Scope, r *rates, periods []string) (*translator, error) {
	if r == nil {
		return nil, nil //nolint:nilnil // a nil translator leaves amounts as they are
	}
	var entries []entry
	for _, period := range periods {
		if period == "" {
			return nil, usagef("no period holds that day, so it has no consolidated rates; ask for one subsidiary")
		}
		entries = append(entries, entry{period: period})
	}
	if err := l.loadRates(ctx, r, entries); err != nil {
		return nil, fmt.Errorf("%w; without the rates, ask for one subsidiary, or by subsidiary", err)
	}
	return l.translatorInto(s.Company.Subsidiary, s.Book.ID, r), nil
}

// convert rounds to the cent, unless the rate is 1.
func (t *translator) convert(amount udecimal.Decimal, from, period string, kind catalog.RateType) udecimal.Decimal {
	if rate := t.rate(from, period, kind); !rate.Equal(udecimal.One) {
		return toCents(amount.Mul(rate))
	}
	return amount
}
