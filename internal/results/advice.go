package results

import (
	"fmt"
	"slices"

	"nsx/internal/advice"
	"nsx/internal/table"
)

// Advice words the refusals of totals over the result id, with the requests that
// give the right figures. Columns that are refused alike share a line.
func Advice(id string, refusals []*table.Refusal, wording advice.Wording) (lines []string) {
	for _, group := range alike(refusals) {
		lines = append(lines, adviceOnAll(id, group, len(group), wording))
	}
	return lines
}

// alike groups the refusals that have one reason and one way out.
func alike(refusals []*table.Refusal) (groups [][]*table.Refusal) {
	for _, refusal := range refusals {
		at := slices.IndexFunc(groups, func(group []*table.Refusal) bool {
			return group[0].Reason == refusal.Reason && group[0].WayOut() == refusal.WayOut()
		})
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], refusal)
	}
	return groups
}

// adviceOnAll covers several columns that are refused alike, and names the first of them.
func adviceOnAll(id string, group []*table.Refusal, listed int, wording advice.Wording) string {
	columns, refusal := columnsOf(group), group[0]
	text := fmt.Sprintf("The total of %s is n/a: %s.", table.List(columns, listed), refusal.Reason)
	switch {
	case refusal.IsLocal():
		var where []string
		for _, keep := range refusal.Keep {
			where = append(where, keep.Column+"="+keep.Value)
		}
		total := advice.Suggest("results agg").With("id", id).With("where", where).With("by", refusal.GroupBy).With("sum", columns[:1]).With("once", len(refusal.OncePer) > 0)
		return fmt.Sprintf("%s Use %s.", text, wording.Of(total))
	case refusal.Requery != "":
		return fmt.Sprintf("%s To get one, %s.", text, refusal.Requery)
	}
	return text
}
