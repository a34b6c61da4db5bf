package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nsx/internal/suiteql"
)

// sqlInput is one query, with the name that messages give it.
type sqlInput struct{ name, text string }

func readSQLInputs(stdin io.Reader, args []string) ([]sqlInput, error) {
	if len(args) == 0 {
		if isTerminal(stdin) {
			return nil, usagef("give a query, a file, or - for standard input")
		}
		args = []string{"-"}
	}
	var inputs []sqlInput
	for _, arg := range args {
		input, err := sqlInput{name: arg}, error(nil)
		switch {
		case arg == "-":
			input.name = "stdin"
			input.text, err = readSQL(stdin)
		case namesFile(arg):
			input.text, err = readSQLFile(arg)
		case len(args) > 1:
			return nil, usagef("there is no file %q; to check a query, put all of it in quotes", arg)
		default:
			input = sqlInput{"query", arg}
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

func readSQLFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return readSQL(file)
}

// readSQL stops just past the limit, which is enough for the check to refuse the query.
func readSQL(from io.Reader) (string, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(from, unicode.BOMOverride(transform.Nop)), suiteql.MaxBytes+1))
	return string(text), err
}
