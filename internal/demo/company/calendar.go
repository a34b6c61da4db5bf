package company

import (
	"fmt"
	"time"
)

// The fiscal years, which are calendar years.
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
type Period struct {
	Named
	Span   Span
	Parent int
	// Start and End are its first and last day.
	Start, End time.Time
	Closed     bool
}

// Day returns the start of a day, as the company's dates are kept.
func Day(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// Period returns the period of the given length that holds a day, or nil.
func (c *Company) Period(span Span, day time.Time) *Period {
	for _, period := range c.Periods {
		if period.Span == span && !day.Before(period.Start) && !day.After(period.End) {
			return period
		}
	}
	return nil
}

func calendar() []*Period {
	var periods []*Period
	firstOpen := Day(FirstYear, 1+months-openMonths, 1)
	add := func(span Span, name string, parent int, start time.Time, length int) int {
		id, end := 101+len(periods), start.AddDate(0, length, -1)
		periods = append(periods, &Period{Named{id, name}, span, parent, start, end, end.Before(firstOpen)})
		return id
	}
	var year, quarter int
	for month := range months {
		start := Day(FirstYear, time.Month(1+month), 1)
		if month%12 == 0 {
			year = add(Year, start.Format("FY 2006"), 0, start, 12)
		}
		if month%3 == 0 {
			quarter = add(Quarter, fmt.Sprintf("Q%d %d", month%12/3+1, start.Year()), year, start, 3)
		}
		add(Month, start.Format("Jan 2006"), quarter, start, 1)
	}
	return periods
}
