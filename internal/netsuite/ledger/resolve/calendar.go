package resolve

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"nsx/internal/netsuite/catalog"
)

// Calendar is the account's periods as seen on one day.
type Calendar struct {
	catalog.Calendar
	Today time.Time
	// FirstMonth, if known, begins the fiscal year of the company in question. It picks
	// one of several calendars, and stands in for years that the role cannot read.
	FirstMonth time.Month

	posting []catalog.Period
}

// NewCalendar returns the calendar for the day of a moment, in that moment's own zone.
func NewCalendar(periods catalog.Calendar, now time.Time) Calendar {
	return Calendar{Calendar: periods, Today: date(now.Date()), posting: filter(periods.Periods, catalog.Period.Posting)}
}

// Through returns every posting period up to the end of a span.
func (c Calendar) Through(span Span) []catalog.Period {
	if len(span.Periods) == 0 {
		return filter(c.posting, func(p catalog.Period) bool { return !p.From.After(span.To) })
	}
	return slices.Clone(c.posting[:c.place(span.Periods[len(span.Periods)-1])+1])
}

func (c Calendar) place(period catalog.Period) int {
	return slices.IndexFunc(c.posting, func(p catalog.Period) bool { return p.ID == period.ID })
}

// between returns the posting periods from one to another.
func (c Calendar) between(first, last catalog.Period) Span {
	return c.Of(slices.Clone(c.posting[c.place(first) : c.place(last)+1])...)
}

// within returns the posting periods that lie mostly in some days.
func (c Calendar) within(from, to time.Time) []catalog.Period {
	days := Span{From: from, To: to}
	return filter(c.posting, func(p catalog.Period) bool { return days.holds(middle(p.From, p.To)) })
}

// YearOf returns the fiscal year of a posting period.
func (c Calendar) YearOf(period catalog.Period) Span {
	return c.around(catalog.Year, middle(period.From, period.To), period.Year)
}

// QuarterOf returns the fiscal quarter of a posting period. An adjustment period may be in none, and then stands for itself.
func (c Calendar) QuarterOf(period catalog.Period) Span {
	quarter := c.around(catalog.Quarter, middle(period.From, period.To), period.Quarter)
	if !slices.Contains(quarter.IDs(), period.ID) {
		return c.Of(period)
	}
	return quarter
}

// wholeOn returns the fiscal quarter or year of a day.
func (c Calendar) wholeOn(span catalog.Span, day time.Time) Span {
	month, _ := c.MonthOf(day)
	if span == catalog.Year {
		return c.around(span, day, month.Year)
	}
	return c.around(span, day, month.Quarter)
}

// around returns the quarter or year that holds a day. Of several, the company's own comes before the period's parent.
func (c Calendar) around(span catalog.Span, day time.Time, parent string) Span {
	all := filter(c.Periods, func(p catalog.Period) bool { return p.Span == span && p.Holds(day) })
	own := filter(all, c.isCompanys)
	if len(own) == 0 && span == catalog.Quarter && len(filter(c.Periods, func(p catalog.Period) bool { return p.Span == catalog.Year && p.Holds(day) })) > 0 {
		return c.quarterIn(c.wholeOn(catalog.Year, day), day)
	}
	if len(own) == 0 {
		return c.assumed(span, day)
	}
	whole := c.whole(own[max(0, slices.IndexFunc(own, func(p catalog.Period) bool { return p.ID == parent }))])
	if slices.ContainsFunc(own, func(p catalog.Period) bool { return !p.From.Equal(whole.From) }) {
		return whole.noting("The account has several fiscal calendars; this goes by " + whole.Name + ".")
	}
	return whole
}

// quarterIn divides a year that has no quarters into four runs of periods, and returns the one of a day.
func (c Calendar) quarterIn(year Span, day time.Time) Span {
	months := year.months()
	at := slices.IndexFunc(months, func(p catalog.Period) bool { return p.Holds(day) })
	if at < 0 || len(months) < 12 {
		return c.assumed(catalog.Quarter, day)
	}
	length := len(months) / 4
	passed := min(at/length, 3)
	run := months[passed*length:]
	if passed < 3 {
		run = run[:length]
	}
	quarter := c.between(run[0], run[len(run)-1])
	quarter.whole = catalog.Quarter
	return quarter.called(fmt.Sprintf("Q%d %d", passed+1, numberOfYear(catalog.Period{Name: year.Label, From: year.From, To: year.To})))
}

// isCompanys reports whether a quarter or year can be of the calendar that begins with FirstMonth.
func (c Calendar) isCompanys(whole catalog.Period) bool {
	if year, ok := c.Period(whole.Year); ok {
		whole = year
	}
	return c.FirstMonth == 0 || whole.Span != catalog.Year || firstMonthOf(whole.From) == c.FirstMonth
}

// firstMonthOf allows for a year of whole weeks, which may begin a few days early.
func firstMonthOf(start time.Time) time.Month { return start.AddDate(0, 0, 14).Month() }

func (c Calendar) whole(period catalog.Period) Span {
	periods := c.PostingIn(period)
	if len(periods) == 0 {
		periods = c.within(period.From, period.To) // its months have their parents in another calendar
	}
	return Span{Periods: periods, From: period.From, To: period.To, whole: period.Span}.called(period.Name)
}

