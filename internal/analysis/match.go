package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

// Matching says which rows of two tables are the same. A column is NAME, or LEFT=RIGHT.
type Matching struct {
	// Keys must be equal, letter case aside.
	Keys []string
	// Amount must agree within Tolerance, a decimal.
	Amount, Tolerance string
	// Opposite is set if the right side has its amounts with the other sign.
	Opposite bool
	// Date must agree within Days.
	Date string
	Days int
	// AnyCurrency lets rows match although their currencies are named differently.
	AnyCurrency bool
}

// Match reconciles two tables, one row to one row.
func Match(left, right Named, m Matching) (*Reconciliation, error) {
	r := &Reconciliation{sides: [2]Named{left, right}, opposite: m.Opposite, base: table.New().Inherit(left.Table, right.Table)}
	amountApart, err := m.check()
	if err != nil {
		return nil, err
	}
	rows := newMatchRows(left.Len() + right.Len())
	if err := cmp.Or(r.readKeys(rows, m.Keys), r.readAmounts(rows, m), r.readDates(rows, m.Date)); err != nil {
		return nil, err
	}
	var entries [2][]entry
	for at, e := range rows.entries {
		side := leftSide
		e.row, e.key = at, rows.keys.of[at]
		if at >= left.Len() {
			side, e.row = rightSide, at-left.Len()
		}
		if !rows.blank[at] {
			entries[side] = append(entries[side], e)
		}
	}
	if blanks := len(rows.entries) - len(entries[leftSide]) - len(entries[rightSide]); blanks > 0 {
		addDoubt(r.base, fmt.Sprintf("Left over for want of a key, amount or date to match on: %s.", table.Count(blanks, "row")))
	}
	warnOfGaps(r.base, r.sides)
	r.classify(pairUp(entries, [2]int{left.Len(), right.Len()}, tolerance{amount: amountApart, days: m.Days}))
	return r, nil
}

func (m Matching) check() (tolerance udecimal.Decimal, err error) {
	spelled, err := table.Number.Spell(cmp.Or(m.Tolerance, "0"))
	tolerance, _ = table.ParseNumber(spelled)
	switch {
	case len(m.Keys) == 0 && m.Amount == "":
		err = errors.New("a match needs a key or an amount to compare")
	case err != nil || tolerance.IsNeg():
		err = fmt.Errorf("the tolerance is an amount of zero or more, such as 0.05, not %s", quote(m.Tolerance))
	case m.Amount == "" && (m.Opposite || !tolerance.IsZero()):
		err = errors.New("a tolerance or opposite signs need the amount column to be named")
	case m.Days < 0 || m.Days > 0 && m.Date == "":
		err = errors.New("a window is zero or more days, and needs the date column to be named")
	}
	return tolerance, err
}

// matchRows holds the left rows and then the right, while their columns are read.
type matchRows struct {
	entries []entry
	keys    grouping
	// blank is set for a row that lacks something to match on.
	blank []bool
}

func newMatchRows(count int) *matchRows {
	return &matchRows{entries: make([]entry, count), keys: groupRows(count, nil), blank: make([]bool, count)}
}

func (rows *matchRows) need(c *table.Column) {
	for at := range rows.blank {
		rows.blank[at] = rows.blank[at] || !hasValue(c, at)
	}
}

func (r *Reconciliation) readKeys(rows *matchRows, names []string) error {
	keys, err := findPairs(r.sides, names)
	for _, key := range keys {
		both := key.stacked()
		// Where one side holds numbers, it has lost the zeros of cheque 001234.
		numeric := key[leftSide].Kind == table.Number || key[rightSide].Kind == table.Number
		rows.need(both)
		rows.keys.split(func(at int) string {
			if numeric {
				if number, ok := both.Number(at); ok {
					return number.String()
				}
			}
			return strings.ToLower(strings.TrimSpace(both.Text(at)))
		})
	}
	return err
}

func (r *Reconciliation) readAmounts(rows *matchRows, m Matching) (err error) {
	if m.Amount == "" {
		return nil
	}
	if r.amounts, err = findPair(r.sides, m.Amount); err != nil {
		return err
	}
	if err := r.amounts.check(needNumbers); err != nil {
		return err
	}
	both := r.amounts.stacked()
	rows.need(both)
	for at, amount := range numbersOf(both) {
		rows.entries[at].amount = amount
		if m.Opposite && at >= r.sides[leftSide].Len() {
			rows.entries[at].amount = amount.Neg()
		}
	}
	if !m.Opposite {
		warnOfSigns(r.base, r.amounts[leftSide], r.amounts[rightSide])
	}
	if !shareCurrency(r.amounts[leftSide], r.amounts[rightSide]) {
		warnOfCurrencies(r.base, r.amounts[leftSide], r.amounts[rightSide])
		r.separateCurrencies(rows, both, m.AnyCurrency)
	}
	return nil
}

// separateCurrencies keeps 100 dollars from matching 100 euros, or says that it cannot.
func (r *Reconciliation) separateCurrencies(rows *matchRows, both *table.Column, anyCurrency bool) {
	mixed := mixedUnits(both, table.New(both).All())
	if mixed == nil {
		return
	}
	known := !anyCurrency
	for at, blank := range rows.blank {
		known = known && (blank || both.Unit(at) != "")
	}
	if !known {
		addDoubt(r.base, fmt.Sprintf("Amounts were matched as bare numbers: %s.", mixed.Reason))
		return
	}
	rows.keys.split(func(at int) string { return strings.ToLower(both.Unit(at)) })
	var units [2][]string
	for side, amounts := range r.amounts {
		for row := range amounts.Len() {
			units[side] = append(units[side], strings.ToUpper(amounts.Unit(row)))
		}
		slices.Sort(units[side])
		units[side] = slices.Compact(units[side])
	}
	if len(units[leftSide]) > 0 && len(units[rightSide]) > 0 && !slices.Equal(units[leftSide], units[rightSide]) {
		addDoubt(r.base, fmt.Sprintf("Rows match only within a currency, and the left has %s while the right has %s. If those are two names for one, match with any-currency.",
			table.List(units[leftSide], 5), table.List(units[rightSide], 5)))
	}
}

func (r *Reconciliation) readDates(rows *matchRows, name string) error {
	if name == "" {
		return nil
	}
	dates, err := findPair(r.sides, name)
	if err != nil {
		return err
	}
	if err := dates.check(needDates); err != nil {
		return err
	}
	const secondsPerDay = 24 * 60 * 60
	both, earliest := dates.stacked(), math.MaxInt
	rows.need(both)
	for at := range rows.entries {
		if moment, ok := both.Time(at); ok {
			rows.entries[at].day = int(math.Floor(float64(moment.Unix()) / secondsPerDay))
			earliest = min(earliest, rows.entries[at].day)
		}
	}
	for at := range rows.entries {
		rows.entries[at].day -= earliest
	}
	return nil
}
