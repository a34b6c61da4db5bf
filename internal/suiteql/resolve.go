package suiteql

import (
	"slices"
	"strings"
)

// MaxRelations bounds the joins that are reasoned about, as some of the reasoning takes pairs of them.
const MaxRelations = 100

// Analysis is a query with its names resolved. It is not safe for concurrent use.
type Analysis struct {
	Root *Result
	// Blocks lists every SELECT, each before those inside it.
	Blocks []*Block
	// Queries lists every query, bracketed operands included.
	Queries []*Query
	CTEs    []*CTE
	// Undefined lists the columns and stars whose qualifier no block in reach declares.
	Undefined []Expr

	fields   map[*Column]Field
	results  map[*Query]*Result
	inScope  map[string][]*Result // by CTE name, innermost last
	pivoted  []*Block
	tableHas func(table, column string) Certainty
	// workLeft bounds the work of following names. CTEs that each read the last one
	// twice would otherwise cost exponential time.
	workLeft int
}

// Resolve declares the names of every block and binds each column to its relation.
func Resolve(q *Query) *Analysis {
	return ResolveWith(q, func(string, string) Certainty { return MayHave })
}

// ResolveWith is Resolve with knowledge of the tables' columns, which binds more of the unqualified names.
func ResolveWith(q *Query, tableHas func(table, column string) Certainty) *Analysis {
	a := &Analysis{tableHas: tableHas, results: map[*Query]*Result{}, inScope: map[string][]*Result{}}
	a.Root = a.declareQuery(q, place{})
	size := 0
	for _, b := range a.Blocks {
		size += 1 + len(b.Exprs) + len(b.Relations)
	}
	a.workLeft = 200_000 + 20*size
	a.fields = make(map[*Column]Field, size/2)
	for _, b := range a.Blocks {
		a.bind(b)
	}
	return a
}

// Exhausted reports whether the query was too tangled to follow to the end.
// What was learnt of its lineage since then is incomplete.
func (a *Analysis) Exhausted() bool { return a.workLeft <= 0 }

// Allow adds to the work that may be spent on the query.
func (a *Analysis) Allow(work int) { a.workLeft = max(a.workLeft, 0) + work }

// Spend counts work done, and reports whether more may be.
func (a *Analysis) Spend(work int) bool {
	a.workLeft -= work
	return a.workLeft > 0
}

// Result returns what a subquery of the analysed query yields.
func (a *Analysis) Result(q *Query) *Result { return a.results[q] }

// Tables returns the tables that the query reads, sorted and in lower case, without DUAL and CTEs.
func (a *Analysis) Tables() []string {
	var tables []string
	for _, b := range slices.Concat(a.Blocks, a.pivoted) {
		for _, r := range b.Relations {
			if r.Table != "" && r.Table != "dual" {
				tables = append(tables, r.Table)
			}
		}
	}
	slices.Sort(tables)
	return slices.Compact(tables)
}

// place is where a query stands.
type place struct {
	parent     *Block
	use        Use
	correlated bool
}

func (a *Analysis) declareQuery(q *Query, at place) *Result {
	r := &Result{Query: q}
	a.results[q] = r
	r.Tails = a.declareBody(r, q, at)
	return r
}

// declareBody adds a body's blocks to r, and returns the queries that wrap all of them.
func (a *Analysis) declareBody(r *Result, body Body, at place) []*Query {
	switch body := body.(type) {
	case *Select:
		r.Branches = append(r.Branches, a.declareBlock(body, at))
	case *SetOp:
		for i, operand := range body.Operands {
			first := len(r.Branches)
			a.declareBody(r, operand, at)
			if i > 0 {
				r.combine(body.Ops[i-1], r.Branches[first:])
			}
		}
	case *Query:
		a.Queries = append(a.Queries, body)
		for _, cte := range body.With {
			a.declareCTE(cte, at.parent)
		}
		first := len(r.Branches)
		tails := append(a.declareBody(r, body.Body, at), body)
		a.declareTail(body, r.Branches[first:], tails)
		for _, cte := range body.With {
			shadowed := a.inScope[cte.Name.Name]
			a.inScope[cte.Name.Name] = shadowed[:len(shadowed)-1]
		}
		return tails
	}
	return nil
}

func (r *Result) combine(op string, operand []*Block) {
	r.Deduplicates = r.Deduplicates || op != "union all"
	if strings.HasPrefix(op, "union") {
		return
	}
	if r.Subtracted == nil {
		r.Subtracted = map[*Block]bool{}
	}
	for _, b := range operand {
		r.Subtracted[b] = true
	}
}

func (a *Analysis) declareTail(q *Query, branches []*Block, tails []*Query) {
	b := branches[len(branches)-1]
	own, aggregates := len(b.Exprs), b.Aggregates
	for _, item := range q.OrderBy {
		a.collect(b, item)
	}
	for _, count := range [...]*RowCount{q.Offset, q.Fetch, q.Limit} {
		if count != nil {
			a.collect(b, count)
		}
	}
	if len(branches) == 1 {
		b.Tails, b.looseFrom = tails, len(b.Exprs)
	} else {
		b.Aggregates, b.looseFrom = aggregates, min(b.looseFrom, own)
	}
}

// declareCTE lets a CTE read itself only if it lists its columns, as Oracle requires.
// Otherwise its own name inside it is a table's.
func (a *Analysis) declareCTE(cte *CTE, parent *Block) {
	a.CTEs = append(a.CTEs, cte)
	name := cte.Name.Name
	outer := a.inScope[name]
	if cte.Columns != nil {
		a.inScope[name] = append(outer, nil)
	}
	r := a.declareQuery(cte.Query, place{parent: parent, use: InFrom})
	r.rename(cte.Columns)
	a.inScope[name] = append(outer, r)
}

