package rules

import (
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

const longestList = 1000

var inListTooLong = Rule{
	Name: "in-list-too-long", Action: Deny,
	Summary:  "More than 1,000 items in one IN list",
	Effect:   "NetSuite rejects the query.",
	Advice:   "Split the list, or select the values in a subquery.",
	Wrong:    "SELECT id FROM customer WHERE id IN (1, 2, /* … */ 1001)",
	Right:    "SELECT id FROM customer WHERE (id IN (1, 2, /* … */ 1000) OR id IN (1001))",
	Evidence: oracleDocs,

	check: func(p *pass) {
		for _, in := range each[*suiteql.In](p) {
			if len(in.List) > longestList {
				p.report(in.X, "The list has "+table.Count(len(in.List), "item")+".", p.splitList(in)...)
			}
		}
	},
	scan: func(p *pass) {
		type bracket struct{ at, commas int }
		var open []bracket
		for i := range p.src.Tokens {
			switch t, last := p.src.At(i), len(open)-1; {
			case t.Is("("):
				open = append(open, bracket{at: i})
			case last < 0:
			case t.Is(")"):
				open = open[:last]
			case t.Is(","):
				open[last].commas++
				if at := open[last].at; open[last].commas == longestList && p.src.At(at-1).Is("in") && !p.src.At(at+1).Is("select") {
					p.report(p.src.At(at-1), "The list has more than 1,000 items.")
				}
			}
		}
	},
}

func (p *pass) splitList(in *suiteql.In) []edit {
	subject := in.X.Pos()
	if subject.End-subject.Start > longestList || p.hasPlaceholder(subject.Start, subject.End) {
		return nil
	}
	next := choose(in.Not, ") AND ", ") OR ") + p.code(in.X) + choose(in.Not, " NOT IN (", " IN (")
	edits := wrap(in, "(", ")")
	for i := longestList; i < len(in.List); i += longestList {
		edits = append(edits, replace(p.tokenAfter(in.List[i-1]), next))
	}
	return edits
}
