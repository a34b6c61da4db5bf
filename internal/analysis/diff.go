package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

// Comparison says how to compare two tables. A column is NAME, or BEFORE=AFTER.
type Comparison struct {
	Keys []string
	// Values are the columns to compare. With none, all that the tables share.
	Values []string
	// All keeps the keys that did not change.
	All bool
}

// The statuses of a key in a diff.
const (
	added     = "added"
	removed   = "removed"
	changed   = "changed"
	unchanged = "unchanged"
	undecided = "unknown"
)

// differ holds a diff while it is worked out. Every list has an entry for each key.
type differ struct {
	sides [2]Named
	// rows are each side's rows under a key.
	rows     [2][][]int
	statuses []string
	// details say how the columns that are not numbers changed.
	details [][]string
	result  *table.Table
	refused []Refused
}

// Diff returns a row for each key that was added, removed or changed, with the variance of each number.
func Diff(before, after Named, c Comparison) (*table.Table, []Refused, error) {
	d := &differ{sides: [2]Named{before, after}}
	keys, keysErr := findPairs(d.sides, c.Keys)
	values, err := findPairs(d.sides, c.Values)
	if err = cmp.Or(keysErr, err); err != nil {
		return nil, nil, err
	}
	if len(keys) == 0 {
		return nil, nil, errors.New("a diff needs a key: the column, or columns, that say which rows are the same")
	}
	d.group(keys)
	if len(values) == 0 {
		values = d.shared(keys)
	}
	figures := d.countRepeats()
	for _, p := range values {
		if p.check(needNumbers) == nil && (p[beforeSide].Kind == table.Number || p[afterSide].Kind == table.Number) {
			figures = append(figures, d.variance(p)...)
		} else {
			d.compareTexts(p)
		}
	}
	result := d.finish(figures, c.All)
	noteReading(result, figures...)
	return result, d.refused, nil
}

// group lines up the keys in the order that they first appear, so a statement keeps its layout.
func (d *differ) group(keys []pair) {
	stacked := make([]*table.Column, len(keys))
	for i, key := range keys {
		stacked[i] = key.stacked()
	}
	split := d.sides[beforeSide].Len()
	groups := groupRows(split+d.sides[afterSide].Len(), stacked).lists()
	d.result = table.New(stacked...).Take(firsts(groups)).Inherit(d.sides[beforeSide].Table, d.sides[afterSide].Table)
	warnOfGaps(d.result, d.sides)
	d.details = make([][]string, len(groups))
	for _, rows := range groups {
		at, _ := slices.BinarySearch(rows, split)
		earlier, later := rows[:at:at], rows[at:]
		for i := range later {
			later[i] -= split
		}
		status := unchanged
		if len(earlier) == 0 {
			status = added
		} else if len(later) == 0 {
			status = removed
		}
		d.rows[beforeSide] = append(d.rows[beforeSide], earlier)
		d.rows[afterSide] = append(d.rows[afterSide], later)
		d.statuses = append(d.statuses, status)
	}
}

// shared returns the columns that both sides have, keys aside, and names the others.
func (d *differ) shared(keys []pair) []pair {
	var values []pair
	var alone []string
	for side, t := range d.sides {
		for _, c := range t.Columns {
			other := sameName(d.sides[1-side].Table, c.Name)
			switch {
			case slices.ContainsFunc(keys, func(key pair) bool { return key[side] == c }):
			case other == nil:
				alone = append(alone, c.Name)
			case side == beforeSide:
				values = append(values, pair{c, other})
			}
		}
	}
	if len(alone) > 0 {
		addDoubt(d.result, fmt.Sprintf("Not compared, because only one side has them: %s. To compare two names, give the value as BEFORE=AFTER.", table.List(alone, 10)))
	}
	return values
}

// mark gives a status to a key that is on both sides. A sure change outranks a doubt.
func (d *differ) mark(key int, status string) {
	if d.statuses[key] == unchanged || d.statuses[key] == undecided {
		d.statuses[key] = status
	}
}

// countRepeats returns each side's number of rows, if any key has several.
func (d *differ) countRepeats() []*table.Column {
	repeated := 0
	for key := range d.statuses {
		if len(d.rows[beforeSide][key]) > 1 || len(d.rows[afterSide][key]) > 1 {
			repeated++
		}
		if len(d.rows[beforeSide][key]) != len(d.rows[afterSide][key]) {
			d.mark(key, changed)
		}
	}
	if repeated == 0 {
		return nil
	}
	addDoubt(d.result, fmt.Sprintf("Several rows share a key (%s), so their totals were compared, and changes that cancel out are not seen. A further key tells them apart.", table.Count(repeated, "key")))
	return []*table.Column{counts(d.rows[beforeSide]).Named("rows_before"), counts(d.rows[afterSide]).Named("rows_after")}
}

// figures returns one side's figure for each key: its cell, or the total of its rows.
func (d *differ) figures(side int, c *table.Column) *table.Column {
	groups := d.rows[side]
	if !slices.ContainsFunc(groups, func(rows []int) bool { return len(rows) > 1 }) {
		return c.Take(firsts(groups))
	}
	sums, refusal := d.sides[side].Sums(c, groups)
	if refusal == nil {
		return sums
	}
	d.refused = append(d.refused, Refused{Refusal: refusal, Input: side})
	var figures table.Builder
	for key, rows := range groups {
		if len(rows) > 1 {
			figures.AddFrom(sums, key)
		} else {
			figures.AddFrom(c, firsts(groups[key : key+1])[0]) // one rate needs no total
		}
	}
	return figures.Build(c.Name, table.Number).Means(sums.Meaning)
}

