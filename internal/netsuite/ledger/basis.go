package ledger

import (
	"slices"
	"strings"
	"time"

	"nsx/internal/netsuite/catalog"
)

// Basis is how a report picks its postings. The zero value is what nsx assumes: by date, in the fiscal year.
type Basis struct{ ByPeriod, CalendarYear bool }

// bases lists the ways in which a report may have been made, first the one that the doctor found or else the assumed one.
func (w *work) bases(t *tie) []Basis {
	first := Basis{
		ByPeriod:     w.Findings.Disprove(catalog.ReportsByDate),
		CalendarYear: w.Findings.Disprove(catalog.ReportsByFiscalYear) && t.isPosition,
	}
	bases := []Basis{first, {ByPeriod: !first.ByPeriod, CalendarYear: first.CalendarYear}}
	if t.isPosition {
		bases = append(bases, Basis{ByPeriod: first.ByPeriod, CalendarYear: !first.CalendarYear}, Basis{ByPeriod: !first.ByPeriod, CalendarYear: !first.CalendarYear})
	}
	return bases
}

// windowOn returns what a report on some basis covers when it is asked for a window.
func (l *Ledger) windowOn(basis Basis, w Window) Window {
	switch {
	case basis.CalendarYear && basis.ByPeriod && !w.ByDate:
		january := time.Date(w.To.Year(), time.January, 1, 0, 0, 0, 0, time.UTC)
		w.Periods = slices.DeleteFunc(slices.Clone(l.upTo(w).Periods), func(p catalog.Period) bool { return p.To.Before(january) })
		w.From = january
		return w
	case basis.CalendarYear:
		return calendarYearTo(w)
	case basis.ByPeriod:
		return w
	}
	return w.dated()
}

// compareOnBases returns the first comparison that ties. If none does, it returns the
// one on the likeliest basis, with our figures on that basis.
func (w *work) compareOnBases(t *tie, posted map[string]figure, theirs reported) (proof Proof, ours map[string]figure) {
	var tied []Basis
	for i, basis := range w.bases(t) {
		other, figures := w.compareOn(basis, t, posted, theirs)
		if i == 0 || other.Verdict == Tied && tied == nil {
			proof, ours = other, figures
		}
		if other.Verdict != Tied {
			continue
		}
		tied = append(tied, basis)
		if !w.TriesEveryBasis {
			break
		}
	}
	proof.Bases = tied
	return proof, ours
}

func (w *work) compareOn(basis Basis, t *tie, posted map[string]figure, theirs reported) (Proof, map[string]figure) {
	ours := posted
	if basis != (Basis{ByPeriod: true}) {
		ours = w.ours(t, w.consolidated, w.windowOn(basis, t.window))
	}
	proof := w.compare(t, posted, ours, theirs)
	var remarks []string
	if basis.ByPeriod {
		remarks = append(remarks, "the report went by posting period")
	}
	if basis.CalendarYear {
		remarks = append(remarks, "the report starts the year in January")
	}
	if basis.CalendarYear && proof.Verdict == Tied {
		// Another start of the year is no part of what was dated outside the period.
		fiscal, _ := w.compareOn(Basis{ByPeriod: basis.ByPeriod}, t, posted, theirs)
		proof.Bridge = fiscal.Bridge
	}
	if remarks != nil {
		proof.Reason = strings.Join(remarks, ", and ")
	}
	return proof, ours
}
