package rules

import (
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var debitCreditNull = Rule{
	Name: "debit-credit-null", Action: Deny,
	Summary:  "Debit minus credit without NVL",
	Effect:   "A line has a debit or a credit and the other is NULL, so the difference is NULL and the line drops out of any total.",
	Advice:   "Wrap each side in NVL(…, 0). On accounting lines, amount is debit minus credit.",
	Wrong:    "SELECT SUM(debit - credit) AS net FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline WHERE tl.subsidiary = 1 AND tal.account = 12 AND tal.posting = 'T' AND tal.accountingbook = 1",
	Right:    "SELECT SUM(NVL(debit, 0) - NVL(credit, 0)) AS net FROM transactionaccountingline tal JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline WHERE tl.subsidiary = 1 AND tal.account = 12 AND tal.posting = 'T' AND tal.accountingbook = 1",
	Evidence: publicCode,

	check: func(p *pass) {
		for _, x := range each[*suiteql.Arith](p) {
			for i, op := range x.Ops {
				if op == "-" || op == "+" && (isNegated(x.Terms[i]) || isNegated(x.Terms[i+1])) {
					checkSides(p, x.Terms[i], x.Terms[i+1])
				}
			}
		}
	},
}

func isNegated(x suiteql.Expr) bool {
	sign := as[*suiteql.Unary](x)
	return sign != nil && sign.Op == "-"
}

func checkSides(p *pass, left, right suiteql.Expr) {
	var edits []edit
	var fields []suiteql.Field
	var meaning model.Meaning
	for _, side := range [...]suiteql.Expr{left, right} {
		if isNegated(side) {
			side = as[*suiteql.Unary](side).X
		}
		call := as[*suiteql.Call](side)
		if call != nil && (call.Name == "nvl" || call.Name == "coalesce") && len(call.Args) > 0 {
			side = call.Args[0]
		}
		f := p.Base(side)
		meaning = model.Find(f.Table()).Meaning(f.Name)
		if meaning.Sign != model.DebitsOnly && meaning.Sign != model.CreditsOnly {
			return
		}
		fields = append(fields, f)
		if call == nil {
			edits = append(edits, wrap(suiteql.Unparen(side), "NVL(", ", 0)")...)
		}
	}
	if edits != nil && fields[0].Relation == fields[1].Relation && fields[0].Name != fields[1].Name {
		at := suiteql.Span{Start: left.Pos().Start, End: right.Pos().End}
		detail := p.quote(at) + " subtracts with a side that can be NULL."
		if meaning.Unconfirmed {
			p.suspect(at, detail)
		} else {
			p.report(at, detail, edits...)
		}
	}
}
