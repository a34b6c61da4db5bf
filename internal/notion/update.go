package notion

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"nsx/internal/sqltoken"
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
	text = strings.Map(plainSpace, text)
	tokens, objection := readTokens(text)
	if objection != nil {
		return nil, objection
	}
	for _, t := range tokens {
		switch {
		case t.Kind == sqltoken.Unclosed:
			return nil, objectAt(uninspectable, text, t)
		case t.Is("drop", "alter"):
			return nil, objectAt(schemaChange, text, t)
		}
	}
	statements := splitStatements(tokens)
	for _, statement := range statements {
		if first := statement[0]; !first.Is("add", "rename") {
			kind := constructOf(first)
			if kind == otherStatement {
				kind = uninspectable
			}
			return nil, objectAt(kind, text, first)
		}
	}
	if mayHideLoss(text) {
		return nil, uninspectable.because("DROP COLUMN or ALTER COLUMN beside a comment or a backslash")
	}
	if strings.Trim(text, "; \n") == "" {
		return nil, nil
	}
	return []string{text}, nil
}

func plainSpace(r rune) rune {
	if r != '\n' && unicode.IsSpace(r) {
		return ' '
	}
	return r
}

// mayHideLoss allows for Notion knowing no comments, or taking a backslash for
// an escape: then what SQLite reads as data may be a statement.
func mayHideLoss(text string) bool {
	if !strings.Contains(text, "--") && !strings.Contains(text, "/*") && !strings.Contains(text, `\`) {
		return false
	}
	words := strings.Join(strings.Fields(strings.ToLower(text)), " ")
	return strings.Contains(words, "drop column") || strings.Contains(words, "alter column")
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