// variance returns the figures before and after, their difference and its percentage.
func (d *differ) variance(p pair) []*table.Column {
	before, after := d.figures(beforeSide, p[beforeSide]), d.figures(afterSide, p[afterSide])
	both, keys := table.Stack(before, after), len(d.statuses)
	var changes, percents table.Builder
	var unsure, clash *table.Refusal
	meaningRows := make([]int, keys)
	for key := range keys {
		was, _ := before.Number(key)
		is, _ := after.Number(key)
		meaningRows[key] = keys + key
		if is.IsZero() && !was.IsZero() {
			meaningRows[key] = key
		}
		mixed := mixedUnits(both, []int{key, keys + key})
		if mixed != nil && mixed.Proven {
			clash = mixed
		}
		switch {
		case before.IsRefused(key) || after.IsRefused(key) || mixed != nil && mixed.Proven:
			changes.AddRefused()
			percents.AddRefused()
			d.mark(key, undecided)
		case before.IsBlank(key) && after.IsBlank(key):
			changes.Add("")
			percents.Add("")
		default:
			unsure = cmp.Or(unsure, mixed)
			changes.AddNumber(is.Sub(was))
			d.addPercent(&percents, was, is)
			if !is.Equal(was) || before.IsBlank(key) != after.IsBlank(key) {
				d.mark(key, changed)
			}
		}
	}
	d.warnOfUnits(p, clash, unsure)
	beforeName, afterName := p[beforeSide].Name, p[afterSide].Name
	name := afterName
	if strings.EqualFold(beforeName, afterName) {
		name = beforeName
		beforeName, afterName = name+"_before", name+"_after"
	}
	return []*table.Column{
		before.Named(beforeName), after.Named(afterName),
		changes.Build(name+"_change", table.Number).Means(both.Take(meaningRows).Meaning),
		percents.Build(name+"_pct", table.Number).Means(table.Meaning{Role: table.Rate}),
	}
}

// addPercent measures against the size of the base, so its sign is always that of the change.
func (d *differ) addPercent(percents *table.Builder, was, is udecimal.Decimal) {
	percent, err := is.Sub(was).Mul64(100).Div(was.Abs())
	switch {
	case err == nil:
		percents.Add(percent.RoundHAZ(2).StringFixed(2))
	case is.IsZero():
		percents.Add("")
	default:
		percents.AddRefused()
		addDoubt(d.result, "A percentage is n/a where the figure before was zero or missing.")
	}
}

func (d *differ) warnOfUnits(p pair, clash, unsure *table.Refusal) {
	if clash != nil {
		way := "Compare results that are in one currency"
		if by := unitColumns(p[beforeSide]); len(by) > 0 {
			way = "Add " + table.List(by, len(by)) + " to the key"
		}
		addDoubt(d.result, fmt.Sprintf("The change in %s is n/a for some keys: %s. %s.", quote(p[afterSide].Name), clash.Reason, way))
	}
	if clash == nil {
		warnOfCurrencies(d.result, p[beforeSide], p[afterSide])
	}
	warnOfSigns(d.result, p[beforeSide], p[afterSide])
	if unsure != nil && !shareCurrency(p[beforeSide], p[afterSide]) {
		addDoubt(d.result, fmt.Sprintf("The change in %s is right only if both sides are in one currency: %s.", quote(p[afterSide].Name), unsure.Reason))
	}
}

func (d *differ) compareTexts(p pair) {
	both, split := p.stacked(), d.sides[beforeSide].Len()
	valuesOf := func(rows []int, offset int) []string {
		values := make([]string, len(rows))
		for i, row := range rows {
			values[i] = both.Text(row + offset)
		}
		slices.Sort(values)
		return slices.Compact(values)
	}
	shown := func(values []string) string { return cmp.Or(table.List(values, 3), "(blank)") }
	for key := range d.statuses {
		if was, is := valuesOf(d.rows[beforeSide][key], 0), valuesOf(d.rows[afterSide][key], split); len(was) > 0 && len(is) > 0 && !slices.Equal(was, is) {
			d.mark(key, changed)
			d.details[key] = append(d.details[key], p[afterSide].Name+": "+shown(was)+" → "+shown(is))
		}
	}
}

func (d *differ) finish(figures []*table.Column, all bool) *table.Table {
	var statuses, details table.Builder
	var shown []int
	tally := map[string]int{}
	for key, status := range d.statuses {
		statuses.Add(status)
		details.Add(strings.Join(d.details[key], "; "))
		tally[status]++
		if all || status != unchanged {
			shown = append(shown, key)
		}
	}
	columns := slices.Concat(d.result.Columns, []*table.Column{statuses.Build("status", table.Text)}, figures)
	if slices.ContainsFunc(d.details, func(changes []string) bool { return changes != nil }) {
		columns = append(columns, details.Build("other_changes", table.Text))
	}
	result := d.result.With(columns...).Take(shown)
	summary := fmt.Sprintf("Of %s: %d added, %d removed, %d changed, %d unchanged", table.Count(len(d.statuses), "key"),
		tally[added], tally[removed], tally[changed], tally[unchanged])
	if tally[undecided] > 0 {
		summary += fmt.Sprintf(", %d unknown", tally[undecided])
	}
	result.Notes = []string{summary + "."}
	if len(shown) < len(d.statuses) && len(figures) > 0 {
		addDoubt(result, "Unchanged keys are left out, so the figures before and after do not add up to either side's total.")
	}
	return result
}
