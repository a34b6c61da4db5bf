package owntools

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"nsx/internal/guard"
	"nsx/internal/ops"
	"nsx/internal/table"
)

// nameWidth is the most characters of a caller's name for something that an error repeats.
const nameWidth = 60

// operation takes a request of one type, from which its schema is made.
type operation struct {
	schema func() *jsonschema.Schema
	run    func(context.Context, ops.Ops, guard.Args) (guard.Result, error)
}

func newOperation[Request any](run func(context.Context, ops.Ops, Request) (guard.Result, error)) operation {
	return operation{schemaOf[Request], func(ctx context.Context, o ops.Ops, args guard.Args) (guard.Result, error) {
		var request Request
		if err := decode(args, schemaOf[Request](), &request); err != nil {
			return guard.Result{}, err
		}
		return run(ctx, o, request)
	}}
}

// saying is an operation whose result is text.
func saying[Request any](run func(context.Context, ops.Ops, Request) (string, error)) operation {
	return newOperation(func(ctx context.Context, o ops.Ops, request Request) (guard.Result, error) {
		text, err := run(ctx, o, request)
		return guard.Result{Blocks: []string{text}}, err
	})
}

// answering is a method of [ops.Ops] that gives a table.
func answering[Request any](method func(ops.Ops, context.Context, Request) (ops.Answer, error)) operation {
	return saying(func(ctx context.Context, o ops.Ops, request Request) (string, error) {
		answer, err := method(o, ctx, request)
		if err != nil {
			return "", err
		}
		return answer.Text(), nil
	})
}

func schemaOf[Request any]() *jsonschema.Schema {
	schema, err := jsonschema.For[Request](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[jsontext.Value](): {Type: "object"},
		reflect.TypeFor[[]string]():       {Type: "array", Items: &jsonschema.Schema{Type: "string"}},
		reflect.TypeFor[ops.Format]():     {Type: "string", Enum: []any{ops.XLSX, ops.CSV}},
	}})
	if err != nil {
		panic(err) // a request type that JSON cannot hold
	}
	return schema
}

// decode refuses an argument that the request does not have: ignoring a
// misspelt condition would give a total over the wrong rows.
func decode(args guard.Args, schema *jsonschema.Schema, request any) error {
	for _, name := range slices.Sorted(maps.Keys(args)) {
		property := schema.Properties[name]
		switch {
		case !args.Has(name):
			delete(args, name)
		case property == nil:
			return fmt.Errorf("there is no argument %s; the arguments are %s", table.Quote(name, nameWidth), strings.Join(schema.PropertyOrder, ", "))
		case property.Type == "array" && args[name].Kind() == '"':
			args[name] = slices.Concat([]byte("["), args[name], []byte("]"))
		}
	}
	for _, name := range schema.Required {
		if !args.Has(name) {
			return fmt.Errorf("the argument %q is missing", name)
		}
	}
	err := json.Unmarshal(args.JSON(), request, guard.Lenient())
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		for name := range wrong.JSONPointer.Tokens() {
			return fmt.Errorf("the argument %q must be of the type %s", name, typeOf(schema.Properties[name]))
		}
	}
	return err
}

func typeOf(property *jsonschema.Schema) string {
	if property.Items != nil {
		return "array of " + property.Items.Type
	}
	return property.Type
}
