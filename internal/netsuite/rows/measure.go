package rows

import (
	"slices"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/reading"
	"nsx/internal/table"
)

// measureOf returns what all of a column's sources agree on.
func measureOf(a *lineage.Analysis, column lineage.Column) table.Measure {
	sources := column.Sources
	if len(sources) == 0 || slices.ContainsFunc(sources, func(o origin) bool { return o.Rows == nil }) {
		return table.Measure{}
	}
	first := sources[0]
	measure := table.Measure{Caveats: reading.Caveats(a, column), Mean: slices.ContainsFunc(sources, func(o origin) bool {
		return o.Ops.Has(lineage.Averaged) || o.Ops.Has(lineage.Divisor) && o.Ops.Has(lineage.Summed|lineage.Counted)
	})}
	if !every(sources, func(o origin) bool { return o.IsMoney() && !o.Ops.Has(lineage.Divisor) }) {
		return measure
	}
	currency := func(o origin) string { return o.Rows.Unit(o.Origin).Currency() }
	if every(sources, func(o origin) bool { return currency(o) == currency(first) }) {
		measure.Currency = currency(first)
	}
	if len(sources) == 1 && !first.Ops.Has(lineage.Multiplied) {
		measure.Sign = first.Rows.StoredSign(first.Origin) * first.Turn()
		measure.Negated = first.Turn() < 0
	}
	return measure
}
