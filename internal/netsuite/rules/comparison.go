package rules

import (
	"iter"
	"strings"
	"time"

	"nsx/internal/suiteql"
)

// comparison is one value that an expression is tested against: by an
// operator, as an item of IN, a bound of BETWEEN, a pattern of LIKE or a branch
// of a simple CASE or DECODE. An operator gives two, one for each side.
type comparison struct {
	block          *suiteql.Block
	subject, value suiteql.Expr // without brackets
	// op reads with the subject on the left. It is "like", "is", or a comparison operator.
	op string
	// field is the table column that the subject is, if it is a bare column.
	field suiteql.Field
}

func (c comparison) isEquality() bool { return c.op == "=" || c.op == "<>" }

// compared lists the query's comparisons whose subject is a column or a call.
func (p *pass) compared() []comparison {
	if p.comparisons == nil {
		p.comparisons = make([]comparison, 0, 48)
		for _, b := range p.Blocks {
			first := len(p.comparisons)
			for _, x := range b.Exprs {
				p.addComparisons(x)
			}
			for i := first; i < len(p.comparisons); i++ {
				p.comparisons[i].block = b
			}
		}
	}
	return p.comparisons
}

func (p *pass) addComparisons(x suiteql.Expr) {
	switch x := x.(type) {
	case *suiteql.Compare:
		_, mirrored, _, _ := x.Facing(func(side suiteql.Expr) bool { return side == x.Right })
		values := []suiteql.Expr{x.Right}
		if call := as[*suiteql.Call](x.Right); call != nil && (call.Name == "any" || call.Name == "some" || call.Name == "all") {
			values = call.Args
		}
		p.compare(x.Left, x.Op, values...)
		p.compare(x.Right, mirrored, x.Left)
	case *suiteql.In:
		p.compare(x.X, choose(x.Not, "<>", "="), x.List...)
	case *suiteql.Between:
		p.compare(x.X, choose(x.Not, "<", ">="), x.Low)
		p.compare(x.X, choose(x.Not, ">", "<="), x.High)
	case *suiteql.Is:
		if x.What == "true" || x.What == "false" {
			truth := suiteql.Span{Start: x.End - len(x.What), End: x.End}
			p.compare(x.X, "is", &suiteql.Literal{Span: truth, Kind: suiteql.Bool, Value: x.What})
		}
	case *suiteql.Like:
		p.compare(x.X, "like", x.Pattern)
	case *suiteql.Case:
		for _, when := range x.Whens {
			p.compare(x.Operand, "=", when.Cond)
		}
	case *suiteql.Call:
		for i := 1; x.Name == "decode" && i+1 < len(x.Args); i += 2 {
			p.compare(x.Args[0], "=", x.Args[i])
		}
	}
}

func (p *pass) compare(subject suiteql.Expr, op string, values ...suiteql.Expr) {
	if strings.HasPrefix(op, "is ") {
		op = choose(op == "is distinct from", "<>", "=")
	}
	switch subject := suiteql.Unparen(subject).(type) {
	case *suiteql.Column, *suiteql.Call:
		field := p.Base(subject)
		for _, value := range values {
			p.comparisons = append(p.comparisons, comparison{subject: subject, value: suiteql.Unparen(value), op: op, field: field})
		}
	case *suiteql.Tuple:
		for _, value := range values {
			if row := as[*suiteql.Tuple](value); row != nil && len(row.Items) == len(subject.Items) {
				for i, item := range subject.Items {
					p.compare(item, op, row.Items[i])
				}
			}
		}
	}
}

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// literals yields each string that a table's bare column is tested to equal or differ from.
func (p *pass) literals(table, column string) iter.Seq2[suiteql.Expr, string] {
	return func(yield func(suiteql.Expr, string) bool) {
		for _, c := range p.compared() {
			if c.field.Name != column || c.field.Table() != table || !c.isEquality() {
				continue
			}
			if text, ok := textOf(c.value); ok && !yield(c.value, text) {
				return
			}
		}
	}
}

// toDate returns the call that reads an ISO date or time, or "" for any other text.
func toDate(text string) string {
	for _, form := range [...]struct{ layout, function, format string }{
		{time.DateOnly, "TO_DATE", "YYYY-MM-DD"},
		{"2006-01-02 15:04", "TO_DATE", "YYYY-MM-DD HH24:MI"},
		{time.DateTime, "TO_DATE", "YYYY-MM-DD HH24:MI:SS"},
		{time.DateTime, "TO_TIMESTAMP", "YYYY-MM-DD HH24:MI:SS.FF"},
	} {
		if _, err := time.Parse(form.layout, text); err == nil && strings.Contains(text, ".") == (form.function == "TO_TIMESTAMP") {
			return form.function + "(" + suiteql.Quote(text) + ", '" + form.format + "')"
		}
	}
	return ""
}
