package ledger_test

import (
	"slices"
	"testing"

	"nsx/internal/demo/company"
	"nsx/internal/netsuite/ledger"
)

func TestACashBookIsInTheAccountsOwnCurrency(t *testing.T) {
	var inEuros company.Cents
	var count int
	from, to := company.Day(2026, 10, 1), company.Day(2026, 10, 31)
	r := newRigOf(t, company.Halvermoor, company.Seed, func(c *company.Company) {
		for document, line := range c.Posted(company.PrimaryBook) {
			if line.Account != company.Bank || line.Subsidiary != company.US {
				continue
			}
			document.Currency, line.Foreign = company.EUR, 2*line.Base
			if !document.Date.After(to) {
				inEuros += line.Foreign
				count++
			}
		}
	})
	request := ledger.Request{View: "balance", Accounts: []string{"1010"}, Subsidiary: "US", Period: "2026-10"}
	for _, stated := range []string{"EUR", ""} {
		book, err := ledger.CashBookOf(r.answer(request))
		if err != nil {
			t.Fatal(err)
		}
		if err := r.ledger().ReadCashBook(t.Context(), book, request, from.AddDate(-2, 0, 0), stated); err != nil {
			t.Fatal(err)
		}
		isDated := slices.IsSortedFunc(book.Lines, func(a, b ledger.CashLine) int { return a.Date.Compare(b.Date) })
		if book.Currency != "EUR" || book.Balance.StringFixed(2) != inEuros.String() || len(book.Lines) != count || count == 0 || !isDated {
			t.Errorf("got %s %s in %d lines, want EUR %s in %d", book.Currency, book.Balance, len(book.Lines), inEuros, count)
		}
	}
}
