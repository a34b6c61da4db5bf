package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Refusal says why a total would be wrong, and how to get a right one. If
// Requery is set, nothing local will do; otherwise GroupBy, Keep and OncePer
// together do. With none of them, the column has no total at all.
type Refusal struct {
	Column string
	// Hazard is the first that the rows ran into.
	Hazard Hazard
	// Reason completes "The total is n/a: …". It is safe for a line.
	Reason string
	// Proven is set if the rows show a hazard, rather than fail to rule one out.
	Proven bool

	GroupBy []string
	Keep    []Condition
	// OncePer names the columns that identify what must count only once.
	OncePer []string
	Requery string
}

// IsLocal reports whether the saved rows are enough for a right total.
func (r *Refusal) IsLocal() bool {
	return r.Requery == "" && len(r.GroupBy)+len(r.Keep)+len(r.OncePer) > 0
}

// Error words the refusal with its way out.
func (r *Refusal) Error() string {
	text := fmt.Sprintf("The total of %s is n/a: %s.", Cell(r.Column, nameWidth), r.Reason)
	if way := r.WayOut(); way != "" {
		text += " To get one, " + way + "."
	}
	return text
}

// WayOut says in words how to get a right total, or "" if there is none.
func (r *Refusal) WayOut() string {
	if r.Requery != "" {
		return r.Requery
	}
	var steps []string
	for _, keep := range r.Keep {
		steps = append(steps, fmt.Sprintf("keep the rows where %s is %s", Cell(keep.Column, nameWidth), Cell(keep.Value, nameWidth)))
	}
	if len(r.OncePer) > 0 {
		steps = append(steps, "count it once per "+List(r.OncePer, len(r.OncePer)))
	}
	if len(r.GroupBy) > 0 {
		steps = append(steps, "group by "+List(r.GroupBy, len(r.GroupBy)))
	}
	return strings.Join(steps, " and ")
}

// and joins two refusals of one column. Either may be nil.
func (r *Refusal) and(other *Refusal) *Refusal {
	if r == nil || other == nil {
		return cmp.Or(r, other)
	}
	joined := *r
	joined.Proven = r.Proven || other.Proven
	joined.Reason = joinNew(r.Reason, other.Reason, "; ")
	joined.Requery = joinNew(r.Requery, other.Requery, "; ")
	joined.GroupBy = AppendNew(r.GroupBy, other.GroupBy...)
	joined.OncePer = AppendNew(r.OncePer, other.OncePer...)
	for _, keep := range other.Keep {
		if !slices.Contains(joined.Keep, keep) {
			joined.Keep = append(slices.Clip(joined.Keep), keep)
		}
	}
	return &joined
}

func joinNew(list, more, separator string) string {
	if more == "" || list == more {
		return list
	}
	if list == "" {
		return more
	}
	return strings.Join(AppendNew(strings.Split(list, separator), strings.Split(more, separator)...), separator)
}

func (t *Table) refuse(c *Column, check Check, how failure) *Refusal {
	refusal := &Refusal{Column: c.Name, Hazard: check.Hazard, Reason: check.reason(how), Proven: how.proven}
	switch {
	case !how.proven:
		refusal.Requery = cmp.Or(check.Requery, "total each source result by itself")
	case check.Keep.Column != "" && t.has(check.Keep.Column):
		refusal.Keep = []Condition{check.Keep}
	case len(check.By) == 0:
		refusal.Requery = "total each source result by itself"
	case !t.has(check.By...):
		refusal.Requery = "go back to the result that has " + List(check.By, len(check.By))
	case check.Hazard == Repeated:
		refusal.OncePer = check.By
	default:
		refusal.GroupBy = check.By
	}
	return refusal
}

func (t *Table) has(names ...string) bool {
	for _, name := range names {
		if !slices.ContainsFunc(t.Columns, func(c *Column) bool { return c.Name == name }) {
			return false
		}
	}
	return true
}

func (c Check) reason(how failure) string {
	var proven, possible, spoiled string
	switch c.Hazard {
	case Currencies:
		proven, possible = "the rows are in several currencies", "the currency is unknown, so the rows may be in several"
		spoiled = "each figure may already add up several currencies"
	case Subsidiaries:
		proven, possible = "the rows are in several subsidiaries' base currencies", "the subsidiary is unknown, and each has its own base currency"
		spoiled = "each figure may already add up several subsidiaries' base currencies"
	case Books:
		proven, possible = "the rows are from several accounting books", "the accounting book is unknown, and each book repeats the ledger"
		spoiled = "each figure may already add up several accounting books"
	case BudgetCategories:
		proven = "the rows are from several budget categories, which are rival budgets"
		possible = "the budget category is unknown, and each is a rival budget for the same accounts"
		spoiled = "each figure may already add up rival budget categories"
	case MainLines:
		proven, possible = "main lines offset the item lines beside them", "main lines may be among the item lines, which they offset"
		spoiled = "each figure may already net main lines against item lines"
	case Signs:
		proven = "the amounts have no sign, and the rows may be both money in and money out"
		possible, spoiled = proven, "each figure may already add money out to money in"
	case Repeated:
		proven, possible = "a header amount is repeated on each joined line", "a join may have repeated the same amount on several rows"
		spoiled = "each figure may already count an amount once per joined line"
	default:
		proven, possible = "report rows are nested, so some include others or show them with the opposite sign", "some rows may be subtotals of others"
		spoiled = possible
	}
	switch {
	case c.Spoiled:
		return spoiled
	case how.proven:
		return proven
	}
	return possible
}
