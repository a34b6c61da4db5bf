package lineage

import (
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// equalities calls found with each pair of expressions that term makes equal,
// where term is known to be true or, if negated, false.
func (a *Analysis) equalities(term suiteql.Expr, negated bool, found func(x, y suiteql.Expr)) {
	switch term := suiteql.Unparen(term).(type) {
	case *suiteql.Unary:
		if term.Op == "not" {
			a.equalities(term.X, !negated, found)
		}
	case *suiteql.Logical:
		if (term.Op == "and") != negated {
			for _, inner := range term.Terms {
				a.equalities(inner, negated, found)
			}
		}
	case *suiteql.In:
		if len(term.List) == 1 {
			a.relate(term.X, term.List[0], term.Not == negated, found)
		}
	case *suiteql.Compare:
		switch term.Op {
		case "=", "is not distinct from":
			a.relate(term.Left, term.Right, !negated, found)
		case "<>", "is distinct from":
			a.relate(term.Left, term.Right, negated, found)
		}
	}
}

// relate reports x and y as equal or, if they differ and one is 'T' or 'F', the other as its opposite.
func (a *Analysis) relate(x, y suiteql.Expr, equal bool, found func(x, y suiteql.Expr)) {
	left, isRow := suiteql.Unparen(x).(*suiteql.Tuple)
	right, _ := suiteql.Unparen(y).(*suiteql.Tuple)
	switch {
	case !equal:
		if opposite := oppositeFlag(y); opposite != nil && a.isFlag(x) {
			found(x, opposite)
		} else if opposite := oppositeFlag(x); opposite != nil && a.isFlag(y) {
			found(y, opposite)
		}
	case isRow && right != nil && len(left.Items) == len(right.Items):
		for i := range left.Items {
			found(left.Items[i], right.Items[i])
		}
	default:
		found(x, y)
	}
}

func (a *Analysis) isFlag(x suiteql.Expr) bool {
	f, _ := a.keyField(x)
	return model.Flags.Has(f.Name)
}

func oppositeFlag(x suiteql.Expr) suiteql.Expr {
	if lit, ok := suiteql.Unparen(x).(*suiteql.Literal); ok && lit.Kind == suiteql.String {
		switch lit.Value {
		case "T":
			return &suiteql.Literal{Kind: suiteql.String, Value: "F"}
		case "F":
			return &suiteql.Literal{Kind: suiteql.String, Value: "T"}
		}
	}
	return nil
}

// keyField returns the field that x stands for one to one: a column, bare or in NVL, BUILTIN.DF and the like.
func (a *Analysis) keyField(x suiteql.Expr) (suiteql.Field, bool) {
	switch x := suiteql.Unparen(x).(type) {
	case *suiteql.Column:
		return a.Field(x), true
	case *suiteql.Cast:
		return a.keyField(x.X)
	case *suiteql.Call:
		switch x.Name {
		case "nvl", "coalesce", "builtin.df", "builtin.cf", "upper", "lower", "trim", "to_number", "to_char",
			"builtin_result.type_integer", "builtin_result.type_string":
			if len(x.Args) > 0 {
				return a.keyField(x.Args[0])
			}
		}
	}
	return suiteql.Field{}, false
}
