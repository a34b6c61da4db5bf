package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"github.com/xuri/excelize/v2"

	"nsx/internal/table"
)

// Sheet is one table of a workbook.
type Sheet struct {
	Name  string
	Table *table.Table
	// About says where the rows came from.
	About []Fact
}

// Fact is one line of the sheet that says where rows came from.
type Fact struct {
	Label, Text string
	// Warning sets the line apart.
	Warning bool
}

// aboutSheet is also how an import knows that the sheet is not data.
const aboutSheet = "About these rows"

// XLSX returns a workbook with a sheet for each table and a last one about
// them all. Text is stored as text, so none of it is ever a formula.
func XLSX(sheets ...Sheet) ([]byte, error) {
	w := &writer{file: excelize.NewFile(), styles: map[string]int{}}
	defer w.file.Close()
	sheets = slices.Clone(sheets)
	for i := range sheets {
		sheets[i].Name = tabName(sheets[i].Name, shortName, append(slices.Clip(w.names), aboutSheet))
		w.addSheet(sheets[i].Name)
		if err := w.writeTable(&sheets[i]); err != nil {
			return nil, err
		}
	}
	w.writeAbout(sheets)
	return w.bytes()
}

func (w *writer) bytes() ([]byte, error) {
	if w.err != nil {
		return nil, w.err
	}
	data, err := w.file.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	return data.Bytes(), nil
}

// writer keeps the first error, since after one nothing else matters.
type writer struct {
	file   *excelize.File
	styles map[string]int
	names  []string
	err    error
}

func (w *writer) check(err error) { w.err = cmp.Or(w.err, err) }

func (w *writer) style(key string, style excelize.Style) int {
	if _, ok := w.styles[key]; !ok {
		id, err := w.file.NewStyle(&style)
		w.check(err)
		w.styles[key] = id
	}
	return w.styles[key]
}

func (w *writer) headingStyle(align string) int {
	return w.style("heading "+align, excelize.Style{
		Font:      &excelize.Font{Family: "Calibri", Size: 11, Bold: true, Color: "FFFFFF"},
		Fill:      excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"1F3864"}},
		Alignment: &excelize.Alignment{Horizontal: align},
	})
}

// shortName leaves room in a tab's name for a number.
const shortName = 26

// TabName returns the nearest name that Excel allows and that is not taken.
func TabName(wanted string, taken []string) string {
	return tabName(wanted, excelize.MaxSheetNameLength, append(slices.Clip(taken), "History")) // Excel keeps that one for itself
}

func tabName(wanted string, longest int, taken []string) string {
	clean := strings.Map(func(r rune) rune {
		if r < ' ' || r > 0xFFFF || strings.ContainsRune(`:\/?*[]'`, r) {
			return -1
		}
		return r
	}, wanted)
	clean = cmp.Or(strings.TrimSpace(fmt.Sprintf("%.*s", longest, clean)), "Rows")
	name := clean
	for n := 2; slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(other, name) }); n++ {
		name = fmt.Sprintf("%.*s (%d)", min(shortName, excelize.MaxSheetNameLength-len(fmt.Sprintf(" (%d)", n))), clean, n)
	}
	return name
}

func (w *writer) addSheet(name string) {
	w.names = append(w.names, name)
	if len(w.names) == 1 {
		w.check(w.file.SetSheetName(w.file.GetSheetName(0), name))
	} else {
		_, err := w.file.NewSheet(name)
		w.check(err)
	}
}

func (w *writer) writeTable(sheet *Sheet) error {
	t := sheet.Table
	if t.Len() >= excelize.TotalRows {
		return fmt.Errorf("%s do not fit on a sheet; export them with --csv, or filter them first", table.Count(t.Len(), "row"))
	}
	if len(t.Columns) == 0 {
		return nil
	}
	corner, _ := excelize.CoordinatesToCellName(len(t.Columns), t.Len()+1) // within the limits of both
	w.check(w.file.AutoFilter(sheet.Name, "A1:"+corner, nil))
	stream, err := w.file.NewStreamWriter(sheet.Name)
	if err != nil {
		return errors.Join(w.err, err)
	}
	w.check(stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}))

	cells, styles := make([]any, len(t.Columns)), make([]int, len(t.Columns))
	for i, c := range t.Columns {
		shown := styleOf(c)
		w.check(stream.SetColWidth(i+1, i+1, shown.width))
		styles[i] = w.style(shown.format, excelize.Style{CustomNumFmt: &shown.format, Alignment: &excelize.Alignment{Horizontal: shown.align}})
		cells[i] = excelize.Cell{Value: c.Name, StyleID: w.headingStyle("left")}
		if shown.cut {
			sheet.About = append(slices.Clip(sheet.About), Fact{"Warning", fmt.Sprintf("Text in %s was cut to the %s that a cell holds; a CSV keeps all of it.",
				c.Name, table.Count(excelize.TotalCellChars, "character")), true})
		}
	}
	w.check(stream.SetRow("A1", cells))
	for row := range t.Len() {
		for i, c := range t.Columns {
			cells[i] = excelize.Cell{Value: valueOf(c, row), StyleID: styles[i]}
		}
		w.check(stream.SetRow("A"+strconv.Itoa(row+2), cells))
	}
	return stream.Flush()
}

// columnStyle is how a column is shown.
type columnStyle struct {
	format, align string
	width         float64
	// cut is set if some text is too long for a cell.
	cut bool
}

func styleOf(c *table.Column) columnStyle {
	const filterButton, margin, widest, mostDecimals = 4, 2, 60, 6
	shown := columnStyle{format: "@", align: "left"}
	width, decimals := 0, 0
	for row := range c.Len() {
		text := c.Text(row)
		if whole, fraction, _ := strings.Cut(text, "."); c.Kind == table.Number {
			width, decimals = max(width, len(whole)+len(whole)/3), max(decimals, min(len(fraction), mostDecimals))
		} else if len(text) > width {
			width = max(width, uniseg.StringWidth(text[:min(len(text), 4*widest)]))
			shown.cut = shown.cut || utf8.RuneCountInString(text) > excelize.TotalCellChars
		}
	}
	switch c.Kind {
	case table.Number:
		shown.format, shown.align = "0", "right"
		if c.Meaning.Role == table.Money {
			decimals = max(decimals, 2)
		}
		if decimals > 0 {
			shown.format = "#,##0." + strings.Repeat("0", decimals)
			width += 1 + decimals
		}
	case table.Date:
		shown.format = "yyyy-mm-dd"
	case table.DateTime:
		shown.format = "yyyy-mm-dd hh:mm:ss"
	case table.Bool:
		shown.format = "General"
	}
	shown.width = float64(min(max(width+margin, uniseg.StringWidth(c.Name)+filterButton), widest))
	return shown
}

func valueOf(c *table.Column, row int) any {
	text := c.Text(row)
	switch {
	case c.IsBlank(row):
		return nil
	case c.IsRefused(row):
	case c.Kind == table.Bool:
		return text == "true"
	case c.Kind == table.Number:
		// A figure whose cents a spreadsheet would round stays text.
		whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
		if number, err := strconv.ParseFloat(text, 64); err == nil && len(whole)+min(len(fraction), 2) <= significantDigits {
			return number
		}
	case c.Kind == table.Date, c.Kind == table.DateTime:
		if moment, ok := c.Time(row); ok && moment.Year() > 1900 {
			return moment
		}
	}
	return text
}
