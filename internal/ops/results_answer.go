package ops

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/table"
)

// Answer is the table that an operation on saved results gives, with its notes.
type Answer struct {
	Table *table.Table
	// ID is set if the table was saved.
	ID string

	noShell bool
	// savable is set if the request could have saved the table.
	savable bool
	// window is set if the rows are a stretch of a saved result.
	window *window
}

type window struct {
	request HeadRequest
	rows    int
}

// position says which rows of a saved result the first so many are, and how to get the next.
func (a Answer) position(shown int) []string {
	next, rows := a.window.request, table.Count(a.window.rows, "row")
	note := fmt.Sprintf("Rows %s to %s of %s.", humanize.Comma(int64(next.Offset+1)), humanize.Comma(int64(next.Offset+shown)), rows)
	switch next.Offset += shown; {
	case shown == a.window.rows:
		return nil
	case shown == 0:
		return []string{fmt.Sprintf("The offset is past the end of %s.", rows)}
	case next.Offset < a.window.rows:
		note += " Next: " + cite("head", next, a.noShell) + "."
	}
	return []string{note}
}

// WriteText writes what fits the bounds. Where they cut anything, it says how to get the rest.
func (a Answer) WriteText(w io.Writer, bounds table.Bounds) error {
	t, shown := a.Table.With(a.Table.Columns...), a.Table.Len()
	if bounds.Rows > 0 || bounds.Chars > 0 {
		_, shown = t.Grid(bounds)
	}
	t.Notes = slices.Clip(a.Table.Notes)
	switch next := (HeadRequest{ID: a.ID, Offset: shown, Limit: bounds.Rows}); {
	case shown == t.Len():
	case a.window != nil:
		t = t.Head(shown)
		t.Notes = a.position(shown)
	case a.ID != "":
		t.Notes = append(t.Notes, "For the rest: "+cite("head", next, a.noShell)+".")
	case a.savable && a.noShell:
		t.Notes = append(t.Notes, "For the rest, ask again with save set, and read the new id with head and an offset.")
	case a.savable:
		t.Notes = append(t.Notes, "For the rest, add --json for every row, or --save for an id to read, query or export.")
	case !a.noShell:
		t.Notes = append(t.Notes, "For the rest, add --json.")
	}
	if bounds.Columns > 0 && len(t.Columns) > bounds.Columns {
		t.Notes = append(t.Notes, "To see other columns, ask for them by name.")
	}
	if cutsText(t, shown, bounds) {
		whole := "--json has it whole"
		if a.noShell {
			whole = "nsx_sql reads on with substr()"
		}
		t.Notes = append(t.Notes, "Text that ends in … is cut; "+whole+".")
	}
	return t.WriteText(w, bounds)
}

// Text returns what [Answer.WriteText] writes for an agent.
func (a Answer) Text() string {
	var text strings.Builder
	_ = a.WriteText(&text, table.ForAgent()) // a strings.Builder does not fail
	return text.String()
}

func cutsText(t *table.Table, rows int, bounds table.Bounds) bool {
	for _, c := range t.Columns {
		for row := 0; row < rows && c.Kind == table.Text && bounds.Cell > 0; row++ {
			if text := c.Text(row); len(text) > bounds.Cell && table.Line(text, bounds.Cell) != table.Line(text, 0) {
				return true
			}
		}
	}
	return false
}

// WriteJSON writes every row, as {"columns","rows","notes"} and the "id" of a saved table.
func (a Answer) WriteJSON(w io.Writer) error {
	if a.ID == "" {
		return a.Table.WriteJSON(w)
	}
	lenient := jsontext.AllowInvalidUTF8(true)
	members, err := json.Marshal(a.Table, lenient)
	if err != nil {
		return err
	}
	return json.MarshalEncode(jsontext.NewEncoder(w, lenient), struct {
		ID    string         `json:"id"`
		Table jsontext.Value `json:",embed"` //nolint:staticcheck // the linter does not know this library's tag
	}{a.ID, members})
}
