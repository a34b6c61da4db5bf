package sheet

import (
	"fmt"
	"strings"

	"github.com/xuri/excelize/v2"
)

// Look is the part that a row or a cell plays on a page.
type Look uint8

// A Header names columns, a Section a part of the page, and a Heading some lines of a statement.
// A Box is room for the reader's own words.
const (
	Plain Look = iota
	Ruled
	Title
	Subtitle
	Section
	Header
	Heading
	Subtotal
	Total
	Ratio
	Note
	Warning
	Good
	Bad
	Undecided
	Box
)

// Colours, as RGB.
const (
	navy      = "1F3864"
	green     = "2E7D4F"
	red       = "B3261E"
	amber     = "8A5A00"
	grey      = "595959"
	lightGrey = "D9D9D9"
	paleBlue  = "E9EEF7"
	paleAmber = "FFF4D6"
	white     = "FFFFFF"
)

const fontFamily, bodySize = "Calibri", 10

func solid(colour string) excelize.Fill {
	return excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{colour}}
}

func rules(colour string, sides ...string) (borders []excelize.Border) {
	for _, side := range sides {
		borders = append(borders, excelize.Border{Type: side, Color: colour, Style: 1})
	}
	return borders
}

func (l Look) font() *excelize.Font {
	font := excelize.Font{Family: fontFamily, Size: bodySize}
	switch l {
	case Title:
		font.Size, font.Bold, font.Color = 18, true, navy
	case Subtitle:
		font.Size, font.Color = 11, grey
	case Section:
		font.Size, font.Bold, font.Color = 12, true, navy
	case Header:
		font.Bold, font.Color = true, white
	case Heading:
		font.Bold, font.Color = true, navy
	case Subtotal, Total:
		font.Bold = true
	case Ratio:
		font.Italic, font.Color = true, grey
	case Note:
		font.Size, font.Color = 9, grey
	case Good:
		font.Bold, font.Color = true, green
	case Bad:
		font.Bold, font.Color = true, red
	case Undecided:
		font.Bold, font.Color = true, amber
	}
	return &font
}

func (l Look) style() excelize.Style {
	style := excelize.Style{Font: l.font(), Alignment: &excelize.Alignment{Horizontal: "left", Vertical: "center", WrapText: true}}
	switch l {
	case Ruled, Good, Bad, Undecided:
		style.Border = rules(lightGrey, "bottom")
	case Section:
		style.Border = rules(navy, "bottom")
	case Header:
		style.Fill = solid(navy)
	case Subtotal:
		style.Border = rules(grey, "top")
	case Total:
		style.Fill, style.Border = solid(paleBlue), rules(navy, "top", "bottom")
	case Warning:
		style.Fill = solid(paleAmber)
	case Box:
		style.Border, style.Alignment.Vertical = rules(lightGrey, "top", "bottom", "left", "right"), "top"
	}
	return style
}

func (w *writer) cellStyle(cell Cell) int {
	format := cell.Format
	if text, isText := cell.Value.(string); isText {
		// The text format keeps a cell from becoming a formula when someone edits it.
		format = ""
		if strings.IndexAny(text, "=+-@") == 0 {
			format = "@"
		}
	}
	key := fmt.Sprint(cell.Look, cell.Indent, cell.IsRight, cell.Link != "", format)
	if id, ok := w.styles[key]; ok {
		return id
	}
	style := cell.Look.style()
	style.Alignment.Indent = cell.Indent
	if format != "" {
		style.CustomNumFmt = &format
	}
	if cell.IsRight {
		style.Alignment.Horizontal = "right"
	}
	if cell.Link != "" {
		style.Font.Color, style.Font.Underline = navy, "single"
	}
	return w.style(key, style)
}
