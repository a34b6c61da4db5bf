package exactsql

import "nsx/internal/sqltoken"

type token = sqltoken.Token

// nameOf returns what a word or a quoted name stands for, in lower case, else "".
func nameOf(t token) string {
	if t.IsText() {
		return ""
	}
	return t.Name()
}

// textOf returns what a text literal holds, else "".
func textOf(t token) string {
	if !t.IsText() {
		return ""
	}
	return t.Text[1 : len(t.Text)-1]
}

// startsClause reports whether a token is a keyword that cannot be a value.
func startsClause(t token) bool {
	return t.Is("SELECT", "DISTINCT", "ALL", "FROM", "JOIN", "ON", "USING", "WHERE", "BY", "HAVING",
		"LIMIT", "OFFSET", "AND", "OR", "NOT", "IS", "IN", "BETWEEN", "LIKE", "GLOB", "REGEXP", "MATCH", "ESCAPE",
		"WHEN", "THEN", "ELSE", "AS", "VALUES", "UNION", "INTERSECT", "EXCEPT", "MATERIALIZED", "GROUP", "ORDER")
}
