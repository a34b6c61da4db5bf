package analysis

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"nsx/internal/table"
)

// operators returns every operator, each before any that it starts with.
func operators() []string {
	return []string{
		">=", "<=", "!=", "<>", "==", "!~", "=", ">", "<", "~",
		"is not", "is", "not in", "in", "not between", "between", "not like", "like",
		"not contains", "does not contain", "contains", "starts with", "ends with",
	}
}

// opposite returns the operator that a negative one denies, or "".
func opposite(operator string) string {
	switch operator {
	case "!=", "<>", "is not":
		return "="
	case "!~", "does not contain":
		return "contains"
	case "not in", "not between", "not like", "not contains":
		return strings.TrimPrefix(operator, "not ")
	}
	return ""
}

// compile makes one comparison. A negative one keeps exactly the rows that its
// opposite drops, blanks included, so the two always add up to the whole.
func (p *conditions) compile(c *table.Column, operator, value string) (test, error) {
	if positive := opposite(operator); positive != "" {
		inner, err := p.compile(c, positive, value)
		return negate(inner), err
	}
	switch operator {
	case "=", "==", "is":
		if meansBlank(value) {
			return c.IsBlank, nil
		}
		return p.ordered(c, "=", value)
	case "<", "<=", ">", ">=":
		return p.ordered(c, operator, value)
	case "between":
		return p.between(c, value)
	case "in":
		return among(c, value)
	}
	return textTest(c, operator, strings.ToLower(unquoted(value)))
}

func meansBlank(value string) bool {
	return unquoted(value) == "" || slices.Contains([]string{"blank", "null", "empty"}, strings.ToLower(value))
}

func hasValue(c *table.Column, row int) bool { return !c.IsBlank(row) && !c.IsRefused(row) }

// ordered compares a cell with a value, or with another column, by =, <, <=, > or >=.
func (p *conditions) ordered(c *table.Column, operator, value string) (test, error) {
	byOrder := operator != "="
	value = unquoted(value)
	c, err := comparedWith(c, byOrder, value)
	if err != nil {
		return nil, err
	}
	literal, err := readLiteral(c, value)
	other, _ := p.table.Column(value) // most values name no column
	if other != nil && c.Kind == table.Text && byOrder && (other.Kind.IsDate() || c.HasOtherDates()) {
		return nil, c.NotDates()
	}
	if err != nil && other != nil && other.Kind == c.Kind {
		p.used = append(p.used, other)
		return func(row int) bool {
			return hasValue(c, row) && hasValue(other, row) && meets(operator, c.Kind.Compare(c.Text(row), other.Text(row)))
		}, nil
	}
	if err != nil {
		return nil, fmt.Errorf("column %s: %w", quote(c.Name), err)
	}
	if _, isNumber := table.ParseNumber(literal.key); byOrder && c.Kind == table.Text && (isNumber || c.Meaning.Doubt != "") {
		return nil, c.WrongKind("numbers or dates") // as text, 9 would come after 10
	}
	return func(row int) bool {
		return hasValue(c, row) && meets(operator, c.Kind.Compare(literal.keyOf(row), literal.key))
	}, nil
}

func meets(operator string, order int) bool {
	return order < 0 && operator[0] == '<' || order > 0 && operator[0] == '>' || order == 0 && strings.HasSuffix(operator, "=")
}

// comparedWith returns the column to compare with some values. Against dates,
// text is read as dates if it is all ISO dates or months.
func comparedWith(c *table.Column, byOrder bool, values ...string) (*table.Column, error) {
	if c.Kind == table.Text && slices.ContainsFunc(values, table.IsDateText) {
		if dates, ok := c.ISODates(); ok {
			return dates, nil
		}
	}
	return c, c.CheckDateCondition(byOrder, values...)
}

