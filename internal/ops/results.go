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

	"nsx/internal/advice"
	"nsx/internal/analysis"
	"nsx/internal/op"
	"nsx/internal/results"
	"nsx/internal/table"
)

func init() {
	declared.Add(op.Operation{
		Name: "results list", Summary: "List the saved results, newest first",
		ReadOnly: true, Tool: resultsTool, Func: op.Do(list),
	}, op.Operation{
		Name: "results schema", Args: "ID", Summary: "Show a result's columns, what they mean and their totals",
		ReadOnly: true, Tool: resultsTool, Complete: completeIDs, Func: op.Do(schema),
	})
}

// Source names the saved result that a request works on.
type Source struct {
	ID string `json:"id" help:"a saved result, such as r_7f3a2c"`
}

// load returns a saved table. The error for an unknown id says how to list them.
func load(ctx context.Context, env *op.Env, id string) (results.Result, *table.Table, error) {
	result, t, err := env.Results().Load(ctx, id)
	return result, t, withNextStep(env, id, err)
}

func withNextStep(env *op.Env, id string, err error) error {
	switch {
	case errors.Is(err, results.ErrNotFound):
		return fmt.Errorf("%w; %s shows what there is", err, env.Wording.Of(advice.Suggest("results list")))
	case errors.Is(err, results.ErrNotTable), errors.Is(err, results.ErrNoFile):
		return fmt.Errorf("%w; %s shows it", err, env.Wording.Of(advice.For("results raw", Source{ID: id})))
	}
	return err
}

const listedResults = 20

func completeIDs(ctx context.Context, env *op.Env, _ []string) (ids []string) {
	saved, _ := env.Results().List(ctx, results.Filter{Connector: env.Connector, Limit: listedResults}) // if the list cannot be read, nothing is offered
	for _, r := range saved {
		ids = append(ids, r.ID+"\t"+table.Line(cmp.Or(r.Title, r.Command, r.Tool), 60))
	}
	return ids
}

type listRequest struct {
	Limit int `json:"limit,omitzero" short:"n" help:"how many of the newest results to list; 20 if left out"`
}

func list(ctx context.Context, env *op.Env, request listRequest) (op.Answer, error) {
	saved, err := env.Results().List(ctx, results.Filter{Connector: env.Connector, WithFiles: env.Shell == nil})
	if err != nil {
		return nil, err
	}
	var rows, stale [][]string
	var covers []results.Covers
	for _, r := range saved[:min(len(saved), cmp.Or(request.Limit, listedResults))] {
		size := []string{"", "", "not a table"}
		if r.IsTable {
			size = []string{strconv.Itoa(r.Rows), strconv.Itoa(r.Columns), string(r.Completeness)}
		}
		rows = append(rows, slices.Concat([]string{r.ID, r.Time.UTC().Format(time.RFC3339)}, size,
			[]string{strconv.Itoa(len(r.Warnings)), r.Scope.Connector, cmp.Or(r.Title, r.Command, r.Tool)}))
		covers = append(covers, r.Covers)
		stale = append(stale, []string{map[bool]string{true: "yes"}[r.Stale != ""]})
	}
	t := withNumbers(table.OfText([]string{"id", "saved", "rows", "columns", "completeness", "warnings", "connector", "title"}, rows...),
		"rows", "columns", "warnings")
	t.Columns = append(t.Columns, results.CoversTable(covers).Columns...)
	if slices.ContainsFunc(saved[:len(rows)], func(r results.Result) bool { return r.Stale != "" }) {
		t.Columns = append(t.Columns, table.OfText([]string{"out_of_date"}, stale...).Columns...)
	}
	switch {
	case len(saved) == 0:
		t.Notes = []string{"Nothing is saved yet. Each table that a connector returns is saved here."}
	case len(rows) < len(saved):
		t.Notes = []string{fmt.Sprintf("These are the newest %d of %s; a higher limit lists more.", len(rows), table.Count(len(saved), "result"))}
	}
	return op.Table{Table: t}, nil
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

func schema(ctx context.Context, env *op.Env, request Source) (op.Answer, error) {
	result, t, err := load(ctx, env, request.ID)
	if err != nil {
		return nil, err
	}
	var rows [][]string
	var totals table.Builder
	var refused []analysis.Refused
	all := t.All()
	for _, c := range t.Columns {
		filled := slices.DeleteFunc(slices.Clone(all), c.IsBlank)
		rows = append(rows, []string{c.Name, string(c.Kind), string(c.Meaning.Role), c.Meaning.Source, strconv.Itoa(len(all) - len(filled))})
		switch total, refusal := t.Sum(c, filled); {
		case c.Kind != table.Number:
			totals.Add("")
		case refusal != nil:
			totals.AddRefused()
			refused = append(refused, analysis.Refused{Refusal: refusal})
		default:
			totals.AddNumber(total)
		}
	}
	listing := withNumbers(table.OfText([]string{"column", "type", "role", "source", "blanks"}, rows...), "blanks")
	listing = table.New(append(listing.Columns, totals.Build("total", table.Number))...)
	reasons := explain(refused, func(alike []analysis.Refused) advice.Suggestion {
		return totalOf(aggRequest{Source: Source{ID: result.ID}}, alike...)
	})
	listing.Notes = slices.Concat([]string{describeResult(result)}, t.Worded(env.Wording).Warnings(), reasons.Worded(env.Wording).Doubts)
	return op.Table{Table: listing}, nil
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
