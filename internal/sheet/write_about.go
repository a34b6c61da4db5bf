package sheet

import (
	"strconv"
	"strings"

	"github.com/rivo/uniseg"
	"github.com/xuri/excelize/v2"
)

const labelWidth, factWidth = 18, 110

func (w *writer) writeAbout(sheets []Sheet) {
	_, err := w.file.NewSheet(aboutSheet)
	w.check(err)
	w.check(w.file.SetColWidth(aboutSheet, "A", "A", labelWidth))
	w.check(w.file.SetColWidth(aboutSheet, "B", "B", factWidth))
	w.check(w.file.SetSheetProps(aboutSheet, &excelize.SheetPropsOptions{FitToPage: new(true)}))
	w.check(w.file.SetPageLayout(aboutSheet, &excelize.PageLayoutOptions{FitToHeight: new(0)}))

	wrapped := &excelize.Alignment{WrapText: true, Vertical: "top"}
	plain := w.style("fact", excelize.Style{Alignment: wrapped})
	warning := w.style("warning", excelize.Style{Alignment: wrapped, Fill: excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"FFF2CC"}}})
	row := 0
	line := func(fact Fact, style int) {
		row++
		label, text := "A"+strconv.Itoa(row), "B"+strconv.Itoa(row)
		w.check(w.file.SetCellStr(aboutSheet, label, fact.Label))
		w.check(w.file.SetCellStr(aboutSheet, text, fact.Text))
		w.check(w.file.SetCellStyle(aboutSheet, label, text, style))
		w.check(w.file.SetRowHeight(aboutSheet, row, heightOf(fact.Text)))
	}
	for _, sheet := range sheets {
		line(Fact{Label: "Sheet", Text: sheet.Name}, w.headingStyle("left"))
		for _, fact := range sheet.About {
			if fact.Warning {
				line(fact, warning)
			} else {
				line(fact, plain)
			}
		}
		row++
	}
}

// heightOf fits a row to wrapped text, which Excel does not do on opening a file.
func heightOf(text string) float64 {
	const pointsPerLine = 15
	lines := 0
	for line := range strings.Lines(text) {
		lines += 1 + uniseg.StringWidth(line)/factWidth
	}
	return min(float64(max(lines, 1)*pointsPerLine), excelize.MaxRowHeight)
}
