package workbook

import (
	"nsx/internal/sheet"
	"nsx/internal/table"
)

// XLSX returns the checks and the sheets as plain tables.
func XLSX(book Book) ([]byte, error) {
	var checks [][]string
	for _, check := range book.Checks {
		checks = append(checks, []string{check.Name, string(check.State), check.Detail})
	}
	sheets := []sheet.Sheet{{Name: "Checks", Table: table.OfText([]string{"check", "state", "detail"}, checks...)}}
	for _, s := range book.Sheets {
		tab := sheet.Sheet{Name: s.Name, Table: s.Table, About: []sheet.Fact{{Label: "Result", Text: s.Result.ID + "  " + s.Result.Title}}}
		if s.Table == nil {
			tab.Table = table.OfText([]string{"not available"}, s.Notes)
		}
		for _, warning := range tab.Table.Warnings() {
			tab.About = append(tab.About, sheet.Fact{Label: "Warning", Text: warning, Warning: true})
		}
		sheets = append(sheets, tab)
	}
	return sheet.XLSX(sheets...)
}