func (r *Result) rename(columns []Ident) {
	if columns == nil {
		return
	}
	r.renamed = make(map[string]int, len(columns))
	for i, column := range columns {
		r.renamed[column.Name] = i
	}
}

func (a *Analysis) declareBlock(s *Select, at place) *Block {
	b := &Block{Select: s, Use: at.use, Parent: at.parent, correlated: at.correlated}
	b.Exprs = make([]Expr, 0, min((s.End-s.Start)/8, 256))
	a.Blocks = append(a.Blocks, b)
	for _, item := range s.Items {
		if star, ok := item.X.(*Star); ok {
			b.Stars = append(b.Stars, star)
		}
		a.collect(b, item.X)
	}
	for _, table := range s.From {
		a.declareTable(b, table, false)
	}
	if s.Where != nil {
		a.addFilter(b, &Filter{X: s.Where})
	}
	for _, x := range s.GroupBy {
		a.collect(b, x)
	}
	if s.Having != nil {
		a.addFilter(b, &Filter{X: s.Having, Having: true})
	}
	a.collect(b, s.StartWith)
	a.collect(b, s.ConnectBy)
	if s.Top != nil {
		a.collect(b, s.Top)
	}
	b.looseFrom = len(b.Exprs)
	return b
}

func (a *Analysis) addFilter(b *Block, f *Filter) {
	if f.X != nil {
		f.Terms = Conjuncts(f.X)
		a.collect(b, f.X)
	}
	b.Filters = append(b.Filters, f)
}

// collect lists the expressions under n, and declares the subqueries among them.
func (a *Analysis) collect(b *Block, n Node) {
	WalkBlock(n, func(n Node) bool {
		x, ok := n.(Expr)
		if !ok {
			return true
		}
		b.Exprs = append(b.Exprs, x)
		switch x := x.(type) {
		case *Call:
			a.collectCall(b, x)
		case *Exists:
			a.declareSubquery(b, x.Query, InTest)
		case *In:
			a.declareSubquery(b, x.Query, InTest)
		case *Subquery:
			a.declareSubquery(b, x.Query, InValue)
		}
		return true
	})
}

func (a *Analysis) collectCall(b *Block, c *Call) {
	b.Windowed = b.Windowed || c.Over != nil
	if c.IsAggregate() {
		b.Aggregates = append(b.Aggregates, c)
	}
	if sub := soleSubquery(c); sub != nil && (c.Name == "any" || c.Name == "some" || c.Name == "all") {
		a.declareSubquery(b, sub.Query, InTest)
	}
}

func (a *Analysis) declareSubquery(b *Block, q *Query, use Use) {
	if q != nil && a.results[q] == nil {
		a.declareQuery(q, place{parent: b, use: use, correlated: true})
	}
}

func (a *Analysis) declareTable(b *Block, table TableExpr, lateral bool) {
	switch t := table.(type) {
	case *Table:
		r := b.addRelation(t, t.Alias)
		if t.Alias.Name == "" {
			r.Alias = t.Name
		}
		if ctes := a.inScope[t.Name.Name]; len(ctes) > 0 && t.Schema == nil {
			r.Sub = ctes[len(ctes)-1]
		} else {
			r.Table = t.Name.Name
		}
	case *Derived:
		r := b.addRelation(t, t.Alias)
		if t.Call != nil {
			a.collect(b, t.Call)
			return
		}
		r.Sub = a.declareQuery(t.Query, place{parent: b, use: InFrom, correlated: lateral || t.Lateral})
		r.Sub.rename(t.Columns)
	case *ParenTable:
		first := len(b.Relations)
		a.declareTable(b, t.X, lateral)
		switch {
		case t.Alias.Name == "":
		case len(b.Relations) == first+1:
			b.Relations[first].Alias = t.Alias
		default:
			b.addRelation(t, t.Alias)
		}
	case *Join:
		a.declareJoin(b, t)
	case *Pivot:
		a.declarePivot(b, t)
	}
}

func (b *Block) addRelation(node TableExpr, alias Ident) *Relation {
	r := &Relation{Block: b, Index: len(b.Relations), Node: node, Alias: alias}
	b.Relations = append(b.Relations, r)
	return r
}

func (a *Analysis) declareJoin(b *Block, join *Join) {
	a.declareTable(b, join.First, false)
	for _, step := range join.Steps {
		from := len(b.Relations)
		a.declareTable(b, step.Table, step.Kind == CrossApply || step.Kind == OuterApply)
		if step.Kind == LeftJoin {
			for _, r := range b.Relations[from:] {
				r.LeftJoin = step
			}
		}
		a.addFilter(b, &Filter{X: step.On, Step: step, From: from, To: len(b.Relations)})
	}
}

// declarePivot hides the pivot's input: its columns are not the pivot's.
func (a *Analysis) declarePivot(b *Block, pivot *Pivot) {
	input := &Block{Select: &Select{Span: pivot.Span}, Use: InFrom, Parent: b}
	a.pivoted = append(a.pivoted, input)
	a.declareTable(input, pivot.X, false)
	for _, item := range slices.Concat(pivot.Values, pivot.In) {
		a.collect(input, item)
	}
	a.collect(input, pivot.For)
	if r := b.addRelation(pivot, pivot.Alias); r.Alias.Name == "" {
		r.Alias = input.Relations[0].Alias
	}
}

// soleSubquery returns the argument of a call such as ANY (SELECT …), which shares its brackets.
func soleSubquery(c *Call) *Subquery {
	if len(c.Args) != 1 || c.Distinct {
		return nil
	}
	sub, _ := c.Args[0].(*Subquery)
	return sub
}
