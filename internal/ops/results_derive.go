package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/analysis"
	"nsx/internal/results"
	"nsx/internal/table"
)

// Finish is what any request can do with the table that it made.
type Finish struct {
	Columns []string `json:"columns,omitzero" jsonschema:"the columns to keep, in order"`
	Sort    []string `json:"sort,omitzero" jsonschema:"columns to sort by; -amount sorts from the largest"`
	Limit   int      `json:"limit,omitzero" jsonschema:"keep only so many rows"`
	Save    bool     `json:"save,omitzero" jsonschema:"save the table under a new id"`
}

// derivation is a table being made from saved results.
type derivation struct {
	Ops
	sources []results.Result
	inputs  []analysis.Named
}

// from loads results and keeps the rows that meet the conditions, one list of them for each id.
func (o Ops) from(ctx context.Context, ids []string, where ...[]string) (*derivation, error) {
	d := &derivation{Ops: o}
	for i, id := range ids {
		result, t, err := o.shelf().Load(ctx, id)
		if err != nil {
			return nil, err
		}
		if i < len(where) {
			if t, err = analysis.Where(t, where[i]); err != nil {
				return nil, fmt.Errorf("%s: %w", result.ID, err)
			}
		}
		d.sources, d.inputs = append(d.sources, result), append(d.inputs, analysis.Named{Name: result.ID, Table: t})
	}
	return d, nil
}

// finish sorts, cuts and saves the table. The reasons for its n/a cells become
// doubts, so that they stay with the cells.
func (d *derivation) finish(ctx context.Context, t *table.Table, reasons []string, f Finish, name string, request any) (Answer, error) {
	if f.Limit < 0 {
		return Answer{}, ErrNegative
	}
	t, err := analysis.Sort(t.Inherit(&table.Table{Doubts: reasons}), f.Sort)
	if err != nil {
		return Answer{}, err
	}
	if t, err = analysis.Select(analysis.Limit(t, f.Limit), f.Columns); err != nil {
		return Answer{}, err
	}
	if t.Completeness == table.Empty && t.Len() > 0 {
		t.Completeness = table.Complete // the count of no rows is a row
		t.Doubts = with(t.Doubts, "The source is empty: no rows matched.")
	}
	answer := Answer{Table: t, noShell: d.NoShell, savable: true}
	if !f.Save {
		return answer, nil
	}
	origin := results.Origin{Session: d.Session, Command: commandLine(name, request, wholeWord)}
	for i, source := range d.sources {
		if origin.Sources = with(origin.Sources, source.ID); i == 0 || origin.Scope.Connector == "" {
			origin.Scope = source.Scope
		}
	}
	origin.Title = strings.TrimSpace(name + " of " + strings.Join(origin.Sources, ", "))
	saved, err := d.shelf().Save(ctx, results.Draft{Origin: origin, Table: t})
	if err != nil {
		return Answer{}, err
	}
	answer.ID = saved.ID
	t.Notes = append(t.Notes, fmt.Sprintf("Saved as %s (%s).", saved.ID, table.Count(t.Len(), "row")))
	return answer, nil
}

// FilterRequest picks rows and columns of a result.
type FilterRequest struct {
	ID    string   `json:"id" jsonschema:"a saved result, such as r_7f3a2c"`
	Where []string `json:"where,omitzero" jsonschema:"conditions that must all hold, such as amount >= 100, memo contains rent, currency in (USD, EUR)"`
	Finish
}

// Filter returns the rows that meet the conditions.
func (o Ops) Filter(ctx context.Context, request FilterRequest) (Answer, error) {
	d, err := o.from(ctx, []string{request.ID}, request.Where)
	if err != nil {
		return Answer{}, err
	}
	t := d.inputs[0].Table
	if len(request.Where) > 0 {
		t.Notes = []string{fmt.Sprintf("Kept %s of %d.", table.Count(t.Len(), "row"), d.sources[0].Rows)}
	}
	return d.finish(ctx, t, nil, request.Finish, "filter", request)
}

