package ledger

import (
	"cmp"
	"slices"
	"strings"

	"nsx/internal/results"
)

// Caption is what a sheet says above the answer.
func (a *Answer) Caption() results.Caption {
	s := a.Scope
	caption := results.Caption{
		Title: cmp.Or(a.Title, s.subject()), Entity: s.Company.Name, Period: s.Window.Name, State: s.Window.span().State(), Currency: s.Currency,
		IsTop: s.Request.Limit > 0 && a.Missing != "",
	}
	if s.Against != "" {
		caption.Title += " against " + s.Against
	}
	parts := []string{caption.Title, s.narrowed}
	for _, filter := range s.Filters {
		parts = append(parts, filter.Name)
	}
	if !s.Book.Primary {
		parts = append(parts, s.Book.Name)
	}
	caption.Title = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
	return caption
}

// Lines returns a statement's layout, which its table lacks. A list has none.
func (a *Answer) Lines() (lines []results.Line) {
	if !a.IsStatement() {
		return nil
	}
	for _, row := range a.Rows {
		line := results.Line{Kind: string(row.Kind), Depth: row.Depth}
		if row.Kind == Heading {
			line.Heading = row.Labels[0]
		}
		lines = append(lines, line)
	}
	return lines
}

// Totals returns a list's totals, which need not be the sums of its columns.
func (a *Answer) Totals() (totals []results.Total) {
	if a.IsStatement() || len(a.Rows) == 1 && a.Missing == "" {
		return nil
	}
	for _, row := range a.Summary {
		cells := map[string]string{currencyColumn: row.Currency}
		for i, c := range a.Columns {
			cells[c.Name] = row.Cells[i].text(c.Unit, plainAmount)
		}
		totals = append(totals, results.Total{Label: strings.Join(row.Labels, " "), Cells: cells})
	}
	return totals
}

// Origin says what the answer's table is, and how a sheet lays it out.
func (a *Answer) Origin() results.Origin {
	origin := results.Origin{Title: a.Headline(), Sources: a.Sources, Caption: a.Caption(), Outline: a.Lines(), Totals: a.Totals()}
	for _, proof := range a.Proofs {
		origin.Proofs = append(origin.Proofs, proof.String())
	}
	if len(a.Proofs) > 0 {
		origin.Caption.Tie = results.Tie(a.Verdict())
	}
	return origin
}
