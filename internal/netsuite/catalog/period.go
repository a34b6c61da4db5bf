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
	// From and To are its first and last day, at midnight UTC. An inferred period may have neither.
	From, To time.Time
	Closed   bool
	Locks    Locks
	// Year and Quarter are the ids of the fiscal year and quarter that it is part of, or "".
	Year, Quarter string
	// Inferred is set if the role cannot read the periods, so that this one was
	// found on postings. Its days are then a guess, and its state is unknown.
	Inferred bool
}

// Locks say what a period that is not closed yet no longer takes. NetSuite
// locks by subsidiary, and these are the flags of the period as a whole.
type Locks struct {
	All, Payables, Receivables, Payroll bool
	// Known is false if the periods were read without their locks.
	Known bool
}

// String lists the locks, as in "A/P, A/R". It is "" if there are none.
func (l Locks) String() string {
	if l.All {
		return "all"
	}
	var names []string
	if l.Payables {
		names = append(names, "A/P")
	}
	if l.Receivables {
		names = append(names, "A/R")
	}
	if l.Payroll {
		names = append(names, "payroll")
	}
	return strings.Join(names, ", ")
}

// Open reports whether the period is an ordinary one that is known not to be closed. It may be locked.
func (p Period) Open() bool { return p.Span == Month && !p.Closed && !p.Inferred }

// Posting reports whether transactions can belong to the period.
func (p Period) Posting() bool { return p.Span == Month || p.Span == Adjustment }

// Holds reports whether a day, at midnight UTC, falls in the period.
func (p Period) Holds(day time.Time) bool { return !day.Before(p.From) && !day.After(p.To) }

// Calendar is the account's periods by date, whatever their ids. A year or a
// quarter comes before its parts, and an adjustment period after the month that it ends in.
type Calendar struct {
	List
	Periods []Period
}

// Calendar returns the cached periods. It has none if they were never fetched.
func (c Cache) Calendar(ctx context.Context) (Calendar, error) {
	list, err := c.Load(ctx, Periods)
	calendar := Calendar{List: list}
	parents := map[string]string{}
	for _, entry := range list.Entries() {
		calendar.Periods = append(calendar.Periods, periodOf(entry))
		parents[entry.ID] = entry.attribute("parent")
	}
	slices.SortStableFunc(calendar.Periods, byDate)
	placeInYears(calendar.Periods, parents)
	return calendar, err
}

func periodOf(entry Entry) Period {
	period := Period{ID: entry.ID, Name: entry.Name, Span: Span(entry.Type), Closed: entry.Is(Closed), Inferred: entry.Is(inferred)}
	period.Locks = Locks{
		All: entry.Is(allLocked), Payables: entry.Is(payablesLocked), Receivables: entry.Is(receivablesLocked), Payroll: entry.Is(payrollLocked),
		Known: slices.ContainsFunc(lockFlags(), entry.says),
	}
	from, to, _ := strings.Cut(entry.Detail, " ")
	period.From, _ = time.Parse(time.DateOnly, from) // checked before it was stored
	period.To, _ = time.Parse(time.DateOnly, to)
	return period
}

func byDate(a, b Period) int {
	place := func(p Period) time.Time {
		if p.Span == Adjustment {
			return p.To
		}
		return p.From
	}
	rank := func(p Period) int { return slices.Index([]Span{Year, Quarter, Month, Adjustment}, p.Span) }
	return cmp.Or(place(a).Compare(place(b)), cmp.Compare(rank(a), rank(b)), b.To.Compare(a.To))
}

// placeInYears goes by each period's parents, and for want of one by its days.
func placeInYears(periods []Period, parents map[string]string) {
	bySpan := map[Span][]Period{}
	spans := map[string]Span{}
	for _, period := range periods {
		bySpan[period.Span] = append(bySpan[period.Span], period)
		spans[period.ID] = period.Span
	}
	above := func(period Period, span Span) string {
		parent := parents[period.ID]
		for _, id := range []string{parent, parents[parent]} {
			if spans[id] == span {
				return id
			}
		}
		if spans[parent] == Year {
			return "" // it is in no quarter
		}
		return onlyAround(period, bySpan[span])
	}
	for i, period := range periods {
		if period.Span != Year {
			periods[i].Year = above(period, Year)
		}
		if period.Posting() {
			periods[i].Quarter = above(period, Quarter)
		}
	}
}

// onlyAround returns the id of the one period that covers another. With several fiscal calendars there is none.
func onlyAround(part Period, wholes []Period) (id string) {
	for _, whole := range wholes {
		if !whole.Holds(part.From) || !whole.Holds(part.To) {
			continue
		}
		if id != "" {
			return ""
		}
		id = whole.ID
	}
	return id
}

// Inferred reports whether the periods were found on postings, because the role cannot read them.
func (c Calendar) Inferred() bool { return len(c.Periods) > 0 && c.Periods[0].Inferred }

// Period returns the period with an id.
func (c Calendar) Period(id string) (Period, bool) {
	at := slices.IndexFunc(c.Periods, func(p Period) bool { return p.ID == id })
	if at < 0 {
		return Period{}, false
	}
	return c.Periods[at], true
}

// PostingIn returns the months and adjustment periods of a year or a quarter, in order. A posting period gives itself.
func (c Calendar) PostingIn(whole Period) []Period {
	return slices.DeleteFunc(slices.Clone(c.Periods), func(p Period) bool {
		return !p.Posting() || !slices.Contains([]string{p.ID, p.Quarter, p.Year}, whole.ID)
	})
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

// FiscalYearStarts lists the days on which the fiscal year begins, such as "1
// April". There are several if subsidiaries keep different calendars. A start
// that the account has given up does not count.
func (c Calendar) FiscalYearStarts(today time.Time) []string {
	years := slices.DeleteFunc(slices.Clone(c.Periods), func(p Period) bool { return p.Span != Year })
	if len(years) == 0 {
		return nil
	}
	current := slices.DeleteFunc(slices.Clone(years), func(p Period) bool { return !p.Holds(today.UTC().Truncate(day)) })
	if len(current) == 0 {
		current = years[len(years)-1:]
	}
	var starts []string
	for _, year := range current {
		if start := year.From.Format("2 January"); !slices.Contains(starts, start) {
			starts = append(starts, start)
		}
	}
	return starts
}

// Open returns the open periods, earliest first. Accounts create them years ahead.
func (c Calendar) Open() []Period {
	return slices.DeleteFunc(slices.Clone(c.Periods), func(p Period) bool { return !p.Open() })
}

// Locked returns the posting periods that have a lock but are not closed yet, earliest first.
func (c Calendar) Locked() []Period {
	return slices.DeleteFunc(slices.Clone(c.Periods), func(p Period) bool { return !p.Posting() || p.Closed || p.Locks.String() == "" })
}

// LastClosed returns the latest ordinary period that is closed.
func (c Calendar) LastClosed() (Period, bool) {
	for _, period := range slices.Backward(c.Periods) {
		if period.Span == Month && period.Closed {
			return period, true
		}
	}
	return Period{}, false
}
