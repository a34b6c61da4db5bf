package suiteql

func (p *parser) query() *Query {
	start := p.tok.Start
	q := &Query{}
	if p.accept("with") {
		if !p.peek(1).Is("as") {
			p.accept("recursive")
		}
		q.With = commaList(p, p.cte)
	}
	q.Body = p.setOperation()
	for p.tailClause(q) {
	}
	q.Span = p.from(start)
	return q
}

func (p *parser) subquery() *Query { return bracketed(p, p.query) }

func (p *parser) cte() *CTE {
	c := &CTE{Name: p.name()}
	if p.tok.Is("(") {
		c.Columns = p.nameList()
	}
	p.expect("as")
	c.Query = p.subquery()
	c.Span = p.from(c.Name.Start)
	return c
}

func (p *parser) setOperation() Body {
	start := p.tok.Start
	first := p.setOperand()
	if !isSetOperator(p.tok) {
		return first
	}
	set := &SetOp{Operands: []Body{first}}
	for isSetOperator(p.tok) {
		op := p.next().Text
		if p.acceptAny("all", "distinct") == "all" {
			op += " all"
		}
		set.Ops = append(set.Ops, op)
		set.Operands = append(set.Operands, p.setOperand())
	}
	set.Span = p.from(start)
	return set
}

func (p *parser) setOperand() Body {
	if p.tok.Is("(") {
		return p.subquery()
	}
	return p.selectBlock()
}

// tailClause reads one of ORDER BY, OFFSET, FETCH and LIMIT, which people write in any order.
func (p *parser) tailClause(q *Query) bool {
	start := p.tok.Start
	switch {
	case q.OrderBy == nil && p.accept("order"):
		q.Siblings = p.accept("siblings")
		q.OrderBy = p.orderItems()
	case q.Offset == nil && p.accept("offset"):
		count := p.sum()
		p.acceptAny("rows", "row")
		q.Offset = &RowCount{Span: p.from(start), Count: count}
	case q.Fetch == nil && p.accept("fetch"):
		q.Fetch = p.fetch(start)
	case q.Limit == nil && p.accept("limit"):
		q.Limit = &RowCount{}
		if !p.accept("all") {
			q.Limit.Count = p.sum()
		}
		if q.Offset == nil && q.Limit.Count != nil && p.accept(",") { // MySQL's LIMIT offset, count
			q.Offset = &RowCount{Span: q.Limit.Count.Pos(), Count: q.Limit.Count}
			q.Limit.Count = p.sum()
		}
		q.Limit.Span = p.from(start)
	default:
		return false
	}
	return true
}

func (p *parser) fetch(start int) *RowCount {
	f := &RowCount{}
	p.expect("first", "next")
	if !p.tok.Is("row") && !p.tok.Is("rows") {
		f.Count = p.sum()
		f.Percent = p.accept("percent")
	}
	p.acceptAny("rows", "row")
	f.WithTies = p.acceptAll("with", "ties")
	if !f.WithTies {
		p.accept("only")
	}
	f.Span = p.from(start)
	return f
}

// orderItems reads what follows ORDER.
func (p *parser) orderItems() []*OrderItem {
	p.expect("by")
	return commaList(p, func() *OrderItem {
		start := p.tok.Start
		item := &OrderItem{X: p.expression()}
		item.Desc = p.acceptAny("asc", "desc") == "desc"
		if p.accept("nulls") {
			item.Nulls = p.expect("first", "last")
		}
		item.Span = p.from(start)
		return item
	})
}

func (p *parser) selectBlock() *Select {
	start := p.tok.Start
	p.expect("select")
	s := &Select{Top: p.top()}
	quantifier := p.acceptAny("distinct", "unique", "all")
	s.Distinct = quantifier != "" && quantifier != "all"
	if s.Top == nil {
		s.Top = p.top()
	}
	s.Items = []*Item{p.item()}
	for p.accept(",") && !p.tok.Is("from") {
		s.Items = append(s.Items, p.item())
	}
	if p.accept("from") {
		s.From = commaList(p, p.joinedTable)
	}
	for p.blockClause(s) {
	}
	s.Span = p.from(start)
	return s
}

func (p *parser) top() *RowCount {
	if !p.tok.Is("top") || !startsCount(p.peek(1)) {
		return nil
	}
	start := p.next().Start
	top := &RowCount{Count: p.primary()}
	top.Percent = p.accept("percent")
	top.WithTies = p.acceptAll("with", "ties")
	top.Span = p.from(start)
	return top
}

func (p *parser) item() *Item {
	start := p.tok.Start
	item := &Item{X: p.starOrExpression()}
	if p.tok.Kind == StringToken {
		item.Alias = p.ident()
	} else {
		item.Alias = p.alias()
	}
	item.Span = p.from(start)
	return item
}

func (p *parser) starOrExpression() Expr {
	if p.tok.Is("*") {
		return &Star{Span: p.next().Span}
	}
	return p.expression()
}

