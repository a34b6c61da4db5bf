package connector

import (
	"fmt"
	"math"
	"testing"

	"github.com/tidwall/gjson"

	"nsx/internal/demo/company"
	"nsx/internal/demo/report"
	"nsx/internal/netsuite/tool"
)

func cents(cell gjson.Result) company.Cents { return company.Cents(math.Round(cell.Float() * 100)) }

// figures returns a report's named rows, each as its amounts by column, and the sums of its detail rows under "".
func figures(payload gjson.Result) map[string][]company.Cents {
	columns := len(payload.Get("reportColumns").Array())
	rows := map[string][]company.Cents{"": make([]company.Cents, columns)}
	for _, row := range payload.Get("reportData.@values").Array() {
		for i, cell := range row.Get("detailLineValues.#.*").Array() {
			rows[""][i] += cents(cell)
		}
		if name := row.Get("value").Str; name != "" {
			for _, cell := range row.Get("summaryLineValues.#.*").Array() {
				rows[name] = append(rows[name], cents(cell))
			}
		}
	}
	return rows
}

func (c client) report(id, subsidiary int, more string) gjson.Result {
	c.Helper()
	return c.call(tool.Report, `{"reportId":%d,"subsidiaryId":%d,"dateFrom":"2026-01-01","dateTo":"2026-08-15"%s}`, id, subsidiary, more)
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestReportsTieToTheLedger(t *testing.T) {
	c := connect(t, Options{})
	books, from, to := c.Company(), company.Day(2026, 1, 1), company.Day(2026, 8, 15)
	for _, subsidiary := range []int{company.US, company.UK, company.Europe, company.Consolidated} {
		t.Run(fmt.Sprint(subsidiary), func(t *testing.T) {
			earned, balance := map[string]company.Cents{}, map[int]company.Cents{}
			for txn, line := range books.Posted(company.PrimaryBook) {
				if txn.Date.After(to) || subsidiary != company.Consolidated && subsidiary != txn.Subsidiary {
					continue
				}
				balance[line.Account] += line.Base
				if account := company.Find(books.Accounts, line.Account); account.OnIncomeStatement() && !txn.Date.Before(from) {
					amount := books.Rate(books.BaseCurrency(txn.Subsidiary), books.BaseCurrency(subsidiary), txn.Date).Convert(-line.Base)
					earned[account.Type] += amount
					earned["all"] += amount
				}
			}

			income := figures(c.report(report.IncomeStatement, subsidiary, ""))
			equal(t, "Sales", income["Sales"][0], earned["Income"])
			equal(t, "Overheads, which is flipped,", income["Overheads"][0], -earned["Expense"])
			equal(t, "Other Expenses", income["Other Expenses"][0], earned["OthExpense"])
			equal(t, "the profit", income["Net Profit/(Loss)"][0], earned["all"])
			equal(t, "the sum of the details", income[""][0], earned["all"])

			sheet := figures(c.report(report.BalanceSheet, subsidiary, ""))
			equal(t, "Total Assets", sheet["Total Assets"][0], sheet["Total Liabilities & Equity"][0])
			equal(t, "Net Income", sheet["Net Income"][0], earned["all"])
			equal(t, "the A/R aging", figures(c.report(report.ReceivableAging, subsidiary, ""))[""][5], sheet["1200 - Accounts Receivable"][0])
			equal(t, "the A/P aging", figures(c.report(report.PayableAging, subsidiary, ""))[""][5], sheet["2000 - Accounts Payable"][0])
			if subsidiary != company.Consolidated {
				equal(t, "the bank", sheet["1010 - Operating Account"][0], balance[company.Bank])
				equal(t, "receivables", sheet["1200 - Accounts Receivable"][0], balance[company.Receivables])
				equal(t, "payables", sheet["2000 - Accounts Payable"][0], -balance[company.Payables])
			}
		})
	}
}

func TestAgingBucketsGoByDueDate(t *testing.T) {
	c := connect(t, Options{})
	customer := c.create("customer", `{"companyName":"Late Payer"}`)
	for i, due := range []string{"2026-12-31", "2026-12-30", "2026-12-01", "2026-11-30", "2026-10-02", "2026-10-01"} {
		c.create("invoice", fmt.Sprintf(`{"entity":%s,"dueDate":%q,"item":{"items":[{"item":501,"amount":%d}]}}`, customer, due, 400<<i))
	}
	aging := figures(c.call(tool.Report, `{"reportId":274,"subsidiaryId":1,"dateTo":"2026-12-31"}`))
	equal(t, "the aging, with tax,", fmt.Sprint(aging["Late Payer"]), "[429.00 2574.00 3432.00 6864.00 13728.00 27027.00]")
}

func TestRangeSplitsColumnsOnlyInLowerCase(t *testing.T) {
	c := connect(t, Options{})
	plain := c.report(report.IncomeStatement, company.Consolidated, "")
	for _, ignored := range []string{`,"range":"Month"`, `,"range":"period"`, `,"book":2`} {
		equal(t, "the report with "+ignored+" being the plain one", c.report(report.IncomeStatement, company.Consolidated, ignored).Raw == plain.Raw, true)
	}
	quarters := c.report(report.IncomeStatement, company.Consolidated, `,"range":"quarter"`)
	c.expect(quarters, "reportColumns.#.id", `["2026-1 > Amount","2026-2 > Amount","2026-3 > Amount","empty > Amount"]`)

	months := figures(c.report(report.IncomeStatement, company.Consolidated, `,"range":"month"`))["Sales"]
	var sum company.Cents
	for _, month := range months[:8] {
		sum += month
	}
	equal(t, "the sum of the months", sum, figures(plain)["Sales"][0])
	equal(t, "the total column", months[8], sum)
}
