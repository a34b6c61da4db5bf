package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"nsx/internal/analysis"
	"nsx/internal/results"
	"nsx/internal/table"
)

// How many rows a look at results shows, unless the request says.
const (
	DefaultListRows = 20
	DefaultHeadRows = 10
)

// ErrNegative is the error for a count or an offset below zero.
var ErrNegative = errors.New("a limit or an offset cannot be negative")

func (o Ops) shelf() *results.Shelf { return results.Open(o.Store, o.Caller) }

// ListRequest asks which results are saved.
type ListRequest struct {
	Limit int `json:"limit,omitzero" jsonschema:"how many of the newest results to list; 20 if left out"`
}

// List returns the saved results, newest first: those of the connector, if one was named.
func (o Ops) List(ctx context.Context, request ListRequest) (Answer, error) {
	if request.Limit < 0 {
		return Answer{}, ErrNegative
	}
	saved, err := o.shelf().List(ctx, results.Filter{Connector: o.Connector})
	if err != nil {
		return Answer{}, err
	}
	var rows [][]string
	var covers []results.Covers
	for _, r := range saved[:min(len(saved), cmp.Or(request.Limit, DefaultListRows))] {
		size := []string{"", "", "not a table"}
		if r.IsTable {
			size = []string{strconv.Itoa(r.Rows), strconv.Itoa(r.Columns), string(r.Completeness)}
		}
		rows = append(rows, slices.Concat([]string{r.ID, r.Time.UTC().Format(time.RFC3339)}, size,
			[]string{strconv.Itoa(len(r.Warnings)), r.Scope.Connector, cmp.Or(r.Title, r.Command, r.Tool)}))
		covers = append(covers, r.Covers)
	}
	t := withNumbers(table.OfText([]string{"id", "saved", "rows", "columns", "completeness", "warnings", "connector", "title"}, rows...),
		"rows", "columns", "warnings")
	t.Columns = append(t.Columns, results.CoversTable(covers).Columns...)
	switch {
	case len(saved) == 0:
		t.Notes = []string{"Nothing is saved yet. Each table that a connector returns is saved here."}
	case len(rows) < len(saved):
		t.Notes = []string{fmt.Sprintf("These are the newest %d of %s; a higher limit lists more.", len(rows), table.Count(len(saved), "result"))}
	}
	return Answer{Table: t, noShell: o.NoShell}, nil
}

// withNumbers makes number columns of some of a listing's.
func withNumbers(t *table.Table, names ...string) *table.Table {
	for i, c := range t.Columns {
		if slices.Contains(names, c.Name) {
			t.Columns[i] = c.Infer(table.Hint{Kind: table.Number})
		}
	}
	return t
}

// SchemaRequest asks what a result's columns are.
type SchemaRequest struct {
	ID string `json:"id" jsonschema:"a saved result, such as r_7f3a2c"`
}

// Schema returns each column's type, meaning and total, and where the result came from.
func (o Ops) Schema(ctx context.Context, request SchemaRequest) (Answer, error) {
	result, t, err := o.shelf().Load(ctx, request.ID)
	if err != nil {
		return Answer{}, err
	}
	var rows [][]string
	var totals table.Builder
	var refused []analysis.Refused
	all := t.All()
	for _, c := range t.Columns {
		filled := slices.DeleteFunc(slices.Clone(all), c.IsBlank)
		rows = append(rows, []string{c.Name, string(c.Kind), string(c.Meaning.Role), c.Meaning.Source, strconv.Itoa(len(all) - len(filled))})
		if total, refusal := t.Sum(c, filled); c.Kind != table.Number {
			totals.Add("")
		} else if refusal != nil {
			totals.AddRefused()
			refused = append(refused, analysis.Refused{Refusal: refusal})
		} else {
			totals.AddNumber(total)
		}
	}
	listing := withNumbers(table.OfText([]string{"column", "type", "role", "source", "blanks"}, rows...), "blanks")
	listing = table.New(append(listing.Columns, totals.Build("total", table.Number))...)
	listing.Notes = slices.Concat([]string{describeResult(result)}, t.Warnings(),
		o.advise(refused, func(int) AggRequest { return AggRequest{ID: result.ID} }))
	return Answer{Table: listing, noShell: o.NoShell}, nil
}

