package workbook

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nsx/internal/sheet"
	"nsx/internal/table"
)

const coverColumns = 3

func coverPage(book Book, cover shared, hasCharts bool) sheet.Page {
	const commentaryLines = 7
	page := sheet.Page{Name: coverTab, Widths: []float64{40, 17, 62}}
	addTitle(&page, book.Title, book.Caption)
	addAcross(&page, sheet.Note, "Prepared on "+book.Made.UTC().Format("2 January 2006, 15:04 MST"))
	addVerdicts(&page, book)
	addFigures(&page, book)
	addSection(&page, "Commentary")
	page.Rows = append(page.Rows, sheet.Row{Look: sheet.Box, Lines: commentaryLines, Cells: []sheet.Cell{{Span: coverColumns}}})
	addChecks(&page, book)
	if len(cover.cautions)+len(cover.notes) > 0 {
		addSection(&page, "Notes")
	}
	for i, c := range cover.cautions {
		addAcross(&page, sheet.Warning, fmt.Sprintf("%d. %s (%s)", i+1, c.text, strings.Join(c.tabs, "; ")))
	}
	for _, note := range cover.notes {
		addAcross(&page, sheet.Note, note)
	}
	addContents(&page, book, cover.cautions, hasCharts)
	page.IsOnePage = len(page.Rows) <= fitOnPaper
	return page
}

func addSection(page *sheet.Page, name string) {
	page.Add(sheet.Plain)
	page.Add(sheet.Section, sheet.Cell{Value: name, Span: coverColumns})
}

// addVerdicts says first whether the figures can be relied on.
func addVerdicts(page *sheet.Page, book Book) {
	counts := map[State]int{}
	for _, check := range book.Checks {
		counts[check.State]++
	}
	var parts []string
	worst := Passed
	for _, state := range []State{Passed, NotRun, Failed} {
		if counts[state] > 0 {
			worst, parts = state, slices.Insert(parts, 0, fmt.Sprintf("%d %s", counts[state], state))
		}
	}
	if parts != nil {
		addAcross(page, worst.look(), table.Count(len(book.Checks), "check")+": "+strings.Join(parts, ", "))
	}
	var flags []string
	tabs := map[string][]string{}
	for _, s := range book.Sheets {
		if flag := s.flag(); flag != "" {
			flags, tabs[flag] = table.AppendNew(flags, flag), append(tabs[flag], s.Name)
		}
	}
	for _, flag := range flags {
		addAcross(page, sheet.Bad, flag+": "+strings.Join(tabs[flag], "; "))
	}
}

func (s State) look() sheet.Look {
	switch s {
	case Passed:
		return sheet.Good
	case Failed:
		return sheet.Bad
	}
	return sheet.Undecided
}

func addFigures(page *sheet.Page, book Book) {
	if len(book.Figures) > 0 {
		addSection(page, "Headline figures")
	}
	for _, figure := range book.Figures {
		amount := sheet.Cell{Value: table.NotAvailable, Format: sheet.MoneyFormat, IsRight: true}
		if number, err := strconv.ParseFloat(figure.Amount, 64); err == nil {
			amount.Value = number
		}
		page.Add(sheet.Ruled, sheet.Cell{Value: figure.Label}, amount, sheet.Cell{Value: figure.Currency, Indent: 1})
	}
}

func addChecks(page *sheet.Page, book Book) {
	if len(book.Checks) > 0 {
		addSection(page, "Checks")
	}
	for _, state := range []State{Failed, NotRun, Passed} {
		for _, check := range book.Checks {
			if check.State != state {
				continue
			}
			detail := detailOf(check, book.Sheets)
			page.Add(sheet.Ruled, sheet.Cell{Value: capital(check.Name)}, sheet.Cell{Value: capital(string(state)), Look: state.look()}, detail)
		}
	}
}

// detailOf points to the sheet that lists what a check found, in place of citing its first row.
func detailOf(check Check, sheets []Sheet) sheet.Cell {
	at := slices.IndexFunc(sheets, func(s Sheet) bool { return slices.Equal(check.Results, []string{s.Result.ID}) })
	count, _, citesRow := strings.Cut(check.Detail, "; the first is ")
	if at < 0 || !citesRow {
		return sheet.Cell{Value: capital(withoutScope(forReader(check.Detail))), Indent: 1}
	}
	return sheet.Cell{Value: fmt.Sprintf("%s on the sheet “%s”", count, sheets[at].Name), Link: sheets[at].Name, Indent: 1}
}

func addContents(page *sheet.Page, book Book, cautions []caution, hasCharts bool) {
	entry := func(tab, holds string) {
		page.Add(sheet.Ruled, sheet.Cell{Value: tab, Link: tab}, sheet.Cell{Value: holds, Span: coverColumns - 1})
	}
	addSection(page, "Contents")
	if hasCharts {
		entry(chartsTab, "The main figures at a glance")
	}
	for _, s := range book.Sheets {
		holds := s.caption.Title
		if c := s.caption; c.Entity != book.Caption.Entity {
			holds = joined(", ", shortTitle(holds), c.Entity, c.Currency)
		}
		if c := s.caption; holds == s.Name || !strings.HasSuffix(c.Period, book.Caption.Period) || book.Caption.Period == "" {
			holds = joined(", ", holds, c.Period)
		}
		if own, _ := s.splitWarnings(cautions); own != nil {
			holds += " (has a warning)"
		}
		entry(s.Name, holds)
	}
	entry(sourcesTab, "Where each figure came from")
}
