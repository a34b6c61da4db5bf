package resolve

import (
	"slices"
	"strings"

	"nsx/internal/netsuite/catalog"
)

// blankWord means no value, even where something is called "None".
const blankWord = "(blank)"

// Filter is a condition whose values are known.
type Filter struct {
	Dimension Dimension
	// Not keeps all but these values. That includes the blanks, unless Blank is set.
	Not bool
	// IDs include those of children.
	IDs   []string
	Blank bool
	// Name is for an answer's scope: "department Sales or Marketing".
	Name  string
	Notes []string
}

// Keeps reports whether a value passes. A blank is "".
func (f Filter) Keeps(id string) bool {
	return f.Not != (slices.Contains(f.IDs, id) || id == "" && f.Blank)
}

// Value is what one word of a condition stands for. Without ids, it is the blank.
type Value struct {
	Name  string
	IDs   []string
	Notes []string
}

// IsBlank reports whether words mean that a dimension has no value.
func (c Condition) IsBlank(words string) bool {
	return isOneOf(words, "blank|blanks|none|null|empty|unassigned|missing|not set|no "+string(c.Dimension))
}

// Filter looks each value up. isName tells a name with a comma from a list, and "None" the department from none.
func (c Condition) Filter(isName func(string) bool, lookUp func(string) (Value, error)) (Filter, error) {
	one := func(words string) (Value, error) {
		switch {
		case !c.IsBlank(words):
			return lookUp(words)
		case !isName(words) || strings.EqualFold(words, blankWord):
			return Value{Name: "blank"}, nil
		}
		value, err := lookUp(words)
		if err != nil {
			return value, err
		}
		return Value{}, ambiguous(string(c.Dimension), words, Choice{blankWord, "lines that have none"}, Choice{"id " + value.IDs[0], value.Name})
	}
	found := Filter{Dimension: c.Dimension, Not: c.Not}
	var names []string
	for _, words := range c.Values {
		values, err := each(words, isName, one)
		if err != nil {
			return Filter{}, err
		}
		for _, value := range values {
			names = append(names, value.Name)
			found.IDs = append(found.IDs, value.IDs...)
			found.Notes = append(found.Notes, value.Notes...)
			found.Blank = found.Blank || len(value.IDs) == 0
		}
	}
	slices.Sort(found.IDs)
	found.IDs = slices.Compact(found.IDs)
	found.Name = string(c.Dimension) + " " + strings.Join(names, " or ")
	if c.Not {
		found.Name = string(c.Dimension) + " not " + strings.Join(names, " or ")
	}
	return found, nil
}

func (d directory[T]) isName(words string) bool { return d.named(words) != nil }

func segmentsOf(segments catalog.Segments, dimension Dimension) directory[catalog.Segment] {
	return directory[catalog.Segment]{
		noun: string(dimension), items: segments.All,
		id:     func(s catalog.Segment) string { return s.ID },
		names:  func(s catalog.Segment) []string { return []string{s.Name, s.FullName} },
		choice: func(s catalog.Segment) Choice { return Choice{"id " + s.ID, s.FullName} },
	}
}

// Segments looks up departments, classes or locations. A parent includes its children.
func Segments(segments catalog.Segments, condition Condition) (Filter, error) {
	d := segmentsOf(segments, condition.Dimension)
	return condition.Filter(d.isName, func(words string) (Value, error) {
		own, isAlone := words, false
		if !d.isName(words) {
			own, isAlone = cutSuffix(words, " only", " alone")
		}
		segment, err := d.only(own, d.matches(own))
		if isAlone {
			return Value{Name: segment.FullName + " alone", IDs: []string{segment.ID}}, err
		}
		value := Value{Name: segment.FullName}
		for _, below := range segments.Under(segment.ID) {
			value.IDs = append(value.IDs, below.ID)
		}
		if len(value.IDs) > 1 {
			value.Name += " and below"
		}
		return value, err
	})
}

// Currencies looks up currencies by their codes, names or signs.
func Currencies(currencies []catalog.Currency, condition Condition) (Filter, error) {
	label := func(c catalog.Currency) string {
		if c.Code != "" {
			return c.Code
		}
		return c.Name
	}
	d := directory[catalog.Currency]{
		noun: "currency", items: currencies,
		id:     func(c catalog.Currency) string { return c.ID },
		names:  func(c catalog.Currency) []string { return []string{c.Name, c.Code} },
		choice: func(c catalog.Currency) Choice { return Choice{label(c), c.Name} },
	}
	return condition.Filter(d.isName, func(words string) (Value, error) {
		found := d.matches(words)
		if code, ok := map[string]string{"£": "GBP", "€": "EUR", "sterling": "GBP", "pounds": "GBP", "euros": "EUR", "euro": "EUR", "yen": "JPY"}[strings.ToLower(words)]; ok && found == nil {
			found = d.named(code)
		}
		currency, err := d.only(words, found)
		return Value{Name: label(currency), IDs: []string{currency.ID}}, err
	})
}

// AccountsIn looks up accounts, as [Accounts] does.
func AccountsIn(accounts catalog.Chart, condition Condition) (Filter, error) {
	return condition.Filter(func(string) bool { return true }, func(words string) (Value, error) {
		set, err := Accounts(accounts, []string{words})
		if err == nil && len(set.Accounts) == 0 {
			err = unknown("account", words)
		}
		return Value{Name: set.Name, IDs: set.IDs(), Notes: set.Notes}, err
	})
}

// Subsidiaries looks up companies, as [Subsidiary] does.
func Subsidiaries(tree catalog.Tree, condition Condition) (Filter, error) {
	return condition.Filter(groupOf(tree).isName, func(words string) (Value, error) {
		company, err := Subsidiary(tree, words)
		if err == nil && (company.Members == nil || company.MembersUnknown) {
			err = refusef("where cannot tell which subsidiaries are in %s", quote(words))
		}
		value := Value{Name: company.Name, Notes: company.Notes}
		for _, member := range company.Members {
			value.IDs = append(value.IDs, member.ID)
		}
		return value, err
	})
}

// Among looks up the values of a short fixed list. Each is an id, then its other words, with | between them.
func Among(values []string, condition Condition) (Filter, error) {
	names := func(value string) []string { return strings.Split(value, "|") }
	d := directory[string]{
		noun: string(condition.Dimension), items: values, names: names,
		id:     func(value string) string { return names(value)[0] },
		choice: func(value string) Choice { return Choice{Words: names(value)[0]} },
	}
	return condition.Filter(d.isName, func(words string) (Value, error) {
		found := d.named(words)
		if found == nil {
			return Value{}, unknown(d.noun, words, d.choices(values)...)
		}
		value := Value{Name: words}
		for _, item := range found {
			value.IDs = append(value.IDs, d.id(item))
		}
		return value, nil
	})
}
