package ops

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"nsx/internal/op"
	"nsx/internal/results"
	"nsx/internal/sheet"
	"nsx/internal/table"
)

func init() {
	declared.Add(op.Operation{
		Name: "results import", Args: "FILE", Summary: "Save a CSV or xlsx file as a result, and print its id",
		Help: `The file may be a bank statement or a budget, and "-" reads stdin.
Flags are needed only where a file can be read in two ways, and then the error names the one to use.`,
		Example:  "  nsx results import statement.csv --dates day-first\n  nsx results import budget.xlsx --sheet 2026",
		ReadOnly: true, NoTool: takesPath, Func: op.Do(importFile),
	})
}

type importRequest struct {
	File       string `json:"file" help:"the file's path"`
	Sheet      string `json:"sheet,omitzero" help:"the workbook's sheet, by name or place"`
	Encoding   string `json:"encoding,omitzero" help:"the text's encoding, such as windows-1252 (default UTF-8)"`
	HeaderRow  int    `json:"header_row,omitzero" help:"the row with the column names, from 1"`
	NoHeader   bool   `json:"no_header,omitzero" help:"the file has no column names"`
	KeepTotals bool   `json:"keep_totals,omitzero" help:"keep rows that are totals of other rows"`
	Delimiter  string `json:"delimiter,omitzero" help:"the separator" enum:"comma|semicolon|tab|pipe"`
	Decimal    string `json:"decimal,omitzero" help:"the decimal mark" enum:"point|comma"`
	Dates      string `json:"dates,omitzero" help:"how to read 3/4/2026" enum:"day-first|month-first"`
	MoneyOut   string `json:"money_out,omitzero" help:"what marks money out: COLUMN=VALUE, a COLUMN of its own, or none"`
}

func (r importRequest) options() (sheet.Options, error) {
	options := sheet.Options{Sheet: r.Sheet, Encoding: r.Encoding, HeaderRow: r.HeaderRow, NoHeader: r.NoHeader, KeepTotals: r.KeepTotals, MoneyOut: r.MoneyOut}
	if r.HeaderRow > 0 && r.NoHeader {
		return options, op.Usagef("give --header-row or --no-header, not both")
	}
	err := errors.Join(
		choose(&options.Delimiter, "delimiter", r.Delimiter, map[string]rune{"comma": ',', "semicolon": ';', "tab": '\t', "pipe": '|'}),
		choose(&options.Decimal, "decimal", r.Decimal, map[string]rune{"point": '.', "comma": ','}),
		choose(&options.Dates, "dates", r.Dates, map[string]table.DateOrder{"day-first": table.DayFirst, "month-first": table.MonthFirst}))
	return options, err
}

// choose takes a name, or the very character that a name stands for.
func choose[T any](to *T, flag, given string, choices map[string]T) error {
	for name, value := range choices {
		character, isRune := any(value).(rune)
		if strings.EqualFold(given, name) || isRune && given == string(character) {
			*to = value
			return nil
		}
	}
	if given == "" {
		return nil
	}
	return op.Usagef("--%s cannot be %q: use %s", flag, given, strings.Join(slices.Sorted(maps.Keys(choices)), "|"))
}

func importFile(ctx context.Context, env *op.Env, request importRequest) (op.Answer, error) {
	options, err := request.options()
	if err != nil {
		return nil, err
	}
	data, err := env.Shell.Read(request.File, sheet.MaxBytes)
	if errors.Is(err, op.ErrTooLarge) {
		return nil, sheet.ErrTooLarge
	}
	if err != nil {
		return nil, fmt.Errorf("%w; check the path", err)
	}
	request.File = filepath.Base(request.File)
	t, err := sheet.Read(data, options)
	if err != nil {
		return nil, fmt.Errorf("cannot import %s: %w", table.Cell(request.File, 0), err)
	}
	env.Restate(request)
	saved, err := env.Save(ctx, results.Origin{Title: request.File}, t)
	if err != nil {
		return nil, err
	}
	imported := struct {
		ID      string   `json:"id"`
		Count   int      `json:"row_count"`
		Columns []string `json:"columns"`
		Notes   []string `json:"notes"`
	}{ID: saved.ID, Count: t.Len(), Columns: t.Names(), Notes: t.AllNotes()}
	return op.Report(imported, func(d op.Display) error { return showImported(d, saved.ID, t) }), nil
}

func showImported(d op.Display, id string, t *table.Table) error {
	const shownRows, listedColumns = 5, 40
	var kinds []string
	for _, c := range t.Columns[:min(len(t.Columns), listedColumns)] {
		kinds = append(kinds, fmt.Sprintf("%s (%s)", table.Cell(c.Name, listedColumns), c.Kind))
	}
	fmt.Fprintf(d.Out, "[nsx] Imported %s × %s (id %s): %s\n", table.Count(t.Len(), "row"), table.Count(len(t.Columns), "col"), id, strings.Join(kinds, ", "))
	bounds := table.ForAgent()
	bounds.Rows = shownRows
	return t.WriteText(d.Out, bounds)
}
