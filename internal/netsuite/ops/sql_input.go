package ops

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"nsx/internal/op"
	"nsx/internal/suiteql"
)

// sqlInput is one query, with the name that messages give it.
type sqlInput struct{ name, text string }

func readQueries(shell *op.Shell, args []string) ([]sqlInput, error) {
	if len(args) == 0 {
		if shell.AtTerminal {
			return nil, op.Usagef("give a query, a file, or - for standard input")
		}
		args = []string{"-"}
	}
	var inputs []sqlInput
	for _, arg := range args {
		input, err := sqlInput{name: arg}, error(nil)
		switch {
		case arg == "-":
			input.name = "stdin"
			input.text, err = shell.ReadText(arg, suiteql.MaxBytes)
		case namesFile(arg):
			input.text, err = shell.ReadText(arg, suiteql.MaxBytes)
		case len(args) > 1:
			return nil, op.Usagef("there is no file %q; to check a query, put all of it in quotes", arg)
		default:
			input = sqlInput{name: "query", text: arg}
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the query: %w; give a file of SuiteQL, or the query itself in quotes", err)
		}
		inputs = append(inputs, input)
	}
	return inputs, nil
}

// namesFile tells a path from a query, so that a mistyped path is not judged as one.
func namesFile(arg string) bool {
	if _, err := os.Stat(arg); err == nil {
		return true
	}
	if strings.ContainsAny(arg, " \t\n*") {
		return strings.EqualFold(filepath.Ext(arg), ".sql") && !strings.Contains(strings.ToLower(arg), "select")
	}
	return filepath.Ext(arg) != "" || strings.ContainsAny(arg, `/\`)
}
