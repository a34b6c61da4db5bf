package owntools

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"nsx/internal/guard"
	"nsx/internal/op"
	"nsx/internal/table"
)

// nameWidth is the most characters of a caller's name for something that an error repeats.
const nameWidth = 60

func actionOf(operation op.Operation) string {
	return operation.Name[strings.LastIndex(operation.Name, " ")+1:]
}

func paramsOf(request any) []op.Param {
	return slices.DeleteFunc(op.ParamsOf(request), func(param op.Param) bool { return param.Only == "command" })
}

// schema is what the tool list shows. Each conversation reads it, so it leaves to [decode] what a call must not have.
func (t tool) schema() *jsonschema.Schema {
	schema := schemaOf(t.operations[0])
	if t.Selector != "" {
		schema = t.joinedSchema()
	}
	for name, property := range schema.Properties {
		if t.Hints != nil && name != t.Selector {
			property.Description = t.Hints[name]
		}
	}
	return schema
}

// joinedSchema has the operations' arguments in one object, since clients refuse a choice of schemas at the top.
func (t tool) joinedSchema() *jsonschema.Schema {
	choice := &jsonschema.Schema{Type: "string"}
	joined := &jsonschema.Schema{
		Type: "object", Required: []string{t.Selector}, PropertyOrder: []string{t.Selector},
		Properties: map[string]*jsonschema.Schema{t.Selector: choice},
	}
	var signatures []string
	for _, operation := range t.operations {
		action, schema := actionOf(operation), schemaOf(operation)
		choice.Enum = append(choice.Enum, action)
		signature := action + "(" + strings.Join(schema.PropertyOrder, ",") + ")"
		if t.Hints == nil {
			signature += " " + operation.Summary + "."
		}
		signatures = append(signatures, signature)
		for _, name := range schema.PropertyOrder {
			switch own, shared := schema.Properties[name], joined.Properties[name]; {
			case shared == nil:
				joined.Properties[name], joined.PropertyOrder = own, append(joined.PropertyOrder, name)
			case !strings.Contains(shared.Description, own.Description):
				shared.Description += "; for " + action + ", " + own.Description
			}
		}
	}
	choice.Description = strings.Join(signatures, " ")
	return joined
}

func schemaOf(operation op.Operation) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, param := range paramsOf(operation.NewRequest()) {
		property := &jsonschema.Schema{Type: "string", Description: strings.NewReplacer("{", "", "}", "").Replace(param.Help)}
		switch param.Value.(type) {
		case *int:
			property.Type = "integer"
		case *bool:
			property.Type = "boolean"
		case *[]string:
			property.Type, property.Items = "array", &jsonschema.Schema{Type: "string"}
		case *jsontext.Value:
			property.Type = "object"
		}
		for _, value := range param.Enum {
			property.Enum = append(property.Enum, value)
		}
		schema.Properties[param.Name] = property
		schema.PropertyOrder = append(schema.PropertyOrder, param.Name)
		if param.Required {
			schema.Required = append(schema.Required, param.Name)
		}
	}
	return schema
}

// read returns the operation that a call asks for, and its request.
func (t tool) read(call guard.Call) (operation op.Operation, request any, err error) {
	args, err := call.Args()
	if err != nil {
		return operation, nil, err
	}
	at := 0
	if t.Selector != "" {
		var actions []string
		for _, operation := range t.operations {
			actions = append(actions, actionOf(operation))
		}
		at = slices.Index(actions, strings.ToLower(args.Text(t.Selector)))
		if at < 0 {
			return operation, nil, fmt.Errorf("set %q to one of %s", t.Selector, strings.Join(actions, ", "))
		}
		delete(args, t.Selector)
	}
	operation = t.operations[at]
	request = operation.NewRequest()
	return operation, request, decode(args, schemaOf(operation), request)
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
		case (property.Type == "integer" || property.Type == "boolean") && args[name].Kind() == '"':
			// Models often quote a number or a switch.
			if bare := jsontext.Value(args.Text(name)); bare.IsValid() {
				args[name] = bare
			}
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
