package ledger

import (
	"context"
	"time"

	"nsx/internal/netsuite/catalog"
)

// firstMonthOf returns the month that begins a subsidiary's fiscal year, where the periods
// leave that open: the account has several calendars, or the role cannot read them. Otherwise it is 0.
func (l *Ledger) firstMonthOf(ctx context.Context, subsidiary catalog.Subsidiary) (time.Month, error) {
	if !l.hasSubsidiaries() || len(l.Calendar.FiscalYearStarts(l.Today)) == 1 {
		return 0, nil
	}
	calendars := l.ask(query{
		purpose: "fiscal calendars", tables: []string{"subsidiary", "fiscalcalendar"}, closed: true,
		from: "subsidiary s JOIN fiscalcalendar c ON c.id = s.fiscalcalendar", keys: []field{{"s.id", "id"}, {"c.fiscalmonth", "fiscalmonth"}},
	})
	if err := l.fetch(ctx); err != nil {
		return 0, err
	}
	// If they cannot be read, the calendar says which year it assumes.
	for row := range calendars.records {
		if month, err := time.Parse("Jan", row.text("fiscalmonth")); err == nil && row.text("id") == subsidiary.ID {
			return month.Month(), nil
		}
	}
	return 0, nil
}
