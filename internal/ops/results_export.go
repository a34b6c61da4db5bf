package ops

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/advice"
	"nsx/internal/guard"
	"nsx/internal/op"
	"nsx/internal/results"
	"nsx/internal/sheet"
	"nsx/internal/table"
)

func init() {
	declared.Add(op.Operation{
		Name: "results export", Args: "ID:ids...", Summary: "Write results to a workbook or a CSV file",
		Help: `By default that is a workbook in this folder, named after the first id.
A workbook has a sheet for each result, and one that says where the rows came from.
With --formatted it is one to send: a cover, named tabs, indented statements, totals and charts.`,
		Example:  "  nsx results export r_7f3a2c --xlsx\n  nsx results export r_7f3a2c r_91bc04 --formatted --out close.xlsx\n  nsx results export r_7f3a2c --csv --out -",
		Tool:     &op.Tool{Name: "nsx_export", Description: "Export saved results as a CSV or an Excel workbook for the user."},
		Complete: completeIDs, Func: op.Do(export),
	})
}

// The formats of an export, named by their extensions.
const (
	csv  = "csv"
	xlsx = "xlsx"
)

// SheetFile is the part of a request that chooses a file's format and place.
type SheetFile struct {
	CSV  bool `json:"csv,omitzero" only:"command" help:"write CSV"`
	XLSX bool `json:"xlsx,omitzero" only:"command" help:"write a workbook"`
	op.Destination
}

func (f SheetFile) extension() string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(f.Out), "."))
}

func (f SheetFile) format() (string, error) {
	switch named := f.extension(); {
	case f.CSV && f.XLSX:
		return "", op.Usagef("give --csv or --xlsx, not both")
	case f.CSV && named == xlsx, f.XLSX && named == csv:
		return "", op.Usagef("--out names a .%s file, but the other format was asked for", named)
	case f.CSV, named == csv, f.Out == "-" && !f.XLSX:
		return csv, nil
	case f.XLSX, named == xlsx, f.Out == "":
		return xlsx, nil
	}
	return "", op.Usagef("--out ends in neither .csv nor .xlsx; add one, or give --csv or --xlsx")
}

type exportRequest struct {
	IDs       []string `json:"ids" help:"saved results"`
	Format    string   `json:"format" only:"tool" enum:"xlsx|csv"`
	Formatted bool     `json:"formatted,omitzero" help:"lay the workbook out to be sent"`
	Titles    []string `json:"titles,omitzero" help:"{names} for formatted sheets, one for each result"`
	SheetFile
}

func export(ctx context.Context, env *op.Env, request exportRequest) (op.Answer, error) {
	format, err := request.format()
	if request.Format != "" {
		format = request.Format
	}
	switch {
	case err != nil:
		return nil, err
	case format != csv && format != xlsx:
		return nil, fmt.Errorf("%s is not a format; use csv or xlsx", table.Quote(format, 20))
	case len(request.IDs) == 0:
		return nil, errors.New("name at least one result to export")
	case request.Formatted && format == csv:
		return nil, op.Usagef("a CSV cannot be formatted; ask for xlsx")
	case len(request.Titles) > 0 && (!request.Formatted || len(request.Titles) != len(request.IDs)):
		return nil, op.Usagef("titles name the sheets of a formatted workbook; ask for one, and give a title for each result")
	case request.Formatted:
		return exportFormatted(ctx, env, request)
	case len(request.IDs) > 1 && format == csv:
		return nil, fmt.Errorf("a CSV holds one result; export several as xlsx, or stack them with %s", env.Wording.Of(advice.Suggest("results concat").With("ids", request.IDs)))
	}
	file := op.File{Destination: request.Destination, Noun: "row"}
	var sheets []sheet.Sheet
	var shown []results.Result
	var said sharedWarnings
	suffix := ""
	for _, id := range request.IDs {
		result, t, err := load(ctx, env, id)
		if err != nil {
			return nil, err
		}
		t = t.Worded(env.Wording)
		warnings, name := exportWarnings(env, result.ID, t), result.ID
		if t.Completeness == table.Partial {
			name, suffix = name+" (partial)", "-partial"
		}
		if result.Stale != "" {
			name, suffix = name+" (stale)", "-stale"
		}
		if format == csv {
			// A CSV has no other place to say what a report covers.
			t = t.With(slices.Concat(t.Columns, results.CoversTable(slices.Repeat([]results.Covers{result.Covers}, t.Len())).Columns)...)
		}
		sheets = append(sheets, sheet.Sheet{Name: name, Table: t, About: about(ctx, env, result, t, warnings)})
		shown = append(shown, result)
		file.Count += t.Len()
		said.add(result.ID, warnings...)
	}
	file.Notes = said.notes()
	first, _, _ := strings.Cut(sheets[0].Name, " ")
	file.Name = first + suffix + "." + format
	if format == csv {
		file.Data, err = sheet.CSV(sheets[0].Table)
	} else {
		file.Data, err = sheet.XLSX(sheets...)
	}
	if err != nil {
		return nil, err
	}
	return env.Audited(ctx, file, shown...), nil
}

