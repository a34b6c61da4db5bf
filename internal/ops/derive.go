package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/analysis"
	"nsx/internal/op"
	"nsx/internal/results"
	"nsx/internal/table"
)

// Finish is what any request can do with the table that it made.
type Finish struct {
	Columns []string `json:"columns,omitzero" help:"the {columns} to keep, in order"`
	Sort    []string `json:"sort,omitzero" help:"{columns} to sort by; -amount sorts from the largest"`
	Limit   int      `json:"limit,omitzero" short:"n" help:"keep only so many rows"`
	Saving
}

// Saving is the part of a request that keeps its table.
type Saving struct {
	Save  bool `json:"save,omitzero" help:"save the table under a new id"`
	Quiet bool `json:"quiet,omitzero" short:"q" help:"save it, and give only the id and any warnings"`
}

// withRows is for a suggestion, which is saved and may reach a reader who wants to see the figures.
func (s Saving) withRows() Saving { return Saving{Save: s.Save || s.Quiet} }

// Conditions pick the rows that a request works on.
type Conditions struct {
	Where []string `json:"where,omitzero" help:"{conditions} that must all hold, such as amount >= 100, memo contains rent, currency in (USD, EUR)"`
}

// derivation is a table being made from saved results.
type derivation struct {
	env *op.Env
	// verb goes into the title of the table, if it is saved.
	verb    string
	sources []results.Result
	inputs  []analysis.Named
}

// derive loads results and keeps the rows that meet the conditions, one list of them for each id.
func derive(ctx context.Context, env *op.Env, verb string, ids []string, where ...[]string) (*derivation, error) {
	d := &derivation{env: env, verb: verb}
	for i, id := range ids {
		result, t, err := load(ctx, env, id)
		if err != nil {
			return nil, err
		}
		if i < len(where) {
			t, err = analysis.Where(t, where[i])
			if err != nil {
				return nil, fmt.Errorf("%s: %w", result.ID, err)
			}
		}
		for _, other := range d.sources {
			if other.Scope.Connector != "" && result.Scope.Connector != "" && other.Scope.Sample != result.Scope.Sample {
				return nil, fmt.Errorf("one of %s and %s is a sample company's, and the other a real account's; nsx keeps them apart", other.ID, result.ID)
			}
		}
		d.sources = append(d.sources, result)
		d.inputs = append(d.inputs, analysis.Named{Name: result.ID, Table: t})
	}
	return d, nil
}

// finish sorts, cuts and saves the table.
func (d *derivation) finish(ctx context.Context, t *table.Table, f Finish) (op.Answer, error) {
	t, err := analysis.Sort(t, f.Sort)
	if err != nil {
		return nil, err
	}
	isTop := f.Limit > 0 && f.Limit < t.Len() && t.Completeness == table.Complete
	t, err = analysis.Select(analysis.Limit(t, f.Limit), f.Columns)
	if err != nil {
		return nil, err
	}
	if t.Completeness == table.Empty && t.Len() > 0 {
		t.Completeness = table.Complete // the count of no rows is a row
		t.Doubts = table.AppendNew(t.Doubts, "The source is empty: no rows matched.")
	}
	if !f.Save && !f.Quiet {
		return op.Table{Table: t, Savable: true}, nil
	}
	origin := results.Origin{Caption: results.Caption{IsTop: isTop}}
	for _, source := range d.sources {
		origin.Sources = table.AppendNew(origin.Sources, source.ID)
		if origin.Scope.Connector == "" {
			origin.Scope = source.Scope
		}
	}
	origin.Title = strings.TrimSpace(d.verb + " of " + strings.Join(origin.Sources, ", "))
	shownNotes := len(t.Notes) // saving adds one only if the audit log missed it
	saved, err := d.env.Save(ctx, origin, t)
	if err != nil {
		return nil, err
	}
	if f.Quiet {
		return onlyID(saved.ID, slices.Concat(t.Worded(d.env.Wording).Warnings(), t.Notes[shownNotes:])), nil
	}
	t.Notes = append(t.Notes, fmt.Sprintf("Saved as %s (%s).", saved.ID, table.Count(t.Len(), "row")))
	return op.Table{Table: t, ID: saved.ID}, nil
}

// onlyID is an answer that a script can put into a variable, since warnings go aside.
func onlyID(id string, warnings []string) op.Answer {
	saved := struct {
		ID    string   `json:"id"`
		Notes []string `json:"notes"`
	}{ID: id, Notes: warnings}
	return op.Report(saved, func(d op.Display) error { return d.Data(id+"\n", warnings) })
}
