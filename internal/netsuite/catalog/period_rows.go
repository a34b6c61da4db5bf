package catalog

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

func lockFlags() []Flag { return []Flag{allLocked, payablesLocked, receivablesLocked, payrollLocked} }

func parsePeriods(rows []row) ([]Entry, error) {
	var entries []Entry
	for _, row := range rows {
		from, to := row["day_from"].Str, row["day_to"].Str
		closed, said := boolean(row["closed"])
		if !isDay(from) || !isDay(to) || !said && row["closed"].Type != gjson.Null {
			return nil, errShape
		}
		entry := row.entry(row.text("periodname"), lockFlags(), "parent")
		entry.Type = string(spanOf(row))
		entry.Detail = from + " " + to
		entry.set(Closed, closed)
		entries = append(entries, entry)
	}
	return entries, nil
}

func isDay(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}

func spanOf(period row) Span {
	is := func(column string) bool {
		truth, _ := boolean(period[column])
		return truth
	}
	switch {
	case is("isyear"):
		return Year
	case is("isquarter"):
		return Quarter
	case is("isadjust"):
		return Adjustment
	}
	return Month
}

// inferPeriods reads the periods that postings name.
func inferPeriods(rows []row) ([]Entry, error) {
	var entries []Entry
	for _, row := range rows {
		// The display name may carry the hierarchy: "FY 2026 : Q1 2026 : Mar 2026".
		name := LastLevel(row.text("periodname"))
		entry := Entry{ID: row.text("id"), Name: name, Type: string(Month), Detail: inferDays(name, row.text("day_from"), row.text("day_to"))}
		if strings.Contains(strings.ToLower(name), "adj") {
			entry.Type = string(Adjustment)
		}
		entry.set(inferred, true)
		entries = append(entries, entry)
	}
	return entries, nil
}

// inferDays prefers the month that a period is named after to the first and
// last date of its documents, some of which are dated outside it.
func inferDays(name, first, last string) string {
	dated := isDay(first) && isDay(last)
	if month, ok := monthNamed(name); ok {
		from, to := month.Format(time.DateOnly), month.AddDate(0, 1, -1).Format(time.DateOnly)
		// A name with the fiscal year in it can be a year away from all of its documents.
		if !dated || first <= to && last >= from {
			return from + " " + to
		}
	}
	if dated {
		return first + " " + last
	}
	return ""
}

func monthNamed(name string) (time.Time, bool) {
	words := strings.Join(wordsOf(name), " ")
	for _, layout := range []string{"Jan 2006", "January 2006", "2006 Jan", "2006 January", "2006 1", "1 2006", "Jan 06"} {
		if month, err := time.Parse(layout, words); err == nil {
			return month, true
		}
	}
	return time.Time{}, false
}
