package ops

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/tool"
	"nsx/internal/table"
)

// show lays out the hits in a list with the columns that suit its section.
func (l lookup) show(ctx context.Context, list catalog.List, hits []catalog.Entry) (*table.Table, error) {
	switch list.Section {
	case catalog.Reports:
		return l.showReports(ctx, hits)
	case catalog.Searches:
		return l.showSearches(hits), nil
	case catalog.Subsidiaries:
		return l.showSubsidiaries(ctx, hits)
	case catalog.Periods:
		return l.showPeriods(ctx, hits)
	case catalog.Books:
		return l.showBooks(ctx, hits)
	case catalog.Currencies:
		return l.showCurrencies(ctx, hits)
	case catalog.Accounts:
		return showAccounts(hits), nil
	case catalog.Departments, catalog.Classes, catalog.Locations:
		return showSegments(hits), nil
	case catalog.BudgetCategories:
		return showBudgetCategories(hits), nil
	case catalog.Session:
		return listing(hits, func(e catalog.Entry) []string { return []string{e.ID, e.Name, e.Detail} }, "account_id", "environment", "version"), nil
	case catalog.Fields, catalog.RecordFields:
		return l.showFields(list, hits), nil
	case catalog.Tables, catalog.RecordTypes:
		answer := listing(hits, func(e catalog.Entry) []string { return []string{e.ID, e.Name} }, "name", "title")
		if list.Section == catalog.Tables && len(hits) > 0 {
			answer.Notes = []string{fmt.Sprintf("Query a table with %s (sqlQuery: string). For its columns: %s.", l.prefix+tool.SuiteQL, l.cache.HowToLookUp(catalog.Fields.Of(hits[0].ID)))}
		}
		return answer, nil
	case catalog.Approvals:
		return listing(hits, func(e catalog.Entry) []string {
			return []string{e.ID, strconv.FormatBool(e.Is(catalog.Approved))}
		}, "type", "uses_approvals"), nil
	}
	return listing(hits, func(e catalog.Entry) []string { return []string{e.ID, e.Name} }, "id", "name"), nil
}

func listing[T any](items []T, cells func(T) []string, columns ...string) *table.Table {
	rows := make([][]string, len(items))
	for i, item := range items {
		rows[i] = cells(item)
	}
	return table.OfText(columns, rows...)
}

func (l lookup) showReports(ctx context.Context, hits []catalog.Entry) (*table.Table, error) {
	subsidiaries, err := l.cache.Load(ctx, catalog.Subsidiaries)
	if err != nil {
		return nil, err
	}
	arguments := slices.DeleteFunc(catalog.ReportArguments(), func(a catalog.Argument) bool {
		return a.Among == catalog.Reports || a.Among == catalog.Subsidiaries && subsidiaries.Cached() && subsidiaries.Count == 0
	})
	answer := listing(hits, func(report catalog.Entry) []string {
		required, _ := split(arguments, report)
		return []string{report.ID, report.Name, l.prefix + tool.Report + " reportId=" + report.ID, typed(required)}
	}, "id", "title", "call", "also_required")
	if len(hits) == 0 {
		return answer, nil
	}
	required, optional := split(arguments, hits[0])
	note := fmt.Sprintf("For the first hit, call %s with %s.", l.prefix+tool.Report, reportCall(hits[0], required))
	if optional != nil {
		note += " Optional: " + typed(optional) + "."
	}
	answer.Notes = []string{note}
	if hits[0].Is(catalog.HasSubsidiaryFilter) && subsidiaries.Count > 0 {
		answer.Notes = append(answer.Notes, l.subsidiaryChoices(subsidiaries))
	}
	return answer, nil
}

// split returns the arguments that a report needs, and the others that it heeds.
func split(arguments []catalog.Argument, report catalog.Entry) (required, optional []catalog.Argument) {
	for _, argument := range arguments {
		if argument.RequiredBy(report) {
			required = append(required, argument)
		} else if report.Is(argument.Needs) {
			optional = append(optional, argument)
		}
	}
	return required, optional
}

func typed(arguments []catalog.Argument) string {
	var named []string
	for _, argument := range arguments {
		named = append(named, argument.Name+": "+argument.Type)
	}
	return strings.Join(named, ", ")
}

func reportCall(report catalog.Entry, required []catalog.Argument) string {
	members := []string{`"reportId":` + table.Cell(report.ID, citedWidth)}
	for _, argument := range required {
		value := "<" + argument.Type + ">"
		if argument.Type == catalog.Date {
			value = strconv.Quote(argument.Type)
		}
		members = append(members, fmt.Sprintf("%q:%s", argument.Name, value))
	}
	return "{" + strings.Join(members, ",") + "}"
}

// subsidiaryChoices spares a second look-up where the subsidiaries are few.
func (l lookup) subsidiaryChoices(subsidiaries catalog.List) string {
	const few = 8
	if subsidiaries.Count > few {
		return fmt.Sprintf("For a subsidiaryId, see %s.", l.cache.HowToLookUp(subsidiaries.Key))
	}
	return "subsidiaryId is one of: " + idsAndNames(subsidiaries.Entries()) + "."
}

func idsAndNames(entries []catalog.Entry) string {
	var named []string
	for _, entry := range entries {
		named = append(named, table.Cell(entry.ID, citedWidth)+" "+table.Quote(entry.Name, citedWidth))
	}
	return strings.Join(named, ", ")
}

func (l lookup) showSearches(hits []catalog.Entry) *table.Table {
	answer := listing(hits, func(search catalog.Entry) []string {
		call := l.prefix + tool.SavedSearch + " searchId=" + search.ID
		if needed := catalog.SearchType(search.Type); needed != "" {
			call += " type=" + needed
		}
		return []string{search.ID, search.Name, search.Type, call}
	}, "id", "title", "record_type", "call")
	if len(hits) > 0 {
		args := guard.Args{}.WithText("searchId", hits[0].ID)
		if needed := catalog.SearchType(hits[0].Type); needed != "" {
			args = args.WithText("type", needed)
		}
		answer.Notes = []string{fmt.Sprintf("For the first hit, call %s with %s. searchId and type are strings. Optional: range_start: number, range_end: number.", l.prefix+tool.SavedSearch, args.JSON())}
	}
	return answer
}

func (l lookup) showFields(list catalog.List, hits []catalog.Entry) *table.Table {
	answer := listing(hits, func(e catalog.Entry) []string { return []string{e.ID, e.Type, e.Name, e.Detail} }, "name", "type", "title", "joins")
	if asked, _ := catalog.ParseSection(l.What); asked != list.Section { // it was parsed to find the list
		answer.Notes = []string{fmt.Sprintf("These are the record type's fields. The SuiteQL table's may differ; for those, %s.", l.cache.HowToFetch(catalog.Fields.Of(list.Subject)))}
	} else if list.Section == catalog.Fields && list.Count > 0 && len(hits) == 0 {
		answer.Notes = []string{"NetSuite leaves some working columns out of its metadata, so a one-row query is the last word."}
	}
	return answer
}
