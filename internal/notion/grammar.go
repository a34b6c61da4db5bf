package notion

import (
	"fmt"
	"strings"

	"modernc.org/sqlite"

	"nsx/internal/table"
)

// maxDefinitions keeps parsing quick: SQLite compares each one with all before it.
const maxDefinitions = 2000

// checkGrammar has SQLite's own parser read the statement. ATTACH, TRUNCATE,
// EXPORT and the like are not reserved, so only the grammar tells a column of
// that name from a command that another dialect would run.
func (s *statement) checkGrammar() *objection {
	if s.definitions() > maxDefinitions {
		return uninspectable.because("more than %d common tables, windows and named parameters", maxDefinitions)
	}
	first, last := s.tokens[0], s.tokens[len(s.tokens)-1]
	if complaint := parse(s.sql[first.Offset : last.Offset+len(last.Text)]); complaint != "no such table: absent" {
		return malformed.because("%s", table.Line(complaint, 100))
	}
	return nil
}

func (s *statement) definitions() (count int) {
	for i, t := range s.tokens {
		isNamedParameter := len(t.Text) > 1 && strings.ContainsAny(t.Text[:1], "?$@:#")
		if isNamedParameter || t.Is("(") && s.token(i-1).Is("as", "materialized") {
			count++
		}
	}
	return count
}

// parse returns the error that SQLite stops at. A query that parses gets as far
// as the missing table in front of it, so nothing of it is compiled or run.
func parse(query string) string {
	conn, err := new(sqlite.Driver).Open(":memory:")
	if err == nil {
		defer conn.Close()
		_, err = conn.Prepare("SELECT 1 FROM absent, (" + query + ")")
	}
	return strings.TrimSuffix(strings.TrimPrefix(fmt.Sprint(err), "SQL logic error: "), " (1)")
}
