package ops

import (
	"fmt"
	"slices"

	"nsx/internal/advice"
	"nsx/internal/analysis"
	"nsx/internal/table"
)

// remedy is what a request needs for its refused figures to come out.
type remedy struct {
	by, where []string
	once      bool
}

func remedyFor(refused ...analysis.Refused) (r remedy) {
	for _, refusal := range refused {
		if !refusal.IsLocal() {
			continue
		}
		r.by = table.AppendNew(r.by, refusal.GroupBy...)
		r.once = r.once || len(refusal.OncePer) > 0
		for _, keep := range refusal.Keep {
			r.where = table.AppendNew(r.where, keep.Column+"="+keep.Value)
		}
	}
	return r
}

// totalOf suggests the aggregate that totals the refused columns, over the rows that request picks.
func totalOf(request aggRequest, refused ...analysis.Refused) advice.Suggestion {
	for _, refusal := range refused {
		request.Sum = table.AppendNew(request.Sum, refusal.Column)
	}
	return advice.For("results agg", request.remedied(remedyFor(refused...)))
}

// explain returns a table with no cells, whose doubts are the refusals: those with
// one reason together. wayOut suggests the request that gives the right figures,
// and gives none where each column is right by itself.
func explain(refused []analysis.Refused, wayOut func(alike []analysis.Refused) advice.Suggestion) *table.Table {
	reasons := table.New()
	for refused = slices.Clone(refused); len(refused) > 0; {
		first := refused[0]
		var alike []analysis.Refused
		var columns []string
		refused = slices.DeleteFunc(refused, func(other analysis.Refused) bool {
			same := other.Input == first.Input && other.Average == first.Average && other.Reason == first.Reason
			if same {
				alike = append(alike, other)
				columns = table.AppendNew(columns, other.Column)
			}
			return same
		})
		figure := "total"
		if first.Average {
			figure = "average"
		}
		doubt := fmt.Sprintf("The %s of %s is n/a: %s.", figure, table.List(columns, 6), first.Reason)
		if first.Requery != "" {
			doubt += " To get one, " + first.Requery + "."
		} else if first.IsLocal() {
			if suggestion := wayOut(alike); suggestion.Operation != "" {
				reasons.WaysOut = append(reasons.WaysOut, table.WayOut{Doubt: doubt, Suggestion: suggestion})
			} else {
				doubt += " Read each column by itself."
			}
		}
		reasons.Doubts = append(reasons.Doubts, doubt)
	}
	return reasons
}
