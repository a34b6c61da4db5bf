package translate

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"nsx/internal/suiteql"
)

// uncapped is a cap that no query reaches.
const uncapped = math.MaxInt32

// cut numbers and caps a block's rows before they are grouped or sorted, which
// is where ROWNUM acts. It moves FROM and WHERE into a subquery.
type cut struct {
	alias    string
	rowCap   int
	numbered bool
	exported []string
}

// export returns the SQL that reads a column from beyond the cut, if there is one.
func (c *cut) export(reference string) string {
	if c == nil {
		return reference
	}
	if !slices.Contains(c.exported, reference) {
		c.exported = append(c.exported, reference)
	}
	return fmt.Sprintf("%s.c%d", c.alias, slices.Index(c.exported, reference))
}

// around returns the block's FROM clause, given the one it would have without a cut.
func (c *cut) around(from string) string {
	if c == nil {
		return from
	}
	columns := []string{"NULL"} // a block may read no column at all
	for i, reference := range c.exported {
		columns = append(columns, fmt.Sprint(reference, " AS c", i))
	}
	rows := fmt.Sprint("SELECT ", strings.Join(columns, ", "), from, " LIMIT ", c.rowCap)
	if c.numbered {
		rows = "SELECT *, row_number() OVER () AS rownum FROM (" + rows + ")"
	}
	return " FROM (" + rows + ") AS " + c.alias
}

func (s *scope) rownum() string {
	if s.cut == nil {
		panic(unsupported("a test of ROWNUM other than against a number, joined to the rest by AND"))
	}
	s.loose = append(s.loose, "rownum")
	return s.cut.alias + ".rownum"
}

func isRownum(n suiteql.Node) bool {
	if x, ok := n.(suiteql.Expr); ok {
		n = suiteql.Unparen(x)
	}
	pseudo, ok := n.(*suiteql.Pseudo)
	return ok && pseudo.Name == "rownum"
}

// splitRownum returns the terms of a WHERE clause apart from its tests of ROWNUM, and how many rows those let through.
func splitRownum(where suiteql.Expr) (others []suiteql.Expr, rowCap int) {
	switch x := suiteql.Unparen(where).(type) {
	case nil:
		return nil, uncapped
	case *suiteql.Logical:
		if x.Op == "and" {
			rowCap = uncapped
			for _, term := range x.Terms {
				rest, rows := splitRownum(term)
				others, rowCap = append(others, rest...), min(rowCap, rows)
			}
			return others, rowCap
		}
	case *suiteql.Compare:
		if bound, ok := constant(x.Right); ok && isRownum(x.Left) {
			return nil, passing(x.Op, bound)
		}
		if bound, ok := constant(x.Left); ok && isRownum(x.Right) {
			return nil, passing(strings.NewReplacer("<>", "<>", "<", ">", ">", "<").Replace(x.Op), bound)
		}
	case *suiteql.Between:
		low, lowOK := constant(x.Low)
		if high, highOK := constant(x.High); lowOK && highOK && isRownum(x.X) && !x.Not {
			return nil, min(passing(">=", low), passing("<=", high))
		}
	}
	return []suiteql.Expr{where}, uncapped
}

// passing counts the rows that pass "ROWNUM op bound". A row that fails does
// not use up its number, so after the first failure every row fails.
func passing(op string, bound float64) int {
	isRowNumber := bound >= 1 && bound == math.Trunc(bound)
	switch {
	case op == "<=", op == "=" && bound == 1:
		return wholeRows(bound)
	case op == "<", op == "<>" && isRowNumber:
		return wholeRows(math.Ceil(bound) - 1)
	case op == "<>", op == ">" && bound < 1, op == ">=" && bound <= 1:
		return uncapped
	case strings.HasPrefix(op, "is"):
		panic(unsupported(strings.ToUpper(op)))
	}
	return 0
}

func wholeRows(rows float64) int { return int(min(max(rows, 0), uncapped)) }

// constant returns the value of a number literal.
func constant(x suiteql.Expr) (number float64, ok bool) {
	literal, ok := suiteql.Unparen(x).(*suiteql.Literal)
	if !ok || literal.Kind != suiteql.Number {
		return 0, false
	}
	number, err := strconv.ParseFloat(literal.Value, 64)
	return number, err == nil
}
