// Package report runs the sample company's financial reports from its ledger,
// and lays them out as the connector does.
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

// List returns every report.
func List() []Listing {
	reports := []Listing{
		{ID: ParentIncomeStatement, Title: "Income Statement", SupportsRange: true, SupportsBook: true, build: incomeStatement},
		{ID: IncomeStatement, Title: "Income Statement", SupportsRange: true, SupportsBook: true, build: incomeStatement},
		{ID: BalanceSheet, Title: "Balance Sheet", AsOf: true, SupportsRange: true, SupportsBook: true, build: balanceSheet},
		{ID: ReceivableAging, Title: "A/R Aging Summary", AsOf: true, build: receivableAging},
		{ID: PayableAging, Title: "A/P Aging Summary", AsOf: true, build: payableAging},
	}
	for i := range reports {
		filtered := reports[i].ID != ParentIncomeStatement
		reports[i].HasSubsidiaryFilter, reports[i].SupportsConsolidation = filtered, filtered
	}
	return reports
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
	from, to   time.Time
	subsidiary int
	// monthsAColumn is 0 for a single column.
	monthsAColumn int
}

// Run returns a report, or an error in the connector's words.
func Run(c *company.Company, request Request) (*Report, error) {
	if request.ReportID == nil {
		return nil, required("reportId")
	}
	for _, listing := range List() {
		if listing.ID == *request.ReportID {
			r, err := check(c, listing, request)
			if err != nil {
				return nil, err
			}
			return listing.build(r).report(listing.Title), nil
		}
	}
	return nil, invalid("reportId", fmt.Sprintf("There is no report %d.", *request.ReportID))
}

func check(c *company.Company, listing Listing, request Request) (r run, err error) {
	r = run{Company: c, subsidiary: company.US}
	if r.to, err = parseDay("dateTo", request.DateTo); err != nil {
		return r, err
	}
	if listing.AsOf && request.DateFrom == "" {
		r.from = company.Day(r.to.Year(), time.January, 1)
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
	if r.subsidiary = *request.SubsidiaryID; r.subsidiary != company.Consolidated && company.Find(c.Subsidiaries, r.subsidiary) == nil {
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

// covers reports whether a transaction belongs to the subsidiary or view.
func (r run) covers(t *company.Transaction) bool {
	return r.subsidiary == company.Consolidated || r.subsidiary == t.Subsidiary
}

// translate returns a transaction's base amount in the report's currency, at a day's rate.
func (r run) translate(t *company.Transaction, base company.Cents, day time.Time) company.Cents {
	return r.Rate(r.BaseCurrency(t.Subsidiary), r.BaseCurrency(r.subsidiary), day).Convert(base)
}

// span is the days that one column covers.
type span struct {
	Column
	from, to time.Time
}

// spans returns the columns of a statement. The last covers the whole run.
func (r run) spans() []span {
	column := func(id string) Column { return Column{ID: id, Label: "Amount", Path: id} }
	months := r.monthsAColumn
	if months == 0 {
		return []span{{column("Amount"), r.from, r.to}}
	}
	var spans []span
	for from := r.from; !from.After(r.to); {
		nth := (int(from.Month())-1)/months + 1
		name, next := fmt.Sprintf("%d-%d", from.Year(), nth), company.Day(from.Year(), time.Month(nth*months+1), 1)
		if months == 1 {
			name = from.Format("2006-01")
		}
		to := next.AddDate(0, 0, -1)
		if to.After(r.to) {
			to = r.to
		}
		spans, from = append(spans, span{column(name + " > Amount"), from, to}), next
	}
	return append(spans, span{column("empty > Amount"), r.from, r.to})
}
