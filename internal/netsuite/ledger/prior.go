package ledger

import (
	"fmt"
	"slices"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
)

// findPriors gives each part the window that it is compared with.
func (w *work) findPriors() error {
	before := w.calendar.Prior
	if w.scope.Compare == PriorYear {
		before = w.calendar.PriorYear
	}
	isSplitMovement := len(w.parts) > 1 && !w.scope.atEnd
	for _, part := range w.parts {
		prior, err := before(part.span())
		isAdjustment := len(part.Periods) == 1 && part.Periods[0].Span == catalog.Adjustment
		switch {
		case isAdjustment && isSplitMovement && (err != nil || w.scope.Compare == Prior):
			w.priors = append(w.priors, Window{}) // it holds nothing
		case isAdjustment && w.scope.atEnd && (err != nil || w.scope.Compare == Prior):
			month, _ := w.Calendar.MonthOf(part.To)
			if prior, err = before(w.calendar.Of(month)); err != nil {
				return err
			}
			w.priors = append(w.priors, Window(prior))
		case err != nil:
			return err
		default:
			w.priors = append(w.priors, Window(prior))
		}
		w.scope.Notes = append(w.scope.Notes, prior.Notes...)
	}
	w.scope.Against = w.priors[0].Name
	if len(w.parts) > 1 {
		w.scope.Against = fmt.Sprintf("the %s before", only(w.scope.By, periodDimensions())[0])
	}
	if len(w.parts) > 1 && w.scope.Compare == PriorYear {
		w.scope.Against = "a year before"
	}
	if isSplitMovement && w.scope.Compare == PriorYear && !w.scope.Window.ByDate {
		w.placeAdjustments()
	}
	return nil
}

// placeAdjustments adds an adjustment period that only the prior year has to the part that it follows, so that the parts add up to that year.
func (w *work) placeAdjustments() {
	whole, _ := w.calendar.PriorYear(w.scope.Window.span()) // its parts were found
	placed := resolve.IDSet(periodIDs(w.wholePrior().Periods))
	for _, period := range whole.Periods {
		for i := len(w.priors) - 1; i >= 0 && !placed[period.ID]; i-- {
			if prior := w.priors[i]; len(prior.Periods) > 0 && !prior.From.After(period.From) {
				w.priors[i], placed[period.ID] = Window(w.calendar.Of(append(slices.Clip(prior.Periods), period)...)), true
			}
		}
	}
}

// wholePrior is all that the figures are compared with, as one window.
func (w *work) wholePrior() Window {
	priors := slices.DeleteFunc(slices.Clone(w.priors), func(prior Window) bool { return prior.To.IsZero() })
	if len(priors) == 0 {
		return w.scope.Window
	}
	if w.scope.atEnd || len(priors) == 1 {
		return priors[len(priors)-1]
	}
	var periods []catalog.Period
	for _, prior := range priors {
		periods = append(periods, prior.Periods...)
	}
	if priors[0].ByDate {
		return Window(w.calendar.Days(priors[0].From, priors[len(priors)-1].To))
	}
	return Window(w.calendar.Of(periods...))
}

// before is the window that ends just before another starts.
func (w *work) before(window Window) Window {
	last := Window{From: window.From.AddDate(0, 0, -1), To: window.From.AddDate(0, 0, -1), ByDate: true}
	last.Periods = w.periodsOver(last)
	if window.ByDate {
		return last
	}
	periods := w.postingPeriods()
	if at := slices.IndexFunc(periods, func(p catalog.Period) bool { return p.ID == window.Periods[0].ID }); at > 0 {
		return Window(w.calendar.Of(periods[at-1]))
	}
	return Window{From: last.From, To: last.To} // it has no period, so it holds nothing
}
