package connector

import (
	"database/sql/driver"
	"slices"
	"strings"
	"time"

	"nsx/internal/demo/company"
	"nsx/internal/demo/report"
	"nsx/internal/demo/tables"
)

// The assumptions that [Options.Falsify] can make untrue, as `nsx doctor --account` names them.
const (
	queryEnvelope       = "query-envelope"
	paging              = "paging"
	errorEnvelope       = "error-envelope"
	reportEnvelope      = "report-envelope"
	rownumBeforeTotals  = "rownum-before-totals"
	rownumBeforeSort    = "rownum-before-sort"
	rownumIntoSubquery  = "rownum-into-subquery"
	offsetIgnored       = "offset-ignored"
	withRuns            = "with-runs"
	statusLetter        = "status-letter"
	statusMeaning       = "status-meaning"
	ledgerSign          = "ledger-sign"
	salesSign           = "sales-sign"
	purchaseSign        = "purchase-sign"
	dateFormat          = "date-format"
	neededTables        = "tables"
	reportsByDate       = "reports-by-date"
	reportsByFiscalYear = "reports-by-fiscal-year"
	incomeStatementTies = "income-statement-ties"
	balanceSheetTies    = "balance-sheet-ties"
	trialBalanceTies    = "trial-balance-ties"
	receivablesTies     = "receivables-ties"
	payablesTies        = "payables-ties"
)

// Falsifiable lists what [Options.Falsify] takes.
func Falsifiable() []string {
	return []string{
		queryEnvelope, paging, errorEnvelope, reportEnvelope, rownumBeforeTotals, rownumBeforeSort, rownumIntoSubquery, offsetIgnored, withRuns,
		statusLetter, statusMeaning, ledgerSign, salesSign, purchaseSign, dateFormat, neededTables, reportsByDate, reportsByFiscalYear,
		incomeStatementTies, balanceSheetTies, trialBalanceTies, receivablesTies, payablesTies,
	}
}

func (o Options) falsifies(assumption string) bool { return slices.Contains(o.Falsify, assumption) }

func (o Options) hiddenTables() []string {
	if o.falsifies(neededTables) {
		return append(slices.Clip(o.HiddenTables), "budgetsmachine")
	}
	return o.HiddenTables
}

func (o Options) alterCompany(books *company.Company) {
	if o.falsifies(dateFormat) {
		books.DateFormat, books.DateLayout = "YYYY年M月D日", "2006年1月2日"
	}
}

// alterColumns changes what queries read, and leaves the books as they are.
func (o Options) alterColumns(schema tables.Schema) {
	if headers := schema.Table("transaction"); headers != nil {
		o.alterHeaders(headers)
	}
	if lines := schema.Table("transactionline"); lines != nil && o.falsifies(salesSign) {
		alter(lines.Column("foreignAmount"), negated)
	}
	if lines := schema.Table("transactionaccountingline"); lines != nil && o.falsifies(ledgerSign) {
		debit, credit := lines.Column("debit"), lines.Column("credit")
		debit.Cell, credit.Cell = credit.Cell, debit.Cell
	}
}

func (o Options) alterHeaders(headers *tables.Table) {
	status := headers.Column("status")
	code := headers.Column(status.FilterIn)
	if o.falsifies(statusMeaning) {
		alter(status, otherStatus)
		alter(code, otherStatus)
	}
	if o.falsifies(statusLetter) {
		status.Cell = code.Cell
	}
	if o.falsifies(purchaseSign) {
		alter(headers.Column("foreignTotal"), positive)
	}
}

func alter(column *tables.Column, change func(driver.Value) driver.Value) {
	cell := column.Cell
	column.Cell = func(row int) driver.Value { return change(cell(row)) }
}

func negated(value driver.Value) driver.Value {
	switch number := value.(type) {
	case int64:
		return -number
	case float64:
		return -number
	}
	return value
}

func positive(value driver.Value) driver.Value {
	switch number := value.(type) {
	case int64:
		return max(number, -number)
	case float64:
		return max(number, -number)
	}
	return value
}

// otherStatus swaps the letters A and B at the end of a status.
func otherStatus(value driver.Value) driver.Value {
	code, _ := value.(string)
	if rest, isA := strings.CutSuffix(code, "A"); isA {
		return rest + "B"
	}
	if rest, isB := strings.CutSuffix(code, "B"); isB {
		return rest + "A"
	}
	return value
}

// alterReport returns the books that a report is to be made from, and the request that it is to answer.
func (o Options) alterReport(books *company.Company, request report.Request) (*company.Company, report.Request) {
	if request.ReportID == nil {
		return books, request
	}
	id := *request.ReportID
	ties := map[int]string{
		report.IncomeStatement: incomeStatementTies, report.BalanceSheet: balanceSheetTies, report.TrialBalance: trialBalanceTies,
		report.ReceivableAging: receivablesTies, report.PayableAging: payablesTies,
	}
	if last, err := time.Parse(time.DateOnly, request.DateTo); err == nil && o.falsifies(ties[id]) {
		const daysLeftOut = 10
		request.DateTo = max(request.DateFrom, last.AddDate(0, 0, -daysLeftOut).Format(time.DateOnly))
	}
	altered := *books
	if o.falsifies(reportsByFiscalYear) {
		altered.FiscalMonth = time.January
	}
	if o.falsifies(reportsByDate) && id != report.ReceivableAging && id != report.PayableAging {
		altered.Transactions = datedInTheirPeriods(books)
	}
	return &altered, request
}

func datedInTheirPeriods(books *company.Company) []*company.Transaction {
	transactions := slices.Clone(books.Transactions)
	for i, t := range transactions {
		if period := company.Find(books.Periods, t.Period); period != nil && !period.Holds(t.Date) {
			moved := *t
			moved.Date = period.End
			transactions[i] = &moved
		}
	}
	return transactions
}
