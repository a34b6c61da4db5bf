package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"nsx/internal/analysis/matching"
	"nsx/internal/table"
)

// outcome is what became of a row in a match. Those that need a person come first.
type outcome int

const (
	ambiguous outcome = iota
	leftOnly
	rightOnly
	matched
	outcomes
)

func (o outcome) String() string {
	return [...]string{"ambiguous", "left_only", "right_only", "matched"}[o]
}

func sideName(side int) string { return [...]string{"left", "right"}[side] }

// Reconciliation is two tables, with every row of both under exactly one outcome.
type Reconciliation struct {
	sides [2]Named
	// amounts is empty for a match on keys alone.
	amounts           pair
	opposite, several bool
	// base carries the warnings that the answer inherits.
	base *table.Table
	// matches are in the order of their first left row.
	matches []matching.Match
	// candidates counts the rows on the other side that each unmatched row could be.
	candidates [2][]int
	// rows are each side's rows under each outcome.
	rows [2][outcomes][]int
}

// classify reads a result, whose items are the rows in rowOf.
func (r *Reconciliation) classify(found matching.Result, rowOf [2][]int) {
	for _, lead := range found.Leads {
		for side, places := range lead.Lines {
			for _, at := range places {
				if lead.Kind == matching.Ambiguous || lead.Kind == matching.Likely {
					found.Candidates[side][at] = cmp.Or(found.Candidates[side][at], max(len(lead.Lines[1-side]), 1))
				}
			}
		}
	}
	r.matches = found.Matches
	for side, t := range r.sides {
		r.candidates[side] = make([]int, t.Len())
		for at, count := range found.Candidates[side] {
			r.candidates[side][rowOf[side][at]] = count
		}
		isMatched := make([]bool, t.Len())
		for _, match := range r.matches {
			for i, at := range match.Lines[side] {
				match.Lines[side][i], isMatched[rowOf[side][at]] = rowOf[side][at], true
			}
		}
		for row := range t.Len() {
			o := leftOnly + outcome(side)
			if isMatched[row] {
				o = matched
			} else if r.candidates[side][row] > 0 {
				o = ambiguous
			}
			r.rows[side][o] = append(r.rows[side][o], row)
		}
	}
	slices.SortFunc(r.matches, func(a, b matching.Match) int { return a.Lines[leftSide][0] - b.Lines[leftSide][0] })
	if found.IsCut {
		addDoubt(r.base, "Too many rows were unmatched at once to try every batch among them.")
	}
}

// rowAt is -1 past the end of a match's shorter side.
func rowAt(rows []int, at int) int {
	if at < len(rows) {
		return rows[at]
	}
	return -1
}

// Rows returns a line for each matched pair and for each other row, with the columns of both sides.
func (r *Reconciliation) Rows() (*table.Table, []Refused) {
	var lines [2][]int
	var statuses, choices, passes, numbers table.Builder
	add := func(o outcome, left, right, candidates int) {
		lines[leftSide], lines[rightSide] = append(lines[leftSide], left), append(lines[rightSide], right)
		statuses.Add(o.String())
		if o == ambiguous {
			choices.AddInt(candidates)
		}
	}
	for o := range matched {
		for _, row := range r.rows[leftSide][o] {
			add(o, row, -1, r.candidates[leftSide][row])
		}
		for _, row := range r.rows[rightSide][o] {
			add(o, -1, row, r.candidates[rightSide][row])
		}
	}
	passes.Pad(statuses.Len())
	numbers.Pad(statuses.Len())
	for i, match := range r.matches {
		for at := range max(len(match.Lines[leftSide]), len(match.Lines[rightSide])) {
			add(matched, rowAt(match.Lines[leftSide], at), rowAt(match.Lines[rightSide], at), 0)
			passes.Add(string(match.Pass))
			numbers.AddInt(i + 1)
		}
	}
	choices.Pad(statuses.Len())
	columns := []*table.Column{statuses.Build("status", table.Text), choices.Build("candidates", table.Number).Means(table.Meaning{Role: table.Statistic})}
	if r.amounts[leftSide] != nil {
		columns = append(columns, r.differences(pair{r.amounts[leftSide].Take(lines[leftSide]), r.amounts[rightSide].Take(lines[rightSide])}))
	}
	for side, t := range r.sides {
		for _, c := range t.Take(lines[side]).Columns {
			columns = append(columns, prefixed(c, sideName(side)+"_"))
		}
	}
	if r.amounts[leftSide] != nil {
		columns = append(columns, passes.Build("pass", table.Text))
	}
	if r.several {
		columns = append(columns, numbers.Build("match", table.ID))
	}
	return r.tiedOut(columns)
}

