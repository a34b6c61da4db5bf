package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/analysis/matching"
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
	// Date must agree within Days. The left's may instead be up to DaysBefore earlier, or DaysAfter later.
	Date                        string
	Days, DaysBefore, DaysAfter int
	// Reference is two columns, of which one's value may stand inside the other's.
	// Party is the same for a name, which is the right's.
	Reference, Party string
	// Several lets several rows match one.
	Several bool
	// AnyCurrency lets rows match although their currencies are named differently.
	AnyCurrency bool
}

// Match reconciles two tables.
func Match(left, right Named, m Matching) (*Reconciliation, error) {
	r := &Reconciliation{sides: [2]Named{left, right}, opposite: m.Opposite, several: m.Several, base: table.New().Inherit(left.Table, right.Table)}
	amountApart, err := m.check()
	if err != nil {
		return nil, err
	}
	rows := newMatchRows(left.Len() + right.Len())
	if err := cmp.Or(r.readKeys(rows, m.Keys), r.readAmounts(rows, m), r.readDates(rows, m.Date)); err != nil {
		return nil, err
	}
	if err := r.readTexts(rows, m); err != nil {
		return nil, err
	}
	var items [2][]matching.Item
	var rowOf [2][]int
	for at, item := range rows.items {
		side, row := leftSide, at
		if at >= left.Len() {
			side, row = rightSide, at-left.Len()
		}
		item.Key = rows.keys.of[at]
		if !rows.blank[at] {
			// Moving the items up in place spares a copy of them all.
			first := side * left.Len()
			rows.items[first+len(rowOf[side])] = item
			rowOf[side] = append(rowOf[side], row)
			items[side] = rows.items[first : first+len(rowOf[side])]
		}
	}
	if blanks := len(rows.items) - len(items[leftSide]) - len(items[rightSide]); blanks > 0 {
		addDoubt(r.base, fmt.Sprintf("Left over for want of a key, amount or date to match on: %s.", table.Count(blanks, "row")))
	}
	warnOfGaps(r.base, r.sides)
	r.classify(matching.Run(items[leftSide], items[rightSide], m.rules(amountApart)), rowOf)
	return r, nil
}

func (m Matching) rules(tolerance udecimal.Decimal) matching.Rules {
	return matching.Rules{
		Window:    matching.Window{Before: cmp.Or(m.DaysBefore, m.Days), After: cmp.Or(m.DaysAfter, m.Days)},
		Tolerance: tolerance, Several: m.Several,
		SameDayFirst: m.Date != "" && m.DaysBefore == 0 && m.DaysAfter == 0,
	}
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
	case m.Amount == "" && (m.Several || m.Reference != "" || m.Party != ""):
		err = errors.New("a reference, a party or several rows need the amount column to be named")
	case min(m.Days, m.DaysBefore, m.DaysAfter) < 0 || max(m.Days, m.DaysBefore, m.DaysAfter) > 0 && m.Date == "":
		err = errors.New("a window is zero or more days, and needs the date column to be named")
	}
	return tolerance, err
}

// matchRows holds the left rows and then the right, while their columns are read.
type matchRows struct {
	items []matching.Item
	keys  grouping
	// blank is set for a row that lacks something to match on.
	blank []bool
}

func newMatchRows(count int) *matchRows {
	return &matchRows{items: make([]matching.Item, count), keys: groupRows(count, nil), blank: make([]bool, count)}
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
		rows.items[at].Amount = amount
		if m.Opposite && at >= r.sides[leftSide].Len() {
			rows.items[at].Amount = amount.Neg()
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
	both := dates.stacked()
	rows.need(both)
	for at := range rows.items {
		if moment, ok := both.Time(at); ok {
			rows.items[at].Day = int(math.Floor(float64(moment.Unix()) / secondsPerDay))
		}
	}
	return nil
}

func (r *Reconciliation) readTexts(rows *matchRows, m Matching) error {
	read := func(name string, set func(item *matching.Item, side int, text string)) error {
		if name == "" {
			return nil
		}
		columns, err := findPair(r.sides, name)
		if err != nil {
			return err
		}
		for side, c := range columns {
			for row := range c.Len() {
				set(&rows.items[side*r.sides[leftSide].Len()+row], side, c.Text(row))
			}
		}
		return nil
	}
	err := read(m.Reference, func(item *matching.Item, _ int, text string) { item.Reference, item.Text = text, text })
	return cmp.Or(err, read(m.Party, func(item *matching.Item, side int, text string) {
		if side == rightSide {
			item.Party = text
		} else if text != item.Text {
			item.Text += " " + text
		}
	}))
}
