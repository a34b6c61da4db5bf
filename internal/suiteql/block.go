package suiteql

import "slices"

// Use is the place that a block's rows go to.
type Use uint8

// The uses of a block.
const (
	Outermost Use = iota
	InFrom        // a derived table or CTE
	InTest        // the subquery of EXISTS, IN, ANY or ALL, where repeated rows cannot show
	InValue       // a scalar subquery
)

// Block is one SELECT with its names declared.
type Block struct {
	*Select
	Use    Use
	Parent *Block
	// Tails are the queries whose ORDER BY and FETCH apply to this block alone,
	// innermost first. A bare branch of a union has none.
	Tails     []*Query
	Relations []*Relation
	Filters   []*Filter
	// Exprs lists every expression of the block at any depth, but not those of its subqueries.
	Exprs []Expr
	// Aggregates are the calls that fold rows; a call with OVER is none.
	Aggregates []*Call
	Windowed   bool
	Stars      []*Star

	correlated bool // unqualified names may be the parent's
	looseFrom  int  // Exprs from here on sort a union, whose names are laxly read
	byAlias    map[string]*Relation
	byKey      map[string]int
	owners     map[string]owner
}

// Relation is one table, CTE or subquery in a FROM clause.
type Relation struct {
	Block *Block
	Index int
	Node  TableExpr
	// Alias is what qualifies its columns: the alias, else the table's name.
	Alias Ident
	// Table is the base table's name, or "".
	Table string
	// Sub is the subquery or CTE, or nil.
	Sub *Result
	// LeftJoin is the LEFT JOIN that brings it in, or nil.
	LeftJoin *JoinStep
}

// Filter is a WHERE, ON or HAVING clause.
type Filter struct {
	X Expr // nil for USING
	// Terms are the conditions that X joins by AND, without their brackets.
	Terms  []Expr
	Having bool
	// Step is the join of an ON clause. It brings in Relations[From:To].
	Step     *JoinStep
	From, To int
}

// Joins reports whether the filter's own join brings r in.
func (f *Filter) Joins(r *Relation) bool { return f.From <= r.Index && r.Index < f.To }

// Result is what a query yields: one block, or the blocks of a set operation.
type Result struct {
	Query    *Query
	Branches []*Block
	// Tails are the queries whose ORDER BY and FETCH apply to the whole result, innermost first.
	Tails        []*Query
	Deduplicates bool            // through UNION, INTERSECT or MINUS
	Subtracted   map[*Block]bool // the branches that only take rows away

	renamed map[string]int // by a column list
}

// Field is a column of a relation. Relation is nil where the text cannot tell which.
type Field struct {
	Relation *Relation
	Name     string
}

// Field returns the relation's column of this name.
func (r *Relation) Field(name string) Field { return Field{r, name} }

// Table returns the base table that the field belongs to, or "".
func (f Field) Table() string {
	if f.Relation == nil {
		return ""
	}
	return f.Relation.Table
}

// Aggregated reports whether the block folds rows into groups.
func (b *Block) Aggregated() bool { return len(b.GroupBy) > 0 || len(b.Aggregates) > 0 }

// Sorted reports whether the block has an ORDER BY of its own.
func (b *Block) Sorted() bool { return sorts(b.Tails) }

// Sorted reports whether an ORDER BY sorts the whole result.
func (r *Result) Sorted() bool { return sorts(r.Tails) }

func sorts(tails []*Query) bool {
	return slices.ContainsFunc(tails, func(q *Query) bool { return q.OrderBy != nil })
}

// Conjuncts returns the conditions that x joins by AND, without their brackets.
func Conjuncts(x Expr) []Expr { return appendTerms(nil, x, "and") }

// Disjuncts returns the conditions that x joins by OR, without their brackets.
func Disjuncts(x Expr) []Expr { return appendTerms(nil, x, "or") }

func appendTerms(terms []Expr, x Expr, op string) []Expr {
	x = Unparen(x)
	chain, ok := x.(*Logical)
	if !ok || chain.Op != op {
		return append(terms, x)
	}
	terms = slices.Grow(terms, len(chain.Terms))
	for _, term := range chain.Terms {
		terms = appendTerms(terms, term, op)
	}
	return terms
}

// IsAggregate reports whether the call folds its block's rows.
func (c *Call) IsAggregate() bool {
	if c.Over != nil {
		return false
	}
	switch c.Name {
	case "sum", "count", "avg", "min", "max", "median", "listagg", "any_value", "stats_mode",
		"stddev", "stddev_pop", "stddev_samp", "variance", "var_pop", "var_samp",
		"corr", "corr_k", "corr_s", "covar_pop", "covar_samp", "approx_count_distinct", "approx_median":
		return true
	}
	return c.WithinGroup != nil || c.Keep != nil
}

// GroupKeys returns the expressions that b groups by, with those inside ROLLUP,
// CUBE and GROUPING SETS, and with an alias or position replaced by its item.
func (b *Block) GroupKeys() []Expr {
	var keys []Expr
	var add func(xs []Expr)
	add = func(xs []Expr) {
		for _, x := range xs {
			if inner := subtotalled(x); inner != nil {
				add(inner)
				continue
			}
			keys = append(keys, x)
			if item := b.ItemOr(x); item != x {
				keys = append(keys, item)
			}
		}
	}
	add(b.GroupBy)
	return keys
}

// ItemOr returns the item of the select list that x names by its position or alias, or else x.
func (b *Block) ItemOr(x Expr) Expr {
	if n, ok := NumberOf(x); ok && n >= 1 && n <= float64(len(b.Items)) {
		return b.Items[int(n)-1].X
	}
	if c, ok := Unparen(x).(*Column); ok && c.Path == nil {
		if i, ok := b.keys()[c.Name.Name]; ok {
			return b.Items[i].X
		}
	}
	return x
}

func subtotalled(x Expr) []Expr {
	switch x := Unparen(x).(type) {
	case *Tuple:
		return x.Items
	case *Call:
		if x.Name == "rollup" || x.Name == "cube" || x.Name == "grouping sets" {
			return x.Args
		}
	}
	return nil
}

// HasSubtotals reports whether the block adds rows that total its other rows.
func (b *Block) HasSubtotals() bool {
	return slices.ContainsFunc(b.GroupBy, func(x Expr) bool {
		_, call := Unparen(x).(*Call)
		return call && subtotalled(x) != nil
	})
}
