package exactsql

import (
	"fmt"
	"strings"

	"nsx/internal/sqltoken"
)

// withQuickRowTests rewrites each (a, b) NOT IN (SELECT …). After a miss SQLite compares
// the row with every row of the subquery, to tell false from NULL. Only rows
// that hold a NULL can make that difference, so the rewrite compares with those alone.
func withQuickRowTests(tokens []token) []token {
	var out []token
	for at := 0; at < len(tokens); at++ {
		test, found := rowTestAt(tokens, at)
		if !found {
			out = append(out, tokens[at])
			continue
		}
		out = append(out, sqltoken.Split(test.quickly())...)
		at = test.last
	}
	return out
}

// rowTest is a row of several values, IN or NOT IN, and a subquery. Both have their parentheses.
type rowTest struct {
	row, subquery item
	negated       bool
	last          int
}

func rowTestAt(tokens []token, open int) (test rowTest, found bool) {
	if open == 0 || !tokens[open].Is("(") || !startsClause(tokens[open-1]) && !tokens[open-1].Is("(", ",") {
		return test, false
	}
	in := closing(tokens, open) + 1
	test.row = tokens[open:in]
	if test.negated = in < len(tokens) && tokens[in].Is("NOT"); test.negated {
		in++
	}
	if in+2 >= len(tokens) || !tokens[in].Is("IN") || !tokens[in+1].Is("(") || !tokens[in+2].Is("SELECT", "WITH") {
		return test, false
	}
	test.last = closing(tokens, in+1)
	test.subquery = tokens[in+1 : test.last+1]
	// A condition takes NULL for false, so SQLite is quick there by itself.
	isCondition := !test.negated && tokens[open-1].Is("WHERE", "ON")
	// The rewrite repeats both sides, which must not multiply with nesting.
	repeatable := !test.row.has("SELECT", "RANDOM") && !test.subquery.has("RANDOM") && !test.subquery.hasRowTest()
	return test, len(test.values()) > 1 && !isCondition && repeatable
}

// hasRowTest errs towards yes.
func (it item) hasRowTest() bool {
	for at := 1; at+3 < len(it); at++ {
		if it[at].Is("IN") && it[at+2].Is("SELECT", "WITH") && (it[at-1].Is(")") || at > 1 && it[at-1].Is("NOT") && it[at-2].Is(")")) {
			return true
		}
	}
	return false
}

func (t rowTest) values() []item {
	values, _ := list(t.row[1:])
	return values
}

func (t rowTest) quickly() string {
	var names, present []string
	for i, value := range t.values() {
		names, present = append(names, fmt.Sprintf("exact_key%d", i)), append(present, "("+value.text()+") IS NOT NULL")
	}
	row, subquery := t.row.text(), t.subquery.text()
	withNulls := fmt.Sprintf("(WITH exact_keys(%s) AS %s SELECT * FROM exact_keys WHERE %s IS NULL)",
		strings.Join(names, ", "), subquery, strings.Join(names, " IS NULL OR "))
	isIn := fmt.Sprintf("CASE WHEN %[1]s IN %[2]s THEN 1 WHEN %[3]s THEN %[1]s IN %[4]s ELSE %[1]s IN %[2]s END",
		row, subquery, strings.Join(present, " AND "), withNulls)
	if t.negated {
		return "(NOT " + isIn + ")"
	}
	return isIn
}

func (it item) text() string {
	var texts []string
	for _, t := range it {
		texts = append(texts, t.Text)
	}
	return strings.Join(texts, " ")
}
