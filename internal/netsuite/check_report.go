package netsuite

import (
	"context"
	"maps"
	"strconv"
	"strings"
	"time"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
)

func checkReport(ctx context.Context, request *guard.Request, args guard.Args) (guard.Decision, error) {
	in := inspect(ctx, request, args)
	arguments := catalog.ReportArguments()
	var names []string
	for _, argument := range arguments {
		names = append(names, argument.Name)
	}
	in.respell(names...)
	for _, argument := range arguments {
		if in.given(argument.Name) {
			in.reportValue(argument)
		}
	}
	reports := in.section(catalog.Reports)
	report, _ := reports.Find(in.id("reportId"))
	for _, argument := range arguments {
		switch given := in.given(argument.Name); {
		case !given && argument.RequiredBy(report):
			in.missingFromReport(argument, reports, report)
		case given && report.IsNot(argument.Needs):
			in.warn("unsupported-option", "The report %s does not support %s, so its figures may not reflect it.", cite(report.Name), argument.Name)
		}
	}
	in.reportAsAWhole(reports, report)
	return in.decision()
}

// id returns a number argument as the cache spells ids, or "".
func (in *inspection) id(name string) string {
	if number, ok := in.args.Int(name); ok {
		return strconv.Itoa(number)
	}
	return ""
}

func (in *inspection) reportValue(argument catalog.Argument) {
	switch name := argument.Name; {
	case argument.Type == catalog.Number:
		in.listedID(name, in.section(argument.Among))
	case argument.Type == catalog.Date:
		in.reportDate(name)
	case argument.Type == catalog.Boolean:
		if truth, err := strconv.ParseBool(in.text(name)); err == nil {
			repaired := maps.Clone(in.args)
			repaired[name] = strconv.AppendBool(nil, truth)
			in.repair(name, repaired, "the tool takes a boolean")
		}
	case name == "range":
		in.reportRange()
	case name == "taxCashBasisMode":
		in.cashBasis()
	}
}

// listedID checks an argument that takes the number of an entry in a list.
func (in *inspection) listedID(name string, list catalog.List) {
	if in.wantNumber(name) {
		if _, listed := list.Find(in.id(name)); !listed && list.Cached() {
			in.warn("unknown-id", "%s %s is not among the cached %s. %s If it is new, %s.",
				name, in.id(name), list.Noun(), in.suggest(list, ""), in.cache.HowToFetch(list.Key))
		}
		return
	}
	entry, named := list.Named(in.text(name))
	if number, err := strconv.Atoi(entry.ID); named && err == nil && list.Fresh() {
		in.repair(name, in.args.WithInt(name, number), "the tool takes the id, and only this one has that name")
		return
	}
	in.deny("argument-type", "%s must be an id, as a number. %s", name, in.suggest(list, in.text(name)))
}

// reportDate repairs the spellings that can mean only one day.
func (in *inspection) reportDate(name string) {
	text := in.text(name)
	for _, layout := range []string{"2006-1-2", "2006/1/2", "20060102", "2006-01-02T15:04:05", "2 Jan 2006", "2-Jan-2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006"} {
		if day, err := time.Parse(layout, text); err == nil {
			in.repairText(name, day.Format(time.DateOnly), "reports take YYYY-MM-DD")
			return
		}
	}
	const year = len("2006-")
	if len(text) == len(time.DateOnly) && text[year-1] == '-' {
		in.deny("report-date", "%s %s is no day of the calendar.", name, cite(text))
		return
	}
	in.warn("report-date", "%s is not written YYYY-MM-DD, so NetSuite may refuse it or read another day.", name)
}

func (in *inspection) reportRange() {
	given := strings.ToLower(in.text("range"))
	for _, known := range []string{"month", "quarter"} {
		if given == known || given == known+"s" || given == known+"ly" {
			in.repairText("range", known, "NetSuite silently ignores any other spelling")
			return
		}
	}
	in.warn("report-range", `NetSuite is known to heed only range "month" and "quarter". With %s, expect one total column.`, cite(in.text("range")))
}

func (in *inspection) cashBasis() {
	const name = "taxCashBasisMode"
	switch strings.ToUpper(strings.Trim(string(in.args[name]), `" `)) {
	case "T", "TRUE":
		in.repairText(name, "T", "the tool takes T, F or NEXUS")
	case "F", "FALSE":
		in.repairText(name, "F", "the tool takes T, F or NEXUS")
	case "NEXUS":
		in.repairText(name, "NEXUS", "the tool takes T, F or NEXUS")
		in.require("nexusId", "a number, with taxCashBasisMode NEXUS")
	default:
		in.deny("argument-type", `%s must be "T", "F" or "NEXUS".`, name)
	}
}

func (in *inspection) missingFromReport(argument catalog.Argument, reports catalog.List, report catalog.Entry) {
	const rule, lacks = "missing-argument", "The report %s needs %s (%s). %s"
	switch argument.Name {
	case "reportId", "dateTo":
		in.require(argument.Name, argument.Type)
		return
	case "dateFrom":
		in.denyBy(reports, rule, lacks, cite(report.Name), argument.Name, argument.Type, "It covers a range of days.")
		return
	}
	// A subsidiary or a second book is needed only where the account has one.
	choices := in.section(argument.Among)
	switch {
	case !choices.Cached():
		in.warn(rule, "The report %s needs %s (%s) if the account has %s. %s", cite(report.Name), argument.Name, argument.Type, choices.Noun(), in.suggest(choices, ""))
	case choices.Count > 1 || choices.Count == 1 && argument.Among == catalog.Subsidiaries:
		in.denyBy(reports, rule, lacks, cite(report.Name), argument.Name, argument.Type, in.suggest(choices, ""))
	}
}

// reportAsAWhole checks what no single argument shows.
func (in *inspection) reportAsAWhole(reports catalog.List, report catalog.Entry) {
	from, fromErr := time.Parse(time.DateOnly, in.text("dateFrom"))
	to, toErr := time.Parse(time.DateOnly, in.text("dateTo"))
	if fromErr == nil && toErr == nil && from.After(to) {
		const reversed = "dateFrom is after dateTo, so the range holds no day."
		if report.IsNot(catalog.AsOf) && reports.Fresh() {
			in.deny("report-date", reversed)
		} else {
			in.warn("report-date", reversed)
		}
	}
	if strings.HasPrefix(in.id("subsidiaryId"), "-") && report.IsNot(catalog.SupportsConsolidation) && !report.IsNot(catalog.HasSubsidiaryFilter) {
		in.warn("unsupported-option", "The report %s does not support consolidation. Run it for each subsidiary.", cite(report.Name))
	}
	if book := in.id("book"); book != "" && book != "1" && !report.IsNot(catalog.SupportsBook) {
		in.warn("report-book", "A report has been seen to ignore `book` and give the default book's figures. Compare with a run without it before you label them.")
	}
}
