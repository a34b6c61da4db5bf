package evidence

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/xuri/excelize/v2"

	"nsx/internal/op"
	"nsx/internal/table"
	"nsx/internal/workbook"
)

// recompute makes the workbook again from the payloads, and compares the two cell by cell.
func (r *Report) recompute(ctx context.Context, env *op.Env, b bundle, ran record, rerun Rerun) (err error) {
	// A bundle is a file from outside, and reaches code that otherwise reads only what nsx stored.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("its content is not as nsx writes it (%v)", cause)
		}
	}()
	book, err := replay(ctx, env, b, ran, rerun)
	if err != nil {
		return err
	}
	if err := ran.lendWording(&book); err != nil {
		return err
	}
	for _, check := range book.Checks {
		if check.State == workbook.Failed {
			r.FailedChecks++
		}
	}
	recomputed, err := workbook.XLSX(book)
	if err != nil {
		return err
	}
	return r.compareWorkbooks(b[workbookFile], recomputed)
}

// lendWording gives a recomputed book the text that names results and times, which
// no second run repeats. Its rows, totals, headline figures and verdicts stay its own.
func (ran record) lendWording(book *workbook.Book) error {
	was := ran.Book
	if len(book.Sheets) != len(was.Sheets) || len(book.Sheets) != len(ran.Remarks) || len(book.Checks) != len(was.Checks) {
		return fmt.Errorf("the recipe gives %s and %s, where the run had %d and %d",
			table.Count(len(book.Sheets), "sheet"), table.Count(len(book.Checks), "check"), len(was.Sheets), len(was.Checks))
	}
	book.Sources = was.Sources
	for i, check := range was.Checks {
		book.Checks[i].Detail, book.Checks[i].Results = check.Detail, check.Results
	}
	for i := range book.Sheets {
		sheet, result := &book.Sheets[i], was.Sheets[i].Result
		result.Caption, result.Outline, result.Stale = sheet.Result.Caption, sheet.Result.Outline, ran.Remarks[i].Stale
		result.Totals = sheet.Result.Totals
		sheet.Result, sheet.Notes = result, was.Sheets[i].Notes
		if sheet.Table != nil {
			sheet.Table.Doubts = ran.Remarks[i].Doubts
		}
	}
	return nil
}

// openWorkbook sets both limits alike, so that nothing is unpacked to the disk.
func openWorkbook(data []byte) (*excelize.File, error) {
	return excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: MaxBytes, UnzipXMLSizeLimit: MaxBytes})
}

func (r *Report) compareWorkbooks(bundled, recomputed []byte) error {
	got, err := openWorkbook(bundled)
	if err != nil {
		return fmt.Errorf("%s: %w", workbookFile, err)
	}
	defer got.Close()
	want, err := openWorkbook(recomputed)
	if err != nil {
		return err
	}
	defer want.Close()
	sheets := want.GetSheetList()
	if !slices.Equal(got.GetSheetList(), sheets) {
		const listed = 8
		r.add("the workbook has the sheets %s, and the recipe gives %s", table.List(got.GetSheetList(), listed), table.List(sheets, listed))
		return nil
	}
	r.Sheets = len(sheets)
	for _, sheet := range sheets {
		if err := r.compareSheet(sheet, got, want); err != nil {
			return err
		}
	}
	return nil
}

// compareSheet streams the bundle's rows, which may claim any size.
func (r *Report) compareSheet(sheet string, got, want *excelize.File) error {
	asStored := excelize.Options{RawCellValue: true}
	wanted, err := want.GetRows(sheet, asStored)
	if err != nil {
		return err
	}
	rows, err := got.Rows(sheet)
	if err != nil {
		return err
	}
	defer rows.Close()
	row := 0
	for ; rows.Next() && !r.isFull(); row++ {
		cells, err := rows.Columns(asStored)
		if err != nil || row >= excelize.TotalRows {
			return errors.Join(fmt.Errorf("row %d of the sheet %s cannot be read", row+1, sheet), err)
		}
		r.compareRow(sheet, row, cells, at(wanted, row))
	}
	for ; row < len(wanted); row++ {
		r.compareRow(sheet, row, nil, wanted[row])
	}
	return rows.Error()
}

func (r *Report) compareRow(sheet string, row int, got, want []string) {
	for column := 0; column < max(len(got), len(want)) && !r.isFull(); column++ {
		has, should := at(got, column), at(want, column)
		if should != "" {
			r.Cells++
		}
		if has != should {
			cell, _ := excelize.CoordinatesToCellName(column+1, row+1) // past a sheet's edge, a cell has no name
			r.add("cell %s of the sheet %s holds %s, and recomputing gives %s", cell, table.Quote(sheet, nameWidth), table.Quote(has, nameWidth), table.Quote(should, nameWidth))
		}
	}
}

// at returns nothing past the end of a list, as a sheet does.
func at[T any](list []T, index int) (value T) {
	if index < len(list) {
		return list[index]
	}
	return value
}
