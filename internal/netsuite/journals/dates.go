package journals

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/netsuite/writes"
	"nsx/internal/sheet"
)

// setDates dates a journal that names only its period on that period's last day.
func (r *resolver) setDates(j *Journal, g group) {
	day, isRead := agreed(r, g, date, r.day)
	end, hasPeriod := agreed(r, g, period, r.periodEnd)
	switch {
	case !isRead || !hasPeriod:
		return
	case day.IsZero() && end.IsZero():
		r.found.Add(j.Rows, "the journal has no date; add a column Date, or give --date")
		return
	case day.IsZero():
		day = end
	case !end.IsZero() && !r.endOfPeriod(day).Equal(end):
		r.found.Add(j.Rows, "the date %s is not in the period that the sheet names, and NetSuite goes by the date", day.Format(time.DateOnly))
	}
	j.Date = day
	j.ReverseOn, _ = agreed(r, g, reversal, func(c sheet.FileCell) (time.Time, error) { return r.reversalDay(c, day) })
}

func (r *resolver) day(c sheet.FileCell) (time.Time, error) {
	if c.Text == "" {
		return time.Time{}, nil
	}
	return r.notation.Day(c)
}

func (r *resolver) periodEnd(c sheet.FileCell) (time.Time, error) {
	if c.Text == "" {
		return time.Time{}, nil
	}
	span, err := resolve.NewCalendar(r.facts.Calendar, r.facts.Today).Span(c.Text)
	if err != nil {
		return time.Time{}, err
	}
	end := r.endOfPeriod(span.To)
	if !r.endOfPeriod(span.From).Equal(end) {
		return end, fmt.Errorf("%s is more than one period", writes.Quote(c.Text))
	}
	return end, nil
}

// endOfPeriod goes by the calendar month for a day that no period holds.
func (r *resolver) endOfPeriod(day time.Time) time.Time {
	if holding, ok := r.facts.Calendar.MonthOf(day); ok {
		return holding.To
	}
	return day.AddDate(0, 0, 1-day.Day()).AddDate(0, 1, -1)
}

// reversalDay reads a date, or a yes, which means the first day of the next period.
func (r *resolver) reversalDay(c sheet.FileCell, dated time.Time) (time.Time, error) {
	switch word := strings.ToLower(c.Text); {
	case slices.Contains([]string{"", "n", "no", "false", "none"}, word):
		return time.Time{}, nil
	case slices.Contains([]string{"y", "yes", "true", "x"}, word):
		return r.endOfPeriod(dated).AddDate(0, 0, 1), nil
	}
	day, err := r.notation.Day(c)
	if err == nil && !day.After(dated) {
		err = fmt.Errorf("the reversal date %s is not after the journal's date", day.Format(time.DateOnly))
	}
	return day, err
}

// CheckPeriods finds the journals that no open period takes. It is for those
// that are still to post, so that a sheet can be tied again after its month is closed.
func CheckPeriods(journals []Journal, calendar catalog.Calendar) (problems Problems) {
	for _, j := range journals {
		what := "date"
		if j.IsReversal {
			what = "reversal date"
		}
		switch holding, ok := calendar.MonthOf(j.Date); {
		case ok && holding.Closed:
			problems.Add(j.Rows, "the %s %s is in %s, a closed period", what, j.Date.Format(time.DateOnly), writes.Quote(holding.Name))
		case !ok && !calendar.Inferred():
			problems.Add(j.Rows, "no accounting period holds the %s %s", what, j.Date.Format(time.DateOnly))
		}
	}
	return problems
}
