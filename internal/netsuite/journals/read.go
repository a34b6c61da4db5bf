// Package journals turns a spreadsheet into journal entries, and tells which of
// them an account already has. It makes no calls: each journal is an ordinary
// write, which passes the guard like any other.
//
// [Read] finds the rows and groups them, [Sheet.Resolve] gives their words ids,
// and [Compare] holds the journals against what is posted.
package journals

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/sheet"
	"nsx/internal/table"
)

// The most that one sheet may have.
const (
	MaxRows     = 10_000
	MaxJournals = 1_000
)

// Sheet is a file's journals, still in its own words.
type Sheet struct {
	layout
	notation sheet.Notation
	// creditsAreNegative is set if the column of credits has them all in brackets, or with a minus.
	creditsAreNegative bool
	// defaults are what the title rows or the request say of every journal.
	defaults map[field]sheet.FileCell
	groups   []group
	problems Problems
	// Notes say what was left out.
	Notes []string
}

// Options settle what a sheet leaves open.
type Options struct {
	sheet.Options
	// Date and Subsidiary are for journals that name none.
	Date, Subsidiary string
}

// Read finds the journals in a file's rows. Its error is for the whole file; bad rows are reported by [Sheet.Resolve].
func Read(rows []sheet.FileRow, options Options) (*Sheet, error) {
	if len(rows) > MaxRows {
		return nil, fmt.Errorf("it has more than %d rows; split it", MaxRows)
	}
	found, at, err := findLayout(rows, options.HeaderRow)
	if err != nil {
		return nil, err
	}
	s := &Sheet{layout: found, defaults: defaultsIn(rows[:at], options)}
	body := slices.DeleteFunc(slices.Clone(rows[at+1:]), func(r sheet.FileRow) bool { return slices.Equal(r.Cells, s.header.Cells) })
	amounts, days := s.cellsOf(body, debit, credit, amount), s.cellsOf(body, date, reversal)
	s.notation = sheet.NotationOf(options.Options, amounts, append(days, s.defaults[date], s.defaults[reversal]))
	s.creditsAreNegative = s.allNegative(body, credit) && !s.allNegative(body, debit)
	s.findSides(body)
	s.groups = s.group(s.entries(body))
	if unused := s.unused(); unused != nil {
		const listed = 8
		s.Notes = append(s.Notes, "Columns that are not sent: "+table.List(unused, listed)+".")
	}
	switch {
	case len(s.groups) > MaxJournals:
		return nil, fmt.Errorf("it has more than %d journals; split it", MaxJournals)
	case s.groups == nil && s.problems == nil:
		return nil, errors.New("no row has an account and an amount")
	}
	return s, nil
}

// defaultsIn reads title rows such as "Subsidiary: UK", in one cell or two.
func defaultsIn(titles []sheet.FileRow, options Options) map[field]sheet.FileCell {
	defaults := map[field]sheet.FileCell{}
	for _, r := range titles {
		cells := slices.DeleteFunc(slices.Clone(r.Cells), sheet.FileCell.IsBlank)
		for at, c := range cells {
			label, value, _ := strings.Cut(c.Text, ":")
			given := sheet.FileCell{Text: strings.TrimSpace(value)}
			if given.Text == "" && at+1 < len(cells) {
				given = cells[at+1]
			}
			if f, _ := fieldNamed(label); slices.Contains([]field{date, period, reversal, subsidiary, currency}, f) {
				defaults[f] = given
			}
		}
	}
	defaults[date] = cmp.Or(sheet.FileCell{Text: options.Date}, defaults[date])
	defaults[subsidiary] = cmp.Or(sheet.FileCell{Text: options.Subsidiary}, defaults[subsidiary])
	return defaults
}

func (s *Sheet) cellsOf(rows []sheet.FileRow, fields ...field) (cells []sheet.FileCell) {
	for _, r := range rows {
		for _, f := range fields {
			cells = append(cells, s.cell(r, f))
		}
	}
	return cells
}

// findSides goes by what a column holds, since "Type" may say nothing of debit or credit, and "Ind." may.
func (s *Sheet) findSides(rows []sheet.FileRow) {
	if !slices.ContainsFunc(s.cellsOf(rows, side), func(c sheet.FileCell) bool { return sideNamed(c.Text) != "" }) {
		delete(s.columns, side)
	}
	if s.has(side) || !s.has(amount) || s.isPaired() {
		return
	}
	for at, heading := range s.header.Cells {
		named := map[string]bool{}
		for _, r := range rows {
			if !r.At(at).IsBlank() && s.namesAccount(r) {
				named[sideNamed(r.At(at).Text)] = true
			}
		}
		if named["DR"] && named["CR"] && !named[""] && slices.Contains(s.unused(), heading.Text) {
			s.columns[side] = at
		}
	}
}

func sideNamed(text string) string {
	switch strings.ToLower(strings.TrimSuffix(text, ".")) {
	case "d", "dr", "db", "debit":
		return "DR"
	case "c", "cr", "credit":
		return "CR"
	}
	return ""
}

func (s *Sheet) allNegative(rows []sheet.FileRow, f field) bool {
	return !slices.ContainsFunc(s.cellsOf(rows, f), func(c sheet.FileCell) bool {
		figure, _ := s.notation.Amount(c) // a bad cell is reported with its row
		return figure.Value.IsPos()
	})
}
