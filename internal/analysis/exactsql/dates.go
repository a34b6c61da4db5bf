package exactsql

import (
	"fmt"
	"slices"

	"nsx/internal/table"
)

// someDay stands for a date that the statement computes, or takes from another column.
const someDay = "2000-01-01"

// checkDates refuses a statement that takes text for dates, which SQLite would
// compare as strings or turn into NULL. It sees only columns that are named bare.
func (s *Statement) checkDates(sources []*source) error {
	check := dateCheck{tokens: s.tokens, sources: sources, uses: s.uses(sources), aliases: map[string]bool{}}
	if !s.isPlain() {
		items, _ := s.selects()
		for _, it := range items {
			check.aliases[it.alias()] = true
		}
	}
	for at := range s.tokens {
		if err := check.operator(at); err != nil {
			return err
		}
	}
	return nil
}

type dateCheck struct {
	tokens  []token
	sources []*source
	uses    []use
	// aliases are names that a subquery may have given to something else.
	aliases map[string]bool
}

// operand is a bare column, or a value that may be a date. It is empty for anything else.
type operand struct {
	column *table.Column
	value  string
}

func (d dateCheck) token(at int) token {
	if at < 0 || at >= len(d.tokens) {
		return token{}
	}
	return d.tokens[at]
}

func isDateFunction(t token) bool {
	return t.Is("DATE", "DATETIME", "JULIANDAY", "UNIXEPOCH", "STRFTIME")
}

// operator checks the comparison or the date function at a position, if one is there.
func (d dateCheck) operator(at int) error {
	t, before := d.token(at), at-1
	if d.token(before).Is("NOT") {
		before--
	}
	switch {
	case t.Is("<", "<=", ">", ">=", "BETWEEN"):
		return compare(true, d.endingAt(before), d.startingAt(at+1))
	case t.Is("AND") && d.token(at-2).Is("BETWEEN"):
		return compare(true, d.startingAt(at+1), d.endingAt(at-3))
	case t.Is("=", "==", "!=", "<>"):
		return compare(false, d.endingAt(before), d.startingAt(at+1))
	case t.Is("IN") && d.token(at+1).Is("("):
		items, _ := list(d.tokens[at+2:])
		var values []string
		for _, it := range items {
			if len(it) == 1 {
				values = append(values, textOf(it[0]))
			}
		}
		return compareWith(d.endingAt(before).column, false, values...)
	case isDateFunction(t) && d.token(at+1).Is("("):
		argument := at + 2
		if t.Is("STRFTIME") {
			argument += 2 // past the format and its comma
		}
		if c := d.startingAt(argument).column; c != nil && c.Kind == table.Text && c.HasOtherDates() {
			return c.NotDates()
		}
	}
	return nil
}

func (d dateCheck) endingAt(last int) operand {
	first := last
	if d.token(last - 1).Is(".") {
		first -= 2
	}
	if binding(d.token(first-1)) > 0 {
		return operand{}
	}
	return d.startingAt(first)
}

func (d dateCheck) startingAt(first int) operand {
	last, qualifier := first, ""
	if d.token(first + 1).Is(".") {
		last, qualifier = first+2, nameOf(d.token(first))
	}
	t, next := d.token(last), d.token(last+1)
	switch {
	case t.Is("DATE", "DATETIME") && next.Is("("), t.Is("CURRENT_DATE", "CURRENT_TIMESTAMP"):
		return operand{value: someDay}
	case binding(next) > 0, next.Is("("):
		return operand{}
	case textOf(t) != "":
		return operand{value: textOf(t)}
	}
	c := d.column(qualifier, nameOf(t))
	if c != nil && c.Kind.IsDate() {
		return operand{column: c, value: someDay}
	}
	return operand{column: c}
}

// column returns the one column that a name can mean, or nil.
func (d dateCheck) column(qualifier, name string) *table.Column {
	if name == "" || d.aliases[name] {
		return nil
	}
	sources := d.sources
	if at := slices.IndexFunc(d.uses, func(u use) bool { return u.alias == qualifier }); at >= 0 {
		sources = []*source{d.uses[at].source}
	}
	var found *table.Column
	for _, s := range sources {
		if !s.read[name] {
			continue
		}
		if found != nil && found.Kind != s.columns[name].Kind {
			return nil
		}
		found = s.columns[name]
	}
	return found
}

func compare(byOrder bool, left, right operand) error {
	for _, pair := range [][2]operand{{left, right}, {right, left}} {
		c, other := pair[0].column, pair[1]
		if byOrder && c != nil && c.Kind == table.Text && other.column != nil && c.HasOtherDates() {
			return c.NotDates()
		}
		if err := compareWith(c, byOrder, other.value); err != nil {
			return err
		}
	}
	return nil
}

func compareWith(c *table.Column, byOrder bool, values ...string) error {
	if c == nil {
		return nil
	}
	for _, value := range values {
		if _, isISO := table.SpellISO(value); isISO || !table.IsDateText(value) {
			continue
		}
		if _, holdsISO := c.ISODates(); holdsISO && c.Kind != table.Blank {
			return fmt.Errorf("SQL would compare %s with %s as text; write the date as YYYY-MM-DD", table.Quote(c.Name, 60), table.Quote(value, 60))
		}
	}
	return c.CheckDateCondition(byOrder, values...)
}
