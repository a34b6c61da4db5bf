package ledger

import (
	"context"
	"slices"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/netsuite/model"
)

// planIntercompany compares what each pair of subsidiaries says that it is owed. It goes by the documents' currency, so no rate blurs it.
func planIntercompany(l *Ledger, s Scope) (finish, error) {
	s.atEnd = true
	accounts := slices.DeleteFunc(l.postingAccounts(), func(a catalog.Account) bool {
		return !a.Eliminate || isProfitOrLoss(a) || a.Type.Category() == model.Equity
	})
	var trading []string
	for _, company := range l.Subsidiaries {
		if company.Kind == catalog.Operating {
			trading = append(trading, company.ID)
		}
	}
	switch {
	case len(trading) < 2:
		return nil, &RefusedError{"There is only one company."}
	case len(accounts) == 0:
		return nil, &RefusedError{"No account is marked for elimination."}
	}
	window := l.upTo(s.Window)
	q := l.postings("intercompany balances", trading, l.booksOf(s.Book), []resolve.Dimension{resolve.Customer, resolve.Vendor}, nil)
	q.where = append(q.where, l.windowCondition(window), oneOf("tal.account", accountIDs(accounts)), "t.type <> 'FxReval'")
	q.keys = []field{{"tl.subsidiary", "subsidiary"}, {"NVL(customer.representingsubsidiary, vendor.representingsubsidiary)", "partner"}, {"BUILTIN.DF(t.currency)", "currency_name"}}
	q.totals = []field{{"SUM(tl.foreignamount)", "total"}}
	q.cuts, q.closed = []cut{cutOn("tl.subsidiary", trading)}, window.isClosed()
	balances := l.ask(q)
	return func(context.Context) (*Answer, error) { return l.disagreements(s, balances) }, nil
}

func (l *Ledger) disagreements(s Scope, balances *read) (*Answer, error) {
	if balances.err != nil {
		return nil, balances.err
	}
	type claim struct{ by, on, currency string }
	owed := map[claim]udecimal.Decimal{}
	var pairs []claim
	for row := range balances.records {
		amount, err := row.money("total")
		if err != nil {
			return nil, err
		}
		c := claim{row.text("subsidiary"), row.text("partner"), row.text("currency_name")}
		if _, isListed := owed[claim{c.on, c.by, c.currency}]; !isListed {
			pairs = append(pairs, c)
		}
		owed[c] = amount
	}
	members := resolve.IDSet(s.memberIDs())
	s.Currency, s.Each = "", true
	answer := &Answer{Scope: s, Labels: []string{"subsidiary", "partner"}}
	answer.Columns = []Column{{Name: "is_owed", Unit: Money}, {Name: "partner_owes", Unit: Money}, {Name: "difference", Unit: Money}}
	answer.Notes = []string{"Amounts are in the documents' currency."}
	answer.restsOn(balances)
	for _, c := range pairs {
		ours, theirs := owed[c], owed[claim{c.on, c.by, c.currency}].Neg()
		if !ours.Equal(theirs) && (members[c.by] || members[c.on]) {
			answer.Rows = append(answer.Rows, Row{
				Kind: Item, Labels: []string{l.subsidiaryLabel(c.by).name, l.subsidiaryLabel(c.on).name}, Currency: l.currencyCode(c.currency),
				Cells: []Cell{figureCell(ours), figureCell(theirs), figureCell(ours.Sub(theirs))},
			})
		}
	}
	return answer, nil
}
