package company

import (
	"fmt"
	"slices"
	"time"
)

// The calendar years in which every company trades.
const (
	FirstYear = 2025
	LastYear  = 2026

	months     = (LastYear - FirstYear + 1) * 12
	openMonths = 2
)

// Span is the length of a period.
type Span int

// Only months take postings.
const (
	Month Span = iota
	Quarter
	Year
)

// Period is an accounting period, named like "Mar 2026", "Q1 2026" or "FY 2026".
// Quarters and years are named after the calendar year in which the fiscal year ends.
type Period struct {
	Named
	Span   Span
	Parent int
	// Start and End are its first and last day.
	Start, End time.Time
	// Adjust is set on an adjustment period: a Month that overlaps the last day of a year.
	Adjust bool
	// Closed periods have every lock, and the day that they were closed on.
	Closed                                       bool
	ClosedOn                                     time.Time
	APLocked, ARLocked, PayrollLocked, AllLocked bool
}

// Day returns the start of a day, as the company's dates are kept.
func Day(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// Holds reports whether a day lies in the period.
func (p *Period) Holds(day time.Time) bool { return !day.Before(p.Start) && !day.After(p.End) }

// Period returns the period of the given length that holds a day, or nil. It is never an adjustment period.
func (c *Company) Period(span Span, day time.Time) *Period {
	for _, period := range c.Periods {
		if period.Span == span && !period.Adjust && period.Holds(day) {
			return period
		}
	}
	return nil
}

// Months returns the months in order of date, without adjustment periods.
func (c *Company) Months() []*Period {
	months := slices.DeleteFunc(slices.Clone(c.Periods), func(p *Period) bool { return p.Span != Month || p.Adjust })
	slices.SortFunc(months, func(a, b *Period) int { return a.Start.Compare(b.Start) })
	return months
}

// YearStart returns the first day of the fiscal year that holds a day.
func (c *Company) YearStart(day time.Time) time.Time {
	if day.Month() < c.FiscalMonth {
		return Day(day.Year()-1, c.FiscalMonth, 1)
	}
	return Day(day.Year(), c.FiscalMonth, 1)
}

// addYears adds the fiscal years that start in the given calendar years. Ids follow that order.
func (c *Company) addYears(years ...int) {
	for _, year := range years {
		first := Day(year, c.FiscalMonth, 1)
		last := first.AddDate(1, 0, -1)
		whole := c.addPeriod(Year, last.Format("FY 2006"), 0, first, last)
		for nth := range 4 {
			start := first.AddDate(0, 3*nth, 0)
			quarter := c.addPeriod(Quarter, fmt.Sprintf("Q%d %d", nth+1, last.Year()), whole.ID, start, start.AddDate(0, 3, -1))
			for range 3 {
				c.addPeriod(Month, start.Format("Jan 2006"), quarter.ID, start, start.AddDate(0, 1, -1))
				start = start.AddDate(0, 1, 0)
			}
		}
	}
}

func (c *Company) addPeriod(span Span, name string, parent int, start, end time.Time) *Period {
	const daysToClose = 9
	p := &Period{Named: Named{101 + len(c.Periods), name}, Span: span, Parent: parent, Start: start, End: end}
	if end.Before(Day(FirstYear, 1+months-openMonths, 1)) {
		p.Closed, p.ClosedOn = true, end.AddDate(0, 0, daysToClose)
		p.APLocked, p.ARLocked, p.PayrollLocked, p.AllLocked = true, true, true, true
	}
	c.Periods = append(c.Periods, p)
	return p
}
