package query

import (
	"fmt"
	"strings"
	"testing"

	"nsx/internal/demo/company"
)

// account is an engine over a company of its own.
type account struct {
	*testing.T
	*company.Company
	engine *Engine
}

func open(t *testing.T, name string) account {
	c, err := company.New(name, 7)
	if err != nil {
		t.Fatal(err)
	}
	engine, err := Open(c, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { engine.Close() })
	return account{t, c, engine}
}

func eachCompany(t *testing.T, test func(account)) {
	for _, name := range company.Names() {
		t.Run(name, func(t *testing.T) { test(open(t, name)) })
	}
}

// answer returns a query's rows as "a b|c d", or its error.
func (a account) answer(query string) string {
	result, err := a.engine.Run(a.Context(), query)
	if err != nil {
		return err.Error()
	}
	var rows []string
	for _, row := range result.Rows {
		rows = append(rows, line(row...))
	}
	return strings.Join(rows, "|")
}

func (a account) expect(query, want string) {
	a.Helper()
	if got := a.answer(query); got != want {
		a.Errorf("%s\n got %.300s\nwant %.300s", query, got, want)
	}
}

func (a account) expectError(query, want string) {
	a.Helper()
	if _, err := a.engine.Run(a.Context(), query); err == nil || !strings.Contains(err.Error(), want) {
		a.Errorf("%s\n got %v\nwant %s", query, err, want)
	}
}

func (a account) expectSame(query, other string) {
	a.Helper()
	result, err := a.engine.Run(a.Context(), other)
	if err != nil || len(result.Rows) == 0 || result.Rows[0][0] == nil {
		a.Fatalf("%s\ngave nothing: %v", other, err)
	}
	a.expect(query, a.answer(other))
}

func TestEveryCellOfEveryTableCanBeRead(t *testing.T) {
	eachCompany(t, func(a account) {
		for _, table := range a.engine.Schema() {
			if table.NameOnly() {
				continue
			}
			for _, column := range table.Columns {
				for row := range table.Len() {
					if cell := column.Cell(row); cell != nil && column.Refers != "" && column.Display(cell) == "" {
						a.Fatalf("%s.%s refers to %s %v, which does not exist", table.Name, column.Name, column.Refers, cell)
					}
				}
				if column.CurrencyIn != "" && table.Len() > 0 {
					const translated = "SELECT COUNT(*) FROM (SELECT BUILTIN.CONSOLIDATE(x.%s, 'LEDGER', 'DEFAULT', 'DEFAULT', 1, 103, 1) FROM %s x WHERE ROWNUM = 1)"
					a.expect(fmt.Sprintf(translated, column.Name, table.Name), "1")
				}
			}
		}
	})
}

func TestDerivedTablesTieToTheLedger(t *testing.T) {
	eachCompany(t, func(a account) {
		a.expectSame(
			"SELECT subsidiary, account, SUM(amount) FROM accountperiodactivity WHERE accountingbook = 1 GROUP BY subsidiary, account ORDER BY 1, 2",
			"SELECT l.subsidiary, a.account, SUM(a.amount) "+ledger+" AND t.type <> 'PEJrnl' GROUP BY l.subsidiary, a.account ORDER BY 1, 2")

		for table, side := range map[string]struct{ accountType, sign string }{"accountsreceivableaging": {"AcctRec", ""}, "accountspayableaging": {"AcctPay", "-"}} {
			control := ledger + " AND t.type NOT IN ('FxReval', 'PEJrnl') AND a.accounttype = '" + side.accountType + "' GROUP BY l.subsidiary HAVING SUM(a.amount) <> 0 ORDER BY 1"
			open := "SELECT subsidiary, SUM(openbalance) FROM " + table + " WHERE accountingbook = 1 GROUP BY subsidiary ORDER BY 1"
			a.expectSame(open, "SELECT l.subsidiary, "+side.sign+"SUM(a.amount) "+control)
			a.expectSame(open, "SELECT l.subsidiary, SUM(NVL(a.amountunpaid, 0) - NVL(a.paymentamountunused, 0)) "+control)
		}

		a.expectSame("SELECT SUM(foreignamount) FROM nexttransactionlink", "SELECT SUM(foreignamount) FROM previoustransactionlinelink")
		a.expectSame(
			"SELECT SUM(amount) FROM nexttransactionaccountinglinelink WHERE accountingbook = 1 AND previoustype = 'VendBill'",
			"SELECT SUM(a.amountpaid) "+ledger+" AND t.type = 'VendBill'")
		a.expectSame("SELECT COUNT(closedate) FROM transaction", "SELECT COUNT(*) FROM transaction WHERE foreignamountunpaid = 0")
		a.expectSame("SELECT COUNT(*) FROM systemnote WHERE type = 1 AND recordtypeid = -30", "SELECT COUNT(createdby) FROM transaction")
		a.expect("SELECT DISTINCT SIGN(foreigntotal) FROM transaction WHERE type IN ('VendBill', 'VendPymt', 'PurchOrd')", "-1")
	})
}

