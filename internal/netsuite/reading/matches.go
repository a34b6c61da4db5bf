package reading

import (
	"cmp"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// sayMatches says which documents a row must have, or must lack, to count.
func (s *subject) sayMatches() {
	for _, rel := range s.Rows.Tables {
		switch {
		case s.Rows.IsAbsent(rel):
			s.say(caveat, "only those with no "+rowsOf(s.Rows, rel))
		case rel.Table == model.Transactions && s.Model().Kind == model.Entity && rel.LeftJoin == nil:
			s.say(scope, "only those that have "+rowsOf(s.Rows, rel))
		}
	}
	for _, b := range s.Blocks() {
		for _, filter := range b.Filters {
			for _, term := range filter.Terms {
				s.sayExcluded(term)
			}
		}
	}
}

// sayExcluded words a NOT EXISTS or a NOT IN of a subquery.
func (s *subject) sayExcluded(term suiteql.Expr) {
	var query *suiteql.Query
	switch term := term.(type) {
	case *suiteql.In:
		query = choose(term.Not, term.Query, nil)
	case *suiteql.Unary:
		if exists, ok := suiteql.Unparen(term.X).(*suiteql.Exists); ok && term.Op == "not" {
			query = exists.Query
		}
	}
	if query == nil {
		return
	}
	if rows := s.a.Rows(s.a.Result(query).Branches[0]); rows != nil && rows.Tables != nil {
		s.say(caveat, "only those with no "+rowsOf(rows, rows.Tables[0]))
	}
}

// rowsOf names the rows of a table that a query's conditions leave: "invoices in Dec 2026".
func rowsOf(rows *lineage.Rows, rel *suiteql.Relation) string {
	o := lineage.Origin{Field: lineage.DocumentOf(rel)}
	if model.Find(rel.Table).Kind != model.Ledger {
		return "match in " + name(cmp.Or(rel.Table, rel.Alias.Name))
	}
	var names []string
	for _, t := range rows.PickedTypes(o) {
		names = append(names, cmp.Or(t.Plural, t.Code))
	}
	what := cmp.Or(list(names, "types of transaction"), choose(rows.Pick(o, model.Types).Tested, "such transactions", "transactions of any type"))
	switch span := rows.Span(o); {
	case span.Starts:
		return what + " " + days(span)
	case span.Ends:
		return what + " " + until(span, "up to ")
	case span.ByDate || span.ByPeriod:
		return what + " " + exceptSome(rows, o)
	}
	return what + " at any time"
}
