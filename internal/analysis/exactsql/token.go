package exactsql

import (
	"strings"
	"unicode/utf8"
)

type tokenKind int

const (
	symbol tokenKind = iota
	word
	quotedName
	number
	text
)

// token is a piece of SQLite's dialect. Spaces and comments make none.
type token struct {
	kind tokenKind
	text string
}

// is reports whether the token is one of these symbols or words, in any case.
func (t token) is(choices ...string) bool {
	for _, choice := range choices {
		if strings.EqualFold(t.text, choice) {
			return true
		}
	}
	return false
}

// name returns what a word or a quoted name stands for, else "".
func (t token) name() string {
	switch {
	case t.kind == word:
		return t.text
	case t.kind == quotedName && len(t.text) >= 2:
		quote := t.text[:1]
		return strings.ReplaceAll(t.text[1:len(t.text)-1], quote+quote, quote)
	}
	return ""
}

// textValue returns what a text literal holds, else "".
func (t token) textValue() string {
	if t.kind != text {
		return ""
	}
	return strings.Trim(t.text, "'")
}

// startsClause reports whether the token is a keyword that cannot be a value.
func (t token) startsClause() bool {
	return t.kind == word && t.is("SELECT", "DISTINCT", "ALL", "FROM", "JOIN", "ON", "USING", "WHERE", "BY", "HAVING",
		"LIMIT", "OFFSET", "AND", "OR", "NOT", "IS", "IN", "BETWEEN", "LIKE", "GLOB", "REGEXP", "MATCH", "ESCAPE",
		"WHEN", "THEN", "ELSE", "AS", "VALUES", "UNION", "INTERSECT", "EXCEPT", "MATERIALIZED", "GROUP", "ORDER")
}

// scan splits a statement. It accepts anything, because SQLite words the errors.
func scan(sql string) []token {
	var tokens []token
	for sql = skipBlank(sql); sql != ""; sql = skipBlank(sql) {
		kind, size := nextToken(sql)
		tokens = append(tokens, token{kind, sql[:size]})
		sql = sql[size:]
	}
	return tokens
}

func skipBlank(sql string) string {
	for {
		sql = strings.TrimLeft(sql, " \t\r\n\f\ufeff")
		switch {
		case strings.HasPrefix(sql, "--"):
			_, sql, _ = strings.Cut(sql, "\n")
		case strings.HasPrefix(sql, "/*"):
			_, sql, _ = strings.Cut(sql[2:], "*/")
		default:
			return sql
		}
	}
}

func nextToken(sql string) (tokenKind, int) {
	switch first := sql[0]; {
	case first == '\'':
		return text, quotedSize(sql, first)
	case first == '"' || first == '`':
		return quotedName, quotedSize(sql, first)
	case first == '[':
		return quotedName, quotedSize(sql, ']')
	case (first == 'x' || first == 'X') && strings.HasPrefix(sql[1:], "'"):
		return text, 1 + quotedSize(sql[1:], '\'')
	case isDigit(first) || first == '.' && len(sql) > 1 && isDigit(sql[1]):
		return number, numberSize(sql)
	case isWordByte(first):
		size := 1
		for size < len(sql) && isWordByte(sql[size]) {
			size++
		}
		return word, size
	}
	for _, long := range []string{"->>", "->", "||", "<=", ">=", "<>", "!=", "==", "<<", ">>"} {
		if strings.HasPrefix(sql, long) {
			return symbol, len(long)
		}
	}
	return symbol, 1
}

func quotedSize(sql string, closer byte) int {
	for at := 1; at < len(sql); at++ {
		if sql[at] != closer {
			continue
		}
		if closer == ']' || at+1 == len(sql) || sql[at+1] != closer {
			return at + 1
		}
		at++ // a doubled quote
	}
	return len(sql)
}

func numberSize(sql string) int {
	hex := len(sql) > 1 && sql[1]|' ' == 'x'
	for at := 1; at < len(sql); at++ {
		exponentSign := !hex && (sql[at] == '+' || sql[at] == '-') && sql[at-1]|' ' == 'e'
		if !isWordByte(sql[at]) && sql[at] != '.' && !exponentSign {
			return at
		}
	}
	return len(sql)
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isWordByte(b byte) bool {
	return isDigit(b) || 'a' <= b|' ' && b|' ' <= 'z' || b == '_' || b == '$' || b >= utf8.RuneSelf
}