// Measures are the figures to work out. With none, the rows are counted.
type Measures struct {
	Sum   []string `json:"sum,omitzero" jsonschema:"columns to total"`
	Avg   []string `json:"avg,omitzero" jsonschema:"columns to average"`
	Min   []string `json:"min,omitzero" jsonschema:"columns to take the least value of"`
	Max   []string `json:"max,omitzero" jsonschema:"columns to take the greatest value of"`
	Count bool     `json:"count,omitzero" jsonschema:"count the rows"`
	Once  bool     `json:"once,omitzero" jsonschema:"count an amount that is repeated on each line of a document only once"`
}

// AggRequest asks for figures by group.
type AggRequest struct {
	ID    string   `json:"id" jsonschema:"a saved result, such as r_7f3a2c"`
	Where []string `json:"where,omitzero" jsonschema:"conditions on the rows, as in filter"`
	By    []string `json:"by,omitzero" jsonschema:"columns to group by; a date may be trandate:month, :quarter or :year"`
	Measures
	Finish
}

// Agg returns a row for each group. A figure that would be wrong is n/a, with the request that gives the right one.
func (o Ops) Agg(ctx context.Context, request AggRequest) (Answer, error) {
	d, err := o.from(ctx, []string{request.ID}, request.Where)
	if err != nil {
		return Answer{}, err
	}
	t, refused, err := analysis.Aggregate(d.inputs[0].Table, request.By, analysis.Measures(request.Measures))
	if err != nil {
		return Answer{}, err
	}
	request.ID = d.sources[0].ID
	reasons := explain(refused, func(alike []analysis.Refused) string {
		return "Use " + cite("agg", request.remedied(remedyFor(alike...)), o.NoShell) + "."
	})
	return d.finish(ctx, t, reasons, request.Finish, "agg", request)
}

// PivotRequest asks for one figure by row and column.
type PivotRequest struct {
	ID     string   `json:"id" jsonschema:"a saved result, such as r_7f3a2c"`
	Where  []string `json:"where,omitzero" jsonschema:"conditions on the rows, as in filter"`
	By     []string `json:"by,omitzero" jsonschema:"the columns whose values become rows"`
	Across string   `json:"across" jsonschema:"the column whose values become columns, such as trandate:month"`
	Measures
	Finish
}

// Pivot cross-tabulates a result.
func (o Ops) Pivot(ctx context.Context, request PivotRequest) (Answer, error) {
	if request.Across == "" {
		return Answer{}, errors.New("a pivot needs a column to go across, such as trandate:month")
	}
	d, err := o.from(ctx, []string{request.ID}, request.Where)
	if err != nil {
		return Answer{}, err
	}
	source := d.inputs[0].Table
	t, refused, err := analysis.Pivot(source, request.By, request.Across, analysis.Measures(request.Measures))
	if err != nil {
		return Answer{}, err
	}
	request.ID = d.sources[0].ID
	reasons := explain(refused, func(alike []analysis.Refused) string {
		fix, fixed := remedyFor(alike...), request
		if across, err := source.Column(request.Across); err == nil {
			fix.by = slices.DeleteFunc(fix.by, func(name string) bool { return name == across.Name })
		}
		if len(fix.by)+len(fix.where) == 0 && (!fix.once || request.Once) {
			return "Read each column by itself."
		}
		fixed.By, fixed.Where, fixed.Once = with(fixed.By, fix.by...), with(fixed.Where, fix.where...), fixed.Once || fix.once
		fixed.Columns, fixed.Save = nil, false
		return "Use " + cite("pivot", fixed, o.NoShell) + "."
	})
	return d.finish(ctx, t, reasons, request.Finish, "pivot", request)
}

// ConcatRequest asks for results one below the other.
type ConcatRequest struct {
	IDs   []string `json:"ids" jsonschema:"two or more saved results"`
	Label string   `json:"label,omitzero" jsonschema:"add a column of this name with the id that each row came from"`
	Finish
}

// Concat stacks results, matching their columns by name.
func (o Ops) Concat(ctx context.Context, request ConcatRequest) (Answer, error) {
	if len(request.IDs) < 2 {
		return Answer{}, errors.New("name at least two results to stack")
	}
	d, err := o.from(ctx, request.IDs)
	if err != nil {
		return Answer{}, err
	}
	t, err := analysis.Concat(d.inputs, request.Label)
	if err != nil {
		return Answer{}, err
	}
	return d.finish(ctx, t, nil, request.Finish, "concat", request)
}
