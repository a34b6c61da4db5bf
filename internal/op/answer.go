package op

import (
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/advice"
	"nsx/internal/rawjson"
	"nsx/internal/table"
)

// Answer is what an operation gives.
type Answer interface{ Show(Display) error }

// Display is where a front door has an answer shown, and to what kind of reader.
type Display struct {
	// Aside is for remarks that must stay out of what another program reads from Out.
	Out, Aside io.Writer
	// Exact is Out for data that a program must get byte for byte. Out escapes control characters.
	Exact io.Writer
	// Paint, if set, writes text to Out or Aside in a colour, where that stream can show one.
	Paint func(out io.Writer, colour Colour, text string)
	JSON  bool
	// Terminal is set for a person, who gets every row.
	Terminal bool
	Wording  advice.Wording
	Cut      Cut
	// Data writes text that is not nsx's own, and then the notes on it.
	Data func(text string, notes []string) error
	// Save puts a file where the reader can get it, and says where.
	Save func(File) error
}

// Colour is a terminal's code for the colour of text.
type Colour int

// The colours of verdicts.
const (
	Red    Colour = 31
	Green  Colour = 32
	Yellow Colour = 33
)

// Cut is how a reader gets what did not fit.
type Cut struct {
	// Rows and SavableRows follow "For the rest, ". WholeText follows "Text that ends in … is cut; ".
	Rows, SavableRows, WholeText string
	// Chars is the most of a payload to show at once, for a reader who cannot search a long one.
	Chars int
}

// Bounds returns how much of a table the reader gets.
func (d Display) Bounds() table.Bounds {
	if d.Terminal {
		return table.ForTerminal()
	}
	return table.ForAgent()
}

// WriteJSON writes one value on one line.
func (d Display) WriteJSON(value any) error {
	options := json.JoinOptions(json.Deterministic(true), rawjson.Tolerant())
	return json.MarshalEncode(jsontext.NewEncoder(d.Out, options), value, options)
}

// Shown is an answer that shows itself.
type Shown func(Display) error

// Show implements [Answer].
func (s Shown) Show(d Display) error { return s(d) }

// Report is an answer that is a value in JSON, and otherwise what write prints.
func Report(value any, write func(Display) error) Answer {
	return Shown(func(d Display) error {
		if d.JSON {
			return d.WriteJSON(value)
		}
		return write(d)
	})
}

// Text is a [Report] whose text is ready.
func Text(value any, format string, args ...any) Answer {
	return Report(value, func(d Display) error {
		_, err := fmt.Fprintf(d.Out, format, args...)
		return err
	})
}

// Within is a table whose text has bounds of its own, whoever reads it.
func Within(t *table.Table, bounds table.Bounds) Answer {
	return Report(t, func(d Display) error { return t.WriteText(d.Out, bounds) })
}

// Table is the usual answer. Where its text is cut, it says how to get the rest.
type Table struct {
	*table.Table
	// ID is set if the table was saved, and Savable if the request could have saved it.
	ID      string
	Savable bool
}

// Show implements [Answer]. JSON has every row.
func (a Table) Show(d Display) error {
	t, bounds := a.Worded(d.Wording), d.Bounds()
	if d.JSON {
		return a.writeJSON(d, t)
	}
	shown := t.Fitting(bounds)
	rest := d.Cut.Rows
	switch {
	case a.ID != "":
		rest = "use " + d.Wording.Of(advice.Suggest("results head").With("id", a.ID).With("limit", bounds.Rows).With("offset", shown))
	case a.Savable:
		rest = d.Cut.SavableRows
	}
	t.Notes = slices.Clip(t.Notes)
	if shown < t.Len() && rest != "" {
		t.Notes = append(t.Notes, "For the rest, "+rest+".")
	}
	if bounds.Columns > 0 && len(t.Columns) > bounds.Columns {
		t.Notes = append(t.Notes, "To see other columns, ask for them by name.")
	}
	if cutsText(t, shown, bounds) {
		t.Notes = append(t.Notes, "Text that ends in … is cut; "+d.Cut.WholeText+".")
	}
	return t.WriteText(d.Out, bounds)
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

func (a Table) writeJSON(d Display, t *table.Table) error {
	if a.ID == "" {
		return t.WriteJSON(d.Out)
	}
	members, err := json.Marshal(t, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return d.WriteJSON(struct {
		ID    string         `json:"id"`
		Table jsontext.Value `json:",embed"` //nolint:staticcheck // the linter does not know this library's tag
	}{a.ID, members})
}

// Destination is the part of a request that says where a command puts its file.
type Destination struct {
	Out   string `json:"out,omitzero" only:"command" short:"o" help:"the file to write, whose extension gives the format; \"-\" is stdout"`
	Force bool   `json:"force,omitzero" only:"command" help:"replace the file if it exists"`
}

// File is an answer that is a file for people.
type File struct {
	Destination
	// Name is the one that it gets unless the request gives another.
	Name string
	Data []byte
	// Count is how many of Noun it holds.
	Count int
	Noun  string
	Notes []string
	// Members are added to the JSON that says where it went.
	Members map[string]any
	// Beside are files that a command writes with it, each to its own Out.
	Beside []File

	record func(name string, data []byte) (notes []string, err error)
}

// Show implements [Answer].
func (f File) Show(d Display) error { return d.Save(f) }