// exportWarnings adds the columns that must not be added up, because a spreadsheet will add up anything.
func exportWarnings(env *op.Env, id string, t *table.Table) []string {
	var refusals []*table.Refusal
	warnings, all := t.Warnings(), t.All()
	for _, c := range t.Columns {
		if c.Kind != table.Number {
			continue
		}
		// A part that is n/a has its reason among the warnings already.
		if refusal := t.CheckTotal(c, all); refusal != nil && refusal.Hazard != table.NotAdditive && (refusal.Hazard != table.RefusedPart || len(t.Doubts) == 0) {
			refusals = append(refusals, refusal)
		}
	}
	return table.AppendNew(warnings, results.Advice(id, refusals, env.Wording)...)
}

// sharedWarnings says each warning once, with the results that have it.
type sharedWarnings struct {
	warnings []string
	ids      map[string][]string
}

func (s *sharedWarnings) add(id string, warnings ...string) {
	if s.ids == nil {
		s.ids = map[string][]string{}
	}
	s.warnings = table.AppendNew(s.warnings, warnings...)
	for _, warning := range warnings {
		s.ids[warning] = table.AppendNew(s.ids[warning], id)
	}
}

func (s *sharedWarnings) notes() (notes []string) {
	for _, warning := range s.warnings {
		notes = append(notes, strings.Join(s.ids[warning], ", ")+": "+warning)
	}
	return notes
}

// about lets someone else check a sheet: it traces the rows back to the calls that fetched them.
func about(ctx context.Context, env *op.Env, result results.Result, t *table.Table, warnings []string) []sheet.Fact {
	facts := []sheet.Fact{
		{Label: "Rows", Text: strconv.Itoa(t.Len())},
		{Label: "Completeness", Text: t.Status(), Warning: t.Completeness == table.Partial || t.Completeness == table.Unknown || result.Stale != ""},
	}
	for _, warning := range warnings {
		if warning != t.Status() {
			facts = append(facts, sheet.Fact{Label: "Warning", Text: warning, Warning: true})
		}
	}
	facts = append(facts, originFacts("Result", result)...)
	for _, source := range sourcesOf(ctx, env, result.Sources) {
		facts = append(facts, originFacts("Made from", source)...)
	}
	return facts
}

// sourcesOf returns some results and all that they were made from, each once. Of one that is lost, only the id is left.
func sourcesOf(ctx context.Context, env *op.Env, ids []string) (sources []results.Result) {
	ids = table.AppendNew(nil, ids...)
	for i := 0; i < len(ids); i++ {
		source, err := env.Results().Find(ctx, ids[i])
		if expired, ok := errors.AsType[*results.ExpiredError](err); ok {
			source = expired.Result
		} else if err != nil {
			source.ID = ids[i]
		}
		sources, ids = append(sources, source), table.AppendNew(ids, source.Sources...)
	}
	return sources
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
	if result.Tool != "" {
		scope := result.Scope
		args, _ := guard.Call{Input: result.Arguments}.Args() // unreadable arguments count as none
		query := args.Text("sqlQuery")
		delete(args, "sqlQuery")
		rest := args.JSON()
		_ = rest.Format(jsontext.SpaceAfterComma(true), jsontext.SpaceAfterColon(true)) // if this fails, the arguments are shown without spaces
		facts = append(facts,
			sheet.Fact{Label: "Connector", Text: fmt.Sprintf("%s (%s)", scope.Connector, strings.TrimSpace(scope.AccountID+" "+scope.ShownEnvironment()))},
			sheet.Fact{Label: "Call", Text: result.Tool + " " + string(rest)},
			sheet.Fact{Label: "Query", Text: query})
	}
	return slices.DeleteFunc(facts, func(fact sheet.Fact) bool { return fact.Text == "" })
}
