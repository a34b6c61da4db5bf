package report

import (
	"fmt"
	"time"

	"nsx/internal/demo/company"
)

// span is the days that one column covers.
type span struct {
	Column
	from, to time.Time
}

// spans returns the columns of a statement. The last covers the whole run.
func (r run) spans() []span {
	column := func(id string) Column { return Column{ID: id, Label: "Amount", Path: id} }
	months := r.monthsAColumn
	if months == 0 {
		return []span{{column("Amount"), r.from, r.to}}
	}
	var spans []span
	for from := r.from; !from.After(r.to); {
		nth := (int(from.Month())-1)/months + 1
		name, next := fmt.Sprintf("%d-%d", from.Year(), nth), company.Day(from.Year(), time.Month(nth*months+1), 1)
		if months == 1 {
			name = from.Format("2006-01")
		}
		to := next.AddDate(0, 0, -1)
		if to.After(r.to) {
			to = r.to
		}
		spans, from = append(spans, span{Column: column(name + " > Amount"), from: from, to: to}), next
	}
	return append(spans, span{Column: column("empty > Amount"), from: r.from, to: r.to})
}
