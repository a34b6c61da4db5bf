package sheet

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"nsx/internal/table"
)

func readXLSX(data []byte, options Options) (grid, error) {
	if unpackedSize(data) > MaxBytes {
		return grid{}, ErrTooLarge
	}
	// With the second limit as high as the first, nothing is unpacked to a shared temporary folder.
	file, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{RawCellValue: true, UnzipSizeLimit: MaxBytes, UnzipXMLSizeLimit: MaxBytes})
	if err != nil {
		return grid{}, notAWorkbook(err)
	}
	defer file.Close()
	properties, err := file.GetWorkbookProps()
	if err != nil {
		return grid{}, notAWorkbook(err)
	}
	book := workbook{File: file, from1904: properties.Date1904 != nil && *properties.Date1904, formats: map[int]numberFormat{}}
	name, err := book.choose(options.Sheet)
	if err != nil {
		return grid{}, err
	}
	found, err := book.read(name)
	if options.Sheet == "" && len(slices.DeleteFunc(book.GetSheetList(), func(other string) bool { return other == aboutSheet })) > 1 {
		found.notes = []string{fmt.Sprintf("Read the sheet %s, the only visible one with a table; --sheet picks another.", table.Quote(name, valueWidth))}
	}
	return found, err
}

func notAWorkbook(cause error) error {
	return fmt.Errorf("this is not a readable xlsx (%w); open it in a spreadsheet and save it as .xlsx or CSV", cause)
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

type workbook struct {
	*excelize.File
	from1904 bool
	formats  map[int]numberFormat
}

// choose returns the sheet that was asked for, or the only one with a table.
// A single column is taken for notes where another sheet has more.
func (w workbook) choose(wanted string) (string, error) {
	const listed = 20
	all := w.GetSheetList()
	if wanted != "" {
		if at := slices.IndexFunc(all, func(name string) bool { return strings.EqualFold(tidy(name), tidy(wanted)) }); at >= 0 {
			return all[at], nil
		}
		if place, err := strconv.Atoi(wanted); err == nil && place >= 1 && place <= len(all) {
			return all[place-1], nil
		}
		return "", fmt.Errorf("there is no sheet %s; give --sheet one of: %s", table.Quote(wanted, valueWidth), table.List(all, listed))
	}
	var filled []string
	for columns := 2; columns > 0 && len(filled) == 0; columns-- {
		filled = slices.DeleteFunc(slices.Clone(all), func(name string) bool {
			visible, _ := w.GetSheetVisible(name) // the name is the workbook's own
			return !visible || name == aboutSheet || !w.hasRowOf(name, columns)
		})
	}
	switch len(filled) {
	case 0:
		return "", errors.New("the workbook has no visible sheet with data; export it again")
	case 1:
		return filled[0], nil
	}
	return "", fmt.Errorf("the workbook has several sheets with data; pick one with --sheet: %s", table.List(filled, listed))
}

func (w workbook) hasRowOf(name string, columns int) bool {
	rows, err := w.Rows(name)
	if err != nil {
		return false
	}
	defer rows.Close()
	for rows.Next() {
		values, _ := rows.Columns() // reading the sheet reports any error
		if len(slices.DeleteFunc(values, func(value string) bool { return value == "" })) >= columns {
			return true
		}
	}
	return false
}

func (w workbook) read(name string) (grid, error) {
	rows, err := w.GetRows(name)
	if err != nil {
		return grid{}, notAWorkbook(err)
	}
	var found grid
	for r, values := range rows {
		if err := table.CheckSize(0, len(values)); err != nil {
			return grid{}, err
		}
		cells := make([]cell, len(values))
		for c, value := range values {
			address, _ := excelize.CoordinatesToCellName(c+1, r+1) // the reader gave these
			if cells[c], err = w.cell(name, address, value); err != nil {
				return grid{}, err
			}
		}
		if err := found.add(r+1, cells); err != nil {
			return grid{}, err
		}
	}
	return found, nil
}

func (w workbook) cell(sheet, address, value string) (cell, error) {
	number, err := strconv.ParseFloat(value, 64)
	if isNumber := err == nil && !math.IsInf(number, 0) && !math.IsNaN(number); value != "" && !isNumber {
		return cell{text: tidy(value)}, nil
	}
	kind, err := w.GetCellType(sheet, address)
	switch {
	case err != nil:
		return cell{}, notAWorkbook(err)
	case kind == excelize.CellTypeBool:
		return cell{text: strconv.FormatBool(number != 0)}, nil
	case kind != excelize.CellTypeUnset && kind != excelize.CellTypeNumber:
		return cell{text: value}, nil
	case value == "":
		if formula, _ := w.GetCellFormula(sheet, address); formula != "" { // the type was readable, so this is
			return cell{}, fmt.Errorf("cell %s has a formula but no saved value; open the workbook in a spreadsheet and save it", address)
		}
		return cell{}, nil
	}
	return w.spell(number, w.formatOf(sheet, address)), nil
}

func (w workbook) formatOf(sheet, address string) numberFormat {
	id, _ := w.GetCellStyle(sheet, address) // a cell without a readable style is a plain number
	format, known := w.formats[id]
	if !known {
		if style, err := w.GetStyle(id); err == nil {
			format = formatOfStyle(style)
		}
		w.formats[id] = format
	}
	return format
}

func (w workbook) spell(number float64, format numberFormat) cell {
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
