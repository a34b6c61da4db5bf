package ledger

import (
	"context"

	"nsx/internal/netsuite/ledger/resolve"
)

// named resolves a condition on customers, vendors or items, by their internal ids.
func (l *Ledger) named(_ context.Context, c resolve.Condition) (resolve.Filter, error) {
	if len(sortedNumbers(c.Values)) != len(c.Values) {
		return resolve.Filter{}, usagef("give the %s by its internal id", c.Dimension)
	}
	return resolve.Filter{Dimension: c.Dimension, Not: c.Not, IDs: c.Values, Name: string(c.Dimension) + " " + listOf(c.Values)}, nil
}
