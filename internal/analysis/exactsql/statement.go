// Package exactsql runs one read-only SQLite statement over tables,
// with exact decimals in place of floating point.
package exactsql

import (
	"errors"
	"fmt"
	"strings"

	"nsx/internal/sqltoken"
)

const (
	maxStatementBytes = 1 << 20
	maxNesting        = 200
)

var errNotRead = errors.New("only a SELECT over saved results can run here: nothing that writes, opens a file or changes a setting")

// Statement is one query.
type Statement struct {
	sql    string
	tokens []token
}

// Parse checks that the text is a single query.
func Parse(sql string) (*Statement, error) {
	if len(sql) > maxStatementBytes {
		return nil, errors.New("the statement is longer than 1 MB; save part of the work under an id and query that")
	}
	if strings.ContainsRune(sql, 0) {
		return nil, errors.New("the statement holds a NUL character; save it as UTF-8")
	}
	tokens := sqltoken.Split(sql)
	for len(tokens) > 0 && tokens[len(tokens)-1].Is(";") {
		tokens = tokens[:len(tokens)-1]
	}
	if len(tokens) == 0 {
		return nil, errors.New("the statement is empty; give a SELECT over a result's id")
	}
	if !tokens[0].Is("SELECT", "WITH", "VALUES") {
		return nil, errNotRead
	}
	depth := 0
	for _, t := range tokens {
		if t.Is(";") {
			return nil, errors.New("there is more than one statement; run one at a time")
		}
		depth += nesting(t)
		if depth > maxNesting {
			return nil, fmt.Errorf("the statement nests deeper than %d levels; save part of the work under an id and query that", maxNesting)
		}
	}
	return &Statement{sql: sql, tokens: tokens}, nil
}

func nesting(t token) int {
	switch {
	case t.Is("("):
		return 1
	case t.Is(")"):
		return -1
	}
	return 0
}

// Names returns every name in the statement, in lower case and once each.
func (s *Statement) Names() []string { return namesIn(s.tokens) }

func namesIn(tokens []token) []string {
	var names []string
	seen := map[string]bool{"": true}
	for _, t := range tokens {
		if name := nameOf(t); !seen[name] {
			seen[name], names = true, append(names, name)
		}
	}
	return names
}
