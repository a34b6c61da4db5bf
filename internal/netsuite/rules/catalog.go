package rules

import (
	"iter"
	"slices"
	"strings"

	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

// Catalog is what is known of one account. Names of tables and columns are in lower case.
type Catalog interface {
	model.Directory
	// HasTable tells whether the role can query a table.
	HasTable(table string) Answer
	// HasRecordType tells whether the account has a record type with this id.
	HasRecordType(id string) Answer
	// UsesApprovals tells whether transactions with a type code such as VendBill have an approval status.
	UsesApprovals(code string) Answer
	// Columns lists a table's columns, or nothing if they are not known.
	Columns(table string) []string
	// IsText reports whether a column is known to hold text, and not dates or numbers.
	IsText(table, column string) bool
	// ShouldFetch reports whether to suggest fetching a table's columns. It says so once for a table.
	ShouldFetch(table string) bool
	// These count the accounting books, the budget categories, and the distinct
	// currencies of the subsidiaries. Each is 0 if not known.
	Books() int
	BudgetCategories() int
	BaseCurrencies() int
}

// Answer is a catalog's reply to a question.
type Answer uint8

// The answers. StaleNo is a no that may be out of date, and never denies.
const (
	Unknown Answer = iota
	Yes
	No
	StaleNo
)

// missingColumns reports the columns that the catalog does not list for their table.
func missingColumns(p *pass, custom bool) {
	known, seen := map[string][]string{}, map[[2]string]bool{}
	for b, c := range each[*suiteql.Column](p) {
		f := p.Field(c)
		name := f.Table()
		// An unqualified name in a subquery may be a column of the block round it.
		if name == "" || c.Path == nil && b.Parent != nil && b.Use != suiteql.InFrom || model.IsCustomField(f.Name) != custom {
			continue
		}
		key := [2]string{name, f.Name}
		if seen[key] || model.Find(name).Meaning(f.Name).Columns.Has(f.Name) || p.full() {
			continue
		}
		seen[key] = true
		if _, asked := known[name]; !asked {
			known[name] = p.Catalog.Columns(name)
		}
		columns := known[name]
		if len(columns) > 0 && !slices.ContainsFunc(columns, func(column string) bool { return strings.EqualFold(column, f.Name) }) {
			p.report(c, "The metadata of "+table.Line(name, quoteWidth)+" does not list "+p.quote(c.Name)+didYouMean(f.Name, columns)+".")
		}
	}
}

// eachTable yields the first mention of each base table.
func eachTable(p *pass) iter.Seq[*suiteql.Relation] {
	return func(yield func(*suiteql.Relation) bool) {
		seen := map[string]bool{"": true, "dual": true}
		for _, cte := range p.CTEs {
			seen[cte.Name.Name] = true
		}
		for _, b := range p.Blocks {
			for _, r := range b.Relations {
				if seen[r.Table] || !isPlainName(r.Table) {
					continue
				}
				seen[r.Table] = true
				if !yield(r) {
					return
				}
			}
		}
	}
}
