package query

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"nsx/internal/demo/company"
	_ "nsx/internal/testkit/seeded"
)

const ledger = `FROM transaction t
	JOIN transactionline l ON l.transaction = t.id
	JOIN transactionaccountingline a ON a.transaction = t.id AND a.transactionline = l.id
	JOIN account c ON c.id = a.account
	WHERE a.posting = 'T' AND a.accountingbook = 1`

func lines(sums map[string]company.Cents) string {
	var rows []string
	for _, key := range slices.Sorted(maps.Keys(sums)) {
		rows = append(rows, line(key, sums[key]))
	}
	return strings.Join(rows, "|")
}

func TestLedgerSumsAreExact(t *testing.T) {
	c := books()
	byAccount, consolidated, taxBook := map[string]company.Cents{}, map[string]company.Cents{}, map[string]company.Cents{}
	for txn, l := range c.Posted(company.PrimaryBook) {
		account := company.Find(c.Accounts, l.Account)
		byAccount[line(txn.Subsidiary, account.Number)] += l.Base
		if account.Type == "Income" {
			consolidated[txn.Date.Format("2006-01")] -= c.Rate(c.BaseCurrency(txn.Subsidiary), company.USD, txn.Date).Convert(l.Base)
		}
	}
	for _, l := range c.Posted(company.TaxBook) {
		taxBook[company.Find(c.Accounts, l.Account).Number] += l.Base
	}
	for query, want := range map[string]map[string]company.Cents{
		"SELECT l.subsidiary, c.acctnumber, SUM(a.amount) " + ledger + " GROUP BY l.subsidiary, c.acctnumber ORDER BY 1, 2": byAccount,

		`SELECT TO_CHAR(t.trandate, 'YYYY-MM'), -SUM(BUILTIN.CONSOLIDATE(a.amount, 'LEDGER', 'DEFAULT', 'DEFAULT', 1, t.postingperiod, 'DEFAULT')) ` +
			ledger + " AND c.accttype = 'Income' GROUP BY TO_CHAR(t.trandate, 'YYYY-MM') ORDER BY 1": consolidated,

		`SELECT acctnumber, SUM(NVL(debit, 0) - NVL(credit, 0)) FROM transactionaccountingline, account
			WHERE account.id = account AND posting = 'T' AND accountingbook = 2 GROUP BY acctnumber ORDER BY 1`: taxBook,
	} {
		if got := answer(t, query); got != lines(want) {
			t.Errorf("%s\n got %s\nwant %s", query, got, lines(want))
		}
	}
}

func TestDocumentSumsAreExact(t *testing.T) {
	c := books()
	unpaid, inEuros, paid := map[string]company.Cents{}, map[string]company.Cents{}, map[string]company.Cents{}
	for _, txn := range c.Transactions {
		if txn.Type != company.Invoice {
			continue
		}
		if txn.Unpaid() > 0 && c.Today.AddDate(0, 0, -30).After(txn.Due) {
			unpaid[c.Entity(txn.Entity).Name] += txn.Unpaid()
		}
		inEuros[c.NameOf("currency", txn.Currency)] += c.Rate(txn.Currency, company.EUR, txn.Date).Convert(txn.ForeignTotal())
		paid[c.NameOf("currency", txn.Currency)] += txn.Paid
	}
	for query, want := range map[string]map[string]company.Cents{
		`SELECT c.companyname, SUM(t.foreignamountunpaid) FROM customer c LEFT JOIN transaction t ON t.entity = c.id
			WHERE BUILTIN.CF(t.status) = 'CustInvc:A' AND SYSDATE - t.duedate > 30 GROUP BY c.companyname ORDER BY 1`: unpaid,

		`SELECT BUILTIN.DF(currency), SUM(BUILTIN.CURRENCY_CONVERT(foreigntotal, 3, trandate)) FROM transaction
			WHERE recordtype = 'invoice' GROUP BY BUILTIN.DF(currency) ORDER BY 1`: inEuros,

		`SELECT BUILTIN.DF(t.currency), SUM(k.foreignamount) FROM transaction t JOIN nexttransactionlinelink k ON k.previousdoc = t.id
			WHERE t.type = 'CustInvc' AND k.linktype = 'Payment' GROUP BY t.currency ORDER BY 1`: paid,
	} {
		if got := answer(t, query); got != lines(want) {
			t.Errorf("%s\n got %s\nwant %s", query, got, lines(want))
		}
	}
}

