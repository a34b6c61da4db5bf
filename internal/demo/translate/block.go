package translate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/suiteql"
)

// item is an entry of a select list. Its name is empty for an expression without an alias.
type item struct {
	name string
	value
}

// block translates one SELECT with the ORDER BY and FETCH of its query.
func (s *scope) block(block *suiteql.Select, q *suiteql.Query, capFromOutside int, rolledUp []suiteql.Expr) relation {
	if block.ConnectBy != nil || block.StartWith != nil {
		panic(unsupported("CONNECT BY"))
	}
	s = s.inner()
	aggregated := block.GroupBy != nil || block.Having != nil || mentions(block, q, isAggregate)
	if block.Top != nil {
		capFromOutside = uncapped
	}
	conditions, rowCap := splitRownum(block.Where)
	// NetSuite moves a ROWNUM filter down to the first block that aggregates, and cuts the rows going into it.
	capBelow := min(rowCap, capFromOutside)
	if aggregated {
		rowCap, capBelow = capBelow, rowCap
	}
	from := s.from(block.From, conditions, capBelow)
	if numbered := mentions(block, q, isRownum); numbered || rowCap != uncapped {
		s.cut = &cut{alias: s.newAlias(), rowCap: rowCap, numbered: numbered}
	}

	for _, x := range block.GroupBy {
		s.groups = append(s.groups, s.value(x).sql)
	}
	for _, v := range s.values(rolledUp) {
		s.rolledUp = append(s.rolledUp, v.sql)
	}
	s.loose = nil
	items := s.items(block.Items)
	rest := clause(" GROUP BY ", s.groups, ", ")
	if block.Having != nil {
		rest += " HAVING " + s.condition(block.Having)
	}
	if aggregated {
		s.refuseLoose("in GROUP BY or an aggregate")
	}
	keyword := "SELECT "
	if block.Distinct {
		keyword, s.groups, s.loose = "SELECT DISTINCT ", sqlOf(items), nil
	}
	rest += s.tail(q, block.Top, items)
	if aggregated || block.Distinct {
		s.refuseLoose("selected or grouped, so it cannot sort")
	}
	return relation{keyword + selectList(items) + s.cut.around(from) + rest, columnsOf(items)}
}

// refuseLoose rejects what SQLite would answer from an arbitrary row.
func (s *scope) refuseLoose(why string) {
	if len(s.loose) > 0 {
		panic(invalid("the column '%s' is not %s", s.loose[0], why))
	}
}

// mentions reports whether what a block computes from its rows holds a certain kind of node.
func mentions(block *suiteql.Select, q *suiteql.Query, is func(suiteql.Node) bool) (found bool) {
	visit := func(n suiteql.Node) bool {
		found = found || is(n)
		return !found
	}
	suiteql.WalkBlock(&suiteql.Select{Items: block.Items, GroupBy: block.GroupBy, Having: block.Having}, visit)
	for _, key := range q.OrderBy {
		suiteql.WalkBlock(key, visit)
	}
	return found
}

func (s *scope) items(list []*suiteql.Item) []item {
	var items []item
	for _, entry := range list {
		name := entry.Alias.Name
		switch x := suiteql.Unparen(entry.X).(type) {
		case *suiteql.Star:
			items = append(items, s.star(x.Qualifier())...)
			continue
		case *suiteql.Column:
			name = cmp.Or(name, x.Name.Name)
		case *suiteql.Pseudo:
			name = cmp.Or(name, x.Name)
		}
		items = append(items, item{name, s.value(entry.X)})
	}
	return items
}

func sqlOf(items []item) []string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = item.sql
	}
	return list
}

func selectList(items []item) string {
	list := sqlOf(items)
	for i := range list {
		list[i] += fmt.Sprint(" AS c", i)
	}
	return strings.Join(list, ", ")
}

func columnsOf(items []item) []column {
	columns := make([]column, len(items))
	for i, item := range items {
		columns[i] = column{name: item.name, stored: fmt.Sprint("c", i), kind: item.kind, origin: item.origin}
	}
	return columns
}

// tail translates ORDER BY, and then TOP or FETCH, which apply after it.
func (s *scope) tail(q *suiteql.Query, top *suiteql.RowCount, items []item) string {
	s.outputs = items
	var keys []string
	for _, key := range q.OrderBy {
		keys = append(keys, s.sortKey(key.X)+direction(key))
	}
	limit := min(rowCount(top), rowCount(q.Fetch))
	if keys == nil && limit == uncapped {
		return ""
	}
	// Without a LIMIT, SQLite may drop the order of a subquery.
	return fmt.Sprint(clause(" ORDER BY ", keys, ", "), " LIMIT ", limit)
}

// sortKey prefers an output's position or name to a column of the tables.
func (s *scope) sortKey(x suiteql.Expr) string {
	if position, ok := constant(x); ok {
		if position < 1 || int(position) > len(s.outputs) {
			panic(invalid("ORDER BY %g is not the number of a column", position))
		}
		return fmt.Sprint(int(position))
	}
	if isBareName(x) {
		if at, ok := s.output(suiteql.Unparen(x).(*suiteql.Column).Name.Name); ok {
			return fmt.Sprint(at + 1)
		}
	}
	sql := s.value(x).sql
	if at := slices.Index(sqlOf(s.outputs), sql); at >= 0 {
		return fmt.Sprint(at + 1)
	}
	return sql
}

// direction sorts NULL above every value, as Oracle does.
func direction(key *suiteql.OrderItem) string {
	if key.Desc {
		return " DESC NULLS " + cmp.Or(key.Nulls, "first")
	}
	return " ASC NULLS " + cmp.Or(key.Nulls, "last")
}

func rowCount(count *suiteql.RowCount) int {
	switch {
	case count == nil:
		return uncapped
	case count.Percent || count.WithTies:
		panic(unsupported("PERCENT or WITH TIES"))
	case count.Count == nil:
		return 1
	}
	rows, ok := constant(count.Count)
	if !ok {
		panic(unsupported("a row count that is not a plain number"))
	}
	return wholeRows(rows)
}
