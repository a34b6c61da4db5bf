package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// CheckTotal decides whether the cells of c in these rows may be added. It
// returns nil if so. Every total in nsx passes through here.
//
// It judges the rows as they are, so any filter or grouping that removes a
// doubt removes its refusal. Blanks and zeros change no total and raise no doubt.
func (t *Table) CheckTotal(c *Column, rows []int) *Refusal {
	if refusal := refuseColumn(c); refusal != nil {
		return refusal
	}
	return t.checkRows(c, rows)
}

func refuseColumn(c *Column) *Refusal {
	refusal := &Refusal{Column: c.Name, Hazard: NotAdditive}
	switch {
	case c.Kind == ID:
		refusal.Reason = "it holds ids or codes, not quantities"
	case c.Kind != Number && c.Kind != Blank:
		refusal.Hazard, refusal.Reason = NotNumbers, "it holds "+string(c.Kind)+" values, not numbers"
	case c.Meaning.Role == Rate:
		refusal.Reason = "rates, prices and percentages do not add up"
	case c.Meaning.Role == Statistic:
		refusal.Reason = "averages, extremes, distinct counts and running totals do not add up"
	default:
		return nil
	}
	return refusal
}

func (t *Table) checkRows(c *Column, rows []int) *Refusal {
	if slices.ContainsFunc(rows, c.IsRefused) {
		return &Refusal{Column: c.Name, Hazard: RefusedPart, Reason: "some of its parts are n/a themselves"}
	}
	if len(c.Meaning.Checks) == 0 {
		return nil
	}
	var refusal *Refusal
	rows = c.counting(rows)
	for _, check := range c.Meaning.Checks {
		if failure, failed := check.run(rows); failed {
			refusal = refusal.and(t.refuse(c, check, failure))
		}
	}
	return refusal
}

// counting returns the rows that change a total.
func (c *Column) counting(rows []int) []int {
	isNothing := func(row int) bool {
		text := c.cells.at(row)
		return text == "" || text[0] == '0' && strings.Trim(text, "0.") == ""
	}
	if !slices.ContainsFunc(rows, isNothing) {
		return rows
	}
	return slices.DeleteFunc(slices.Clone(rows), isNothing)
}

// failure is how rows failed a check: proven by the evidence, or for want of any.
type failure struct{ proven bool }

func (c Check) run(rows []int) (failure, bool) {
	if c.Spoiled {
		return failure{}, len(rows) > 0
	}
	seen, unknown := 0, false
	for _, row := range rows {
		if value := c.at(row); value != markExempt {
			seen++
			unknown = unknown || value == markUnknown
		}
	}
	if seen < 2 || unknown {
		return failure{}, seen > 1
	}
	fails := c.disagree
	switch c.Hazard {
	case Repeated:
		fails = c.repeat
	case Nested:
		fails = c.overlap
	}
	return failure{proven: !c.Indirect}, fails(rows)
}

func (c Check) disagree(rows []int) bool {
	first := markExempt
	for _, row := range rows {
		switch value := c.at(row); {
		case first == markExempt:
			first = value
		case value != first && value != markExempt:
			return true
		}
	}
	return false
}

// partSeparator joins the keys or spans of the rows that one figure was made from.
const partSeparator = "\x1f"

func (c Check) repeat(rows []int) bool {
	seen := map[string]bool{}
	for _, row := range rows {
		for key := range strings.SplitSeq(c.at(row), partSeparator) {
			if seen[key] && key != markExempt {
				return true
			}
			seen[key] = true
		}
	}
	return false
}

// Span is the evidence of a row that includes the rows first to last, itself among them.
func Span(first, last int) string { return strconv.Itoa(first) + "-" + strconv.Itoa(last) }

type span struct{ first, last int }

func appendSpans(spans []span, evidence string) []span {
	for part := range strings.SplitSeq(evidence, partSeparator) {
		if from, to, ok := strings.Cut(part, "-"); ok {
			first, _ := strconv.Atoi(from) // Span wrote both numbers
			last, _ := strconv.Atoi(to)
			spans = append(spans, span{first, last})
		}
	}
	return spans
}

func (c Check) overlap(rows []int) bool {
	var spans []span
	for _, row := range rows {
		spans = appendSpans(spans, c.at(row))
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	for i := 1; i < len(spans); i++ {
		if spans[i].first <= spans[i-1].last {
			return true
		}
	}
	return false
}

// Once returns the rows without those that repeat an earlier row's figure, as
// the lines of a document repeat its total. It is the way out that
// [Refusal.OncePer] offers. Where the repeats cannot be told, it keeps all rows.
func (c *Column) Once(rows []int) []int {
	for _, check := range c.Meaning.Checks {
		if check.Hazard != Repeated || check.Indirect || check.evidence == nil {
			continue
		}
		seen := map[[2]string]bool{}
		rows = slices.DeleteFunc(slices.Clone(rows), func(row int) bool {
			figure := [2]string{check.at(row), c.Key(row)}
			repeats := seen[figure]
			seen[figure] = figure[0] != markUnknown && figure[0] != markExempt
			return repeats
		})
	}
	return rows
}
