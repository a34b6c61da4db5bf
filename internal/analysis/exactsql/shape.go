package exactsql

import (
	"slices"

	"nsx/internal/sqltoken"
)

// item is one entry of a list, such as an expression after SELECT with its alias.
type item []token

// list splits at commas, up to the end of the clause or of the parentheses.
// It also returns how many tokens that is.
func list(tokens []token) (items []item, end int) {
	start, depth := 0, 0
	for ; end < len(tokens); end++ {
		t := tokens[end]
		depth += nesting(t)
		isDistinctFrom := t.Is("FROM") && end > 0 && tokens[end-1].Is("DISTINCT")
		if depth < 0 || depth == 0 && !isDistinctFrom &&
			t.Is("FROM", "WHERE", "GROUP", "HAVING", "WINDOW", "ORDER", "LIMIT", "UNION", "INTERSECT", "EXCEPT") {
			break
		}
		if depth == 0 && t.Is(",") {
			items, start = append(items, tokens[start:end]), end+1
		}
	}
	return append(items, tokens[start:end]), end
}

// closing returns the index of the parenthesis that closes the one at open.
func closing(tokens []token, open int) int {
	depth := 0
	for at := open; at < len(tokens); at++ {
		depth += nesting(tokens[at])
		if depth == 0 {
			return at
		}
	}
	return len(tokens) - 1
}

// call is a use of a function.
type call struct {
	arguments item
	// filter is its FILTER clause, if it has one.
	filter []token
}

// calls returns the uses of the named functions.
func (it item) calls(names ...string) []call {
	var calls []call
	for at := 0; at+2 < len(it); at++ {
		if !it[at].Is(names...) || !it[at+1].Is("(") {
			continue
		}
		end := closing(it, at+1)
		found := call{arguments: it[at+2 : end]}
		if len(found.arguments) > 0 && found.arguments[0].Is("DISTINCT", "ALL") {
			found.arguments = found.arguments[1:]
		}
		if end+2 < len(it) && it[end+1].Is("FILTER") && it[end+2].Is("(") {
			found.filter = it[end+1 : closing(it, end+2)+1]
		}
		calls, at = append(calls, found), end
	}
	return calls
}

func (it item) sums() []call { return it.calls("SUM", "TOTAL", "AVG") }

func (it item) has(words ...string) bool {
	return slices.ContainsFunc(it, func(t token) bool { return t.Is(words...) })
}

// picks reports whether the item takes the least or greatest of many rows.
func (it item) picks() bool {
	return slices.ContainsFunc(it.calls("MIN", "MAX"), func(c call) bool {
		arguments, _ := list(c.arguments)
		return len(arguments) == 1
	})
}

// isStatistic reports whether the item's figures have no total.
func (it item) isStatistic() bool {
	return it.has("/", "OVER") || it.picks() || len(it.calls("AVG")) > 0 || len(it.calls("COUNT")) > 0 && it.has("DISTINCT")
}

// alias returns the name that the item ends in, if more comes before it.
func (it item) alias() string {
	if len(it) < 2 {
		return ""
	}
	last, before := it[len(it)-1], it[len(it)-2]
	if last.Is("END") || before.Kind == sqltoken.Symbol && !before.Is(")") || startsClause(before) && !before.Is("AS") {
		return ""
	}
	return nameOf(last)
}

// reference is a name that may be a column, in lower case.
type reference struct{ qualifier, name string }

// references returns the names whose values can become the item's. A name that
// is only tested, counted or partitioned by is not among them.
func (it item) references() []reference {
	if it.alias() != "" {
		it = it[:len(it)-1]
	}
	it = it.withoutComparisons()
	var found []reference
	testing := false
	for at := 0; at < len(it); at++ {
		t, next := it[at], token{}
		if at+1 < len(it) {
			next = it[at+1]
		}
		testing = t.Is("WHEN") || testing && !t.Is("THEN")
		switch {
		case next.Is("(") && t.Is("COUNT", "FILTER", "OVER"):
			at = closing(it, at+1)
		case testing || nameOf(t) == "" || next.Is("(", "."):
		case at >= 2 && it[at-1].Is("."):
			found = append(found, reference{nameOf(it[at-2]), nameOf(t)})
		default:
			found = append(found, reference{name: nameOf(t)})
		}
	}
	return found
}

// selects returns the items of every SELECT, and of those outside all parentheses.
func (s *Statement) selects() (all []item, outermost [][]item) {
	depth := 0
	for at, t := range s.tokens {
		depth += nesting(t)
		if !t.Is("SELECT") {
			continue
		}
		items, _ := list(s.tokens[at+1:])
		all = append(all, items...)
		all = append(all, s.renamed(items, at)...)
		if depth == 0 {
			outermost = append(outermost, items)
		}
	}
	return all, outermost
}

// renamed returns the items of the SELECT at a position under the names of its WITH t(a, b) AS (…).
func (s *Statement) renamed(items []item, at int) (aliased []item) {
	at--
	for at >= 0 && s.tokens[at].Is("(", "MATERIALIZED", "NOT") {
		at--
	}
	if at < 1 || !s.tokens[at].Is("AS") || !s.tokens[at-1].Is(")") {
		return nil
	}
	open := at - 1
	for open > 0 && !s.tokens[open].Is("(") {
		open--
	}
	names, _ := list(s.tokens[open+1:])
	for i, name := range names {
		aliased = append(aliased, slices.Concat(itemAt(items, i, len(names)), s.tokens[at:at+1], name))
	}
	return aliased
}

// itemAt returns the item that gives one of so many columns, or nil if a * does.
func itemAt(items []item, column, columns int) item {
	isStar := func(it item) bool { return len(it) > 0 && it[len(it)-1].Is("*") }
	if column < len(items) && !slices.ContainsFunc(items[:column+1], isStar) {
		return items[column]
	}
	if at := len(items) - (columns - column); at >= 0 && !slices.ContainsFunc(items[at:], isStar) {
		return items[at]
	}
	return nil
}

// Joins reports whether some FROM has several tables, so that a row can appear more than once.
func (s *Statement) Joins() bool {
	for at, t := range s.tokens {
		if t.Is("FROM") {
			if tables, _ := list(s.tokens[at+1:]); len(tables) > 1 || tables[0].has("JOIN") {
				return true
			}
		}
	}
	return false
}
