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
	Effect:   "NetSuite reports it negative on VendBill, VendPymt, PurchOrd, receipts, returns and credit memos, so the wrong documents are picked.",
	Advice:   "Test or rank ABS() of it. Inside a sum keep the sign, so that credits still offset bills.",
	Wrong:    "SELECT COUNT(*) AS n FROM transaction WHERE type = 'VendBill' AND currency = 1 AND foreigntotal > 5000",
	Right:    "SELECT COUNT(*) AS n FROM transaction WHERE type = 'VendBill' AND currency = 1 AND ABS(foreigntotal) > 5000",
	Evidence: liveReports,

	check: func(p *pass) {
		if p.readsTotal() {
			checkTotalTests(p)
			checkConvertedTotalTests(p)
			p.checkRanks(true, p.negativeOn)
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
	for _, c := range p.compared() {
		if n, isNumber := suiteql.NumberOf(c.value); !isNumber || n < 0 || n == 0 && c.op != ">" {
			continue
		}
		p.checkTotalTest(c)
	}
}

// checkConvertedTotalTests is checkTotalTests for a total times its rate.
func checkConvertedTotalTests(p *pass) {
	var above []comparison
	for b, x := range each[*suiteql.Compare](p) {
		product, op, other, ok := x.Facing(func(side suiteql.Expr) bool { return as[*suiteql.Arith](side) != nil })
		switch n, isNumber := suiteql.NumberOf(other); {
		case !ok || !isNumber:
		case n < 0 || n == 0 && op == "<":
			return // the query knows of the sign
		case op == ">" || op == ">=":
			above = append(above, comparison{block: b, subject: product, value: other})
		}
	}
	for _, c := range above {
		p.checkTotalTest(c)
	}
}

func (p *pass) checkTotalTest(c comparison) {
	if types := p.negativeOn(c.block, c.subject); types != "" && !p.isTestedBelowZero(c.subject) {
		p.report(c.subject, p.quote(c.subject)+" is negative on "+types+", and is compared with "+p.quote(c.value)+".")
	}
}

// isTestedBelowZero reports whether x is also tested against a negative number, so that its sign is known.
func (p *pass) isTestedBelowZero(x suiteql.Expr) bool {
	return !p.Spend(len(p.compared())) || slices.ContainsFunc(p.compared(), func(c comparison) bool {
		n, isNumber := suiteql.NumberOf(c.value)
		return isNumber && (n < 0 || n == 0 && c.op == "<") && p.identity(c.subject) == p.identity(x)
	})
}

// checkRanks reports what is ranked from the top though negativeOn says that it is negative.
// Unless anySort is set, a sort counts only where a cap makes it pick rows.
func (p *pass) checkRanks(anySort bool, negativeOn func(*suiteql.Block, suiteql.Expr) string) {
	descending := func(b *suiteql.Block, order []*suiteql.OrderItem) {
		// A later key only breaks ties.
		for i, item := range order {
			if !item.Desc || i > 0 && !anySort {
				continue
			}
			if what := negativeOn(b, b.ItemOr(item.X)); what != "" {
				p.report(item, p.quote(item)+" puts the smallest "+what+" first.")
			}
		}
	}
	for _, b := range p.Blocks {
		for _, q := range b.Tails {
			if _, capped := b.Cap(); capped || anySort || b.Use == suiteql.InFrom {
				descending(b, q.OrderBy)
			}
		}
	}
	for b, call := range each[*suiteql.Call](p) {
		if call.Over != nil {
			descending(b, call.Over.OrderBy)
		}
		if call.Name != "max" {
			continue
		}
		// The total of one document is its own maximum.
		if what := negativeOn(b, call); what != "" && !p.GroupsByDocument(b, call) {
			p.report(call, p.quote(call)+" is the smallest "+what+".")
		}
	}
}

// negativeOn names the types that the query asks for and on which x is negative, or gives "".
func (p *pass) negativeOn(b *suiteql.Block, x suiteql.Expr) string {
	if p.full() || p.Exhausted() {
		return ""
	}
	origins := slices.DeleteFunc(slices.Clone(p.Origins(x)), func(o lineage.Origin) bool { return model.IsExchangeRate(o.Table(), o.Name) })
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
