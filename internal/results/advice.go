package results

import (
	"fmt"

	"nsx/internal/advice"
	"nsx/internal/table"
)

// Advice words a refusal of a total over the result id, with the request that gives the right figure.
func Advice(id string, refusal *table.Refusal, wording advice.Wording) string {
	return adviceOnAll(id, []string{refusal.Column}, refusal, wording)
}

// adviceOnAll covers several columns that are refused alike.
func adviceOnAll(id string, columns []string, refusal *table.Refusal, wording advice.Wording) string {
	const listed = 4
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
