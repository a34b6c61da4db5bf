package suiteql

import (
	"slices"
	"strconv"
)

// Field returns the relation and column that c names.
func (a *Analysis) Field(c *Column) Field {
	if f, ok := a.fields[c]; ok {
		return f
	}
	return Field{Name: c.Name.Name}
}

func (a *Analysis) bind(b *Block) {
	for i, x := range b.Exprs {
		var path []Ident
		switch x := x.(type) {
		case *Star:
			path = x.Path
		case *Column:
			path = x.Path
			if i < b.looseFrom {
				a.fields[x] = Field{a.relationOf(b, x), x.Name.Name}
			}
		}
		if path != nil && i < b.looseFrom && !b.declares(path) {
			a.Undefined = append(a.Undefined, x)
		}
	}
}

func (b *Block) declares(path []Ident) bool {
	return slices.ContainsFunc(path, func(part Ident) bool {
		return part.Name == "builtin" || part.Name == "builtin_result" || b.Lookup(part.Name) != nil
	})
}

// Lookup returns the relation that a qualifier means in this block, or nil.
// An alias in any block in reach wins over the name of a table that has an alias.
func (b *Block) Lookup(qualifier string) *Relation {
	var byTable *Relation
	for ; b != nil; b = b.Parent {
		r := b.aliases()[qualifier]
		if r != nil && r.Alias.Name == qualifier {
			return r
		}
		if byTable == nil {
			byTable = r
		}
	}
	return byTable
}

func (b *Block) aliases() map[string]*Relation {
	if b.byAlias != nil {
		return b.byAlias
	}
	b.byAlias = map[string]*Relation{}
	for _, r := range slices.Backward(b.Relations) {
		if table, ok := r.Node.(*Table); ok {
			b.byAlias[table.Name.Name] = r
		}
	}
	for _, r := range slices.Backward(b.Relations) {
		b.byAlias[r.Alias.Name] = r
	}
	return b.byAlias
}

func (a *Analysis) relationOf(b *Block, c *Column) *Relation {
	if c.Path != nil {
		return b.Lookup(c.Qualifier())
	}
	if b.namesOutput(c) {
		return nil
	}
	for ; b != nil; b = b.Parent {
		if o := a.ownerOf(b, c.Name.Name); o.certainty != Lacks || !b.correlated {
			return o.relation
		}
	}
	return nil
}

// namesOutput reports whether c, in ORDER BY, means an alias of the select list.
func (b *Block) namesOutput(c *Column) bool {
	if c.Start < b.End {
		return false
	}
	i, ok := b.keys()[c.Name.Name]
	if !ok {
		return false
	}
	same, bare := Unparen(b.Items[i].X).(*Column)
	return !bare || same.Name.Name != c.Name.Name
}

// Certainty is how sure it is that a relation has a column.
type Certainty uint8

// The degrees of certainty.
const (
	Lacks Certainty = iota
	MayHave
	LikelyHas
	Has
)

type owner struct {
	relation  *Relation // nil if there is none, or several
	certainty Certainty
}

// ownerOf finds the relation behind an unqualified name. In a query that runs,
// only one relation has the column, so one that is known to have it is the owner.
func (a *Analysis) ownerOf(b *Block, name string) owner {
	if o, ok := b.owners[name]; ok {
		return o
	}
	if len(b.Relations) > MaxRelations || !a.Spend(len(b.Relations)) {
		return owner{certainty: MayHave}
	}
	var best owner
	for _, r := range b.Relations {
		switch c := a.certainty(r, name); {
		case c > best.certainty:
			best = owner{r, c}
		case c == best.certainty:
			best.relation = nil
		}
	}
	if b.owners == nil {
		b.owners = map[string]owner{}
	}
	b.owners[name] = best
	return best
}

