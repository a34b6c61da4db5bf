package tables

import (
	"strings"
	"time"

	"nsx/internal/demo/company"
)

// fiscalCalendar is the id of the one calendar that all subsidiaries share.
const fiscalCalendar = 1

func periods(c *company.Company) *Table {
	type row = *company.Period
	return table("AccountingPeriod", all(c.Periods),
		integer("id", func(p row) int { return p.ID }),
		text("periodName", func(p row) string { return p.Name }),
		ref("parent", "accountingperiod", func(p row) int { return p.Parent }),
		date("startDate", func(p row) time.Time { return p.Start }),
		date("endDate", func(p row) time.Time { return p.End }),
		flag("isYear", func(p row) bool { return p.Span == company.Year }),
		flag("isQuarter", func(p row) bool { return p.Span == company.Quarter }),
		flag("isPosting", func(p row) bool { return p.Span == company.Month }),
		flag("closed", func(p row) bool { return p.Closed }),
		flag("isAdjust", func(p row) bool { return p.Adjust }),
		never[row]("isInactive"),
		date("closedOnDate", func(p row) time.Time { return p.ClosedOn }),
		flag("allLocked", func(p row) bool { return p.AllLocked }),
		flag("apLocked", func(p row) bool { return p.APLocked }),
		flag("arLocked", func(p row) bool { return p.ARLocked }),
		flag("payrollLocked", func(p row) bool { return p.PayrollLocked }),
	)
}

func calendarTables(c *company.Company) Schema {
	type row = *company.Period
	return Schema{
		table("FiscalCalendar", all([]time.Month{c.FiscalMonth}),
			integer("id", func(time.Month) int { return fiscalCalendar }),
			text("name", func(first time.Month) string { return "Year from " + first.String() }),
			text("fiscalMonth", func(first time.Month) string { return strings.ToUpper(first.String()[:3]) }),
		),
		table("AccountingPeriodFiscalCalendars", all(c.Periods),
			ref("accountingPeriod", "accountingperiod", func(p row) int { return p.ID }),
			integer("fiscalCalendar", func(row) int { return fiscalCalendar }),
			ref("parent", "accountingperiod", func(p row) int { return p.Parent }),
		),
	}
}

func consolidatedRates(c *company.Company) *Table {
	type row = *company.ConsolidatedRate
	return table("ConsolidatedExchangeRate", all(c.ConsolidatedRates),
		integer("id", func(r row) int { return r.ID }),
		ref("postingPeriod", "accountingperiod", func(r row) int { return r.Period }),
		ref("fromSubsidiary", "subsidiary", func(r row) int { return r.From }),
		ref("toSubsidiary", "subsidiary", func(r row) int { return r.To }),
		ref("fromCurrency", "currency", func(r row) int { return c.BaseCurrency(r.From) }),
		ref("toCurrency", "currency", func(r row) int { return c.BaseCurrency(r.To) }),
		ref("accountingBook", "accountingbook", func(r row) int { return r.Book }),
		number("currentRate", func(r row) float64 { return r.Current.Float() }),
		number("averageRate", func(r row) float64 { return r.Average.Float() }),
		number("historicalRate", func(r row) float64 { return r.Historical.Float() }),
	)
}
