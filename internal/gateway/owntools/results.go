package owntools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"nsx/internal/guard"
	"nsx/internal/ops"
)

// action is one thing that nsx_results does. One tool holds them all, since
// each tool costs every conversation its schema, and most share their arguments.
type action struct {
	name, gives string
	operation
}

func actions() []action {
	return []action{
		{"list", "the saved results", answering(ops.Ops.List)},
		{"schema", "a result's columns", answering(ops.Ops.Schema)},
		{"head", "some rows", answering(ops.Ops.Head)},
		{"raw", "the payload's text", saying(raw)},
		{"filter", "the rows that meet conditions", answering(ops.Ops.Filter)},
		{"agg", "totals by group", answering(ops.Ops.Agg)},
		{"pivot", "totals in rows and columns", answering(ops.Ops.Pivot)},
		{"concat", "results stacked", answering(ops.Ops.Concat)},
		{"diff", "what changed between two results", answering(ops.Ops.Diff)},
		{"match", "two results reconciled", answering(ops.Ops.Match)},
	}
}

func results() operation { return operation{resultsSchema, runAction} }

func runAction(ctx context.Context, o ops.Ops, args guard.Args) (guard.Result, error) {
	var names []string
	for _, action := range actions() {
		if strings.EqualFold(args.Text("action"), action.name) {
			delete(args, "action")
			return action.run(ctx, o, args)
		}
		names = append(names, action.name)
	}
	return guard.Result{}, fmt.Errorf(`set "action" to one of %s`, strings.Join(names, ", "))
}

// resultsSchema joins the actions' arguments in one object, since clients refuse a choice of schemas at the top.
func resultsSchema() *jsonschema.Schema {
	choice := &jsonschema.Schema{Type: "string"}
	joined := &jsonschema.Schema{
		Type: "object", Required: []string{"action"}, PropertyOrder: []string{"action"},
		Properties: map[string]*jsonschema.Schema{"action": choice},
	}
	var summaries []string
	meanings := map[string][]meaning{}
	for _, action := range actions() {
		choice.Enum, summaries = append(choice.Enum, action.name), append(summaries, action.name+": "+action.gives)
		schema := action.schema()
		for _, name := range schema.PropertyOrder {
			if joined.Properties[name] == nil {
				joined.Properties[name], joined.PropertyOrder = schema.Properties[name], append(joined.PropertyOrder, name)
			}
			meanings[name] = withMeaning(meanings[name], action.name, schema.Properties[name].Description)
		}
	}
	choice.Description = strings.Join(summaries, "; ")
	for name, all := range meanings {
		var parts []string
		for _, m := range all {
			parts = append(parts, fmt.Sprintf("[%s] %s", strings.Join(m.actions, ", "), m.text))
		}
		joined.Properties[name].Description = strings.Join(parts, " ")
	}
	return joined
}

// meaning is what an argument means to some of the actions.
type meaning struct {
	actions []string
	text    string
}

func withMeaning(all []meaning, action, text string) []meaning {
	at := slices.IndexFunc(all, func(m meaning) bool { return m.text == text })
	if at < 0 {
		return append(all, meaning{[]string{action}, text})
	}
	all[at].actions = append(all[at].actions, action)
	return all
}

func raw(ctx context.Context, o ops.Ops, request ops.RawRequest) (string, error) {
	payload, err := o.Raw(ctx, request)
	// The payload is data, so none of its lines may open like one of nsx's.
	text := strings.ReplaceAll("\n"+payload.Text, "\n"+guard.Tag, "\n "+guard.Tag)[1:]
	return strings.TrimSuffix(text+"\n"+guard.Say(payload.Notes...), "\n"), err
}
