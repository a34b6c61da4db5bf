package recipe

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"nsx/internal/advice"
	"nsx/internal/op"
	"nsx/internal/rawjson"
	"nsx/internal/results"
	"nsx/internal/table"
)

// Draft is a recipe being made from saved results.
type Draft struct {
	Title      string
	Parameters []Parameter
	Steps      []DraftStep

	// shown are the steps of the results that were named.
	shown []string
}

// DraftStep is a request whose text may hold references.
type DraftStep struct {
	Name string
	advice.Suggestion

	result results.Result
}

// Parameter returns the reference to a parameter with a value, which it adds if need be. A second value gets name_2.
func (d *Draft) Parameter(name, value string) string {
	for n, candidate := 2, name; ; n++ {
		at := slices.IndexFunc(d.Parameters, func(p Parameter) bool { return p.Name == candidate })
		if at < 0 {
			d.Parameters = append(d.Parameters, Parameter{Name: candidate, Default: []string{strings.ReplaceAll(value, "$$", "$")}})
		}
		if at < 0 || strings.EqualFold(d.Parameters[at].Default[0], value) {
			return "$" + candidate
		}
		candidate = name + "_" + strconv.Itoa(n)
	}
}

// Argument returns one of the step's own arguments as text.
func (s DraftStep) Argument(name string) string { return gjson.GetBytes(s.Request, name).String() }

// tracer follows results back to their calls.
type tracer struct {
	Draft
	app   App
	store *results.Store
	// keepsFiles leaves an imported result as it is, in place of a step that reads its file.
	keepsFiles bool
	// references has the text that stands for each result.
	references map[string]string
	ids        *regexp.Regexp
}

func (a App) trace(ctx context.Context, env *op.Env, ids []string, keepsFiles bool) (*Draft, error) {
	t := &tracer{app: a, store: env.Results(), keepsFiles: keepsFiles, references: map[string]string{}, ids: regexp.MustCompile(`(?i)\br_[0-9a-f]{6}\b`)}
	for _, id := range ids {
		reference, err := t.add(ctx, id)
		if err != nil {
			return nil, err
		}
		t.shown = table.AppendNew(t.shown, strings.TrimPrefix(reference, "$"))
	}
	return &t.Draft, nil
}

// add adds a result's step after those that it needs, and returns the reference to it.
func (t *tracer) add(ctx context.Context, id string) (string, error) {
	result, err := findEvenExpired(ctx, t.store, id)
	if err != nil || t.references[result.ID] != "" {
		return t.references[result.ID], err
	}
	if t.keepsFiles && result.Tool == "" && len(result.Sources) == 0 && result.Scope.Connector == "" {
		return result.ID, nil
	}
	asked, err := t.requestOf(result)
	if err != nil {
		return "", err
	}
	request := strings.ReplaceAll(string(rawjson.Members(asked.Request).Without(saveParam).Without(quietParam).Without("fresh").JSON()), "$", "$$")
	request = t.ids.ReplaceAllStringFunc(request, func(source string) string {
		if err == nil && slices.Contains(result.Sources, strings.ToLower(source)) {
			source, err = t.add(ctx, source)
			source = braced(source)
		}
		return source
	})
	asked.Request = []byte(request)
	name := t.unusedName(asked)
	t.Steps = append(t.Steps, DraftStep{Name: name, Suggestion: asked, result: result})
	t.references[result.ID] = "$" + name
	return "$" + name, err
}

// braced keeps a column after a table's id, as in r_7f3a2c.amount, out of the reference.
func braced(reference string) string {
	if name, isStep := strings.CutPrefix(reference, "$"); isStep {
		return "${" + name + "}"
	}
	return reference
}

func (t *tracer) requestOf(result results.Result) (advice.Suggestion, error) {
	const width = 1000
	if result.Tool == "" {
		if !slices.Contains(t.app.stepNames(), result.Asked.Operation) {
			return result.Asked, fmt.Errorf("nsx cannot make %s again by itself; repeat its command, and use the new id: %s", result.ID, table.Line(result.Command, width))
		}
		return result.Asked, nil
	}
	if t.app.Repeat != nil {
		if asked, isRead := t.app.Repeat(result); isRead {
			return asked, nil
		}
	}
	return advice.Suggestion{}, fmt.Errorf("nsx cannot make the call behind %s by itself; call %s again with %s", result.ID, table.Cell(result.Tool, nameWidth), table.Line(string(result.Arguments), width))
}

// unusedName is the request's view or the last word of its operation, with a number if that is taken.
func (t *tracer) unusedName(asked advice.Suggestion) string {
	word := strings.TrimPrefix(strings.TrimSuffix(asked.Operation, " run"), "results ")
	word = strings.ReplaceAll(cmp.Or(rawjson.Members(asked.Request).Text("view"), word), "-", "_")
	if ref, _ := soleReference("$" + word); ref.name != word {
		word = "step"
	}
	name := word
	for n := 2; slices.ContainsFunc(t.Steps, func(s DraftStep) bool { return s.Name == name }); n++ {
		name = word + "_" + strconv.Itoa(n)
	}
	return name
}

// text writes the draft as a recipe's file.
func (d *Draft) text() (string, error) {
	parameters, steps, sheets := mapping(), mapping(), mapping()
	for _, p := range d.Parameters {
		put(parameters, p.Name, scalar(p.Default[0]))
	}
	for _, s := range d.Steps {
		step := mapping()
		put(step, "run", scalar(s.Operation))
		step.Content = append(step.Content, nodeOf(gjson.ParseBytes(s.Request)).Content...)
		put(steps, s.Name, step)
	}
	for _, name := range d.shown {
		put(sheets, strings.ToUpper(name[:1])+strings.ReplaceAll(name[1:], "_", " "), scalar("$"+name))
	}
	root := mapping()
	put(root, "title", scalar(d.Title))
	put(root, "parameters", parameters)
	put(root, "steps", steps)
	put(root, "sheets", sheets)
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(root), encoder.Close())
	return text.String(), err
}

func mapping() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode} }

func scalar(text string) *yaml.Node {
	if ref, isSole := soleReference(text); isSole && strings.HasPrefix(text, "${") {
		text = "$" + strings.Trim(ref.written, "${}")
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

func put(mapping *yaml.Node, name string, value *yaml.Node) {
	mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: name}, value)
}

func nodeOf(value gjson.Result) *yaml.Node {
	node := mapping()
	switch {
	case value.IsArray():
		node.Kind, node.Style = yaml.SequenceNode, yaml.FlowStyle
		for _, item := range value.Array() {
			node.Content = append(node.Content, nodeOf(item))
		}
	case value.IsObject():
		for name, member := range value.ForEach {
			put(node, name.Str, nodeOf(member))
		}
	case value.Type == gjson.String:
		return scalar(value.Str)
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: value.Raw}
	}
	return node
}
