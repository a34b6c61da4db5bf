package notion

import (
	"fmt"
	"slices"
	"strings"
)

// checkUpdate objects to what destroys data in a data source, and returns the
// other schema changes, for a person to approve.
func checkUpdate(args []argument, sqlKeys []string) (changes []string, _ *objection) {
	for _, arg := range args {
		var found []string
		var objection *objection
		switch {
		case arg.isNamed("in_trash", "archived"):
			if !slices.Contains([]string{"false", `"false"`, "null"}, string(arg.value)) {
				objection = trashing.because("%s is set", strings.ToLower(arg.name))
			}
		case arg.isNamed("statements"), arg.isNamed(sqlKeys...):
			found, objection = checkStatements(arg)
		case arg.isNamed("properties"):
			found, objection = checkProperties(arg)
		}
		if objection != nil {
			return nil, objection
		}
		changes = append(changes, found...)
	}
	return changes, nil
}

// checkStatements reads Notion's own schema language. It is not SQLite, so
// tokens that SQLite rejects are let be, and no statement passes unseen.
func checkStatements(arg argument) (changes []string, _ *objection) {
	text, objection := arg.text()
	if objection != nil {
		return nil, objection
	}
	tokens, objection := readTokens(text)
	if objection != nil {
		return nil, objection
	}
	for i, t := range tokens {
		if t.kind == unclosed {
			return nil, objectAt(uninspectable, text, t)
		}
		if i > 0 && t.is("column") && tokens[i-1].is("drop", "alter") {
			return nil, objectAt(schemaChange, text, tokens[i-1])
		}
	}
	for _, statement := range splitStatements(tokens) {
		if first := statement[0]; !first.is("add", "rename") {
			kind := constructOf(first)
			if kind == otherStatement {
				kind = uninspectable
			}
			return nil, objectAt(kind, text, first)
		}
	}
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	return []string{text}, nil
}

// checkProperties reads the local server's form, in which null removes a column.
func checkProperties(arg argument) (changes []string, _ *objection) {
	if arg.value.Kind() == '"' {
		text, _ := arg.text()
		arg.value = []byte(text)
	}
	properties, ok := objectMembers(arg.value)
	if !ok {
		return nil, uninspectable.because("%q is not a JSON object", arg.name)
	}
	for _, property := range properties {
		if property.value.Kind() == 'n' {
			return nil, schemaChange.because("the column %.40q is removed", property.name)
		}
		changes = append(changes, fmt.Sprintf("%s: %s", property.name, property.value))
	}
	return changes, nil
}
