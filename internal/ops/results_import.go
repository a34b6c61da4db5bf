package ops

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/op"
	"nsx/internal/results"
	"nsx/internal/sheet"
	"nsx/internal/table"
)

func init() {
	declared.Add(op.Operation{
		Name: "results import", Args: "FILE", Summary: "Save a file as a result",
		Help: `Reads CSV, xlsx, NetSuite's .xls, OFX, QFX, CAMT.053, MT940 and BAI2, and prints
the result's id. "-" reads stdin.
Flags are needed only where a file can be read in two ways, and then nsx names the one to use.`,
		Example:  "  nsx results import statement.csv --dates day-first\n  nsx results import card.csv --money-out Type=Sale,Fee\n  nsx results import budget.xlsx --sheet 2026",
		ReadOnly: true, Tool: resultsTool, Func: op.Do(importFile),
	})
}

type importRequest struct {
	File string `json:"file,omitzero" help:"in the user's folder"`
	Text string `json:"text,omitzero" only:"tool" help:"or its content"`
	// Flags stands for all of ImportFlags, which are seldom needed and would cost every conversation their words.
	Flags jsontext.Value `json:"flags,omitzero" only:"tool" help:"if nsx names any"`
	ImportFlags
}

// ImportFlags settle what a file leaves open.
type ImportFlags struct {
	Sheet      string `json:"sheet,omitzero" only:"command" help:"the workbook's sheet, by name or place"`
	Encoding   string `json:"encoding,omitzero" only:"command" help:"the text's encoding, such as windows-1252 (default UTF-8)"`
	HeaderRow  int    `json:"header_row,omitzero" only:"command" help:"the row with the column names, from 1"`
	NoHeader   bool   `json:"no_header,omitzero" only:"command" help:"the file has no column names"`
	KeepTotals bool   `json:"keep_totals,omitzero" only:"command" help:"keep rows that are totals or balances"`
	Delimiter  string `json:"delimiter,omitzero" only:"command" help:"the separator" enum:"comma|semicolon|tab|pipe"`
	Decimal    string `json:"decimal,omitzero" only:"command" help:"the decimal mark" enum:"point|comma"`
	Dates      string `json:"dates,omitzero" only:"command" help:"how to read 3/4/2026" enum:"day-first|month-first"`
	MoneyOut   string `json:"money_out,omitzero" only:"command" help:"what marks money out: COLUMN=VALUE, a COLUMN of its own, or none"`
}

// takeFlags moves a tool's flags to where a command has them. They may be spelt as errors spell them.
func (r *importRequest) takeFlags() error {
	if len(r.Flags) == 0 {
		return nil
	}
	var given map[string]jsontext.Value
	err := json.Unmarshal(r.Flags, &given)
	r.Flags = nil
	for name, value := range given {
		member, _ := json.Marshal(map[string]jsontext.Value{strings.TrimLeft(name, "-"): value}) // it was just read
		err = errors.Join(err, json.Unmarshal(member, &r.ImportFlags, json.RejectUnknownMembers(true), json.MatchCaseInsensitiveNames(true)))
	}
	if err != nil || r.HeaderRow < 0 {
		return op.Usagef("flags takes header_row as a number, no_header and keep_totals as true, and sheet, encoding, delimiter, decimal, dates and money_out as text")
	}
	return nil
}

// content returns the file, and leaves in the request only what may be recorded of it.
func (r *importRequest) content(env *op.Env) ([]byte, error) {
	if (r.File == "") == (r.Text == "") {
		return nil, op.Usagef("give either a file or its text")
	}
	if text := r.Text; text != "" {
		r.File, r.Text = "-", ""
		return []byte(text), nil
	}
	data, err := env.ReadFile(r.File, sheet.MaxBytes)
	if errors.Is(err, op.ErrTooLarge) {
		return nil, sheet.ErrTooLarge
	}
	r.File = filepath.Base(r.File)
	return data, err
}

func (r ImportFlags) options() (sheet.Options, error) {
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
	if err := request.takeFlags(); err != nil {
		return nil, err
	}
	options, err := request.options()
	if err != nil {
		return nil, err
	}
	if request.Text != "" {
		options.Encoding = "utf-8" // whatever its XML says that the file once was
	}
	data, err := request.content(env)
	if err != nil {
		return nil, err
	}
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
