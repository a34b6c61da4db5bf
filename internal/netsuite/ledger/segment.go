package ledger

import (
	"cmp"
	"slices"
	"strings"

	"nsx/internal/netsuite/ledger/resolve"
)

// segmentDimensions are those that a ledger line has besides its account, period and subsidiary.
func segmentDimensions() []resolve.Dimension {
	return []resolve.Dimension{resolve.Department, resolve.Class, resolve.Location, resolve.Customer, resolve.Vendor, resolve.Item, resolve.Currency}
}

func periodDimensions() []resolve.Dimension {
	return []resolve.Dimension{resolve.Month, resolve.Quarter, resolve.Year}
}

// partyColumn is a ledger line's customer, vendor or employee.
const partyColumn = "NVL(tl.entity, t.entity)"

// ledgerColumn is where the query of [Ledger.postings] has a segment's id.
func ledgerColumn(segment resolve.Dimension) string {
	switch segment {
	case resolve.Customer, resolve.Vendor:
		return string(segment) + ".id"
	case resolve.Currency:
		return "t.currency"
	}
	return "tl." + string(segment)
}

// segmentFields selects the id and the name of a segment.
func segmentFields(segment resolve.Dimension, column string) []field {
	name := "BUILTIN.DF(" + column + ")"
	if party, isOwnTable := strings.CutSuffix(column, ".id"); isOwnTable {
		name = "NVL(" + party + ".companyname, " + party + ".entityid)"
	}
	return []field{{column, string(segment) + "_id"}, {name, string(segment) + "_name"}}
}

// condition is a filter as SuiteQL. Leaving some values out keeps the blanks.
func condition(filter resolve.Filter, column string) string {
	var matches []string
	if len(filter.IDs) > 0 {
		matches = append(matches, oneOf(column, filter.IDs))
	}
	switch {
	case !filter.Not && filter.Blank:
		return anyOf(append(matches, column+" IS NULL")...)
	case !filter.Not:
		return anyOf(matches...)
	case filter.Blank && matches == nil:
		return column + " IS NOT NULL"
	case filter.Blank:
		return column + " IS NOT NULL AND NOT (" + anyOf(matches...) + ")"
	}
	return anyOf(column+" IS NULL", "NOT ("+anyOf(matches...)+")")
}

// blank labels the lines that have no department, customer or the like.
const blank = "(none)"

// label is a value of a dimension. Those with a rank keep that order, and others go by size.
type label struct {
	id, name string
	rank     int
}

func labelOf(row record, segment resolve.Dimension) label {
	id := row.text(string(segment) + "_id")
	if id == "" {
		return label{name: blank}
	}
	return label{id: id, name: cmp.Or(row.text(string(segment)+"_name"), "id "+id)}
}

// labelSets keeps each combination of segments once.
type labelSets struct {
	sets   [][]label
	places map[string]int
}

// place returns where a row's combination is among the sets.
func (s *labelSets) place(row record, segments []resolve.Dimension) int {
	var ids []string
	for _, segment := range segments {
		ids = append(ids, row.text(string(segment)+"_id"))
	}
	key := strings.Join(ids, "\x00")
	if at, known := s.places[key]; known {
		return at
	}
	var set []label
	for _, segment := range segments {
		set = append(set, labelOf(row, segment))
	}
	if s.places == nil {
		s.places = map[string]int{}
	}
	s.places[key], s.sets = len(s.sets), append(s.sets, set)
	return len(s.sets) - 1
}

// only returns the dimensions that are among some others, in their own order.
func only(dimensions, among []resolve.Dimension) []resolve.Dimension {
	return slices.DeleteFunc(slices.Clone(dimensions), func(d resolve.Dimension) bool { return !slices.Contains(among, d) })
}

// columnName is the heading of a dimension. The column "currency" is kept for that of the amounts.
func columnName(dimension resolve.Dimension) string {
	if dimension == resolve.Currency {
		return "document_currency"
	}
	return strings.NewReplacer(" ", "_", "-", "_").Replace(string(dimension))
}
