package ledger

import (
	"slices"
	"time"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
)

// Window is a span as the ledger reads it. With no From, it reaches back to the first posting.
type Window resolve.Span

func (w Window) span() resolve.Span { return resolve.Span(w) }

func (w Window) isCumulative() bool { return w.From.IsZero() }

// isClosed reports whether its figures are final. Those of days never are: a late document can be dated in them.
func (w Window) isClosed() bool { return !w.ByDate && w.span().Closed() }

// dated is the same days, taken as the connector's reports take them.
func (w Window) dated() Window {
	w.ByDate = true
	return w
}

// reportedPeriod is the id of the period whose current rate holds at the window's end.
func (w Window) reportedPeriod() string {
	for _, period := range slices.Backward(w.Periods) {
		if !w.ByDate || period.Span == catalog.Month {
			return period.ID
		}
	}
	return ""
}

func (w Window) dateCondition() string {
	if w.isCumulative() {
		return "t.trandate <= " + sqlDay(w.To)
	}
	return "t.trandate BETWEEN " + sqlDay(w.From) + " AND " + sqlDay(w.To)
}

// windowCondition picks a window's documents.
func (l *Ledger) windowCondition(w Window) string {
	if w.ByDate {
		return w.dateCondition()
	}
	return anyOf(l.inPeriods(periodIDs(w.Periods))...)
}

func (l *Ledger) postingPeriods() []catalog.Period {
	return slices.DeleteFunc(slices.Clone(l.Calendar.Periods), func(p catalog.Period) bool { return !p.Posting() })
}

// periodsOver returns the posting periods that share a day with a window.
func (l *Ledger) periodsOver(w Window) []catalog.Period {
	return slices.DeleteFunc(l.postingPeriods(), func(p catalog.Period) bool { return p.From.After(w.To) || p.To.Before(w.From) })
}

// upTo is everything through the end of a window.
func (l *Ledger) upTo(w Window) Window {
	w.From = time.Time{}
	if w.ByDate {
		w.Periods = l.periodsOver(w)
	} else {
		w.Periods = l.calendar.Through(w.span())
	}
	return w
}

// yearTo is the fiscal year up to the end of a window.
func (l *Ledger) yearTo(w Window) Window {
	if len(w.Periods) == 0 {
		return calendarYearTo(w)
	}
	year, sofar := l.calendar.YearOf(w.Periods[len(w.Periods)-1]), resolve.IDSet(periodIDs(l.upTo(w).Periods))
	w.From, w.Notes = year.From, year.Notes
	w.Periods = slices.DeleteFunc(slices.Clone(year.Periods), func(p catalog.Period) bool { return !sofar[p.ID] })
	return w
}

// calendarYearTo is the year that the connector's reports may take in place of the fiscal one.
func calendarYearTo(w Window) Window {
	w.From = time.Date(w.To.Year(), time.January, 1, 0, 0, 0, 0, time.UTC)
	return w.dated()
}

// partsOf divides a window into its months, quarters or years.
func (l *Ledger) partsOf(w Window, by resolve.Dimension) []Window {
	var wholes []resolve.Span
	var groups [][]catalog.Period
	for _, period := range w.Periods {
		whole := l.calendar.Of(period)
		switch {
		case w.ByDate && period.Span != catalog.Month:
			continue
		case by == resolve.Quarter:
			whole = l.calendar.QuarterOf(period)
		case by == resolve.Year:
			whole = l.calendar.YearOf(period)
		}
		if by == resolve.Month || len(wholes) == 0 || wholes[len(wholes)-1].Name != whole.Name {
			wholes, groups = append(wholes, whole), append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], period)
	}
	parts := make([]Window, len(groups))
	for i, periods := range groups {
		parts[i] = Window(wholes[i])
		if len(periods) < len(wholes[i].Periods) {
			parts[i] = Window(l.calendar.Of(periods...))
			parts[i].Label = wholes[i].Label + " (" + parts[i].Label + ")"
		}
		if !w.ByDate {
			continue
		}
		parts[i].ByDate = true
		// The parts leave out no day, even one that no period holds.
		parts[i].From = w.From
		if i > 0 {
			parts[i].From = parts[i-1].To.AddDate(0, 0, 1)
		}
		if i == len(groups)-1 {
			parts[i].To = w.To
		}
	}
	return parts
}

func periodIDs(periods []catalog.Period) []string {
	ids := make([]string, len(periods))
	for i, period := range periods {
		ids[i] = period.ID
	}
	return ids
}