func describeResult(r results.Result) string {
	const width = 300
	from := r.Command
	if r.Tool != "" {
		from = strings.TrimSuffix(fmt.Sprintf("%s on %s: %s", r.Tool, r.Scope.Connector, r.Title), ": ")
	}
	size := strings.TrimSuffix(table.Count(r.Rows, "row")+", "+string(r.Completeness), ", ")
	described := fmt.Sprintf("%s: %s. Saved %s from %s", r.ID, size, r.Time.UTC().Format(time.DateTime+" MST"), table.Line(from, width))
	return strings.TrimSuffix(described+". "+r.Covers.String(), ". ")
}

// HeadRequest asks for some rows of a result, in their order.
type HeadRequest struct {
	ID      string   `json:"id" jsonschema:"a saved result, such as r_7f3a2c"`
	Columns []string `json:"columns,omitzero" jsonschema:"the columns to show; all if left out"`
	Limit   int      `json:"limit,omitzero" jsonschema:"how many rows; 10 if left out"`
	Offset  int      `json:"offset,omitzero" jsonschema:"how many rows to skip"`
}

// Head returns some rows, and says how to get the next.
func (o Ops) Head(ctx context.Context, request HeadRequest) (Answer, error) {
	if request.Limit < 0 || request.Offset < 0 {
		return Answer{}, ErrNegative
	}
	result, t, err := o.shelf().Load(ctx, request.ID)
	if err != nil {
		return Answer{}, err
	}
	if t, err = analysis.Select(t, request.Columns); err != nil {
		return Answer{}, err
	}
	rest := t.All()[min(request.Offset, t.Len()):]
	request.ID = result.ID
	rows := t.Take(rest[:min(len(rest), cmp.Or(request.Limit, DefaultHeadRows))])
	answer := Answer{Table: rows, noShell: o.NoShell, window: &window{request, t.Len()}}
	rows.Notes = answer.position(rows.Len())
	return answer, nil
}

// RawRequest asks for a result's payload as it came.
type RawRequest struct {
	ID     string `json:"id" jsonschema:"a saved result, such as r_7f3a2c"`
	Limit  int    `json:"limit,omitzero" jsonschema:"how many characters"`
	Offset int    `json:"offset,omitzero" jsonschema:"how many characters to skip"`
}

// Payload is a result's text, or a stretch of it.
type Payload struct {
	ID    string   `json:"id"`
	Text  string   `json:"text"`
	Notes []string `json:"notes"`
}

// Raw returns a payload. A caller without a shell cannot search a long one, so gets it in stretches.
func (o Ops) Raw(ctx context.Context, request RawRequest) (Payload, error) {
	if request.Limit < 0 || request.Offset < 0 {
		return Payload{}, ErrNegative
	}
	result, text, err := o.shelf().Raw(ctx, request.ID)
	if err != nil {
		return Payload{}, err
	}
	if o.NoShell {
		request.Limit = cmp.Or(request.Limit, table.ForAgent().Chars)
	}
	payload := Payload{ID: result.ID, Text: text[byteOffset(text, request.Offset):], Notes: result.Warnings}
	if request.Limit > 0 {
		payload.Text = payload.Text[:byteOffset(payload.Text, request.Limit)]
	}
	if len(payload.Text) < len(text) {
		shown, total := utf8.RuneCountInString(payload.Text), utf8.RuneCountInString(text)
		note := fmt.Sprintf("This is %s of %s.", humanize.Comma(int64(shown)), table.Count(total, "character"))
		if request.Offset += shown; request.Offset < total {
			note += " Next: " + cite("raw", request, o.NoShell) + "."
		}
		payload.Notes = append(payload.Notes, note)
	}
	return payload, nil
}

// byteOffset returns where the text is after so many characters.
func byteOffset(text string, characters int) int {
	for at := range text {
		if characters--; characters < 0 {
			return at
		}
	}
	return len(text)
}

// Location is where a result's payload is kept.
type Location struct {
	ID    string   `json:"id"`
	Path  string   `json:"path"`
	Notes []string `json:"notes"`
}

// Path returns the file that holds a result's payload.
func (o Ops) Path(ctx context.Context, id string) (Location, error) {
	result, err := o.shelf().Find(ctx, id)
	return Location{ID: result.ID, Path: result.File, Notes: result.Warnings}, err
}
