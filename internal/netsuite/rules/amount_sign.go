package rules

import (
	"slices"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

var amountSign = Rule{
	Name: "amount-sign", Action: Warn,
	Summary:  "Amounts that NetSuite stores with opposite signs combined, tested or ranked as if both were positive",
	Effect:   "Credits are negative: income, liabilities, credit memos and the lines of a sale. Budgets are positive. So sizes add up where they should offset, or the wrong rows are picked.",
	Advice:   "Add stored amounts as they are and negate the result once. Negate income before you set it against a budget, test it or rank it.",
	Wrong:    "SELECT SUM(CASE WHEN type = 'CustCred' THEN -foreigntotal ELSE foreigntotal END) AS net FROM transaction WHERE type IN ('CustInvc', 'CustCred') AND currency = 1",
	Right:    "SELECT SUM(foreigntotal) AS net FROM transaction WHERE type IN ('CustInvc', 'CustCred') AND currency = 1",
	Evidence: dataModel,

	check: func(p *pass) {
		for _, m := range p.meetings() {
			if negative, wrong := m.signFault(); wrong {
				p.report(m.at, p.quote(m.at)+" treats "+negative.Table()+"."+negative.Name+" as positive where its sign is negative.")
			}
		}
		p.checkRanks(false, p.negativeCredits)
		for _, c := range p.compared() {
			if n, _ := suiteql.NumberOf(c.value); n >= 1 && c.op[0] == '>' && p.negativeCredits(c.block, c.subject) != "" && !p.isTestedBelowZero(c.subject) {
				p.report(c.subject, p.quote(c.subject)+" is negative on these rows, and is compared with "+p.quote(c.value)+".")
			}
		}
	},
}

// signFault returns the amount whose negative sign a meeting overlooks.
func (m meeting) signFault() (negative value, wrong bool) {
	for _, a := range m.left {
		for _, b := range m.right {
			switch isBudget := a.Model().Kind == model.Budget; {
			case isBudget != (b.Model().Kind == model.Budget):
				actual, budget := a, b
				if isBudget {
					actual, budget = b, a
				}
				if m.opposesBudget(actual, budget) {
					return actual, true
				}
			case m.op != "+" && m.op != "-", a.Table() != b.Table(), (a.Turn() == b.Turn()) == (m.op == "+"):
				// Stored amounts that are all turned the same way offset as they do in the ledger.
			case a.Ops.Has(lineage.Unsigned) || b.Ops.Has(lineage.Unsigned):
			case a.rows.StoredSign(a.Origin) < 0 && b.rows.StoredSign(b.Origin) > 0:
				return a, true
			case a.rows.StoredSign(a.Origin) > 0 && b.rows.StoredSign(b.Origin) < 0:
				return b, true
			}
		}
	}
	return value{}, false
}

// opposesBudget reports whether actuals are set against a budget that has the other sign.
func (m meeting) opposesBudget(actual, budget value) bool {
	if m.op == "+" || !actual.Model().IsLedgerAmount(actual.Name) || actual.Ops.Has(lineage.Unsigned|lineage.Multiplied) {
		return false
	}
	planned := budget.rows.Categories(budget.Origin)
	return slices.ContainsFunc(actual.rows.Categories(actual.Origin), func(category model.AccountCategory) bool {
		return category.Sign()*actual.Turn() == -budget.Turn() && (planned == nil || slices.Contains(planned, category))
	})
}

// negativeCredits says what x is if it is negative on all the query's rows, through being a credit, or gives "".
func (p *pass) negativeCredits(b *suiteql.Block, x suiteql.Expr) string {
	if p.full() || p.Exhausted() {
		return ""
	}
	origins := p.Origins(x)
	if len(origins) != 1 {
		return ""
	}
	o := origins[0]
	if o.Table() == model.Transactions || o.Model().Kind != model.Ledger || o.Ops.Has(lineage.Divided|lineage.Divisor) {
		return ""
	}
	rows := p.RowsOf(b, o)
	if rows == nil {
		return ""
	}
	switch stored := rows.StoredSign(o); {
	case stored < 0 && o.Turn() > 0:
		return "credit"
	case stored > 0 && o.Turn() < 0:
		return "negated debit"
	}
	return ""
}
