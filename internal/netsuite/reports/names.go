package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// totalHeading is the connector's heading for the column that adds up the others.
const totalHeading = "empty"

// readableNames turns "2026-1 > Amount" into "2026-Q1" and "empty > Amount" into "Total".
func readableNames(columns []wireColumn) (names, doubts []string) {
	headings, labels := make([]string, len(columns)), make([]string, len(columns))
	for i, column := range columns {
		headings[i] = column.ID[:max(strings.LastIndex(column.ID, PathSeparator), 0)]
		labels[i] = column.measure()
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
		names = append(names, readable(heading))
	}
	nameUnnamed(names)
	return names, doubts
}

// measure returns what a column shows, without its heading: the Amount of "2026-01 > Amount".
func (c wireColumn) measure() string {
	parts := strings.Split(c.ID, PathSeparator)
	return readable(cmp.Or(c.Label, parts[len(parts)-1]))
}

// nameUnnamed names the net amount of a general ledger, which comes under the key "".
func nameUnnamed(names []string) {
	name := "Amount"
	if slices.Contains(names, name) {
		name = "Net Amount"
	}
	if at := slices.Index(names, ""); at >= 0 {
		names[at] = name
	}
}

// levelSeparator stands between the levels of a name, where NetSuite sends U+0001.
const levelSeparator = " : "

// readable also opens the {#Sales Orders#} that stands for a name which an account may change.
func readable(text string) string {
	if !strings.ContainsAny(text, "#\x01") {
		return text
	}
	if strings.Contains(text, "{#") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "{#", ""), "#}", "")
	}
	return strings.ReplaceAll(strings.Trim(text, "\x01"), "\x01", levelSeparator)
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
