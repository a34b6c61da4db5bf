package sheet

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"nsx/internal/table"
)

// workbook reads its sheets as a stream of cells. The library, which gives the
// styles, would fill each row out to its last formatted cell, however empty.
type workbook struct {
	*excelize.File
	from1904 bool
	formats  map[int]numberFormat
	// parts has the path of each of the workbook's relationships, by id.
	parts  map[string]string
	shared []string
	escape *regexp.Regexp
}

func readXLSX(data []byte, options Options) (grid, error) {
	if unpackedSize(data) > MaxBytes {
		return grid{}, ErrTooLarge
	}
	// With the second limit as high as the first, nothing is unpacked to a shared temporary folder.
	file, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: MaxBytes, UnzipXMLSizeLimit: MaxBytes})
	if err != nil {
		return grid{}, notAWorkbook(err)
	}
	defer file.Close()
	properties, err := file.GetWorkbookProps()
	if err != nil {
		return grid{}, notAWorkbook(err)
	}
	book := workbook{
		File: file, from1904: properties.Date1904 != nil && *properties.Date1904,
		formats: map[int]numberFormat{}, parts: map[string]string{}, escape: regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`),
	}
	if err := book.readParts(); err != nil {
		return grid{}, notAWorkbook(err)
	}
	sheets := file.WorkBook.Sheets.Sheet
	return chooseSheet(file.GetSheetList(), options.Sheet,
		func(at int) bool { return sheets[at].State == "" || sheets[at].State == "visible" },
		func(at int) (grid, error) { return book.read(book.parts[sheets[at].ID]) })
}

func notAWorkbook(cause error) error {
	return fmt.Errorf("this is not a readable xlsx (%w); if it is a zip archive, unpack it, or else open it in a spreadsheet and save it as .xlsx or CSV", cause)
}

func unpackedSize(data []byte) (size uint64) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return 0
	}
	for _, part := range archive.File {
		size += min(part.UncompressedSize64, MaxBytes+1)
	}
	return size
}

// eachElement decodes the elements of one name in a part, one at a time.
func eachElement[T any](w *workbook, part, name string, visit func(T) error) error {
	stored, _ := w.Pkg.Load(part)
	data, found := stored.([]byte)
	if !found {
		return fmt.Errorf("it has no part %s", table.Quote(part, valueWidth))
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = w.CharsetReader
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == name {
			var element T
			if err = decoder.DecodeElement(&element, &start); err == nil {
				err = visit(element)
			}
		}
		if err != nil {
			return err
		}
	}
}

type relationship struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

func (r relationship) pathFrom(folder string) string {
	target := strings.ReplaceAll(r.Target, `\`, "/")
	if strings.HasPrefix(target, "/") {
		return path.Clean(target)[1:]
	}
	return path.Join(folder, target)
}

// readParts finds the sheets, and reads the texts that they share.
func (w *workbook) readParts() error {
	main := "xl/workbook.xml"
	err := eachElement(w, "_rels/.rels", "Relationship", func(r relationship) error {
		if strings.HasSuffix(r.Type, "/officeDocument") {
			main = r.pathFrom("")
		}
		return nil
	})
	if err != nil {
		return err
	}
	folder, name := path.Split(main)
	err = eachElement(w, folder+"_rels/"+name+".rels", "Relationship", func(r relationship) error {
		w.parts[r.ID] = r.pathFrom(folder)
		return nil
	})
	// The library keeps the shared texts under this name, however the file spells it.
	const sharedTexts = "xl/sharedStrings.xml"
	if _, found := w.Pkg.Load(sharedTexts); !found || err != nil {
		return err
	}
	return eachElement(w, sharedTexts, "si", func(text richText) error {
		w.shared = append(w.shared, w.plain(text))
		return nil
	})
}

type richText struct {
	Text string   `xml:"t"`
	Runs []string `xml:"r>t"`
}

// plain joins the runs, and reads a character that is written as _x000D_.
func (w *workbook) plain(rich richText) string {
	text := rich.Text + strings.Join(rich.Runs, "")
	if strings.Contains(text, "_x") {
		text = w.escape.ReplaceAllStringFunc(text, func(escaped string) string {
			code, _ := strconv.ParseUint(strings.Trim(escaped, "_x"), 16, 16) // the pattern saw four digits
			return string(rune(code))
		})
	}
	return tidy(text)
}

type xlsxRow struct {
	Number int        `xml:"r,attr"`
	Cells  []xlsxCell `xml:"c"`
}

type xlsxCell struct {
	Address string    `xml:"r,attr"`
	Kind    string    `xml:"t,attr"`
	Style   int       `xml:"s,attr"`
	Value   string    `xml:"v"`
	Formula *struct{} `xml:"f"`
	Inline  richText  `xml:"is"`
}

func (w *workbook) read(part string) (grid, error) {
	var found grid
	var refusal error
	last := 0
	err := eachElement(w, part, "row", func(written xlsxRow) error {
		last = max(last+1, written.Number)
		refusal = w.addRow(&found, last, written.Cells)
		return refusal
	})
	if err != nil && refusal == nil {
		err = notAWorkbook(err)
	}
	return found, err
}

func (w *workbook) addRow(found *grid, number int, cells []xlsxCell) error {
	r, column := row{number: number}, 0
	for _, written := range cells {
		column++
		if at, _, err := excelize.CellNameToCoordinates(written.Address); err == nil {
			column = at
		}
		value, err := w.cell(written)
		if err == nil && value.text != "" {
			err = table.CheckSize(0, column)
		}
		if err != nil {
			return err
		}
		r.set(column-1, value)
	}
	return found.add(r)
}

func (w *workbook) cell(c xlsxCell) (cell, error) {
	number, isNumber := parseFloat(c.Value)
	holdsNumber := c.Kind == "" || c.Kind == "n"
	switch {
	case c.Kind == "s" && c.Value != "":
		if !isNumber || number < 0 || number >= float64(len(w.shared)) {
			return cell{}, notAWorkbook(fmt.Errorf("the text of cell %s is missing", table.Line(c.Address, valueWidth)))
		}
		return cell{text: w.shared[int(number)]}, nil
	case c.Kind == "inlineStr":
		return cell{text: w.plain(c.Inline)}, nil
	case c.Kind == "b" && isNumber:
		return cell{text: strconv.FormatBool(number != 0)}, nil
	case holdsNumber && isNumber:
		return w.spell(number, w.formatOf(c.Style)), nil
	case holdsNumber && c.Value == "" && c.Formula != nil:
		return cell{}, fmt.Errorf("cell %s has a formula but no saved value; open the workbook in a spreadsheet and save it", table.Line(c.Address, valueWidth))
	}
	return cell{text: w.plain(richText{Text: c.Value})}, nil
}

func parseFloat(text string) (float64, bool) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return number, err == nil && !math.IsInf(number, 0) && !math.IsNaN(number)
}

func (w *workbook) formatOf(id int) numberFormat {
	format, known := w.formats[id]
	if !known {
		// A cell without a readable style is a plain number.
		if style, err := w.GetStyle(id); err == nil {
			format = formatOfStyle(style)
		}
		w.formats[id] = format
	}
	return format
}

func (w *workbook) spell(number float64, format numberFormat) cell {
	if !format.isDate {
		return cell{text: format.spell(number), exact: true}
	}
	moment, err := excelize.ExcelDateToTime(number, w.from1904)
	moment = moment.Round(time.Second)
	switch {
	case err != nil:
		return cell{text: numberFormat{}.spell(number), exact: true}
	case number < 1:
		return cell{text: moment.Format(time.TimeOnly)}
	case number == math.Trunc(number):
		return cell{text: moment.Format(time.DateOnly)}
	}
	return cell{text: moment.Format(time.DateTime)}
}
