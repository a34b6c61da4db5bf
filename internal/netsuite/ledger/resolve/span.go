package resolve

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"nsx/internal/netsuite/catalog"
)

const (
	dayLayout   = "2 Jan 2006"
	monthLayout = "Jan 2006"
)

// Span is a run of posting periods, or of days.
type Span struct {
	// Name spells out what its own name leaves open: "Q3 FY2027 (Oct to Dec 2026)".
	Name string
	// Label is the short name: "Q3 FY2027".
	Label string
	// Periods are in order, adjustment periods too. If ByDate is set, they are those that the days touch.
	Periods  []catalog.Period
	From, To time.Time
	// ByDate is set if days were asked for, so that a transaction's date counts and not its period.
	ByDate, OneDay bool
	// Notes say how the words were read, where a reader might expect otherwise.
	Notes []string
	// LeftOut is the adjustment period that follows, if there is one.
	LeftOut catalog.Period

	// whole is set for a fiscal quarter or year.
	whole catalog.Span
}

// IDs returns the ids of the periods.
func (s Span) IDs() (ids []string) {
	for _, period := range s.Periods {
		ids = append(ids, period.ID)
	}
	return ids
}

// Closed reports whether every period is known to be closed.
func (s Span) Closed() bool {
	return len(s.Periods) > 0 && !slices.ContainsFunc(s.Periods, func(p catalog.Period) bool { return !p.Closed })
}

// State is "closed", "open", "state unknown", or names the periods that are open.
func (s Span) State() string {
	open := filter(s.Periods, func(p catalog.Period) bool { return !p.Closed })
	switch {
	case len(s.Periods) == 0 || s.Periods[0].Inferred:
		return "state unknown"
	case len(open) == 0:
		return "closed"
	case len(open) == len(s.Periods):
		return "open"
	case slices.Equal(open, s.Periods[len(s.Periods)-len(open):]):
		return runName(open) + " open"
	}
	var names []string
	for _, period := range open {
		names = append(names, period.Name)
	}
	return strings.Join(names, ", ") + " open"
}

func (s Span) months() []catalog.Period { return filter(s.Periods, isMonth) }

func (s Span) holds(day time.Time) bool { return !day.Before(s.From) && !day.After(s.To) }

func (s Span) noting(notes ...string) Span {
	for _, note := range notes {
		if !slices.Contains(s.Notes, note) {
			s.Notes = append(slices.Clip(s.Notes), note)
		}
	}
	return s
}

// called gives a run of periods a name of its own.
func (s Span) called(label string) Span {
	if s.whole == catalog.Quarter {
		label = markedFiscal(label, middle(s.From, s.To))
	}
	s.Label, s.Name = label, label+" ("+daysName(s.From, s.To)+")"
	return s
}

// markedFiscal turns "Q2 2027" into "Q2 FY2027", unless that is also the calendar's quarter of a day in it.
func markedFiscal(label string, day time.Time) string {
	quarter, year, _ := strings.Cut(label, " ")
	if !isOneOf(quarter, "q1|q2|q3|q4") || !isDigits(year) || label == fmt.Sprintf("Q%d %d", (day.Month()+2)/3, day.Year()) {
		return label
	}
	return quarter + " FY" + year
}

func isMonth(p catalog.Period) bool { return p.Span == catalog.Month }

// Of returns the span of some posting periods, given in order.
func (Calendar) Of(periods ...catalog.Period) Span {
	if len(periods) == 0 {
		return Span{}
	}
	span := Span{Periods: periods, Label: runName(periods), From: periods[0].From}
	for _, period := range periods {
		span.To = Later(span.To, period.To)
	}
	span.Name = span.Label
	if !span.From.IsZero() && (!isNamedForItsDays(periods[0]) || !isNamedForItsDays(periods[len(periods)-1])) {
		return span.called(span.Label)
	}
	return span
}

// Days returns the span of the days from one to another.
func (c Calendar) Days(from, to time.Time) Span {
	name := from.Format(dayLayout)
	if !from.Equal(to) {
		name += " to " + to.Format(dayLayout)
	}
	touched := filter(c.posting, func(p catalog.Period) bool { return !p.To.Before(from) && !p.From.After(to) })
	return Span{Name: name, Label: name, Periods: touched, From: from, To: to, ByDate: true, OneDay: from.Equal(to)}
}

func runName(periods []catalog.Period) string {
	first, last := periods[0], periods[len(periods)-1]
	switch {
	case len(periods) == 1:
		return cmp.Or(first.Name, "period "+first.ID)
	case isNamedForItsDays(first) && isNamedForItsDays(last):
		return daysName(first.From, last.To)
	}
	return first.Name + " to " + last.Name
}

func isNamedForItsDays(p catalog.Period) bool {
	return areWholeMonths(p.From, p.To) && p.From.Month() == p.To.Month() &&
		isOneOf(p.Name, p.From.Format("Jan 2006|January 2006|2006-01"))
}

func daysName(from, to time.Time) string {
	switch {
	case from.Equal(to):
		return from.Format(dayLayout)
	case !areWholeMonths(from, to):
		return from.Format(dayLayout) + " to " + to.Format(dayLayout)
	case monthsFrom(from, to) == 1:
		return from.Format(monthLayout)
	case from.Year() == to.Year():
		return from.Format("Jan") + " to " + to.Format(monthLayout)
	}
	return from.Format(monthLayout) + " to " + to.Format(monthLayout)
}

func date(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

func dayBefore(day time.Time) time.Time { return day.AddDate(0, 0, -1) }

func monthEnd(day time.Time) time.Time { return date(day.Year(), day.Month()+1, 0) }

func areWholeMonths(from, to time.Time) bool { return from.Day() == 1 && to.Equal(monthEnd(to)) }

// monthsFrom counts calendar months, both ends included.
func monthsFrom(from, to time.Time) int {
	return (to.Year()-from.Year())*12 + int(to.Month()-from.Month()) + 1
}

// daysFrom counts days, both ends included.
func daysFrom(from, to time.Time) int { return int(to.Sub(from)/(24*time.Hour)) + 1 }

func middle(from, to time.Time) time.Time { return from.AddDate(0, 0, daysFrom(from, to)/2) }

// monthsBefore keeps a month's last day the last, and never spills into the next month.
func monthsBefore(day time.Time, months int) time.Time {
	last := monthEnd(date(day.Year(), day.Month()-time.Month(months), 1))
	if day.Equal(monthEnd(day)) || day.Day() > last.Day() {
		return last
	}
	return date(last.Year(), last.Month(), day.Day())
}

// Later returns the later of two days.
func Later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// Earlier returns the earlier of two days.
func Earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
