package workbook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/results"
	"nsx/internal/sheet"
	"nsx/internal/table"
)

// The tabs that are not a result's.
const (
	coverTab   = "Cover"
	chartsTab  = "Charts"
	sourcesTab = "Sources"
)

// mostCells bounds a sheet, since it is laid out in memory.
const mostCells = 1_000_000

// fitOnPaper is the most rows that are shrunk to print on one page.
const fitOnPaper = 64

// XLSX returns the book as a workbook: a cover, any charts, its sheets, and their sources.
func XLSX(book Book) ([]byte, error) {
	book.Sheets = slices.Clone(book.Sheets)
	taken := []string{coverTab, chartsTab, sourcesTab}
	for i, s := range book.Sheets {
		if s.Table != nil && s.Table.Len()*len(s.Table.Columns) > mostCells {
			return nil, fmt.Errorf("%s has more than %s, too many for a formatted sheet; filter it first, or export it unformatted",
				s.Result.ID, table.Count(mostCells, "cell"))
		}
		book.Sheets[i] = s.captioned(book.Sources)
		book.Sheets[i].Name = sheet.TabName(s.Name, taken)
		taken = append(taken, book.Sheets[i].Name)
		book.Caption.Entity = cmp.Or(book.Caption.Entity, book.Sheets[i].caption.Entity)
	}
	cover := shared{cautions: cautionsOf(book.Sheets), notes: sharedNotes(book.Sheets)}
	charts := chartsPage(book)
	pages := []sheet.Page{coverPage(book, cover, charts.Charts != nil)}
	if charts.Charts != nil {
		pages = append(pages, charts)
	}
	for _, s := range book.Sheets {
		pages = append(pages, s.page(cover))
	}
	return sheet.Formatted(book.Title, append(pages, sourcesPage(book)))
}

func (s Sheet) page(cover shared) sheet.Page {
	var body body
	if s.Table != nil {
		body = bodyOf(s)
	}
	page := sheet.Page{Name: s.Name, Widths: body.widths()}
	addTitle(&page, s.caption.Title, s.caption)
	if flag := s.flag(); flag != "" {
		addAcross(&page, sheet.Bad, flag)
	}
	// What stands above the header stays in view, so it must be short.
	const roomAbove = 240
	below, reference := s.splitWarnings(cover.cautions)
	above := "See the warnings under the table."
	if all := strings.Join(below, " "); len(all) <= roomAbove {
		above, below = all, nil
	}
	above = joined(" ", above, reference)
	if above != "" {
		addAcross(&page, sheet.Warning, above)
	}
	page.Add(sheet.Plain)
	switch {
	case s.Table == nil:
	case s.Table.Len() == 0:
		addAcross(&page, sheet.Plain, "There is nothing to list.")
	default:
		body.addTo(&page)
		page.Add(sheet.Plain)
	}
	for _, warning := range below {
		addAcross(&page, sheet.Warning, warning)
	}
	for _, note := range s.notes(body) {
		if !slices.Contains(cover.notes, note) {
			addAcross(&page, sheet.Note, note)
		}
	}
	page.IsOnePage = len(page.Rows) <= fitOnPaper
	return page
}

func addTitle(page *sheet.Page, title string, c results.Caption) {
	addAcross(page, sheet.Title, title)
	for _, line := range []string{c.Entity, joined("  ·  ", periodOf(c), currencyOf(c))} {
		if line != "" {
			addAcross(page, sheet.Subtitle, line)
		}
	}
}

func periodOf(c results.Caption) string {
	if c.State == "" || strings.HasSuffix(c.Period, ")") {
		return capital(joined(", ", c.Period, c.State))
	}
	return capital(c.Period) + " (" + c.State + ")"
}

func currencyOf(c results.Caption) string {
	if c.Currency == "" {
		return ""
	}
	return "Amounts in " + c.Currency
}

// addAcross adds a line of text over as many columns as a screen shows.
func addAcross(page *sheet.Page, look sheet.Look, text string) {
	const screen = 110
	span, width := 0, 0.0
	for span < len(page.Widths) && width < screen {
		width += page.Widths[span]
		span++
	}
	page.Add(look, sheet.Cell{Value: text, Span: span})
}

func texts(values ...string) (cells []sheet.Cell) {
	for _, value := range values {
		cells = append(cells, sheet.Cell{Value: value})
	}
	return cells
}

// joined leaves out the parts that are empty.
func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
