package userfile

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json"

	"nsx/internal/op"
	"nsx/internal/rawjson"
	"nsx/internal/results"
	"nsx/internal/sheet"
)

// The largest import that keeps its rows as they were written. No sheet of journals is larger.
const (
	mostKeptRows  = 10_000
	mostKeptCells = 500_000
)

// asWritten is what a table loses of its file: title rows, empty rows, totals and the spelling of figures.
type asWritten struct {
	Rows    []sheet.FileRow `json:"rows"`
	Options sheet.Options   `json:"options"`
}

// Import is [Content.Read] for a table that is to be saved, so that [Content.SavedRows] can stand in for the file.
func (r *Content) Import(env *op.Env, name *string) (results.Draft, error) {
	data, options, err := r.open(env, name)
	if err != nil {
		return results.Draft{}, err
	}
	t, err := readTable(data, options, *name)
	if err != nil {
		return results.Draft{}, err
	}
	draft := results.Draft{Origin: results.Origin{Title: *name}, Table: t, IsImport: true}
	if t.Len() > mostKeptRows || t.Len()*len(t.Columns) > mostKeptCells {
		return draft, nil
	}
	// A bank's own format has no rows.
	if rows, err := sheet.ReadRows(data, options); err == nil {
		draft.AsWritten = rawjson.Encode(asWritten{rows, options})
	}
	return draft, nil
}

// SavedRows is [Content.Rows] for a file that was imported. Its rows are nil if the result has none.
// A flag that is given now takes the place of the import's.
func (r *Content) SavedRows(ctx context.Context, env *op.Env, result results.Result) ([]sheet.FileRow, sheet.Options, error) {
	data, err := env.Results().AsWritten(ctx, result)
	if err != nil || data == nil {
		return nil, sheet.Options{}, err
	}
	var file asWritten
	if err := cmp.Or(json.Unmarshal(data, &file, rawjson.Tolerant()), r.takeFlags()); err != nil {
		return nil, sheet.Options{}, err
	}
	given, err := r.options()
	options := file.Options
	options.HeaderRow = cmp.Or(given.HeaderRow, options.HeaderRow)
	options.Decimal = cmp.Or(given.Decimal, options.Decimal)
	options.Dates = cmp.Or(given.Dates, options.Dates)
	return file.Rows, options, err
}
