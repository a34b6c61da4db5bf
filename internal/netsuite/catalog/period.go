package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
)

// Span is the length of a period. Only Month and Adjustment take postings.
type Span string

// The spans. A posting period counts as a month whatever its length.
const (
	Month      Span = "month"
	Adjustment Span = "adjustment"
	Quarter    Span = "quarter"
	Year       Span = "year"
)

// Period is an accounting period.
type Period struct {
	ID   string
	Name string
	Span Span
	// From and To are its first and last day, at midnight UTC.
	From, To time.Time
	Closed   bool
}

// Open reports whether the period is an ordinary one that still takes postings.
func (p Period) Open() bool { return p.Span == Month && !p.Closed }

// Holds reports whether a day, at midnight UTC, falls in the period.
func (p Period) Holds(day time.Time) bool { return !day.Before(p.From) && !day.After(p.To) }

// Calendar is the account's periods, earliest first.
type Calendar struct {
	List
	Periods []Period
}

// Calendar returns the cached periods. It has none if they were never fetched.
func (c Cache) Calendar(ctx context.Context) (Calendar, error) {
	list, err := c.Load(ctx, Periods)
	calendar := Calendar{List: list}
	for _, entry := range list.Entries() {
		period := Period{ID: entry.ID, Name: entry.Name, Span: Span(entry.Type), Closed: entry.Is(Closed)}
		from, to, _ := strings.Cut(entry.Detail, " ")
		period.From, _ = time.Parse(time.DateOnly, from) // checked before it was stored
		period.To, _ = time.Parse(time.DateOnly, to)
		calendar.Periods = append(calendar.Periods, period)
	}
	slices.SortStableFunc(calendar.Periods, func(a, b Period) int { return cmp.Or(a.From.Compare(b.From), b.To.Compare(a.To)) })
	return calendar, err
}

// MonthOf returns the ordinary posting period that holds a day.
func (c Calendar) MonthOf(day time.Time) (Period, bool) {
	for _, period := range c.Periods {
		if period.Span == Month && period.Holds(day) {
			return period, true
		}
	}
	return Period{}, false
}
