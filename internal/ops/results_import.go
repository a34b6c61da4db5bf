package ops

import (
	"context"
	"fmt"
	"strings"

	"nsx/internal/op"
	"nsx/internal/op/userfile"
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
	userfile.Content
}

func importFile(ctx context.Context, env *op.Env, request importRequest) (op.Answer, error) {
	draft, err := request.Import(env, &request.File)
	if err != nil {
		return nil, err
	}
	env.Restate(request)
	saved, err := env.SaveDraft(ctx, draft)
	if err != nil {
		return nil, err
	}
	t := draft.Table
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
