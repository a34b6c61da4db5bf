package rules

import "nsx/internal/suiteql"

var limitClause = Rule{
	Name: "limit-clause", Action: Deny,
	Summary:  "LIMIT",
	Effect:   "NetSuite rejects the query.",
	Advice:   "Write FETCH FIRST n ROWS ONLY.",
	Wrong:    "SELECT id FROM customer ORDER BY id LIMIT 10",
	Right:    "SELECT id FROM customer ORDER BY id FETCH FIRST 10 ROWS ONLY",
	Evidence: oracleSQL,

	check: func(p *pass) {
		for _, q := range p.Queries {
			if q.Limit != nil {
				p.report(q.Limit, "SuiteQL has no LIMIT.", limitToFetch(q)...)
			}
		}
	},
	scan: func(p *pass) {
		for i := range p.keywords("limit") {
			if kind := p.src.At(i + 1).Kind; kind == suiteql.NumberToken || kind == suiteql.Placeholder {
				p.report(p.src.At(i), "SuiteQL has no LIMIT.")
			}
		}
	},
}

func limitToFetch(q *suiteql.Query) []edit {
	limit := q.Limit
	if q.Fetch != nil || limit.Count == nil || q.OrderBy != nil && q.OrderBy[0].Start > limit.Start {
		return nil
	}
	keyword := suiteql.Span{Start: limit.Start, End: limit.Count.Pos().Start}
	edits := []edit{replace(keyword, "FETCH FIRST "), insert(limit.End, " ROWS ONLY")}
	if q.Offset == nil {
		return edits
	}
	if n, fixed := suiteql.NumberOf(q.Offset.Count); !fixed || n != 0 {
		return nil
	}
	if q.Offset.Start >= limit.End {
		edits = append(edits, remove(limit.End, q.Offset.End))
	}
	return edits
}
