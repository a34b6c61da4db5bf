package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/guard"
	"nsx/internal/results"
	"nsx/internal/sheet"
	"nsx/internal/table"
	"nsx/internal/table/guess"
)

// ImportRequest is a CSV or xlsx file to be saved as a result.
type ImportRequest struct {
	Name    string
	Data    []byte
	Options sheet.Options
}

// Import saves a file's table under a new id.
func (o Ops) Import(ctx context.Context, request ImportRequest) (results.Result, *table.Table, error) {
	request.Options.Hint = guess.Hint
	t, err := sheet.Read(request.Data, request.Options)
	if err != nil {
		return results.Result{}, nil, fmt.Errorf("cannot import %s: %w", table.Cell(request.Name, 0), err)
	}
	t = guess.Meaning(t)
	origin := results.Origin{Session: o.Session, Title: request.Name, Command: "nsx results import " + results.ShellWord(request.Name)}
	saved, err := results.Open(o.Store, o.Caller).Save(ctx, results.Draft{Origin: origin, Table: t})
	return saved, t, err
}

// Format is a kind of file for people, named by its extension.
type Format string

// The formats of an export.
const (
	CSV  Format = "csv"
	XLSX Format = "xlsx"
)

// ExportRequest asks for saved results as one file.
type ExportRequest struct {
	IDs    []string `json:"ids"`
	Format Format   `json:"format"`
}

// File is an export. Where it goes is up to the caller.
type File struct {
	// Name is a name for it that says if rows are missing.
	Name string
	Data []byte
	Rows int
	// Notes are the warnings of its tables, and the totals not to be made from them.
	Notes []string
}

// Export returns saved results as a CSV, or as a workbook that says where they came from.
func (o Ops) Export(ctx context.Context, request ExportRequest) (file File, err error) {
	switch {
	case request.Format != CSV && request.Format != XLSX:
		return File{}, fmt.Errorf("%s is not a format; use csv or xlsx", table.Quote(string(request.Format), 20))
	case len(request.IDs) == 0:
		return File{}, errors.New("name at least one result to export")
	case len(request.IDs) > 1 && request.Format == CSV:
		return File{}, errors.New("a CSV holds one result; export several as xlsx, or stack them with `nsx results concat`")
	}
	var sheets []sheet.Sheet
	suffix := ""
	for _, id := range request.IDs {
		result, t, err := results.Open(o.Store, o.Caller).Load(ctx, id)
		if err != nil {
			return File{}, err
		}
		warnings, name := o.exportWarnings(result.ID, t), result.ID
		if t.Completeness == table.Partial {
			name, suffix = name+" (partial)", "-partial"
		}
		if request.Format == CSV {
			// A CSV has no other place to say what a report covers.
			t = t.With(slices.Concat(t.Columns, results.CoversTable(slices.Repeat([]results.Covers{result.Covers}, t.Len())).Columns)...)
		}
		sheets = append(sheets, sheet.Sheet{Name: name, Table: t, About: o.about(ctx, result, t, warnings)})
		file.Rows += t.Len()
		for _, warning := range warnings {
			file.Notes = append(file.Notes, result.ID+": "+warning)
		}
	}
	first, _, _ := strings.Cut(sheets[0].Name, " ")
	file.Name = first + suffix + "." + string(request.Format)
	if request.Format == CSV {
		file.Data, err = sheet.CSV(sheets[0].Table)
	} else {
		file.Data, err = sheet.XLSX(sheets...)
	}
	return file, err
}

// exportWarnings adds the columns that must not be added up, because a spreadsheet will add up anything.
func (o Ops) exportWarnings(id string, t *table.Table) []string {
	warnings := t.Warnings()
	for _, c := range t.Columns {
		if c.Kind != table.Number {
			continue
		}
		if refusal := t.CheckTotal(c, t.All()); refusal != nil && refusal.Hazard != table.NotAdditive {
			warnings = append(warnings, results.Advice(id, refusal, o.NoShell))
		}
	}
	return warnings
}

// about lets someone else check a sheet: it traces the rows back to the calls that fetched them.
func (o Ops) about(ctx context.Context, result results.Result, t *table.Table, warnings []string) []sheet.Fact {
	facts := []sheet.Fact{
		{Label: "Rows", Text: strconv.Itoa(t.Len())},
		{Label: "Completeness", Text: t.Status(), Warning: t.Completeness == table.Partial || t.Completeness == table.Unknown},
	}
	for _, warning := range warnings {
		if warning != t.Status() {
			facts = append(facts, sheet.Fact{Label: "Warning", Text: warning, Warning: true})
		}
	}
	facts = append(facts, originFacts("Result", result)...)
	sources := slices.Clone(result.Sources)
	for i := 0; i < len(sources); i++ {
		source, err := results.Open(o.Store, o.Caller).Find(ctx, sources[i])
		if expired, ok := errors.AsType[*results.ExpiredError](err); ok {
			source = expired.Result
		} else if err != nil {
			source.ID = sources[i]
		}
		facts = append(facts, originFacts("Made from", source)...)
		for _, id := range source.Sources {
			if !slices.Contains(sources, id) {
				sources = append(sources, id)
			}
		}
	}
	return facts
}

func originFacts(label string, result results.Result) []sheet.Fact {
	facts := []sheet.Fact{{Label: label, Text: strings.TrimSpace(result.ID + "  " + result.Title)}, {Label: "Command", Text: result.Command}}
	facts = append(facts,
		sheet.Fact{Label: "Subsidiary", Text: result.Covers.Subsidiary},
		sheet.Fact{Label: "Dates", Text: result.Covers.Dates},
		sheet.Fact{Label: "Currency", Text: result.Covers.Currency})
	if !result.Time.IsZero() {
		facts = append(facts, sheet.Fact{Label: "Time", Text: result.Time.UTC().Format(time.DateTime + " MST")})
	}
	if scope := result.Scope; result.Tool != "" {
		args, _ := guard.Call{Input: result.Arguments}.Args() // unreadable arguments count as none
		query := args.Text("sqlQuery")
		delete(args, "sqlQuery")
		rest := args.JSON()
		_ = rest.Format(jsontext.SpaceAfterComma(true), jsontext.SpaceAfterColon(true)) // unformatted will do
		facts = append(facts,
			sheet.Fact{Label: "Connector", Text: fmt.Sprintf("%s (%s)", scope.Connector, strings.TrimSpace(scope.AccountID+" "+scope.ShownEnvironment()))},
			sheet.Fact{Label: "Call", Text: result.Tool + " " + string(rest)},
			sheet.Fact{Label: "Query", Text: query})
	}
	return slices.DeleteFunc(facts, func(fact sheet.Fact) bool { return fact.Text == "" })
}
