package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/table"
)

// totalHeading is the connector's heading for the column that adds up the others.
const totalHeading = "empty"

// readableNames turns "2026-1 > Amount" into "2026-Q1" and "empty > Amount" into "Total".
func readableNames(columns []wireColumn) (names, doubts []string) {
	headings, labels := make([]string, len(columns)), make([]string, len(columns))
	for i, column := range columns {
		labels[i] = column.ID
		if at := strings.LastIndex(column.ID, PathSeparator); at >= 0 {
			headings[i], labels[i] = column.ID[:at], column.ID[at+len(PathSeparator):]
		}
		labels[i] = withoutMarkers(cmp.Or(column.Label, labels[i]))
	}
	oneMeasure := len(slices.Compact(slices.Clone(labels))) == 1
	if oneMeasure {
		doubts = nameBuckets(headings)
	}
	nameQuarters(headings)
	for i, heading := range headings {
		if heading == totalHeading {
			heading = "Total"
		}
		if heading == "" || !oneMeasure {
			heading = strings.TrimSpace(heading + " " + labels[i])
		}
		names = append(names, withoutMarkers(heading))
	}
	return names, doubts
}

// legend names the total columns both ways, since a small report is shown as it came.
func legend(amounts []*table.Column) string {
	var totals []string
	for _, c := range amounts {
		if strings.HasPrefix(c.Meaning.Source, totalHeading+PathSeparator) {
			totals = append(totals, c.Name)
		}
	}
	if len(totals) == 0 || len(totals) == len(amounts) {
		return ""
	}
	const listed = 3
	return fmt.Sprintf("%s (NetSuite's %q) already adds up the other columns.", table.List(totals, listed), totalHeading)
}

// nameBuckets tells apart an aging's columns, which all arrive as "Current".
func nameBuckets(headings []string) (doubts []string) {
	count := 0
	for count < len(headings) && headings[count] == "Current" {
		count++
	}
	usual := []string{"Current", "1-30", "31-60", "61-90", "Over 90"}
	switch {
	case count == len(usual):
		copy(headings, usual)
		return []string{"NetSuite does not name the aging buckets; the day ranges here assume its default of 30 days each."}
	case count > 1:
		for i := 1; i < count; i++ {
			headings[i] = fmt.Sprint("Bucket ", i+1)
		}
		return []string{"NetSuite does not name the aging buckets; their day ranges are unknown."}
	}
	return nil
}

// nameQuarters relies on months having two digits: 2026-01 is January, 2026-1 a quarter.
func nameQuarters(headings []string) {
	quarters := slices.Clone(headings)
	for i, heading := range headings {
		year, part, _ := strings.Cut(heading, "-")
		if len(year) != len("2026") || part == "" || strings.Trim(year+part, "0123456789") != "" {
			continue
		}
		if len(part) > 1 || part < "1" || part > "4" {
			return
		}
		quarters[i] = year + "-Q" + part
	}
	copy(headings, quarters)
}