func TestAnyCustomersTotalOverAnyDaysIsExact(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		customer := rapid.SampledFrom(books().Customers).Draw(r, "customer")
		from := company.Day(company.FirstYear, 1, rapid.IntRange(-30, 760).Draw(r, "day"))
		days := rapid.IntRange(0, 760).Draw(r, "days")
		var want company.Cents
		for txn, l := range books().Posted(company.PrimaryBook) {
			if txn.Entity == customer.ID && l.Account == company.Receivables && !txn.Date.Before(from) && !txn.Date.After(from.AddDate(0, 0, days)) {
				want += l.Base
			}
		}
		start := "TO_DATE('" + from.Format(time.DateOnly) + "', 'YYYY-MM-DD')"
		query := line("SELECT NVL(SUM(a.amount), 0)", ledger, "AND c.accttype = 'AcctRec' AND t.entity =", customer.ID,
			"AND t.trandate BETWEEN", start, "AND", start, "+", days)
		if got := answer(t, query); got != line(want) {
			r.Fatalf("%s\n got %s\nwant %s", query, got, want)
		}
	})
}

func TestSilentTraps(t *testing.T) {
	var first []company.Cents
	var all company.Cents
	for _, txn := range books().Transactions {
		if txn.Type == company.Invoice {
			all += txn.ForeignTotal()
			first = append(first, txn.ForeignTotal())
		}
	}
	cut := line(first[0] + first[1] + first[2])
	const sum = "SELECT SUM(foreigntotal) total FROM transaction WHERE type = 'CustInvc'"
	const each = "SELECT foreigntotal FROM transaction WHERE type = 'CustInvc'"
	for query, want := range map[string]string{
		sum + " AND ROWNUM <= 3 GROUP BY type":                                                 cut,
		sum + " AND (4 > ROWNUM)":                                                              cut,
		"SELECT total FROM (" + sum + " GROUP BY type ORDER BY 1) WHERE ROWNUM <= 3":           cut,
		"WITH g AS (" + sum + ") SELECT * FROM (SELECT * FROM g) WHERE ROWNUM BETWEEN 1 AND 3": cut,
		"SELECT SUM(foreigntotal) FROM (" + each + " AND ROWNUM <= 3)":                         cut,
		sum + " GROUP BY type FETCH FIRST 3 ROWS ONLY":                                         line(all),
		each + " AND ROWNUM = 1 ORDER BY 1 DESC":                                               line(first[0]),
		"SELECT * FROM (" + each + " ORDER BY 1 DESC) WHERE ROWNUM = 1":                        line(slices.Max(first)),
		each + " AND ROWNUM > 1":                                                               "",
		each + " ORDER BY id OFFSET 100 ROWS FETCH NEXT 1 ROWS ONLY":                           line(first[0]),
		sum + " AND approvalstatus = 2":                                                        "<nil>",
		"SELECT COUNT(*) FROM transaction WHERE type = 'invoice' OR recordtype = 'CustInvc'":   "0",
		"SELECT COUNT(*) FROM customer WHERE id NOT IN (SELECT entity FROM transaction)":       "0",
		"SELECT SUM(debit - credit) FROM transactionaccountingline WHERE account = 11":         "<nil>",
	} {
		if got := answer(t, query); got != want {
			t.Errorf("%s\n got %s\nwant %s", query, got, want)
		}
	}
}
