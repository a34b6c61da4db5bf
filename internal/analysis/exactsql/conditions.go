package exactsql

import (
	"slices"
	"strings"
)

// withoutComparisons drops each part that compares, as in SUM(unpaid > 0): its value is 1 or 0, whatever it reads.
func (it item) withoutComparisons() item {
	if it.has("SELECT", "CASE") || !it.has("<", ">", "<=", ">=", "=", "==", "<>", "!=", "IS", "IN", "BETWEEN", "LIKE") {
		return it
	}
	type part struct {
		start    int
		compares bool
	}
	var kept item
	open := []part{{}}
	finish := func() {
		if last := open[len(open)-1]; last.compares {
			kept = kept[:last.start]
		}
		open = open[:len(open)-1]
	}
	for _, t := range it {
		if t.Is(",") || t.Is(")") && len(open) > 1 {
			finish()
		}
		kept = append(kept, t)
		if t.Is(",", "(") {
			open = append(open, part{start: len(kept)})
		} else if t.Is("<", ">", "<=", ">=", "=", "==", "<>", "!=", "IS", "IN", "BETWEEN", "LIKE") {
			open[len(open)-1].compares = true
		}
	}
	finish()
	return kept
}

// Pins returns the values that every row read from a source must have, by column in lower case: kind = 'detail'.
// It gives none where the source is read twice or a condition has alternatives, since a test may then not hold for all.
func (s *Statement) Pins(source string) map[string]string {
	reads := slices.DeleteFunc(slices.Clone(s.tokens), func(t token) bool { return nameOf(t) != strings.ToLower(source) })
	if len(reads) != 1 || s.Joins() || item(s.tokens).has("OR", "NOT", "UNION", "OVER") {
		return nil
	}
	pins := map[string]string{}
	from := slices.IndexFunc(s.tokens, func(t token) bool { return nameOf(t) == strings.ToLower(source) })
	where := slices.IndexFunc(s.tokens[from:min(from+4, len(s.tokens))], func(t token) bool { return t.Is("WHERE") })
	if where < 0 {
		return nil
	}
	clauses, _ := list(s.tokens[from+where+1:])
	clause := clauses[0]
	for at, depth := 0, 0; at+2 < len(clause) && !clause.has("CASE"); at++ {
		depth += nesting(clause[at])
		isWhole := (at == 0 || clause[at-1].Is("AND", ".")) && (at+3 == len(clause) || clause[at+3].Is("AND"))
		if value := clause[at+2]; depth == 0 && isWhole && clause[at+1].Is("=", "==") && (value.IsText() || strings.Trim(value.Text, "0123456789") == "") {
			pins[nameOf(clause[at])] = strings.Trim(value.Text, "'")
		}
	}
	return pins
}
