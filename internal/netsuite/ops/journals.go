package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nsx/internal/netsuite/journals"
	"nsx/internal/netsuite/writes"
	"nsx/internal/op"
	"nsx/internal/op/userfile"
	"nsx/internal/results"
	"nsx/internal/sheet"
	"nsx/internal/table"
)

func init() {
	declared.Add(op.Operation{
		Name: "journals", Args: "FILE", Summary: "Post a spreadsheet's journals after one approval, each exactly once",
		Flags: []string{"preview", "date", "subsidiary", "as_new", "sheet", "encoding", "header_row", "delimiter", "decimal", "dates"},
		Help: `FILE is a CSV file, a workbook, or the id of a saved result. Its columns are Account with Debit
and Credit or a signed Amount, or else Debit account, Credit account and Amount. It may also have
Journal, Date, Reversal date, Subsidiary, Currency, Memo, Department, Class and Location.

Every row is checked before anything is sent. A person then approves all the journals at once: at
the terminal, or else with nsx approve. Running it again posts only what is missing, and reports
a row that has changed since it was posted. The exit status is 1 unless the sheet ties to the books.`,
		Example:   "  nsx journals accruals.xlsx --preview\n  nsx journals accruals.csv --subsidiary UK --date 2026-11-30",
		OnAccount: true, Func: op.Do(postJournals),
		Tool: &op.Tool{Name: writes.JournalsTool, Description: "Check and post a sheet of journals, with one approval and no preview. A rerun posts only what is missing."},
	})
}

type journalsRequest struct {
	File       string   `json:"file,omitzero" help:"or a result id"`
	Preview    bool     `json:"preview,omitzero" only:"command" help:"list the lines that would be sent, and stop"`
	Date       string   `json:"date,omitzero" only:"command" help:"the {day} of journals that name none"`
	Subsidiary string   `json:"subsidiary,omitzero" only:"command" help:"the {name} of the subsidiary of journals that name none"`
	AsNew      []string `json:"as_new,omitzero" only:"command" help:"a {row} that is a new journal, though it resembles a posted one"`
	userfile.Content
}

// read leaves in the request only what may be recorded.
func (r *journalsRequest) read(ctx context.Context, env *op.Env) (*journals.Sheet, error) {
	options := journals.Options{Date: r.Date, Subsidiary: r.Subsidiary}
	var rows []sheet.FileRow
	var err error
	if results.IsID(r.File) && r.Text == "" {
		rows, options.Options, err = r.rowsOfResult(ctx, env)
	} else {
		rows, options.Options, err = r.Rows(env, &r.File)
	}
	if err != nil {
		return nil, err
	}
	read, err := journals.Read(rows, options)
	if err != nil {
		return nil, fmt.Errorf("cannot read journals from %s: %w", table.Cell(r.File, 0), err)
	}
	return read, nil
}

// rowsOfResult reads an import as its file was written, since title rows name a subsidiary and empty rows part journals.
func (r *journalsRequest) rowsOfResult(ctx context.Context, env *op.Env) ([]sheet.FileRow, sheet.Options, error) {
	result, t, err := env.Results().Load(ctx, r.File)
	if err != nil {
		return nil, sheet.Options{}, err
	}
	rows, options, err := r.SavedRows(ctx, env, result)
	if rows == nil && err == nil {
		rows, err = rowsOfTable(t, r.File)
	}
	return rows, options, err
}

// rowsOfTable is for a result that has only its table: a query's, or an import of an earlier release.
func rowsOfTable(t *table.Table, id string) ([]sheet.FileRow, error) {
	// An import reads amounts as a bank means them, and leaves out a total that does not add up.
	isBankSigned := func(c *table.Column) bool { return strings.HasPrefix(c.Meaning.Doubt, "CR was read as positive") }
	switch {
	case t.Completeness == table.Partial:
		return nil, fmt.Errorf("%s has only some of its rows; post from a whole table", id)
	case slices.ContainsFunc(t.Columns, isBankSigned):
		return nil, fmt.Errorf("%s has DR and CR signed as on a bank statement; give the file itself", id)
	case slices.ContainsFunc(t.Doubts, func(doubt string) bool { return strings.HasPrefix(doubt, "The file's own total") }):
		return nil, fmt.Errorf("%s is from a file whose own total does not add up; give the file itself, to see where", id)
	}
	rows := sheet.RowsOf(t)
	if t.Statement != nil && t.Statement.Sign != "" && slices.Contains(t.Names(), t.Statement.Amount) {
		amounts := slices.Index(t.Names(), t.Statement.Amount)
		for _, row := range rows[1:] {
			row.Cells[amounts].Text = strings.TrimPrefix(row.Cells[amounts].Text, "-")
		}
	}
	return rows, nil
}

func (r *journalsRequest) rowsAsNew() (rows []int, err error) {
	for word := range strings.FieldsSeq(strings.ReplaceAll(strings.Join(r.AsNew, " "), ",", " ")) {
		first, _, _ := strings.Cut(word, "-")
		row, err := strconv.Atoi(first)
		if err != nil {
			return nil, op.Usagef("--as-new takes the number of a row, not %q", word)
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func postJournals(ctx context.Context, env *op.Env, request journalsRequest) (op.Answer, error) {
	asNew, err := request.rowsAsNew()
	if err != nil {
		return nil, err
	}
	read, err := request.read(ctx, env)
	if err != nil {
		return nil, err
	}
	env.Restate(request)
	account, note, err := Account(ctx, env)
	if err != nil {
		return nil, err
	}
	task := &journalsTask{env: env, account: account, file: request.File, asNew: asNew, notes: read.Notes}
	if note != "" {
		task.notes = append(task.notes, note)
	}
	answer, err := task.run(ctx, read, request.Preview)
	if bad, isBad := errors.AsType[*badRowsError](err); isBad {
		return badRowsAnswer(bad.problems), op.ErrFailed
	}
	return answer, err
}
