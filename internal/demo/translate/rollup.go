package translate

import (
	"slices"
	"strconv"

	"nsx/internal/demo/oracle"
	"nsx/internal/suiteql"
)

// splitRollup returns what a GROUP BY that ends in ROLLUP always groups by, and what it rolls up.
func splitRollup(groupBy []suiteql.Expr) (always, rolled []suiteql.Expr) {
	if last := len(groupBy) - 1; last >= 0 {
		if c, ok := groupBy[last].(*suiteql.Call); ok && c.Name == "rollup" {
			return groupBy[:last], c.Args
		}
	}
	return groupBy, nil
}

// rollup stacks one block for each level of subtotal, as SQLite has no ROLLUP.
func (s *scope) rollup(block *suiteql.Select, q *suiteql.Query, rowCap int) relation {
	if block.Distinct || block.Top != nil {
		panic(unsupported("ROLLUP with DISTINCT or TOP"))
	}
	always, rolled := splitRollup(block.GroupBy)
	var levels []relation
	for kept := len(rolled); kept >= 0; kept-- {
		level := *block
		level.GroupBy = slices.Concat(always, rolled[:kept])
		if level.GroupBy == nil && !mentions(block, q, isAggregate) || mentions(block, q, isWindow) {
			panic(unsupported("ROLLUP with OVER, or without an aggregate"))
		}
		levels = append(levels, s.block(&level, &suiteql.Query{}, rowCap, rolled[kept:]))
	}

	// The stack can be sorted only by what it shows.
	tail := &suiteql.Query{Fetch: q.Fetch}
	for _, key := range q.OrderBy {
		byOutput := *key
		if at := slices.IndexFunc(block.Items, func(i *suiteql.Item) bool { return s.src.Same(i.X, key.X) }); at >= 0 {
			byOutput.X = &suiteql.Literal{Kind: suiteql.Number, Value: strconv.Itoa(at + 1)}
		} else if _, position := constant(key.X); !position && !isBareName(key.X) {
			panic(unsupported("ROLLUP sorted by something that is not selected"))
		}
		tail.OrderBy = append(tail.OrderBy, &byOutput)
	}
	return s.finish(stack(levels, slices.Repeat([]string{"union all"}, len(rolled))), tail)
}

func isWindow(n suiteql.Node) bool {
	_, is := n.(*suiteql.Window)
	return is
}

func isBareName(x suiteql.Expr) bool {
	ref, ok := suiteql.Unparen(x).(*suiteql.Column)
	return ok && ref.Path == nil
}

// grouping is GROUPING(x): 1 on the rows where x is rolled up.
func (s *scope) grouping(c *suiteql.Call) value {
	if len(c.Args) == 1 {
		restore := s.perRow()
		x := s.value(c.Args[0])
		restore()
		if slices.Contains(s.groups, x.sql) {
			return value{sql: "0", kind: oracle.Number}
		}
		if slices.Contains(s.rolledUp, x.sql) {
			return value{sql: "1", kind: oracle.Number}
		}
	}
	panic(invalid("GROUPING takes one expression of GROUP BY"))
}
