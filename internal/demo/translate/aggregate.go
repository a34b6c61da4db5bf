package translate

import (
	"slices"
	"strings"

	"nsx/internal/demo/oracle"
	"nsx/internal/suiteql"
)

func isAggregate(n suiteql.Node) bool {
	c, ok := n.(*suiteql.Call)
	return ok && c.Over == nil && slices.Contains([]string{"sum", "avg", "count", "min", "max", "listagg"}, c.Name)
}

// aggregate translates a function over a group or a window.
func (s *scope) aggregate(c *suiteql.Call) value {
	if c.Over == nil {
		defer s.perRow()()
	}
	var args []value
	if len(c.Args) != 1 || c.Name != "count" || !isStar(c.Args[0]) {
		args = s.values(c.Args)
	}
	name, kind, within := c.Name, oracle.Number, ""
	switch c.Name {
	case "count", "row_number", "rank", "dense_rank", "ntile", "percent_rank", "cume_dist":
	case "sum", "avg":
		name = oracle.Prefix + name
	case "min", "max", "first_value", "last_value":
		takes(c.Name, args, 1, 1)
		kind = args[0].kind
	case "lag", "lead":
		takes(c.Name, args, 1, 3)
		kind = args[0].kind
		if len(args) == 3 {
			args[2] = args[2].as(kind)
		}
	case "ratio_to_report":
		takes(c.Name, args, 1, 1)
		total := apply(kind, "sum", args[0])
		return arithmetic(args[0], "/", value{sql: "nullif(" + total.sql + s.window(c.Over) + ", 0)", kind: kind})
	case "listagg":
		takes(c.Name, args, 1, 2)
		separator := append(args, value{sql: "''"})[1]
		name, kind, args = "group_concat", oracle.Text, []value{args[0].as(oracle.Text), separator}
		within = s.orderBy(c.WithinGroup)
	default:
		panic(noFunction(c.Name))
	}
	if c.Distinct {
		return value{sql: name + "(DISTINCT " + joined(args) + within + ")" + s.window(c.Over), kind: kind}
	}
	return value{sql: name + "(" + joined(args) + within + ")" + s.window(c.Over), kind: kind}
}

func isStar(x suiteql.Expr) bool {
	star, ok := x.(*suiteql.Star)
	return ok && star.Path == nil
}

func (s *scope) orderBy(items []*suiteql.OrderItem) string {
	var keys []string
	for _, key := range items {
		keys = append(keys, s.value(key.X).sql+direction(key))
	}
	return clause(" ORDER BY ", keys, ", ")
}

func (s *scope) window(w *suiteql.Window) string {
	if w == nil {
		return ""
	}
	var sql string
	if w.PartitionBy != nil {
		sql = "PARTITION BY " + joined(s.values(w.PartitionBy))
	}
	sql += s.orderBy(w.OrderBy)

	var bounds []string
	for _, bound := range w.Bounds {
		if bound.X == nil {
			bounds = append(bounds, bound.Words)
			continue
		}
		if w.Frame == "range" && len(w.OrderBy) > 0 && s.value(w.OrderBy[0].X).kind != oracle.Number {
			panic(unsupported("a RANGE of dates"))
		}
		bounds = append(bounds, s.value(bound.X).sql+" "+bound.Words)
	}
	if len(bounds) == 2 {
		bounds[0] = "BETWEEN " + bounds[0]
	}
	return " OVER (" + sql + clause(" "+strings.ToUpper(w.Frame)+" ", bounds, " AND ") + ")"
}
