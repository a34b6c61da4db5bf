package rules

import (
	"slices"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// checkEmptySums looks for aggregates to which the query's own filters leave no value.
func (p *pass) checkEmptySums() {
	sums := p.Sums()
	for len(sums) > 0 && !p.hasReported() {
		call, count := sums[0].Call, 1
		for count < len(sums) && sums[count].Call == call {
			count++
		}
		switch {
		case readsAbsentRow(sums[0]):
			p.report(call, p.quote(call)+" reads a table of which IS NULL keeps no row, so it sees only NULL. To count the rows without a match, write COUNT(*).")
		// A spare branch beside one that matches loses nothing.
		case !slices.ContainsFunc(sums[:count], mayHaveRows):
			p.report(call, p.quote(call)+" asks for rows that the filters have already dropped. Widen the filters to cover them.")
		}
		sums = sums[count:]
	}
}

func readsAbsentRow(s lineage.Sum) bool {
	return as[*suiteql.Column](s.Call.Args[0]) != nil && s.Relation.Block == s.Block && s.Rows.IsAbsent(s.Relation)
}

// mayHaveRows reports whether some row may pass both the filters and the CASE that chooses a value.
func mayHaveRows(s lineage.Sum) bool {
	if s.ReadsLike(s.Unconditional()) {
		return true
	}
	if span := s.Rows.Span(s.Origin); isEmptySpan(span) && !isEmptySpan(s.Rows.Span(s.Unconditional())) {
		return false
	}
	asked := s.Rows.Types(s.Unconditional())
	if len(asked) > 0 && !slices.ContainsFunc(asked, isUnknownType) && s.Rows.FiltersOutCase(s.Origin, model.Types) {
		return false
	}
	return !s.Rows.FiltersOutCase(s.Origin, model.Periods) && !s.Rows.FiltersOutCase(s.Origin, model.Accounts)
}

// isEmptySpan leaves periods alone, since a document can be dated outside its period.
func isEmptySpan(span lineage.Span) bool {
	return !span.ByPeriod && !span.To.IsZero() && span.From.After(span.To)
}