// Summary returns a line for each outcome, with each side's rows and total.
func (r *Reconciliation) Summary() (*table.Table, []Refused) {
	var statuses table.Builder
	for o := range outcomes {
		statuses.Add(o.String())
	}
	columns := []*table.Column{statuses.Build("status", table.Text)}
	var totals pair
	for side, t := range r.sides {
		columns = append(columns, counts(r.rows[side][:]).Named(sideName(side)+"_rows"))
		if r.amounts[side] != nil {
			totals[side], _ = t.Sums(r.amounts[side], r.rows[side][:]) // the tie-out reports what is refused
			columns = append(columns, totals[side].Named(sideName(side)+"_amount"))
		}
	}
	if totals[leftSide] != nil {
		columns = append(columns, r.differences(totals))
	}
	return r.tiedOut(columns)
}

// differences returns left less right, in the left's sign. They add up to the difference between the sides.
func (r *Reconciliation) differences(amounts pair) *table.Column {
	var cells table.Builder
	both, lines := amounts.stacked(), amounts[leftSide].Len()
	meaningRows := make([]int, lines)
	for line := range lines {
		left, _ := amounts[leftSide].Number(line)
		right, _ := amounts[rightSide].Number(line)
		meaningRows[line] = line
		if left.IsZero() {
			meaningRows[line] += lines
		}
		switch {
		case amounts[leftSide].IsRefused(line) || amounts[rightSide].IsRefused(line):
			cells.AddRefused()
		case amounts[leftSide].IsBlank(line) && amounts[rightSide].IsBlank(line):
			cells.Add("")
		case r.opposite:
			cells.AddNumber(left.Add(right))
		default:
			cells.AddNumber(left.Sub(right))
		}
	}
	return cells.Build("difference", table.Number).Means(both.Take(meaningRows).Meaning)
}

// prefixed renames a column, and with it the columns that its checks point a reader to.
func prefixed(c *table.Column, prefix string) *table.Column {
	meaning := c.Meaning
	meaning.Checks = slices.Clone(meaning.Checks)
	for i := range meaning.Checks {
		check := &meaning.Checks[i]
		check.By = slices.Clone(check.By)
		for j := range check.By {
			check.By[j] = prefix + check.By[j]
		}
		if check.Keep.Column != "" {
			check.Keep.Column = prefix + check.Keep.Column
		}
	}
	return c.Named(prefix + c.Name).Means(meaning)
}

// tiedOut returns the table with a note for each side that accounts for all its rows.
func (r *Reconciliation) tiedOut(columns []*table.Column) (*table.Table, []Refused) {
	result := r.base.With(columns...)
	var refused []Refused
	for side, t := range r.sides {
		parts := [][]int{r.rows[side][matched], r.rows[side][ambiguous], r.rows[side][leftOnly+outcome(side)]}
		var terms []string
		for i, label := range []string{"matched", "ambiguous", "left over"} {
			terms = append(terms, humanize.Comma(int64(len(parts[i])))+" "+label)
		}
		note := fmt.Sprintf("The %s, %s: %s = %s", sideName(side), t.Name, strings.Join(terms, " + "), table.Count(t.Len(), "row"))
		if amounts := r.amounts[side]; amounts != nil {
			if total, refusal := t.Sum(amounts, t.All()); refusal != nil {
				refused = append(refused, Refused{Refusal: refusal, Input: side})
			} else {
				for i, rows := range parts {
					part, _ := t.Sum(amounts, rows) // part of a sound total is sound
					terms[i] = table.FormatNumber(part)
				}
				note += fmt.Sprintf("; %s = %s, its %s", strings.Join(terms, " + "), table.FormatNumber(total), totalWord(t.Table))
			}
		}
		result.Notes = append(result.Notes, note+".")
	}
	if len(r.rows[leftSide][ambiguous]) > 0 {
		result.Notes = append(result.Notes, "An ambiguous row has several candidates, or shares its only one. A further key or a narrower window tells them apart.")
	}
	return result, refused
}
