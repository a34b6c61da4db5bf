package writes

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/names"
	"nsx/internal/table"
)

// placement is a period that a record's date or postingPeriod names.
type placement struct {
	period catalog.Period
	// words say how: `tranDate "2026-10-31" falls in "Oct 2026"`.
	words string
}

// checkPeriod warns if a write puts a record into a closed or locked period, or changes one that is in it.
func (p *plan) checkPeriod() {
	places := placements(p.calendar, p.data, "")
	places = append(places, placements(p.calendar, p.dated, "the record's ")...)
	when := ""
	if p.calendar.Stale {
		when = " when the periods were last read"
	}
	if at := slices.IndexFunc(places, func(place placement) bool { return place.period.Closed }); at >= 0 {
		p.warn("closed-period", "%s, a closed period%s.", places[at].words, when)
	} else if at := slices.IndexFunc(places, p.isLockedOut); at >= 0 {
		p.warn("locked-period", "%s, a locked period (%s)%s. NetSuite may refuse this, or post it to the current open period.", places[at].words, places[at].period.Locks, when)
	}
}

// isLockedOut reports whether a period's locks could bind the record. One that is no sale or purchase may touch any account.
func (p *plan) isLockedOut(place placement) bool {
	locks := place.period.Locks
	switch names.PartyOf(p.recordType) {
	case names.Vendor:
		return locks.All || locks.Payables
	case names.Customer:
		return locks.All || locks.Receivables
	}
	return locks.String() != ""
}

// placements returns the periods that a record names. A date such as 3/4/2026 names two.
func placements(calendar catalog.Calendar, record *node, whose string) []placement {
	var places []placement
	chosen := record.find("postingPeriod")
	for _, period := range calendar.Periods {
		named := chosen.id() == "" && strings.EqualFold(period.Name, chosen.get("refName").word()) || strings.EqualFold(period.Name, chosen.word())
		if chosen != nil && (period.ID == chosen.id() || named) {
			places = append(places, placement{period, whose + "postingPeriod is " + quote(period.Name, nameWidth)})
		}
	}
	written := record.find("tranDate")
	periods := periodsOf(calendar, written)
	verb := "falls"
	if _, sure := table.SpellDate(written.word(), ""); !sure {
		verb = "may fall"
	}
	for _, period := range periods {
		places = append(places, placement{period, fmt.Sprintf("%stranDate %s %s in %s", whose, written.show(), verb, quote(period.Name, nameWidth))})
	}
	return places
}

// periodsOf returns the months that a date may fall in.
func periodsOf(calendar catalog.Calendar, date *node) []catalog.Period {
	var periods []catalog.Period
	for _, order := range [...]table.DateOrder{table.MonthFirst, table.DayFirst} {
		spelled := spellDate(date.word(), order)
		day, err := time.Parse(time.DateOnly, spelled[:min(len(spelled), len(time.DateOnly))])
		if period, ok := calendar.MonthOf(day); err == nil && ok {
			periods = append(periods, period)
		}
	}
	return slices.CompactFunc(periods, func(a, b catalog.Period) bool { return a.ID == b.ID })
}
