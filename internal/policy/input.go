package policy

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/open-policy-agent/opa/v1/ast"

	"nsx/internal/guard"
)

// document is a part of a policy's input. OPA takes it as it is.
type document = map[string]any

// toolName is the contract's <server>-<tool>.
func (e Entry) toolName(call guard.Call) string {
	name := cmp.Or(e.ServerAlias, call.Connector) + "-" + call.Name()
	if e.Hyphenate {
		return strings.ReplaceAll(strings.ToLower(name), "_", "-")
	}
	return name
}

// input builds the whole document of the contract, with every alias filled,
// and nsx's own additions under one key.
func (e Entry) input(call guard.Call, content ast.Value, tables document) (ast.Value, error) {
	name := e.toolName(call)
	action, mode, payload := "tool_pre_invoke", "input", document{"name": name, "args": content, "headers": nil}
	if e.Direction == Egress {
		action, mode, payload = "tool_post_invoke", "output", document{"name": name, "text": content}
	}
	subject, user, err := subjectOf(call)
	if err != nil {
		return nil, err
	}
	own := document{"server": call.Connector, "tool": call.Name()}
	settings := document{}
	for key, list := range e.Settings {
		settings[key] = list
	}
	own["settings"] = settings
	maps.Copy(own, tables)

	input := document{
		"mode": mode, "payload": payload, "tool_metadata": document{"name": name},
		"correlation_id": call.ID, "request_ip": "unknown", "headers": document{}, "gateway_metadata": nil,
	}
	context := maps.Clone(input)
	context["session"] = document{"policies": document{}}
	maps.Copy(input, document{
		"action": action, "kind": action, "resource": document{"type": "tool", "name": name, "uri": nil},
		"subject": subject, "user": user, "context": context, "nsx": own,
	})
	return ast.InterfaceToValue(input)
}

func subjectOf(call guard.Call) (subject document, user string, err error) {
	claims, err := fromJSON(guard.Args(call.Claims.Public()).JSON())
	if err != nil {
		return nil, "", fmt.Errorf("the caller's claims cannot be read: %w", err)
	}
	subject = document{"claims": claims}
	user = cmp.Or(guard.Args(call.Claims).Text("sub"), call.Caller)
	if user != "" {
		subject["sub"] = user
	}
	return subject, cmp.Or(user, "anonymous"), nil
}

// argsValue refuses a repeated key: the policy would see one value, and the server might use the other.
func argsValue(input jsontext.Value) (ast.Value, error) {
	if len(input) == 0 || input.Kind() == 'n' {
		return ast.NewObject(), nil
	}
	if err := json.Unmarshal(input, new(jsontext.Value), guard.Lenient()); err != nil {
		return nil, fmt.Errorf("the arguments cannot be read: %w", err)
	}
	return fromJSON(input)
}

func textsValue(texts []string) ast.Value {
	terms := make([]*ast.Term, len(texts))
	for i, text := range texts {
		terms[i] = ast.StringTerm(text)
	}
	return ast.NewArray(terms...)
}
