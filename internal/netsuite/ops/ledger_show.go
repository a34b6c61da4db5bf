package ops

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/advice"
	"nsx/internal/netsuite/ledger"
	"nsx/internal/op"
	"nsx/internal/table"
)

// ledgerAnswer is a saved answer of the ledger: its scope, its rows, then its proof.
type ledgerAnswer struct {
	answer        *ledger.Answer
	rows          *table.Table
	id, note, age string
	// bridge lists the lines that are dated outside the period, if there are any.
	bridge *advice.Suggestion
}

// Show implements [op.Answer].
func (a ledgerAnswer) Show(d op.Display) error {
	if d.JSON {
		return a.writeJSON(d)
	}
	rows, isOutline := a.fitting(d.Bounds())
	rows.Notes = a.notes(d)
	if a.answer.IsStatement() && rows.Fitting(d.Bounds()) < rows.Len() {
		rows.Notes = append(a.answer.MainLines(), rows.Notes...)
	}
	id := a.id
	if isOutline {
		every := advice.Suggest("results head").With("id", a.id).With("limit", a.rows.Len())
		rows.Notes, id = append(rows.Notes, "Some accounts are shown only in their totals. For all lines, use "+d.Wording.Of(every)+"."), ""
	}
	if _, err := fmt.Fprintf(d.Out, "[nsx] %s: %s\n", a.id, a.answer.Headline()); err != nil {
		return err
	}
	return op.Table{Table: rows, ID: id}.Show(d)
}

// Kept implements [op.Keeper].
func (a ledgerAnswer) Kept() op.Kept {
	kept := op.Kept{ID: a.id, Notes: a.answer.Remarks()}
	for _, proof := range a.answer.Proofs {
		kept.Proofs = append(kept.Proofs, op.Proof{Against: proof.Against, Made: proof.Verdict != ledger.NotTied, Holds: proof.Verdict == ledger.Tied, Text: proof.String()})
	}
	return kept
}

// fitting returns the rows to show. A long statement loses its deepest lines, and never its last ones.
func (a ledgerAnswer) fitting(bounds table.Bounds) (rows *table.Table, isOutline bool) {
	if !a.answer.IsStatement() {
		return a.rows.With(a.rows.Columns...), false
	}
	depth := 0
	for _, row := range a.answer.Rows {
		depth = max(depth, row.Depth)
	}
	for rows = a.rows; ; depth-- {
		rows = rows.With(slices.DeleteFunc(slices.Clone(rows.Columns), func(c *table.Column) bool { return c.Name == ledger.KindColumn })...)
		if depth == 0 || rows.Fitting(bounds) == rows.Len() {
			return rows, isOutline
		}
		rows, isOutline = a.answer.Outline(depth-1).Table(), true
	}
}

func (a ledgerAnswer) notes(d op.Display) []string {
	notes := a.answer.Remarks()
	if a.bridge != nil && (d.Terminal || a.answer.IsStatement()) {
		notes = append(notes, "To list what is dated outside: "+d.Wording.Of(*a.bridge))
	}
	if a.age != "" {
		notes = append(notes, a.age+"; fresh reads it again.")
	}
	if a.note != "" {
		notes = append(notes, a.note)
	}
	return notes
}

func (a ledgerAnswer) writeJSON(d op.Display) error {
	rows := a.rows.With(a.rows.Columns...)
	rows.Notes = a.notes(d)
	members, err := json.Marshal(rows, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return d.WriteJSON(struct {
		ID       string         `json:"id"`
		Scope    string         `json:"scope"`
		Currency string         `json:"currency,omitzero"`
		Table    jsontext.Value `json:",embed"` //nolint:staticcheck // the linter does not know this library's tag
		Verdict  ledger.Verdict `json:"verdict"`
		Proofs   []ledger.Proof `json:"proofs"`
	}{ID: a.id, Scope: a.answer.Headline(), Currency: a.answer.Scope.Currency, Table: members, Verdict: a.answer.Verdict(), Proofs: a.answer.Proofs})
}
