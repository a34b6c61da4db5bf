package notion

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/rawjson"
)

// maxLayers bounds how often arguments may be wrapped, in a string or under data.
const maxLayers = 8

type argument struct {
	name  string
	value jsontext.Value
}

// isNamed ignores letter case, as some servers' JSON decoders do.
func (a argument) isNamed(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, a.name) })
}

func (a argument) text() (string, *objection) {
	if a.value.Kind() != '"' {
		return "", uninspectable.because("%.40q is not a string", a.name)
	}
	text, _ := jsontext.AppendUnquote(nil, a.value) // bad UTF-8 is replaced, and stays part of a name
	return string(text), nil
}

// arguments lists a call's arguments, flat or under data. A repeated key is
// listed each time, because servers differ on which one counts.
func arguments(input jsontext.Value) ([]argument, *objection) {
	if len(input) == 0 {
		return nil, nil
	}
	return argument{"arguments", input}.members(0)
}

func (a argument) members(layer int) ([]argument, *objection) {
	if layer > maxLayers {
		return nil, uninspectable.because("arguments wrapped more than %d times", maxLayers)
	}
	if a.value.Kind() == '"' {
		text, _ := a.text()
		return argument{a.name, jsontext.Value(text)}.members(layer + 1)
	}
	direct, ok := objectMembers(a.value)
	if !ok {
		return nil, uninspectable.because("%q is not a JSON object", a.name)
	}
	var all []argument
	for _, member := range direct {
		if !member.isNamed("data") {
			all = append(all, member)
			continue
		}
		nested, objection := member.members(layer + 1)
		if objection != nil {
			return nil, objection
		}
		all = append(all, nested...)
	}
	return all, nil
}

func objectMembers(value jsontext.Value) (members []argument, ok bool) {
	object, err := rawjson.ParseObject(value)
	if err != nil {
		return nil, false
	}
	for _, member := range object {
		members = append(members, argument{name: member.Name, value: member.Value})
	}
	return members, true
}
