package notion

import (
	"slices"
	"strings"

	"nsx/internal/sqltoken"
)

const maxSQLBytes = 1 << 20

type token = sqltoken.Token

// statement is SQL in tokens, with its parentheses paired.
type statement struct {
	sql    string
	tokens []token
	// closing maps the index of each "(" to that of its ")".
	closing map[int]int
}

// readTokens refuses what no dialect lets it inspect.
func readTokens(sql string) ([]token, *objection) {
	if len(sql) > maxSQLBytes {
		return nil, uninspectable.because("more than 1 MB of SQL")
	}
	if offset := strings.IndexByte(sql, 0); offset >= 0 {
		return nil, objectAt(uninspectable, sql, token{Kind: sqltoken.Illegal, Text: "\x00", Offset: offset})
	}
	return sqltoken.Split(sql), nil
}

// splitStatements cuts at semicolons. An empty statement is none.
func splitStatements(tokens []token) [][]token {
	var statements [][]token
	for len(tokens) > 0 {
		end := slices.IndexFunc(tokens, func(t token) bool { return t.Is(";") })
		if end < 0 {
			end = len(tokens)
		}
		if end > 0 {
			statements = append(statements, tokens[:end])
		}
		tokens = tokens[min(end+1, len(tokens)):]
	}
	return statements
}

// checkSelect returns the tables that one read-only SELECT reads, and objects to any other SQL.
func checkSelect(sql string) ([]string, *objection) {
	tokens, unreadable := readTokens(sql)
	if unreadable != nil {
		return nil, unreadable
	}
	statements := splitStatements(tokens)
	if len(statements) == 0 {
		return nil, uninspectable.because("SQL without a statement")
	}
	s := &statement{sql: sql, tokens: statements[0], closing: map[int]int{}}
	for _, check := range []func() *objection{s.checkOpening, s.checkTokens, s.checkWith, s.checkReserved, s.checkFunctions} {
		if objection := check(); objection != nil {
			return nil, objection
		}
	}
	if len(statements) > 1 {
		return nil, objectAt(secondStatement, sql, statements[1][0])
	}
	if objection := s.checkGrammar(); objection != nil {
		return nil, objection
	}
	var tables []string
	for _, table := range s.tables() {
		tables = append(tables, table.Name())
	}
	return tables, nil
}

// token returns a blank outside the statement, so that callers can look around freely.
func (s *statement) token(i int) token {
	if i < 0 || i >= len(s.tokens) {
		return token{Offset: len(s.sql)}
	}
	return s.tokens[i]
}

func (s *statement) objectToKeyword(t token) *objection { return objectAt(constructOf(t), s.sql, t) }

func (s *statement) checkOpening() *objection {
	if first := s.tokens[0]; !first.Is("select", "with") {
		return s.objectToKeyword(first)
	}
	return nil
}

// checkTokens also pairs the parentheses.
func (s *statement) checkTokens() *objection {
	var open []int
	for i, t := range s.tokens {
		switch {
		case t.Kind == sqltoken.Illegal, t.Kind == sqltoken.Unclosed, t.Is(")") && len(open) == 0:
			return objectAt(uninspectable, s.sql, t)
		case t.Is("("):
			open = append(open, i)
		case t.Is(")"):
			s.closing[open[len(open)-1]], open = i, open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return objectAt(uninspectable, s.sql, s.tokens[open[0]])
	}
	return nil
}

// checkWith requires that each table of a leading WITH is a query, and that a SELECT follows them.
func (s *statement) checkWith() *objection {
	if !s.tokens[0].Is("with") {
		return nil
	}
	for i := 1; i < len(s.tokens); i++ {
		if !s.tokens[i].Is("(") {
			continue
		}
		opening := s.token(i + 1)
		i = s.closing[i]
		switch next := s.token(i + 1); {
		case next.Is("as"), next.Kind == sqltoken.Blank: // column names, or a WITH that leads nowhere
		case !opening.Is("select", "values", "with"):
			return s.objectToKeyword(opening)
		case next.Is("select"):
			return nil
		case !next.Is(","):
			return s.objectToKeyword(next)
		}
	}
	return uninspectable.because("a WITH without a SELECT")
}

// checkReserved looks for words that SQLite never takes for a name and that no
// SELECT holds. COPY, GRANT, REPLACE and the like are not among them: inside a
// SELECT they are columns or functions.
func (s *statement) checkReserved() *objection {
	for _, t := range s.tokens {
		if t.Is("into", "insert", "update", "delete", "create", "drop", "alter", "commit", "table", "to", "set", "returning") {
			return s.objectToKeyword(t)
		}
	}
	return nil
}

func (s *statement) checkFunctions() *objection {
	for i, t := range s.tokens {
		if !s.token(i+1).Is("(") || s.namesCommonTable(i) {
			continue
		}
		switch t.Name() {
		case "load_extension", "readfile", "writefile", "edit", "fsdir", "zipfile", "fts3_tokenizer", "eval":
			return objectAt(fileFunction, s.sql, t)
		}
	}
	// A table-valued function needs no parentheses: WHERE can give its arguments.
	for _, t := range s.tables() {
		switch t.Name() {
		case "fsdir", "zipfile":
			return objectAt(fileFunction, s.sql, t)
		case "pragma_optimize": // the one pragma that writes from inside a SELECT
			return objectAt(write, s.sql, t)
		}
	}
	return nil
}

// namesCommonTable tells WITH edit(a, b) AS (…) from a call of edit.
func (s *statement) namesCommonTable(i int) bool {
	after := s.closing[i+1] + 1
	if !s.token(i-1).Is("with", "recursive", ",") || !s.token(after).Is("as") {
		return false
	}
	body := s.token(after + 1)
	return body.Is("(", "not") || body.Is("materialized") && s.token(after+2).Is("(")
}

// tables returns the tokens that stand where SQLite expects a table.
func (s *statement) tables() []token {
	var found []token
	inFrom := []bool{false} // for each open parenthesis
	expected := false
	for i, t := range s.tokens {
		depth, wanted := len(inFrom)-1, expected
		expected = false
		switch {
		case t.Is("("):
			expected = wanted && !s.token(i-1).Is("in")
			inFrom = append(inFrom, expected)
		case t.Is(")"):
			inFrom = inFrom[:depth]
		case t.Is("from") && !s.token(i-1).Is("distinct"):
			inFrom[depth], expected = true, true
		case t.Is("join", "in"):
			expected = true
		case t.Is(","):
			expected = inFrom[depth]
		case t.Is("select", "values", "where", "group", "having", "order", "limit"):
			inFrom[depth] = false
		case wanted && (t.Is(".") || s.token(i+1).Is(".")): // past the schema's name
			expected = true
		case wanted && t.Name() != "":
			found = append(found, t)
		}
	}
	return found
}
