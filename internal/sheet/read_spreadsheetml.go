package sheet

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"nsx/internal/sheet/bankfile"
	"nsx/internal/table"
)

// isSpreadsheetML knows the XML workbook of Excel 2003, which NetSuite saves as .xls.
func isSpreadsheetML(text string) bool {
	const headBytes = 2048
	head := strings.TrimSpace(text[:min(len(text), headBytes)])
	return strings.HasPrefix(head, "<") && strings.Contains(head, "Workbook") && strings.Contains(head, "urn:schemas-microsoft-com:office:spreadsheet") &&
		!strings.Contains(strings.ToLower(head), "<html")
}

type xmlRow struct {
	Index int `xml:"Index,attr"`
	Cells []struct {
		Index   int     `xml:"Index,attr"`
		Across  int     `xml:"MergeAcross,attr"`
		Style   string  `xml:"StyleID,attr"`
		Formula string  `xml:"Formula,attr"`
		Data    xmlData `xml:"Data"`
	} `xml:"Cell"`
}

type xmlData struct{ kind, text string }

// UnmarshalXML gathers the text, of which parts may be marked as bold.
func (d *xmlData) UnmarshalXML(decoder *xml.Decoder, start xml.StartElement) error {
	d.kind = attribute(start, "Type")
	var text strings.Builder
	for depth := 1; depth > 0; {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		case xml.CharData:
			text.Write(token)
		}
	}
	d.text = text.String()
	return nil
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

type xmlWorkbook struct {
	names   []string
	grids   []grid
	hidden  map[int]bool
	formats map[string]numberFormat
	style   string
	lastRow int
}

func readSpreadsheetML(text string, options Options) (grid, error) {
	book := xmlWorkbook{hidden: map[int]bool{}, formats: map[string]numberFormat{}}
	decoder := bankfile.NewDecoder(text)
	decoder.Entity = xml.HTMLEntity
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if start, ok := token.(xml.StartElement); ok {
			err = book.read(decoder, start)
		}
		if err != nil {
			return grid{}, fmt.Errorf("this SpreadsheetML workbook cannot be read: %w; export it again, or as CSV", err)
		}
	}
	return chooseSheet(book.names, options.Sheet, func(at int) bool { return !book.hidden[at] }, func(at int) (grid, error) { return book.grids[at], nil })
}

func (w *xmlWorkbook) read(decoder *xml.Decoder, start xml.StartElement) error {
	switch name := start.Name.Local; {
	case name == "Style":
		w.style = attribute(start, "ID")
	case name == "NumberFormat":
		w.formats[w.style] = formatOfName(attribute(start, "Format"))
	case name == "Worksheet":
		w.names, w.grids, w.lastRow = append(w.names, attribute(start, "Name")), append(w.grids, grid{}), 0
	case name == "Visible":
		var state string
		err := decoder.DecodeElement(&state, &start)
		w.hidden[len(w.grids)-1] = strings.Contains(state, "Hidden")
		return err
	case name == "Row" && w.grids != nil:
		var written xmlRow
		if err := decoder.DecodeElement(&written, &start); err != nil {
			return err
		}
		return w.addRow(written)
	}
	return nil
}

func formatOfName(name string) numberFormat {
	switch name {
	case "Percent":
		return numberFormat{isPercent: true}
	case "Fixed", "Standard", "Currency", "Euro Currency":
		return numberFormat{decimals: 2}
	}
	return formatOfCode(name)
}

func (w *xmlWorkbook) addRow(written xmlRow) error {
	w.lastRow = max(w.lastRow+1, written.Index)
	r, column := row{number: w.lastRow}, 0
	for _, c := range written.Cells {
		column = max(column+1, c.Index)
		value := cell{text: tidy(c.Data.text)}
		number, isNumber := parseFloat(value.text)
		switch kind := c.Data.kind; {
		case kind == "" && c.Formula != "":
			return fmt.Errorf("row %d has a formula but no saved value", r.number)
		case kind == "Number" && isNumber:
			value = cell{text: w.formats[c.Style].spell(number), exact: true}
		case kind == "Boolean" && isNumber:
			value.text = strconv.FormatBool(number != 0)
		case kind == "DateTime":
			value.text = strings.TrimSuffix(strings.TrimSuffix(value.text, ".000"), "T00:00:00")
		}
		if value.text != "" {
			if err := table.CheckSize(0, column); err != nil {
				return err
			}
		}
		r.set(column-1, value)
		column = min(column, table.MaxColumns+1) + min(max(c.Across, 0), table.MaxColumns)
	}
	return w.grids[len(w.grids)-1].add(r)
}