func (a *Analysis) certainty(r *Relation, name string) Certainty {
	if r.Table == "dual" {
		return Lacks
	}
	if r.Sub == nil {
		return a.tableHas(r.Table, name)
	}
	names, first := r.Sub.renamed, r.Sub.Branches[0]
	if names == nil {
		names = first.keys()
	}
	if _, ok := names[name]; ok {
		return Has
	}
	if r.Sub.renamed != nil {
		return Lacks
	}
	return a.starOwner(first, name).certainty
}

// Exists reports whether the field is known to be a column of its relation.
func (a *Analysis) Exists(f Field) bool {
	return f.Relation != nil && a.certainty(f.Relation, f.Name) == Has
}

// starOwner finds the relation whose column a block's stars pass on.
func (a *Analysis) starOwner(b *Block, name string) owner {
	var best owner
	for _, star := range b.Stars {
		if !a.Spend(1) {
			return owner{certainty: MayHave}
		}
		var o owner
		if star.Path == nil {
			o = a.ownerOf(b, name)
		} else if r := b.aliases()[star.Qualifier()]; r != nil {
			o = owner{r, a.certainty(r, name)}
		}
		if o.certainty > best.certainty {
			best = o
		} else if o.certainty == MayHave && best.certainty == MayHave {
			best.relation = nil
		}
	}
	return best
}

// Key returns the name of an item's column in a result, or "" if it has none.
func (item *Item) Key() string {
	if item.Alias.Name != "" {
		return item.Alias.Name
	}
	switch x := Unparen(item.X).(type) {
	case *Column:
		return x.Name.Name
	case *Pseudo:
		return x.Name
	}
	return ""
}

// Keys returns the result key of each item: "*" for a star, and expr1, expr2…
// for the expressions without a name.
func (s *Select) Keys() []string {
	keys, unnamed := make([]string, len(s.Items)), 0
	for i, item := range s.Items {
		keys[i] = item.Key()
		if _, star := item.X.(*Star); star {
			keys[i] = "*"
		} else if keys[i] == "" {
			unnamed++
			keys[i] = "expr" + strconv.Itoa(unnamed)
		}
	}
	return keys
}

func (b *Block) keys() map[string]int {
	if b.byKey == nil {
		b.byKey = make(map[string]int, len(b.Items))
		for i, key := range slices.Backward(b.Keys()) {
			b.byKey[key] = i
		}
	}
	return b.byKey
}

// Cell returns what one branch puts in a result's column: an expression, or a
// field that a star passes on. Both are zero if the text cannot tell.
func (a *Analysis) Cell(r *Result, branch *Block, name string) (Expr, Field) {
	first := r.Branches[0]
	i, named := r.renamed[name]
	switch {
	case r.renamed != nil:
		named = named && branch.Stars == nil
	case first.Stars == nil && branch.Stars == nil:
		i, named = first.keys()[name]
	default:
		if i, named = branch.keys()[name]; !named {
			return nil, Field{a.starOwner(branch, name).relation, name}
		}
	}
	if !named || i >= len(branch.Items) {
		return nil, Field{}
	}
	return branch.Items[i].X, Field{}
}

// Base follows a bare column through subqueries and CTEs to the table column
// that it is. Where that is computed, or differs between the branches of a
// union, the field's Table is "".
func (a *Analysis) Base(x Expr) Field {
	c, ok := Unparen(x).(*Column)
	if !ok {
		return Field{}
	}
	return a.base(a.Field(c), 0)
}

func (a *Analysis) base(f Field, depth int) Field {
	if f.Relation == nil || f.Relation.Sub == nil {
		return f
	}
	var found Field
	for i, branch := range f.Relation.Sub.Branches {
		if depth > MaxNesting || !a.Spend(1) {
			return f
		}
		x, next := a.Cell(f.Relation.Sub, branch, f.Name)
		if c, ok := Unparen(x).(*Column); ok {
			next = a.Field(c)
		}
		next = a.base(next, depth+1)
		if next.Table() == "" || i > 0 && (next.Table() != found.Table() || next.Name != found.Name) {
			return f
		}
		found = next
	}
	return found
}
