package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/xuri/excelize/v2"
)

// workbook FILE prints each row as "tab: cell | cell", as a spreadsheet shows it, with
// each formula after its value. It fails if a formula does not give the value that is stored.
func printWorkbook(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 1 {
		ts.Fatalf("usage: workbook FILE")
	}
	file, err := excelize.OpenFile(ts.MkAbs(args[0]))
	ts.Check(err)
	defer file.Close()
	fmt.Fprintln(ts.Stdout(), "tabs:", strings.Join(file.GetSheetList(), " | "))
	for _, tab := range file.GetSheetList() {
		rows, err := file.GetRows(tab)
		ts.Check(err)
		for r, row := range rows {
			for c := range row {
				cell, err := excelize.CoordinatesToCellName(c+1, r+1)
				ts.Check(err)
				row[c] = strings.TrimSpace(row[c]) + checkedFormula(ts, file, tab, cell)
			}
			fmt.Fprintf(ts.Stdout(), "%s: %s\n", tab, strings.Join(row, " | "))
		}
	}
}

func checkedFormula(ts *testscript.TestScript, file *excelize.File, tab, cell string) string {
	formula, err := file.GetCellFormula(tab, cell)
	ts.Check(err)
	if formula == "" {
		return ""
	}
	number := func(text string, err error) float64 {
		ts.Check(err)
		value, err := strconv.ParseFloat(text, 64)
		ts.Check(err)
		return value
	}
	raw := excelize.Options{RawCellValue: true}
	stored, calculated := number(file.GetCellValue(tab, cell, raw)), number(file.CalcCellValue(tab, cell, raw))
	if math.Abs(stored-calculated) > 0.001 {
		ts.Fatalf("%s!%s stores %v, but %s gives %v", tab, cell, stored, formula, calculated)
	}
	return " =" + formula
}
