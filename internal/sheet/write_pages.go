package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"
	"github.com/xuri/excelize/v2"
)

// portraitWidth is the most characters that print legibly across an upright page.
const portraitWidth = 145

// Formatted returns a workbook of the pages.
func Formatted(title string, pages []Page) ([]byte, error) {
	w := &writer{file: excelize.NewFile(), styles: map[string]int{}}
	defer w.file.Close()
	w.check(w.file.SetDocProps(&excelize.DocProperties{Title: title, Creator: "nsx"}))
	for _, page := range pages {
		w.addSheet(page.Name)
	}
	for _, page := range pages {
		if page.Filtered > 0 { // first, since it resets the fit to the paper
			w.check(w.file.AutoFilter(page.Name, cellName(1, page.Header)+":"+cellName(len(page.Widths), page.Header+page.Filtered), nil))
		}
		w.setUpPrinting(page)
		if err := w.writePage(page); err != nil {
			return nil, err
		}
	}
	return w.bytes()
}

// ColumnName returns the letters of a column, counted from 1.
func ColumnName(column int) string {
	name, _ := excelize.ColumnNumberToName(column) // a table has fewer columns than a sheet
	return name
}

func cellName(column, row int) string { return ColumnName(column) + strconv.Itoa(row) }

func sum(widths []float64) (total float64) {
	for _, width := range widths {
		total += width
	}
	return total
}

func (w *writer) setUpPrinting(page Page) {
	const margin, bottom, footer = 0.5, 0.75, 0.35
	// A page that is about as tall as it is wide prints no larger on its side.
	const rowsPerCharacter = 0.28
	isTall := page.IsOnePage && page.Charts == nil && float64(len(page.Rows)) > rowsPerCharacter*sum(page.Widths)
	orientation := "portrait"
	if sum(page.Widths) > portraitWidth && !isTall {
		orientation = "landscape"
	}
	across, down := int(math.Ceil(sum(page.Widths)/(2*portraitWidth))), 0
	if page.IsOnePage {
		down = 1
	}
	w.check(w.file.SetSheetView(page.Name, 0, &excelize.ViewOptions{ShowGridLines: new(false)}))
	w.check(w.file.SetSheetProps(page.Name, &excelize.SheetPropsOptions{FitToPage: new(true)}))
	w.check(w.file.SetPageLayout(page.Name, &excelize.PageLayoutOptions{Orientation: &orientation, FitToWidth: &across, FitToHeight: &down}))
	w.check(w.file.SetPageMargins(page.Name, &excelize.PageLayoutMarginsOptions{
		Left: new(margin), Right: new(margin), Top: new(margin), Bottom: new(bottom), Header: new(footer), Footer: new(footer), Horizontally: new(true),
	}))
	w.check(w.file.SetHeaderFooter(page.Name, &excelize.HeaderFooterOptions{OddFooter: "&L&8&A&R&8Page &P of &N"}))
	if page.Header == 0 {
		return
	}
	repeated := fmt.Sprintf("'%s'!$%d:$%[2]d", page.Name, page.Header)
	if across > 1 {
		repeated = fmt.Sprintf("'%s'!$A:$A,%s", page.Name, repeated)
	}
	w.check(w.file.SetDefinedName(&excelize.DefinedName{Name: "_xlnm.Print_Titles", RefersTo: repeated, Scope: page.Name}))
}

// writePage streams, which is also the library's only way to store a formula with its value.
func (w *writer) writePage(page Page) error {
	stream, err := w.file.NewStreamWriter(page.Name)
	if err != nil {
		return errors.Join(w.err, err)
	}
	if page.Header > 0 {
		panes := excelize.Panes{Freeze: true, YSplit: page.Header, TopLeftCell: cellName(1, page.Header+1), ActivePane: "bottomLeft"}
		if sum(page.Widths) > portraitWidth {
			panes.XSplit, panes.TopLeftCell, panes.ActivePane = 1, cellName(2, page.Header+1), "bottomRight"
		}
		w.check(stream.SetPanes(&panes))
	}
	for i, width := range page.Widths {
		w.check(stream.SetColWidth(i+1, i+1, width))
	}
	for _, chart := range page.Charts {
		w.addChart(page.Name, chart) // it is placed by the widths
	}
	for i, row := range page.Rows {
		w.writeRow(stream, page.Widths, i+1, row)
	}
	return stream.Flush()
}

func (w *writer) writeRow(stream *excelize.StreamWriter, widths []float64, number int, row Row) {
	const leading, padding = 1.25, 2.5
	var values []any
	lines := max(row.Lines, 1)
	for _, cell := range row.Cells {
		cell.Look = cmp.Or(cell.Look, row.Look)
		first, span, style := len(values), max(cell.Span, 1), w.cellStyle(cell)
		values = append(values, excelize.Cell{Value: cell.Value, Formula: cell.Formula, StyleID: style})
		for range span - 1 {
			values = append(values, excelize.Cell{StyleID: style})
		}
		if span > 1 {
			w.check(stream.MergeCell(cellName(first+1, number), cellName(first+span, number)))
		}
		if cell.Link != "" {
			w.check(w.file.SetCellHyperLink(stream.Sheet, cellName(first+1, number), "'"+cell.Link+"'!A1", "Location"))
		}
		if text, isText := cell.Value.(string); isText {
			room := (sum(widths[first:first+span]) - IndentWidth*float64(cell.Indent)) * bodySize / cell.Look.font().Size
			lines = max(lines, wrappedLines(text, max(int(room), 1)))
		}
	}
	height := min(float64(lines)*row.Look.font().Size*leading+padding, excelize.MaxRowHeight)
	w.check(stream.SetRow(cellName(1, number), values, excelize.RowOpts{Height: height}))
}

// IndentWidth is the characters that one step of indentation takes.
const IndentWidth = 1.5

// wrappedLines counts the lines that text takes, since Excel does not fit a row to it on opening a file.
func wrappedLines(text string, room int) (lines int) {
	for paragraph := range strings.Lines(text) {
		lines++
		used := 0
		for word := range strings.FieldsSeq(paragraph) {
			width := uniseg.StringWidth(word)
			if used > 0 && used+width > room {
				lines, used = lines+1, 0
			}
			lines += max(width-1, 0) / room
			used += max(width-1, 0)%room + 2
		}
	}
	return lines
}
