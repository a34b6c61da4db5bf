package rules

import (
	"slices"
	"strings"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var stringPlusConcat = Rule{
	Name: "string-plus-concat", Action: Deny,
	Summary:  "Text joined with +",
	Effect:   "+ only adds numbers, so the query fails.",
	Advice:   "Join text with ||.",
	Wrong:    "SELECT acctnumber + ' ' + fullname FROM account",
	Right:    "SELECT acctnumber || ' ' || fullname FROM account",
	Evidence: oracleDocs,

	check: func(p *pass) {
		for _, x := range each[*suiteql.Arith](p) {
			var edits []edit
			certain := true
			for i, op := range x.Ops {
				left, right := x.Terms[i], x.Terms[i+1]
				if op == "+" && (p.isTextBeside(left, right) || p.isTextBeside(right, left)) {
					edits = append(edits, replace(p.tokenAfter(left), "||"))
					certain = certain && !isNumber(left) && !isNumber(right)
				} else {
					certain = certain && op == "||"
				}
			}
			if edits == nil {
				continue
			}
			if !certain {
				edits = nil
			}
			p.report(x, p.quote(x)+" adds text.", edits...)
		}
	},
}

func isNumber(x suiteql.Expr) bool {
	_, ok := suiteql.NumberOf(x)
	return ok
}

// isTextBeside reports whether x is text. A text column beside a number may hold digits, which Oracle converts.
func (p *pass) isTextBeside(x, other suiteql.Expr) bool {
	if text, ok := textOf(x); ok {
		return !isNumber(&suiteql.Literal{Kind: suiteql.String, Value: strings.TrimSpace(text)})
	}
	if chain := as[*suiteql.Arith](x); chain != nil { // ('a' + b) + c
		return slices.ContainsFunc(chain.Terms, func(term suiteql.Expr) bool {
			return as[*suiteql.Literal](term) != nil && p.isTextBeside(term, other)
		})
	}
	if p.Catalog == nil || isNumber(other) {
		return false
	}
	f := p.Base(x)
	return f.Table() != "" && !model.IsDate(f.Name) && p.Catalog.IsText(f.Table(), f.Name)
}