func (p *parser) blockClause(s *Select) bool {
	switch {
	case s.Where == nil && p.accept("where"):
		s.Where = p.expression()
	case s.GroupBy == nil && p.acceptAll("group", "by"):
		s.GroupBy = commaList(p, p.expression)
	case s.Having == nil && p.accept("having"):
		s.Having = p.expression()
	case s.StartWith == nil && p.acceptAll("start", "with"):
		s.StartWith = p.expression()
	case s.ConnectBy == nil && p.acceptAll("connect", "by"):
		s.NoCycle = p.accept("nocycle")
		s.ConnectBy = p.expression()
	default:
		return false
	}
	return true
}

func (p *parser) joinedTable() TableExpr {
	start := p.tok.Start
	first := p.pivotedTable()
	var steps []*JoinStep
	for step := p.joinStep(); step != nil; step = p.joinStep() {
		steps = append(steps, step)
		for p.tok.Is("on") && len(steps) > 1 && steps[len(steps)-2].On == nil {
			steps = p.nestJoin(steps)
		}
	}
	if steps == nil {
		return first
	}
	return &Join{Span: p.from(start), First: first, Steps: steps}
}

// nestJoin reads the second ON of a JOIN b JOIN c ON … ON …, which means
// a JOIN (b JOIN c ON …) ON …. The level that it enters lasts to the end of the query,
// because the steps that it wraps may be wrapped again.
func (p *parser) nestJoin(steps []*JoinStep) []*JoinStep {
	p.enter()
	outer, inner := steps[len(steps)-2], steps[len(steps)-1]
	at := Span{outer.Table.Pos().Start, inner.End}
	outer.Table = &ParenTable{Span: at, X: &Join{Span: at, First: outer.Table, Steps: []*JoinStep{inner}}}
	p.expect("on")
	outer.On, outer.Using = p.expression(), nil
	outer.Span = p.from(outer.Start)
	return steps[:len(steps)-1]
}

func (p *parser) joinStep() *JoinStep {
	start := p.tok.Start
	natural := p.accept("natural")
	kind := p.joinKind()
	if kind == "" {
		if natural {
			p.fail("JOIN")
		}
		return nil
	}
	step := &JoinStep{Kind: kind, Natural: natural, Table: p.pivotedTable()}
	if p.accept("on") {
		step.On = p.expression()
	} else if p.accept("using") {
		step.Using = p.nameList()
	}
	step.Span = p.from(start)
	return step
}

func (p *parser) joinKind() JoinKind {
	var kind JoinKind
	switch p.acceptAny("join", "inner", "left", "right", "full", "cross", "outer") {
	case "":
		return ""
	case "join":
		return InnerJoin
	case "inner":
		kind = InnerJoin
	case "left":
		kind = LeftJoin
	case "right":
		kind = RightJoin
	case "full":
		kind = FullJoin
	case "cross":
		if p.accept("apply") {
			return CrossApply
		}
		kind = CrossJoin
	case "outer":
		if p.accept("apply") {
			return OuterApply
		}
		kind = FullJoin
	}
	p.accept("outer")
	p.expect("join")
	return kind
}

func (p *parser) pivotedTable() TableExpr {
	start, depth := p.tok.Start, p.depth
	table := p.table()
	for p.tok.Is("pivot") || p.tok.Is("unpivot") {
		p.enter()
		pivot := &Pivot{X: table, Op: p.next().Text}
		if nulls := p.acceptAny("include", "exclude"); nulls != "" {
			pivot.Op += " " + nulls + " " + p.expect("nulls")
		}
		p.open()
		pivot.Values = commaList(p, p.item)
		p.expect("for")
		pivot.For = p.primary()
		p.expect("in")
		pivot.In = bracketed(p, func() []*Item { return commaList(p, p.pivotValue) })
		p.close()
		pivot.Alias = p.alias()
		pivot.Span = p.from(start)
		table = pivot
	}
	p.depth = depth
	return table
}

func (p *parser) pivotValue() *Item {
	start := p.tok.Start
	item := &Item{X: p.expression()}
	if p.tok.Is("as") && p.peek(1).Kind == NumberToken {
		p.next()
		item.Alias = p.ident()
	} else {
		item.Alias = p.alias()
	}
	item.Span = p.from(start)
	return item
}

func (p *parser) table() TableExpr {
	start := p.tok.Start
	lateral := p.peek(1).Is("(") && p.accept("lateral")
	switch {
	case lateral || p.atQuery():
		return p.derived(start, &Derived{Lateral: lateral, Query: p.subquery()})
	case p.tok.Is("("):
		t := &ParenTable{X: bracketed(p, p.joinedTable)}
		t.Alias = p.alias()
		t.Span = p.from(start)
		return t
	case !p.atName() && p.tok.Kind != Placeholder:
		p.fail("a table")
	case p.tok.Kind == Word && p.peek(1).Is("("):
		return p.derived(start, &Derived{Call: p.call(start, p.next().Text)})
	}
	t := &Table{Name: p.ident()}
	for p.accept(".") {
		t.Schema = append(t.Schema, t.Name)
		t.Name = p.name()
	}
	t.Alias = p.alias()
	t.Span = p.from(start)
	return t
}

func (p *parser) derived(start int, d *Derived) *Derived {
	d.Alias = p.alias()
	if d.Alias.Name != "" && p.tok.Is("(") {
		d.Columns = p.nameList()
	}
	d.Span = p.from(start)
	return d
}
