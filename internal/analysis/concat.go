package analysis

import (
	"fmt"
	"slices"

	"nsx/internal/table"
)

// Named is a table with the name that messages call it.
type Named struct {
	Name string
	*table.Table
}

// Concat stacks tables, and says where they do not line up or overlap. If
// label is set, a first column of that name says which table a row is from.
func Concat(inputs []Named, label string) (*table.Table, error) {
	tables := make([]*table.Table, len(inputs))
	var origins table.Builder
	for i, input := range inputs {
		tables[i] = input.Table
	}
	stacked, err := table.Concat(tables...)
	if err != nil {
		return nil, err
	}
	for _, input := range inputs {
		lacking := slices.DeleteFunc(stacked.Names(), func(name string) bool { return sameName(input.Table, name) != nil })
		if len(lacking) > 0 && input.Len() > 0 {
			addDoubt(stacked, fmt.Sprintf("%s lacks %s, so its rows are blank there.", input.Name, table.List(lacking, 10)))
		}
		for _, c := range input.Columns {
			if first := sameName(inputs[0].Table, c.Name); first != nil && label == "" && first.Meaning.Measure.Negated != c.Meaning.Measure.Negated {
				warnOfSigns(stacked, first, c)
			}
		}
		for range input.Len() {
			origins.Add(input.Name)
		}
	}
	origin := origins.Build(label, table.Text)
	if repeats := repeatsAcross(stacked, tables); repeats > 0 {
		addDoubt(stacked, fmt.Sprintf("The stacked results overlap in %s, alike in every column. If they are the same records, a total counts them twice.", table.Count(repeats, "row")))
	}
	if label == "" {
		return stacked, nil
	}
	if sameName(stacked, label) != nil {
		return nil, fmt.Errorf("there is a column %s already; choose another label", quote(label))
	}
	return stacked.With(append([]*table.Column{origin}, stacked.Columns...)...), nil
}

// repeatsAcross counts the rows that an earlier table has too.
func repeatsAcross(stacked *table.Table, tables []*table.Table) (repeats int) {
	groups := groupRows(stacked.Len(), stacked.Columns)
	seen := make([]bool, groups.count)
	for _, t := range tables {
		own := groups.of[:t.Len()]
		for _, group := range own {
			if seen[group] {
				repeats++
			}
		}
		for _, group := range own {
			seen[group] = true
		}
		groups.of = groups.of[t.Len():]
	}
	return repeats
}
