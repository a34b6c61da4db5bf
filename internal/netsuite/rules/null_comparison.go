package rules

import (
	"slices"
	"strings"

	"nsx/internal/suiteql"
)

var nullComparison = Rule{
	Name: "null-comparison", Action: Deny,
	Summary:  "A comparison with NULL, or with '', which is NULL",
	Effect:   "It is never true, so the rows that it should find are missing and their count is 0.",
	Advice:   "Write IS NULL or IS NOT NULL.",
	Wrong:    "SELECT COUNT(*) AS n FROM transaction WHERE duedate = NULL",
	Right:    "SELECT COUNT(*) AS n FROM transaction WHERE duedate IS NULL",
	Evidence: oracleSQL,

	check: func(p *pass) {
		var harmless map[suiteql.Expr]bool
		for _, x := range each[suiteql.Expr](p) {
			switch x := x.(type) {
			case *suiteql.Compare:
				side, op, other, ok := x.Facing(isNull)
				if !ok || strings.HasPrefix(op, "is ") {
					continue
				}
				if harmless == nil {
					harmless = p.besideIsNull()
				}
				if !harmless[x] {
					p.report(x, p.quote(x)+" compares with NULL.", toIsNull(x, side, op, other)...)
				}
			case *suiteql.In:
				if x.Not && slices.ContainsFunc(x.List, isNull) {
					p.report(x, p.quote(x)+" has NULL in its list.", dropNulls(x.List)...)
				}
			case *suiteql.Case:
				checkNullBranches(p, x)
			}
		}
	},
}

func isNull(x suiteql.Expr) bool {
	lit := as[*suiteql.Literal](x)
	return lit != nil && (lit.Kind == suiteql.Null || lit.Kind == suiteql.String && lit.Value == "")
}

func checkNullBranches(p *pass, c *suiteql.Case) {
	for _, when := range c.Whens {
		if c.Operand != nil && isNull(when.Cond) {
			p.report(when.Cond, "CASE compares "+p.quote(c.Operand)+" with NULL.")
		}
	}
}

// besideIsNull finds each test of x for the empty string that stands in an OR with x IS NULL, where it does no harm.
func (p *pass) besideIsNull() map[suiteql.Expr]bool {
	harmless := map[suiteql.Expr]bool{}
	for _, chain := range each[*suiteql.Logical](p) {
		if chain.Op != "or" {
			continue
		}
		sides, tested := suiteql.Disjuncts(chain), map[any]bool{}
		for _, side := range sides {
			if is := as[*suiteql.Is](side); is != nil && !is.Not && is.What == "null" {
				tested[p.identity(is.X)] = true
			}
		}
		for _, side := range sides {
			if c := as[*suiteql.Compare](side); c != nil && c.Op == "=" {
				if _, _, other, ok := c.Facing(isNull); ok && tested[p.identity(other)] {
					harmless[c] = true
				}
			}
		}
	}
	return harmless
}

// identity is equal for expressions that are NULL together: a column, and a function of it such as TRIM.
func (p *pass) identity(x suiteql.Expr) any {
	switch x := suiteql.Unparen(x).(type) {
	case *suiteql.Column:
		return p.Field(x)
	case *suiteql.Call:
		if len(x.Args) > 0 {
			return p.identity(x.Args[0])
		}
	}
	return strings.ToLower(p.src.Code(suiteql.Unparen(x)))
}

func toIsNull(c *suiteql.Compare, null suiteql.Expr, op string, other suiteql.Expr) []edit {
	if op != "=" && op != "<>" {
		return nil
	}
	test := choose(op == "=", " IS NULL", " IS NOT NULL")
	if null == c.Left {
		return []edit{remove(c.Start, other.Pos().Start), insert(c.End, test)}
	}
	return []edit{replace(suiteql.Span{Start: other.Pos().End, End: c.End}, test)}
}

func dropNulls(list []suiteql.Expr) []edit {
	first := slices.IndexFunc(list, func(x suiteql.Expr) bool { return !isNull(x) })
	if first < 0 {
		return nil
	}
	var edits []edit
	if first > 0 {
		edits = append(edits, remove(list[0].Pos().Start, list[first].Pos().Start))
	}
	for i := first + 1; i < len(list); i++ {
		if isNull(list[i]) {
			edits = append(edits, dropItem(list, i))
		}
	}
	return edits
}
