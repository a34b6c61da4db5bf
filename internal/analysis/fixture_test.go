package analysis

import (
	"strings"
	"testing"

	"nsx/internal/table"
)

// parse reads a table with | between its cells. A column called amount is
// money, in the currency of the column called currency if there is one.
func parse(lines ...string) *table.Table {
	var rows [][]string
	for _, line := range lines[1:] {
		rows = append(rows, strings.Split(line, "|"))
	}
	t := table.OfText(strings.Split(lines[0], "|"), rows...)
	t.Completeness = table.Complete
	for i, c := range t.Columns {
		t.Columns[i] = c.Infer(table.Hint{})
	}
	if currency := sameName(t, "currency"); currency != nil {
		guard(t, table.Check{Hazard: table.Currencies, By: []string{"currency"}}.Seeing(currency))
	}
	return t
}

// guard adds a check to the column called amount.
func guard(t *table.Table, check table.Check) *table.Table {
	for i, c := range t.Columns {
		if c.Name == "amount" {
			t.Columns[i] = c.Means(table.Meaning{Role: table.Money, Checks: append(c.Meaning.Checks, check)})
		}
	}
	return t
}

func cellsOf(t *table.Table) string {
	lines := make([]string, t.Len())
	for row := range lines {
		var cells []string
		for _, c := range t.Columns {
			cells = append(cells, c.Text(row))
		}
		lines[row] = strings.Join(cells, "|")
	}
	return strings.Join(lines, " ")
}

func wantCells(t *testing.T, got *table.Table, err error, want string) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if cellsOf(got) != want {
		t.Errorf("cells are\n%s\nwant\n%s", cellsOf(got), want)
	}
}

func wantNote(t *testing.T, got *table.Table, want string) {
	t.Helper()
	if notes := strings.Join(got.AllNotes(), "\n"); !strings.Contains(notes, want) {
		t.Errorf("no %q in the notes:\n%s", want, notes)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want %q", err, want)
	}
}
