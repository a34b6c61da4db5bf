package translate

import (
	"strings"

	"nsx/internal/demo/oracle"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

// maxList is Oracle's limit on an IN list.
const maxList = 1000

// condition translates an expression that is true, false or unknown. Oracle keeps these apart from values.
func (s *scope) condition(x suiteql.Expr) string {
	switch x := suiteql.Unparen(x).(type) {
	case *suiteql.Logical:
		terms := make([]string, len(x.Terms))
		for i, term := range x.Terms {
			terms[i] = s.condition(term)
		}
		return "(" + strings.Join(terms, " "+x.Op+" ") + ")"
	case *suiteql.Unary:
		if x.Op == "not" {
			return negated(true, s.condition(x.X))
		}
	case *suiteql.Compare:
		return compare(s.value(x.Left), x.Op, s.value(x.Right))
	case *suiteql.Is:
		if x.What == "null" {
			return negated(x.Not, "("+s.value(x.X).sql+" IS NULL)")
		}
	case *suiteql.Between:
		sides := alike(s.value(x.X), s.value(x.Low), s.value(x.High))
		return negated(x.Not, "("+sides[0]+" BETWEEN "+sides[1]+" AND "+sides[2]+")")
	case *suiteql.In:
		return negated(x.Not, s.in(x))
	case *suiteql.Like:
		return negated(x.Not, s.like(x))
	case *suiteql.Exists:
		return "EXISTS (" + s.query(x.Query, uncapped).sql + ")"
	case *suiteql.Call:
		if x.Name == "regexp_like" {
			return s.scalar(x.Name, s.values(x.Args)...).sql
		}
	}
	panic(invalid("%s is not a condition", s.src.Code(x)))
}

func negated(not bool, condition string) string {
	if not {
		return "(NOT " + condition + ")"
	}
	return condition
}

func compare(left value, op string, right value) string {
	sides := alike(left, right)
	return "(" + sides[0] + " " + op + " " + sides[1] + ")"
}

// alike brings values to one kind: text gives way to a number or a date.
func alike(values ...value) []string {
	kind := oracle.Null
	for _, v := range values {
		if kind == oracle.Null || kind == oracle.Text && v.kind != oracle.Null {
			kind = v.kind
		}
	}
	sides := make([]string, len(values))
	for i, v := range values {
		sides[i] = v.as(kind).sql
	}
	return sides
}

func (s *scope) in(in *suiteql.In) string {
	if in.Query == nil {
		if len(in.List) == 0 || len(in.List) > maxList {
			panic(invalid("a list holds from 1 to %d expressions", maxList))
		}
		sides := alike(append([]value{s.value(in.X)}, s.values(in.List)...)...)
		return "(" + sides[0] + " IN (" + strings.Join(sides[1:], ", ") + "))"
	}
	sought := []suiteql.Expr{in.X}
	if tuple, ok := in.X.(*suiteql.Tuple); ok {
		sought = tuple.Items
	}
	rows := s.query(in.Query, uncapped)
	if len(rows.columns) != len(sought) {
		panic(invalid("the subquery of IN has %s for %s", table.Count(len(rows.columns), "column"), table.Count(len(sought), "value")))
	}
	var left, right []string
	for i, c := range rows.columns {
		sides := alike(s.value(sought[i]), value{sql: c.stored, kind: c.kind})
		left, right = append(left, sides[0]), append(right, sides[1])
	}
	return "((" + strings.Join(left, ", ") + ") IN (SELECT " + strings.Join(right, ", ") + " FROM (" + rows.sql + ")))"
}

// like relies on the connection's case_sensitive_like.
func (s *scope) like(like *suiteql.Like) string {
	if like.Op != "like" {
		panic(unsupported(strings.ToUpper(like.Op)))
	}
	sql := s.value(like.X).as(oracle.Text).sql + " LIKE " + s.value(like.Pattern).as(oracle.Text).sql
	if like.Escape != nil {
		sql += " ESCAPE " + s.value(like.Escape).sql
	}
	return "(" + sql + ")"
}
