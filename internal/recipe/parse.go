package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"nsx/internal/op"
	"nsx/internal/table"
)

// The largest recipe.
const (
	maxBytes = 256 << 10
	maxSteps = 200
)

// parser reads one file. A name can be used only below the line that declares it.
type parser struct {
	*Recipe
	operations op.Set
}

// Parse reads a recipe, and refuses a bad one with its line. It makes no call.
func (a App) Parse(name, text string, operations op.Set) (*Recipe, error) {
	p := parser{Recipe: &Recipe{Name: name, Text: text, app: a}, operations: operations}
	if err := p.read(); err != nil {
		return nil, fmt.Errorf("recipe %s: %w", table.Cell(name, 0), err)
	}
	p.Title = cmp.Or(p.Title, name)
	return p.Recipe, nil
}

func (p parser) read() error {
	if len(p.Text) > maxBytes {
		return errors.New("a recipe has at most 256 KiB; split it")
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(p.Text), &document); err != nil {
		return fmt.Errorf("%s; indent with spaces, and put a value with a colon or brackets in quotes", table.Line(strings.TrimPrefix(err.Error(), "yaml: "), 0))
	}
	if len(document.Content) == 0 {
		return errors.New("the file is empty; `nsx recipe show close` prints an example")
	}
	root := document.Content[0]
	if err := refuseAliases(root); err != nil {
		return err
	}
	parts, err := fieldsOf(root, "title", "parameters", "steps", "figures", "checks", "sheets")
	if err != nil {
		return err
	}
	if p.Title, err = textOf(parts["title"]); err != nil {
		return err
	}
	for _, section := range []struct {
		name string
		read func(entry) error
	}{{"parameters", p.readParameter}, {"steps", p.readStep}, {"figures", p.readFigure}, {"checks", p.readCheck}, {"sheets", p.readSheet}} {
		entries, err := entriesOf(parts[section.name])
		for i := 0; err == nil && i < len(entries); i++ {
			err = section.read(entries[i])
		}
		if err != nil {
			return err
		}
	}
	if len(p.steps) == 0 || len(p.sheets)+len(p.checks) == 0 {
		return errorAt(root, "a recipe needs steps, and sheets or checks")
	}
	return nil
}

func (p parser) declare(key *yaml.Node) error {
	_, isParameter := p.parameter(key.Value)
	if ref, isName := soleReference("$" + key.Value); !isName || ref.name != key.Value {
		return errorAt(key, "%s cannot be a name; use small letters, digits and _", table.Quote(key.Value, nameWidth))
	}
	if isParameter || key.Value == eachName {
		return errorAt(key, "the name %s is taken; pick another", key.Value)
	}
	return nil
}

func (p parser) readParameter(e entry) error {
	if err := p.declare(e.key); err != nil {
		return err
	}
	values, err := textsOf(e.value)
	p.Parameters = append(p.Parameters, Parameter{Name: e.key.Value, Default: values, IsList: e.value.Kind == yaml.SequenceNode})
	return err
}

func (p parser) readStep(e entry) error {
	entries, err := entriesOf(e.value)
	if err := cmp.Or(p.declare(e.key), err); err != nil {
		return err
	}
	if len(p.steps) == maxSteps {
		return errorAt(e.key, "a recipe has at most %d steps; split it", maxSteps)
	}
	s := &step{name: e.key.Value, line: e.key.Line}
	for _, field := range entries {
		switch field.key.Value {
		case "run":
			err = p.readOperation(s, field.value)
		case eachName:
			err = p.readEach(s, field.value)
		default:
			s.arguments = append(s.arguments, field)
		}
		if err != nil {
			return err
		}
	}
	if s.operation.Name == "" {
		return errorAt(e.key, "the step %s has no run, which names its operation", s.name)
	}
	if err := p.readArguments(s, e.key); err != nil {
		return err
	}
	p.steps = append(p.steps, s)
	return nil
}

func (p parser) readOperation(s *step, node *yaml.Node) error {
	name, allowed := strings.TrimPrefix(node.Value, "nsx "), p.app.stepNames()
	operation, exists := p.operations.Find(name)
	if !exists || !slices.Contains(allowed, name) {
		return errorAt(node, "a recipe cannot run %s. It can run: %s", table.Quote(name, nameWidth), strings.Join(allowed, ", "))
	}
	s.operation, s.mayReadFiles = operation, p.app.readsFiles(name)
	return nil
}

func (p parser) readEach(s *step, node *yaml.Node) error {
	ref, _ := soleReference(node.Value)
	parameter, _ := p.parameter(ref.name)
	source := p.step(ref.name)
	if ref.column+ref.row != "" || !parameter.IsList && (source == nil || source.each != "") {
		return errorAt(node, "each takes a parameter that is a list, or an earlier step that is not repeated, as in each: $companies")
	}
	s.each = ref.name
	if source != nil {
		s.needs = append(s.needs, source.name)
	}
	return nil
}

func (p parser) readArguments(s *step, key *yaml.Node) error {
	params := stepParams(s.operation)
	var names []string
	for _, param := range params {
		names = append(names, param.Name)
		if param.Required && !slices.ContainsFunc(s.arguments, func(e entry) bool { return argumentName(e) == param.Name }) {
			return errorAt(key, "%s needs the argument %s", s.operation.Name, param.Name)
		}
	}
	for _, argument := range s.arguments {
		if !slices.Contains(names, argumentName(argument)) {
			return errorAt(argument.key, "%s has no argument %s; it has %s", s.operation.Name, table.Quote(argument.key.Value, nameWidth), strings.Join(names, ", "))
		}
		if err := p.readReferences(s, argument.value); err != nil {
			return err
		}
	}
	return nil
}

func (p parser) readReferences(s *step, node *yaml.Node) error {
	for _, ref := range referencesIn(node.Value) {
		parameter, isParameter := p.parameter(ref.name)
		source := p.step(ref.name)
		isSole := ref.written == node.Value
		switch {
		case ref.name == eachName && s.each != "":
		case isParameter && ref.column+ref.row != "":
			return errorAt(node, "the parameter %[1]s has no parts; before a dot, write ${%[1]s}", ref.name)
		case !isParameter && source == nil:
			return p.unknown(node, ref)
		case (parameter.IsList || source != nil && source.each != "") && (!isSole || ref.column+ref.row != ""):
			return errorAt(node, "$%s is a list, so it must stand alone", ref.name)
		case source != nil:
			s.needs = table.AppendNew(s.needs, source.name)
		}
	}
	for _, child := range node.Content {
		if err := p.readReferences(s, child); err != nil {
			return err
		}
	}
	return nil
}

func (p parser) unknown(node *yaml.Node, ref reference) error {
	return errorAt(node, "%s is no parameter and no earlier step; for a dollar sign, write $$", table.Line(ref.written, nameWidth))
}

// stepParams leaves out save and quiet, since every step's table is saved.
func stepParams(operation op.Operation) []op.Param {
	return slices.DeleteFunc(op.ParamsOf(operation.NewRequest()), func(param op.Param) bool { return param.Name == saveParam || param.Name == quietParam })
}

const saveParam, quietParam = "save", "quiet"

// argumentName takes a flag's spelling too.
func argumentName(e entry) string { return strings.ReplaceAll(e.key.Value, "-", "_") }
