package table

import "slices"

// Scope says which rows a doubt is about: those where a column has one of some values.
type Scope struct {
	Doubt  string   `json:"doubt"`
	Column string   `json:"column"`
	Values []string `json:"values"`
}

// Narrow is [Table.Take] without the doubts that are about other rows only.
func (t *Table) Narrow(rows []int) *Table {
	kept := t.Take(rows)
	for _, scope := range t.Scopes {
		c, err := t.Column(scope.Column)
		if err == nil && !slices.ContainsFunc(rows, func(row int) bool { return slices.Contains(scope.Values, c.Text(row)) }) {
			kept.Doubts = slices.DeleteFunc(slices.Clone(kept.Doubts), func(doubt string) bool { return doubt == scope.Doubt })
		}
	}
	return kept
}

// Unscoped returns the table with only the doubts that are about all of it.
func (t *Table) Unscoped() *Table {
	whole := *t
	whole.Doubts = t.Narrow(nil).Doubts
	return &whole
}
