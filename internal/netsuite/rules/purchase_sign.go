package rules

import (
	"slices"
	"strings"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var purchaseSign = Rule{
	Name: "purchase-sign", Action: Warn,
	Summary:  "The total of a bill, bill payment or purchase order tested or ranked as if it were positive",
	Effect:   "NetSuite reports it negative on VendBill, VendPymt, PurchOrd, receipts and returns, so the wrong documents are picked.",
	Advice:   "Test or rank ABS() of it. Inside a sum keep the sign, so that credits still offset bills.",
	Wrong:    "SELECT COUNT(*) AS n FROM transaction WHERE type = 'VendBill' AND currency = 1 AND foreigntotal > 5000",
	Right:    "SELECT COUNT(*) AS n FROM transaction WHERE type = 'VendBill' AND currency = 1 AND ABS(foreigntotal) > 5000",
	Evidence: liveReports,

	check: func(p *pass) {
		if p.readsTotal() {
			checkTotalTests(p)
			checkTotalRanks(p)
		}
	},
}

func (p *pass) readsTotal() bool {
	for _, c := range each[*suiteql.Column](p) {
		if model.Totals.Has(c.Name.Name) {
			return true
		}
	}
	return false
}

func checkTotalTests(p *pass) {
	var tests []comparison
	signed := map[any]bool{} // tested against a negative number too, so the sign is known
	for _, c := range p.compared() {
		switch n, isNumber := suiteql.NumberOf(c.value); {
		case !isNumber:
		case n < 0, n == 0 && c.op == "<":
			signed[p.identity(c.subject)] = true
		case n > 0, c.op == ">":
			tests = append(tests, c)
		}
	}
	for _, c := range tests {
		if signed[p.identity(c.subject)] {
			continue
		}
		if types := p.negativeOn(c.block, c.subject); types != "" {
			p.report(c.subject, p.quote(c.subject)+" is negative on "+types+", and is compared with "+p.quote(c.value)+".")
		}
	}
}

func checkTotalRanks(p *pass) {
	descending := func(b *suiteql.Block, order []*suiteql.OrderItem) {
		for _, item := range order {
			if !item.Desc {
				continue
			}
			if types := p.negativeOn(b, b.ItemOr(item.X)); types != "" {
				p.report(item, p.quote(item)+" puts the smallest "+types+" first.")
			}
		}
	}
	for _, b := range p.Blocks {
		for _, q := range b.Tails {
			descending(b, q.OrderBy)
		}
	}
	for b, call := range each[*suiteql.Call](p) {
		if call.Over != nil {
			descending(b, call.Over.OrderBy)
		}
		// The total of one document is its own maximum.
		if call.Name != "max" || p.GroupsByDocument(b, call) {
			continue
		}
		if types := p.negativeOn(b, call); types != "" {
			p.report(call, p.quote(call)+" is the smallest "+types+".")
		}
	}
}

// negativeOn names the types that the query asks for and on which x is negative, or gives "".
func (p *pass) negativeOn(b *suiteql.Block, x suiteql.Expr) string {
	if p.full() || p.Exhausted() {
		return ""
	}
	origins := p.Origins(x)
	if slices.ContainsFunc(origins, func(o lineage.Origin) bool { return !o.IsSignedTotal() }) {
		return ""
	}
	for _, o := range origins {
		if rows := p.RowsOf(b, o); rows != nil {
			if types := rows.NegativeTypes(o); len(types) > 0 {
				return strings.Join(types, " and ")
			}
		}
	}
	return ""
}
