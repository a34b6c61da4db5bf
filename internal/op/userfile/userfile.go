// Package userfile is the part of a request that gives a table as a file, or as a file's text.
package userfile

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/op"
	"nsx/internal/sheet"
	"nsx/internal/table"
)

// Content is embedded in a request, beside the field that names the file.
type Content struct {
	Text string `json:"text,omitzero" only:"tool" help:"or its content"`
	// Flags stands for all of ImportFlags, which are seldom needed and would cost every conversation their words.
	Flags jsontext.Value `json:"flags,omitzero" only:"tool" help:"if nsx names any"`
	ImportFlags
}

// Read returns the table, and leaves in the request and its file's name only what may be recorded.
func (r *Content) Read(env *op.Env, name *string) (*table.Table, error) {
	data, options, err := r.open(env, name)
	if err != nil {
		return nil, err
	}
	return readTable(data, options, *name)
}

func readTable(data []byte, options sheet.Options, name string) (*table.Table, error) {
	t, err := sheet.Read(data, options)
	if err != nil {
		return nil, fmt.Errorf("cannot import %s: %w", table.Cell(name, 0), err)
	}
	return t, nil
}

// Rows is [Content.Read] for a reader who finds the table in the rows itself.
func (r *Content) Rows(env *op.Env, name *string) ([]sheet.FileRow, sheet.Options, error) {
	data, options, err := r.open(env, name)
	if err != nil {
		return nil, options, err
	}
	rows, err := sheet.ReadRows(data, options)
	if err != nil {
		return nil, options, fmt.Errorf("cannot read %s: %w", table.Cell(*name, 0), err)
	}
	return rows, options, nil
}

func (r *Content) open(env *op.Env, name *string) (data []byte, options sheet.Options, err error) {
	if err := r.takeFlags(); err != nil {
		return nil, options, err
	}
	options, err = r.options()
	if err != nil {
		return nil, options, err
	}
	if r.Text != "" {
		options.Encoding = "utf-8" // whatever its XML says that the file once was
	}
	data, err = r.data(env, name)
	return data, options, err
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
func (r *Content) takeFlags() error {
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

// data returns the file, and leaves in the request only what may be recorded of it.
func (r *Content) data(env *op.Env, name *string) ([]byte, error) {
	if (*name == "") == (r.Text == "") {
		return nil, op.Usagef("give either a file or its text")
	}
	if text := r.Text; text != "" {
		*name, r.Text = "-", ""
		return []byte(text), nil
	}
	data, err := env.ReadFile(*name, sheet.MaxBytes)
	if errors.Is(err, op.ErrTooLarge) {
		return nil, sheet.ErrTooLarge
	}
	*name = filepath.Base(*name)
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
