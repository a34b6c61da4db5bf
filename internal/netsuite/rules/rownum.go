package rules

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"nsx/internal/suiteql"
)

// rownumFilter is a condition on ROWNUM that can drop rows.
type rownumFilter struct {
	block  *suiteql.Block
	filter *suiteql.Filter
	term   suiteql.Expr
	alone  bool // the block has no other
}

func findRownumFilter(b *suiteql.Block) (found rownumFilter, ok bool) {
	if !slices.ContainsFunc(b.Exprs, suiteql.IsRownum) {
		return found, false
	}
	for f, term := range terms(b) {
		if !contains(term, suiteql.IsRownum) || passesEveryRow(term) {
			continue
		}
		if ok {
			found.alone = false
			break
		}
		found, ok = rownumFilter{b, f, term, true}, true
	}
	return found, ok
}

func rownumFilters(p *pass) iter.Seq[rownumFilter] {
	return func(yield func(rownumFilter) bool) {
		for _, b := range p.Blocks {
			if r, ok := findRownumFilter(b); ok && !yield(r) {
				return
			}
		}
	}
}

// passesEveryRow recognises ROWNUM >= 1 and ROWNUM > 0.
func passesEveryRow(term suiteql.Expr) bool {
	c := as[*suiteql.Compare](term)
	if c == nil {
		return false
	}
	_, op, other, faces := c.Facing(suiteql.IsRownum)
	n, fixed := suiteql.NumberOf(other)
	return faces && fixed && (op == ">=" && n <= 1 || (op == ">" || op == "<>") && n < 1)
}

// contents is what the subqueries in a FROM clause do, seen through those that only wrap others.
type contents struct {
	aggregated, sorted bool
	// sample is a cap that keeps arbitrary rows, or nil.
	sample suiteql.Node
}

func (c *contents) add(other contents) {
	c.aggregated, c.sorted = c.aggregated || other.aggregated, c.sorted || other.sorted
	if c.sample == nil {
		c.sample = other.sample
	}
}

func (p *pass) under(b *suiteql.Block) contents {
	var c contents
	for _, r := range b.Relations {
		if r.Sub != nil {
			c.add(p.contentsOf(r.Sub))
		}
	}
	return c
}

func (p *pass) contentsOf(r *suiteql.Result) contents {
	c, known := p.contents[r]
	if known {
		return c
	}
	for _, b := range r.Branches {
		c.add(p.contentsOfBlock(b))
	}
	if len(r.Branches) > 1 {
		c.sorted = c.sorted || r.Sorted()
		if !r.Sorted() && c.sample == nil {
			c.sample = tailCap(r.Tails)
		}
		if rows, capped := r.Cap(); capped && rows <= 1 {
			c.sample = nil
		}
	}
	if p.contents == nil {
		p.contents = map[*suiteql.Result]contents{}
	}
	p.contents[r] = c
	return c
}

func (p *pass) contentsOfBlock(b *suiteql.Block) contents {
	c := p.under(b)
	if b.Aggregated() {
		c = contents{aggregated: true}
	}
	c.sorted = c.sorted || b.Sorted()
	if rows, capped := b.Cap(); capped && rows <= 1 || b.Aggregated() && b.GroupBy == nil {
		c.sample = nil
	} else if own := capOf(b); own != nil && !c.sorted {
		c.sample = own
	}
	return c
}

// capOf returns a block's ROWNUM filter, TOP, FETCH or LIMIT, or nil.
func capOf(b *suiteql.Block) suiteql.Node {
	if r, ok := findRownumFilter(b); ok {
		return r.term
	}
	if b.Top != nil {
		return b.Top
	}
	return tailCap(b.Tails)
}

func tailCap(tails []*suiteql.Query) suiteql.Node {
	for _, q := range tails {
		if clause := cmp.Or(q.Fetch, q.Limit); clause != nil {
			return clause
		}
	}
	return nil
}

// moveTo returns the edits that turn the filter into a FETCH FIRST at the end of q.
func (r rownumFilter) moveTo(p *pass, q *suiteql.Query) []edit {
	var count string
	if rows, ok := suiteql.RownumLimit(r.term); ok && rows > 0 {
		count = strconv.Itoa(rows)
	} else if c := as[*suiteql.Compare](r.term); c != nil {
		_, op, other, faces := c.Facing(suiteql.IsRownum)
		if param := as[*suiteql.Param](other); faces && op == "<=" && param != nil && !p.hasPlaceholder(c.End, max(c.End, q.End)) {
			count = param.Text
		}
	}
	drop, ok := p.dropTerm(r.filter, r.term)
	if !ok || !r.alone || count == "" {
		return nil
	}
	clause := "FETCH FIRST " + count + " ROWS ONLY"
	if strings.Contains(p.src.Slice(q), "\n") {
		return []edit{drop, insert(q.End, lineEnd(p.src.Text)+p.indentAt(q.Start)+clause)}
	}
	return []edit{drop, insert(q.End, " "+clause)}
}

// indentAt returns the white space between the start of a line and offset, if there is nothing else.
func (p *pass) indentAt(offset int) string {
	before := p.src.Text[:offset]
	if code := strings.TrimRight(before, " \t"); strings.HasSuffix(code, "\n") {
		return before[len(code):]
	}
	return ""
}

// fetchLast caps the block after it has grouped and sorted.
func (r rownumFilter) fetchLast(p *pass) []edit {
	b := r.block
	if b.Tails == nil || b.Top != nil || tailCap(b.Tails) != nil {
		return nil
	}
	last := b.Tails[0]
	for _, q := range b.Tails {
		if q.OrderBy != nil {
			last = q
		}
	}
	return r.moveTo(p, last)
}

// fetchInside caps the one subquery that the block wraps, where that keeps the same rows.
func (r rownumFilter) fetchInside(p *pass) []edit {
	b := r.block
	if len(b.Relations) != 1 || len(r.filter.Terms) != 1 || r.filter.Having {
		return nil
	}
	derived, ok := b.Relations[0].Node.(*suiteql.Derived)
	sub := b.Relations[0].Sub
	if !ok || sub == nil || tailCap(sub.Tails) != nil || sub.Branches[0].Top != nil {
		return nil
	}
	if !sub.Sorted() && (b.Sorted() || p.contentsOf(sub).sorted) {
		return nil
	}
	return r.moveTo(p, derived.Query)
}
