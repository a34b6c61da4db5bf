package ledger_test

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/quagmt/udecimal"

	"nsx/internal/demo/company"
	"nsx/internal/netsuite/ledger"
)

func TestLinesAddUpToTheFigure(t *testing.T) {
	for _, name := range []string{company.Halvermoor, company.Single} {
		r := newRig(t, name, company.Seed)
		request := ledger.Request{View: "lines", Accounts: []string{"opex"}, Period: "2026-10", Limit: 900}
		all := r.answer(request)
		var sum udecimal.Decimal
		for i, row := range all.Rows {
			sum = sum.Add(row.Cells[0].Number)
			if i > 0 && row.Cells[0].Number.Abs().GreaterThan(all.Rows[i-1].Cells[0].Number.Abs()) {
				t.Errorf("%s: line %d is larger than the one before", name, i)
			}
		}
		figure, _ := r.answer(ledger.Request{View: "activity", Accounts: request.Accounts, Period: request.Period}).Figure("Total", "amount")
		if len(all.Rows) < 5 || all.Missing != "" || sum.Sub(figure).Abs().InexactFloat64() > 0.10 {
			t.Errorf("%s: %d lines come to %s, and the figure is %s", name, len(all.Rows), sum, figure)
		}
		request.Limit = 3
		says(t, r.answer(request), fmt.Sprintf("the 3 largest of %d lines", len(all.Rows)), all.Rows[2].Labels[3], "Ties to")
	}
}

func TestFiltersAndLimitsKeepTheTotal(t *testing.T) {
	r := newRig(t, company.Single, company.Seed)
	october := r.company.Period(company.Month, company.Day(2026, 10, 1)).ID
	byCustomer := map[int]company.Cents{}
	var whole company.Cents
	var customer int
	for transaction, line := range r.company.Posted(company.PrimaryBook) {
		if transaction.Period == october && company.Find(r.company.Accounts, line.Account).Type == "Income" {
			customer = cmp.Or(line.Entity, transaction.Entity, customer)
			byCustomer[cmp.Or(line.Entity, transaction.Entity)] -= line.Base
			whole -= line.Base
		}
	}
	request := ledger.Request{View: "activity", Accounts: []string{"revenue"}, Period: "2026-10"}
	for where, want := range map[string]company.Cents{
		fmt.Sprint("customer=", customer): byCustomer[customer], fmt.Sprint("customer!=", customer): whole - byCustomer[customer],
	} {
		request.Where, request.By = where, []string{"customer"}
		has(t, r.answer(request), "amount", map[string]string{"Total": want.String()})
	}
	request.Where, request.Limit = "", 2
	top := r.answer(request)
	if sum := top.Rows[0].Cells[0].Number.Add(top.Rows[1].Cells[0].Number).Add(top.Rows[2].Cells[0].Number); len(top.Rows) != 3 || sum.StringFixed(2) != whole.String() {
		t.Errorf("the two largest and the rest come to %s, want %s\n%s", sum, whole, text(top))
	}
}