func TestDatesAreInTheCompanysFormat(t *testing.T) {
	for name, format := range map[string]struct{ shown, typed, foreign string }{
		company.Halvermoor: {"2026-4-2", "2026-04-02", "4/2/2026"},
		company.Group:      {"4/2/2026", "04/02/2026", "2026-04-02"},
		company.Single:     {"02/04/26", "2/4/2026", "2026-04-02"},
	} {
		a := open(t, name)
		const day = "TO_DATE('2026-04-02', 'YYYY-MM-DD')"
		a.expect("SELECT "+day+", '' || "+day+" FROM dual", line(format.shown, format.shown))
		a.expect(fmt.Sprintf("SELECT 1 FROM dual WHERE %s = '%s' AND %[1]s = '%[3]s'", day, format.shown, format.typed), "1")
		a.expectError("SELECT id FROM transaction WHERE trandate > '"+format.foreign+"'", "format, "+a.DateFormat)
	}
}

func TestSingleKnowsItsPeriodsOnlyByReference(t *testing.T) {
	a := open(t, company.Single)
	for _, table := range []string{"accountingperiod", "subsidiary", "consolidatedexchangerate"} {
		a.expectError("SELECT id FROM "+table, "Record '"+table+"' was not found")
	}
	a.expect("SELECT BUILTIN.DF(t.postingperiod) FROM transaction t WHERE id = 10001", "Jan 2025")
	a.expect("SELECT COUNT(DISTINCT BUILTIN.DF(accountingperiod)) FROM accountperiodactivity", "24")
	a.expect("SELECT DISTINCT subsidiary FROM transactionline", "1")
}

func TestGroupListsTablesOfWhichItHasOnlyTheName(t *testing.T) {
	a := open(t, company.Group)
	a.expectError("SELECT id FROM customrecord_hm_asset_log", "The sample company cannot run a query on customrecord_hm_asset_log")
	a.expect("SELECT fiscalmonth FROM fiscalcalendar", "APR")
	a.expect("SELECT t.balancesheet, t.left, BUILTIN.DF(t.id) FROM account a JOIN accounttype t ON t.id = a.accttype WHERE a.id = 12", "T T Accounts Receivable")
}

func TestConsolidateReadsTheStoredRates(t *testing.T) {
	a := open(t, company.Group)
	reported := a.Period(company.Month, company.Day(2026, 6, 30)).ID
	const sum = `SELECT SUM(BUILTIN.CONSOLIDATE(a.amount, %s)) ` + ledger + ` AND t.type <> 'PEJrnl' AND l.subsidiary = %d AND a.account = %d`
	seen := map[string]bool{}
	for _, test := range []struct {
		arguments             string
		account, parent, book int
		rate                  company.RateType
	}{
		{"'LEDGER', 'DEFAULT', 'DEFAULT', 1, $P, 'DEFAULT'", company.TentSales, company.US, 1, company.Average},
		{"'LEDGER', 'DEFAULT', 'DEFAULT', 1, $P, 'DEFAULT'", company.Bank, company.US, 1, company.Current},
		{"'INCOME', 'STANDARD', 'CURRENT', 1, $P, 1", company.TentSales, company.US, 1, company.Current},
		{"'LEDGER', 'DEFAULT', 'HISTORICAL', 1, $P, 1", company.TentSales, company.US, 1, company.Historical},
		{"'LEDGER', 'DEFAULT', 'AVERAGE', 2, $P, 1", company.TentSales, company.UK, 1, company.Average},
		{"'LEDGER', 'DEFAULT', 'AVERAGE', 1, $P, 3", company.TentSales, company.US, company.AdjustmentBook, company.Average},
	} {
		rate := a.ConsolidatedRate(company.RateKey{From: company.Germany, To: test.parent, Period: reported, Book: test.book}, test.rate)
		var want company.Cents
		for _, l := range a.Posted(company.PrimaryBook) {
			if l.Subsidiary == company.Germany && l.Account == test.account {
				want += rate.Convert(l.Base)
			}
		}
		if seen[line(want)] {
			t.Errorf("%s gives the figure of another case, so it proves nothing", test.arguments)
		}
		seen[line(want)] = true
		a.expect(fmt.Sprintf(sum, strings.ReplaceAll(test.arguments, "$P", line(reported)), company.Germany, test.account), line(want))
	}
	for arguments, want := range map[string]string{
		"'LEDGER', 'BUDGET', 'DEFAULT', 1, 103, 1":  "at budget rates",
		"'LEDGER', 'DEFAULT', 'CLOSING', 1, 103, 1": "the rate type",
		"'LEDGER', 'DEFAULT', 'DEFAULT', 4, 103, 1": "not below it",
		"'LEDGER', 'DEFAULT', 'DEFAULT', 1, 103, 9": "of a book",
	} {
		a.expectError(fmt.Sprintf(sum, arguments, company.Germany, company.Bank), want)
	}
}
