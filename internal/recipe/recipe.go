// Package recipe repeats work. A recipe is a file of steps, which are nsx's own
// operations, with checks on their results and the sheets that show them. It
// can only read, and it knows no app.
package recipe

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"nsx/internal/op"
	"nsx/internal/workbook"
)

// Recipe is a file that has been read and found sound.
type Recipe struct {
	Name, Text, Title string
	Parameters        []Parameter

	app     App
	steps   []*step
	figures []figure
	checks  []check
	sheets  []sheet
}

// Parameter is a value that a run may be given.
type Parameter struct {
	Name    string
	Default []string
	IsList  bool
}

// Given holds a run's values by parameter.
type Given map[string][]string

type step struct {
	name         string
	line         int
	operation    op.Operation
	mayReadFiles bool
	// each names the list parameter or the step for whose every item this one runs, if it does.
	each      string
	arguments []entry
	// needs are the earlier steps that it refers to.
	needs []string
}

type figure struct {
	label string
	of    reference
}

type check struct {
	name string
	// One of these is set.
	tied, empty, equal []reference
	// against narrows tied to the proofs that name it, and within is how far two equal figures may be apart.
	against, within string
}

type sheet struct {
	name, step string
	chart      workbook.Chart
	// isOptional leaves it out if it has no rows.
	isOptional bool
}

// entry is a name and its value in the file.
type entry struct{ key, value *yaml.Node }

func (r *Recipe) step(name string) *step {
	if at := slices.IndexFunc(r.steps, func(s *step) bool { return s.name == name }); at >= 0 {
		return r.steps[at]
	}
	return nil
}

func (r *Recipe) parameter(name string) (Parameter, bool) {
	if at := slices.IndexFunc(r.Parameters, func(p Parameter) bool { return p.Name == name }); at >= 0 {
		return r.Parameters[at], true
	}
	return Parameter{}, false
}

// lineError is a fault in a recipe's file.
type lineError struct {
	line    int
	message string
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %s", e.line, e.message) }

func errorAt(node *yaml.Node, format string, args ...any) error {
	return &lineError{line: node.Line, message: fmt.Sprintf(format, args...)}
}

// nameWidth is the most of a name from the file that a message repeats.
const nameWidth = 60