func (p *conditions) between(c *table.Column, value string) (test, error) {
	mask := masked(value)
	for at := range len(mask) {
		if size := wordsAt(mask, at, "and"); size > 0 {
			from, fromErr := p.ordered(c, ">=", value[:at])
			to, toErr := p.ordered(c, "<=", value[at+size:])
			return func(row int) bool { return from(row) && to(row) }, cmp.Or(fromErr, toErr)
		}
	}
	return nil, fmt.Errorf("`between` needs two values, such as `between 1 and 5`, not %s", quote(value))
}

func among(c *table.Column, list string) (test, error) {
	values, err := listed(list)
	if err != nil {
		return nil, err
	}
	blanks := slices.ContainsFunc(values, meansBlank)
	values = slices.DeleteFunc(values, meansBlank)
	for i, value := range values {
		values[i] = unquoted(value)
	}
	if c, err = comparedWith(c, false, values...); err != nil {
		return nil, err
	}
	keys, keyers := map[string]bool{}, map[string]func(int) string{}
	for _, value := range values {
		literal, err := readLiteral(c, value)
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", quote(c.Name), err)
		}
		keys[literal.key], keyers[literal.period] = true, literal.keyOf
	}
	return func(row int) bool {
		for _, keyOf := range keyers {
			if hasValue(c, row) && keys[keyOf(row)] {
				return true
			}
		}
		return blanks && c.IsBlank(row)
	}, nil
}

func textTest(c *table.Column, operator, value string) (test, error) {
	if value == "" {
		return nil, fmt.Errorf("`%s` needs some text after it", operator)
	}
	matches := strings.Contains
	switch operator {
	case "starts with":
		matches = strings.HasPrefix
	case "ends with":
		matches = strings.HasSuffix
	case "like":
		pattern, err := regexp.Compile("(?s)^" + strings.NewReplacer("%", ".*", "_", ".").Replace(regexp.QuoteMeta(value)) + "$")
		if err != nil {
			return nil, fmt.Errorf("cannot use the pattern %s: %w", quote(value), err)
		}
		matches = func(cell, _ string) bool { return pattern.MatchString(cell) }
	}
	return func(row int) bool { return hasValue(c, row) && matches(strings.ToLower(c.Text(row)), value) }, nil
}

// literal is a typed value, with the way to bring a cell into the same form.
type literal struct {
	key   string
	keyOf func(row int) string
	// period is set for a date that stands for a whole day, month, quarter or year.
	period string
}

func readLiteral(c *table.Column, value string) (literal, error) {
	switch c.Kind {
	case table.Number:
		spelled, err := c.Kind.Spell(withoutThousands(value))
		number, _ := table.ParseNumber(spelled)
		return literal{key: number.String(), keyOf: c.Key}, err
	case table.Bool:
		spelled, err := c.Kind.Spell(value)
		return literal{key: spelled, keyOf: c.Text}, err
	case table.Date, table.DateTime:
		return readDate(c, strings.ToUpper(value))
	}
	return literal{key: strings.ToLower(value), keyOf: func(row int) string { return strings.ToLower(c.Text(row)) }}, nil
}

// withoutThousands reads 1,200.50. It leaves 1,20 alone, to be refused.
func withoutThousands(number string) string {
	whole, _, _ := strings.Cut(number, ".")
	groups := strings.Split(whole, ",")
	if slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 }) {
		return number
	}
	return strings.Join(groups, "") + number[len(whole):]
}

func readDate(c *table.Column, value string) (literal, error) {
	within := func(period, key string) literal {
		cut := periodCutter(period)
		return literal{key: key, period: period, keyOf: func(row int) string { return cut(c.Text(row)) }}
	}
	if first, period, ok := table.ReadPeriod(value); ok {
		return within(period, periodCutter(period)(first.Format(time.DateOnly))), nil
	}
	spelled, err := c.Kind.Spell(value)
	if len(spelled) == len(time.DateOnly) {
		return within("day", spelled), nil
	}
	return literal{key: spelled, keyOf: func(row int) string {
		moment, _ := c.Time(row) // the cell has a value
		return moment.Format(time.DateTime)
	}}, err
}