// assumed makes up a quarter or a year that the account's periods do not give.
func (c Calendar) assumed(span catalog.Span, day time.Time) Span {
	first, isKnown := c.firstMonth()
	start := date(day.Year(), first, 1)
	if start.After(day) {
		start = start.AddDate(-1, 0, 0)
	}
	end := dayBefore(start.AddDate(1, 0, 0))
	label := fmt.Sprint("FY ", end.Year())
	if span == catalog.Quarter {
		passed := (monthsFrom(start, day) - 1) / 3
		label = fmt.Sprintf("Q%d %d", passed+1, end.Year())
		start = start.AddDate(0, 3*passed, 0)
		end = dayBefore(start.AddDate(0, 3, 0))
	}
	whole := Span{Periods: c.within(start, end), From: start, To: end, whole: span}.called(label)
	if !isKnown {
		return whole.noting("This role cannot read the fiscal years; they are taken to begin in January.")
	}
	return whole
}

func (c Calendar) firstMonth() (month time.Month, isKnown bool) {
	if c.FirstMonth != 0 {
		return c.FirstMonth, true
	}
	years := filter(c.Periods, func(p catalog.Period) bool { return p.Span == catalog.Year })
	if len(years) == 0 {
		return time.January, false
	}
	begun := filter(years, func(p catalog.Period) bool { return !p.From.After(c.Today) })
	return firstMonthOf(years[max(0, len(begun)-1)].From), true
}

// Prior returns the span of the same length just before one. Before a day comes that day of the month before.
func (c Calendar) Prior(span Span) (Span, error) {
	months := span.months()
	switch {
	case span.OneDay:
		return c.Days(monthsBefore(span.To, 1), monthsBefore(span.To, 1)), nil
	case span.ByDate && areWholeMonths(span.From, span.To):
		return c.Days(span.From.AddDate(0, -monthsFrom(span.From, span.To), 0), dayBefore(span.From)), nil
	case span.ByDate:
		return c.Days(span.From.AddDate(0, 0, -daysFrom(span.From, span.To)), dayBefore(span.From)), nil
	case span.whole != "":
		return c.present(c.wholeOn(span.whole, dayBefore(span.From)), "before "+span.Label)
	case len(months) == 0:
		return c.PriorYear(span)
	}
	count := len(months)
	if c.Inferred() && areWholeMonths(span.From, span.To) {
		count = monthsFrom(span.From, span.To) // a month with no postings is missing
	}
	return c.present(c.monthsTo(dayBefore(months[0].From), count), "before "+span.Label)
}

// PriorYear returns the same periods or days of the year before.
func (c Calendar) PriorYear(span Span) (Span, error) {
	const daysOfWholeWeeks = 364
	back := func(day time.Time) time.Time { return day.AddDate(0, 0, -daysOfWholeWeeks) }
	what := "a year before " + span.Label
	switch {
	case span.ByDate:
		return c.Days(monthsBefore(span.From, 12), monthsBefore(span.To, 12)), nil
	case span.whole != "":
		return c.present(c.wholeOn(span.whole, back(middle(span.From, span.To))), what)
	case len(span.Periods) == 0:
		return c.present(Span{}, what)
	}
	// An adjustment period lies on a boundary, so the days get some slack; then the ends are matched in kind.
	const slack = 8
	periods := c.within(back(span.From).AddDate(0, 0, -slack), back(span.To).AddDate(0, 0, slack))
	periods = trimAdjustments(periods, isMonth(span.Periods[0]), isMonth(span.Periods[len(span.Periods)-1]))
	prior := c.Of(periods...)
	if len(periods) > 0 && len(prior.months()) < len(span.months()) {
		prior = prior.noting(fewerPeriods(prior))
	}
	return c.present(prior, what)
}

func trimAdjustments(periods []catalog.Period, atStart, atEnd bool) []catalog.Period {
	for atStart && len(periods) > 0 && !isMonth(periods[0]) {
		periods = periods[1:]
	}
	for atEnd && len(periods) > 0 && !isMonth(periods[len(periods)-1]) {
		periods = periods[:len(periods)-1]
	}
	return periods
}

func fewerPeriods(span Span) string {
	return "The calendar has only " + span.Label + " of the periods that were asked for."
}

// monthsTo returns so many months, of which the last holds a day.
func (c Calendar) monthsTo(day time.Time, count int) Span {
	last, ok := c.MonthOf(day)
	var periods []catalog.Period
	if ok && !areWholeMonths(last.From, last.To) {
		months := filter(c.posting[:c.place(last)+1], isMonth)
		periods = c.between(months[max(0, len(months)-count)], last).Periods
	} else {
		periods = trimAdjustments(c.within(date(day.Year(), day.Month()-time.Month(count-1), 1), monthEnd(day)), true, true)
	}
	span := c.Of(periods...)
	if len(periods) > 0 && len(span.months()) < count {
		return span.noting(fewerPeriods(span))
	}
	return span
}

// present refuses a span that has no periods.
func (c Calendar) present(span Span, what string) (Span, error) {
	if len(span.Periods) > 0 {
		return span, nil
	}
	failure := &Error{Problem: "the calendar has no period " + cmp.Or(what, span.Name), Unknown: true}
	switch {
	case len(c.posting) == 0:
		failure.Hint = "This role sees no periods, so ask for days, as in 2026-11-01..2026-11-30"
	case c.Inferred():
		failure.Hint = "This role sees only those with postings: " + runName(c.posting)
	default:
		failure.Hint = "It runs from " + runName(c.posting)
	}
	return Span{}, failure
}
