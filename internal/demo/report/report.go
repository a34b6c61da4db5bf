// Package report runs the sample company's financial reports from its ledger,
// and lays them out as the connector does. Like the connector's, they choose
// transactions by date and know nothing of posting periods.
package report

import (
	"errors"
	"fmt"
	"time"

	"nsx/internal/demo/company"
)

// Ids of the reports.
const (
	IncomeStatement = -200
	BalanceSheet    = -202
	ReceivableAging = 274
	PayableAging    = 286
	// ParentIncomeStatement is a customised copy, with the same title, that covers the parent alone.
	ParentIncomeStatement = 612

	// NetSuite's own ids for these three are not known.
	TrialBalance          = 900
	IncomeStatementDetail = 901
	GeneralLedger         = 902
)

// Listing is a report's entry in the connector's list.
type Listing struct {
	ID                        int    `json:"id"`
	Title                     string `json:"title"`
	AsOf                      bool   `json:"as_of_format"`
	SupportsRange             bool   `json:"supports_range"`
	SupportsNexus             bool   `json:"supports_nexus"`
	SupportsCashBasis         bool   `json:"supports_cash_basis_mode"`
	SupportsPeriodEnd         bool   `json:"supports_period_end_mode"`
	HasSubsidiaryFilter       bool   `json:"has_subsidiary_filter"`
	SupportsConsolidation     bool   `json:"supports_consolidation"`
	SupportsAccountingContext bool   `json:"supports_accounting_context"`
	SupportsBook              bool   `json:"supports_book"`
	SupportsBook2             bool   `json:"supports_book2"`

	build func(run) *sheet
}

// List returns every report of a company.
func List(c *company.Company) []Listing {
	reports := []Listing{
		{ID: IncomeStatement, Title: "Income Statement", SupportsRange: true, SupportsBook: true, build: incomeStatement},
		{ID: BalanceSheet, Title: "Balance Sheet", AsOf: true, SupportsRange: true, SupportsBook: true, build: balanceSheet},
		{ID: ReceivableAging, Title: "A/R Aging Summary", AsOf: true, build: receivableAging},
		{ID: PayableAging, Title: "A/P Aging Summary", AsOf: true, build: payableAging},
		{ID: TrialBalance, Title: "Trial Balance", AsOf: true, SupportsBook: true, build: trialBalance},
		{ID: IncomeStatementDetail, Title: "Income Statement Detail", SupportsBook: true, build: incomeStatementDetail},
		{ID: GeneralLedger, Title: "General Ledger", SupportsBook: true, build: generalLedger},
	}
	for i := range reports {
		reports[i].HasSubsidiaryFilter, reports[i].SupportsConsolidation = c.OneWorld, c.OneWorld
		reports[i].SupportsBook = reports[i].SupportsBook && c.OneWorld
	}
	if !c.OneWorld {
		return reports
	}
	parentAlone := Listing{ID: ParentIncomeStatement, Title: "Income Statement", SupportsRange: true, SupportsBook: true, build: incomeStatement}
	return append([]Listing{parentAlone}, reports...)
}

// Request holds the arguments of ns_runReport that have an effect. The book is
// not among them: the connector gives the primary book whichever is asked for.
type Request struct {
	ReportID     *int   `json:"reportId"`
	DateFrom     string `json:"dateFrom"`
	DateTo       string `json:"dateTo"`
	SubsidiaryID *int   `json:"subsidiaryId"`
	// Range splits the columns if it is exactly "month" or "quarter", and is otherwise ignored.
	Range string `json:"range"`
}

// maxYears bounds the columns of a report by month.
const maxYears = 10

// run is a request that has been checked.
type run struct {
	*company.Company
	from, to time.Time
	// subsidiary is reported on, in its currency: alone or, if consolidated, with all below it.
	subsidiary   int
	consolidated bool
	// monthsAColumn is 0 for a single column.
	monthsAColumn int
}

// Run returns a report, or an error in the connector's words.
func Run(c *company.Company, request Request) (*Report, error) {
	if request.ReportID == nil {
		return nil, required("reportId")
	}
	for _, listing := range List(c) {
		if listing.ID == *request.ReportID {
			r, err := check(c, listing, request)
			if err != nil {
				return nil, err
			}
			return r.report(listing), nil
		}
	}
	return nil, invalid("reportId", fmt.Sprintf("There is no report %d.", *request.ReportID))
}

func (r run) report(listing Listing) *Report {
	s := listing.build(r)
	report := &Report{Rows: s.rows, Columns: s.columns, Title: listing.Title}
	if r.ReportsShowCurrency {
		report.Currency = company.Find(r.Currencies, r.BaseCurrency(r.subsidiary)).Symbol
	}
	return report
}

func check(c *company.Company, listing Listing, request Request) (r run, err error) {
	r = run{Company: c, subsidiary: company.Root}
	if r.to, err = parseDay("dateTo", request.DateTo); err != nil {
		return r, err
	}
	if listing.AsOf && request.DateFrom == "" {
		r.from = c.YearStart(r.to)
	} else if r.from, err = parseDay("dateFrom", request.DateFrom); err != nil {
		return r, err
	}
	if r.from.After(r.to) {
		return r, invalid("dateFrom", "It is after dateTo.")
	}
	if listing.SupportsRange {
		r.monthsAColumn = map[string]int{"month": 1, "quarter": 3}[request.Range]
	}
	if r.monthsAColumn > 0 && r.to.Year()-r.from.Year() > maxYears {
		return r, invalid("range", fmt.Sprintf("It can split at most %d years.", maxYears))
	}
	if !listing.HasSubsidiaryFilter {
		return r, nil
	}
	if request.SubsidiaryID == nil {
		return r, required("subsidiaryId")
	}
	r.subsidiary = *request.SubsidiaryID
	if view := c.View(r.subsidiary); view != nil {
		r.subsidiary, r.consolidated = view.Parent, true
	}
	if company.Find(c.Subsidiaries, r.subsidiary) == nil {
		return r, invalid("subsidiaryId", fmt.Sprintf("There is no subsidiary %d.", r.subsidiary))
	}
	return r, nil
}

func parseDay(argument, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, required(argument)
	}
	day, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return day, invalid(argument, "Expected YYYY-MM-DD.")
	}
	return day, nil
}

func required(argument string) error { return invalid(argument, "Value is required.") }

func invalid(argument, why string) error { return errors.New("Invalid " + argument + ": " + why) }
