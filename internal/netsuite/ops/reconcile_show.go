package ops

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/analysis/matching"
	"nsx/internal/netsuite/ledger"
	"nsx/internal/netsuite/reconcile"
	"nsx/internal/op"
	"nsx/internal/results"
	"nsx/internal/table"
)

// reconcileAnswer is a saved reconciliation: the statement to sign, then what is unmatched.
type reconcileAnswer struct {
	result *reconcile.Result
	open   *table.Table
	ids    reconcileIDs
}

type reconcileIDs struct {
	Open      string `json:"id"`
	Statement string `json:"statement_id"`
	Matches   string `json:"matches_id"`
	Journals  string `json:"journals_id,omitzero"`
}

func saveReconciliation(ctx context.Context, env *op.Env, origin results.Origin, result *reconcile.Result, request ReconcileRequest) (op.Answer, error) {
	wanted := request.Part
	answer, book := reconcileAnswer{result: result, open: result.OpenTable()}, result.Book
	for _, part := range []struct {
		name, title string
		rows        *table.Table
		id          *string
	}{
		{"", "Reconciliation", result.StatementTable(), &answer.ids.Statement},
		{"matches", "Matches", result.MatchTable(), &answer.ids.Matches},
		{"journals", "Not in the books", result.JournalTable(request.Offset), &answer.ids.Journals},
		{"unmatched", "Unmatched", answer.open, &answer.ids.Open},
	} {
		if part.name != wanted && (wanted != "" || part.name == "journals" && part.rows.Len() == 0) {
			continue
		}
		request.Part = part.name
		env.Restate(request)
		origin.Title = part.title + ": " + answer.scope()
		origin.Caption = results.Caption{Title: part.title + ": " + book.Account.Label(), Entity: book.Subsidiary.Name, Period: book.Period, Currency: book.Currency}
		saved, err := env.Save(ctx, origin, part.rows)
		if err != nil {
			return nil, err
		}
		if wanted != "" {
			return op.Table{Table: part.rows, ID: saved.ID}, nil
		}
		*part.id = saved.ID
	}
	return answer, nil
}

func (a reconcileAnswer) scope() string {
	const width = 200
	book := a.result.Book
	parts := slices.DeleteFunc([]string{book.Account.Label(), book.Subsidiary.Name, book.Period, book.Currency}, func(part string) bool { return part == "" })
	return table.Line(strings.Join(parts, " | "), width)
}

// Show implements [op.Answer].
func (a reconcileAnswer) Show(d op.Display) error {
	open := a.open.With(a.open.Columns...)
	open.Notes = a.notes()
	if d.JSON {
		return a.writeJSON(d, open)
	}
	statement, _ := a.result.StatementTable().Grid(table.ForTerminal())
	if _, err := fmt.Fprintf(d.Out, "[nsx] %s: %s: %s\n%s\n[nsx] Unmatched, %s:\n", a.ids.Statement, a.scope(), a.result.Verdict(), statement, a.ids.Open); err != nil {
		return err
	}
	return op.Table{Table: open, ID: a.ids.Open}.Show(d)
}

// Kept implements [op.Keeper].
func (a reconcileAnswer) Kept() op.Kept {
	verdict, unexplained := a.result.Verdict(), table.NotAvailable
	if difference := a.result.Figures.Unexplained; difference != nil {
		unexplained = ledger.AmountText(*difference)
	}
	proof := op.Proof{
		Against: "the bank statement", Made: verdict != reconcile.NotProved, Holds: verdict == reconcile.Reconciled,
		Text: fmt.Sprintf("It is %s: the unexplained difference is %s, with %s to decide.", verdict, unexplained, table.Count(a.result.Undecided(), "line")),
	}
	notes := []string{proof.Text, fmt.Sprintf("Unmatched: %s.", table.Count(a.open.Len(), "line"))}
	return op.Kept{ID: a.ids.Statement, Proofs: []op.Proof{proof}, Notes: append(notes, a.notes()...)}
}

func (a reconcileAnswer) passes() map[matching.Pass]int {
	counts := map[matching.Pass]int{}
	for _, match := range a.result.Matches {
		counts[match.Pass]++
	}
	return counts
}

func (a reconcileAnswer) notes() []string {
	var passes []string
	counts := a.passes()
	for _, pass := range slices.Sorted(maps.Keys(counts)) {
		passes = append(passes, fmt.Sprintf("%s %d", pass, counts[pass]))
	}
	notes := []string{"Nothing is matched."}
	if passes != nil {
		notes[0] = fmt.Sprintf("The matches are %s: %s.", a.ids.Matches, strings.Join(passes, ", "))
	}
	if a.ids.Journals != "" {
		notes = append(notes, fmt.Sprintf("What is not in the books is %s, as journals; offset gives their other account.", a.ids.Journals))
	}
	if a.result.Undecided() > 0 {
		notes = append(notes, "To decide, run it again with pair ID,ID, confirm ID or undo ID. What a pair differs by counts as not in the books.")
	}
	for _, proof := range a.result.Book.Proofs {
		notes = append(notes, "Book balance: "+proof.String())
	}
	return append(notes, a.result.Notes...)
}

func (a reconcileAnswer) writeJSON(d op.Display, open *table.Table) error {
	members, err := json.Marshal(open, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return d.WriteJSON(struct {
		reconcileIDs
		Scope     string                `json:"scope"`
		Currency  string                `json:"currency,omitzero"`
		Verdict   reconcile.Verdict     `json:"verdict"`
		Statement reconcile.Figures     `json:"statement"`
		Passes    map[matching.Pass]int `json:"passes"`
		Table     jsontext.Value        `json:",embed"` //nolint:staticcheck // the linter does not know this library's tag
		Proofs    []ledger.Proof        `json:"proofs"`
	}{
		reconcileIDs: a.ids, Scope: a.scope(), Currency: a.result.Book.Currency, Verdict: a.result.Verdict(),
		Statement: a.result.Figures, Passes: a.passes(), Table: members, Proofs: a.result.Book.Proofs,
	})
}
