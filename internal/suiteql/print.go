package suiteql

import "strings"

// Print writes a tree as SuiteQL on one line, without comments. Parsing the
// text of a whole query gives the same tree again.
func Print(n Node) string {
	var p printer
	p.node(n)
	return p.String()
}

// Quote returns text as a SuiteQL string literal.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

type printer struct{ strings.Builder }

// put writes strings as they are, and nodes as SQL.
func (p *printer) put(parts ...any) {
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			p.WriteString(part)
		case Node:
			p.node(part)
		}
	}
}

func (p *printer) putIf(present bool, parts ...any) {
	if present {
		p.put(parts...)
	}
}

// putList writes a list that has items, between two strings.
func putList[T Node](p *printer, before string, list []T, after string) {
	for i, n := range list {
		if _, phrase := Node(n).(*Phrase); phrase && i > 0 {
			before = " "
		}
		p.put(before, n)
		before = ", "
	}
	p.putIf(len(list) > 0, after)
}

// upper raises keywords. It leaves other letters alone, whose case may not change back.
func upper(words string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' {
			return r - 'a' + 'A'
		}
		return r
	}, words)
}

func (p *printer) node(n Node) {
	switch n := n.(type) {
	case Expr:
		p.expr(n)
	case TableExpr:
		p.table(n)
	case Ident:
		p.putIf(!n.Quoted, n.Text)
		p.putIf(n.Quoted, `"`, strings.ReplaceAll(n.Text, `"`, `""`), `"`)
	case *Query:
		p.query(n)
	case *CTE:
		p.put(n.Name)
		putList(p, " (", n.Columns, ")")
		p.put(" AS (", n.Query, ")")
	case *SetOp:
		p.body(n.Operands[0])
		for i, op := range n.Ops {
			p.put(" ", upper(op), " ")
			p.body(n.Operands[i+1])
		}
	case *Select:
		p.selectBlock(n)
	case *Item:
		p.put(n.X)
		p.alias(n.Alias)
	case *OrderItem:
		p.put(n.X)
		p.putIf(n.Desc, " DESC")
		p.putIf(n.Nulls != "", " NULLS ", upper(n.Nulls))
	case *JoinStep:
		p.putIf(n.Natural, "NATURAL ")
		p.put(string(n.Kind), " ", n.Table)
		p.putIf(n.On != nil, " ON ", n.On)
		putList(p, " USING (", n.Using, ")")
	case *When:
		p.put("WHEN ", n.Cond, " THEN ", n.Result)
	case *Keep:
		p.putIf(n.Last, "KEEP (DENSE_RANK LAST")
		p.putIf(!n.Last, "KEEP (DENSE_RANK FIRST")
		putList(p, " ORDER BY ", n.OrderBy, ")")
	case *Window:
		p.window(n)
	}
}

func (p *printer) alias(name Ident) { p.putIf(name.Text != "" || name.Quoted, " AS ", name) }

func (p *printer) body(b Body) {
	_, nested := b.(*Query)
	p.putIf(nested, "(", b, ")")
	p.putIf(!nested, b)
}

func (p *printer) query(q *Query) {
	putList(p, "WITH ", q.With, " ")
	p.body(q.Body)
	if q.Siblings {
		putList(p, " ORDER SIBLINGS BY ", q.OrderBy, "")
	} else {
		putList(p, " ORDER BY ", q.OrderBy, "")
	}
	if q.Limit != nil {
		p.put(" LIMIT ", q.Limit.Count)
		p.putIf(q.Limit.Count == nil, "ALL")
	}
	if q.Offset != nil {
		p.put(" OFFSET ", q.Offset.Count, " ROWS")
	}
	if f := q.Fetch; f != nil {
		p.put(" FETCH FIRST")
		p.putIf(f.Count != nil, " ", f.Count)
		p.putIf(f.Percent, " PERCENT")
		p.putIf(f.WithTies, " ROWS WITH TIES")
		p.putIf(!f.WithTies, " ROWS ONLY")
	}
}

func (p *printer) selectBlock(s *Select) {
	p.put("SELECT")
	p.putIf(s.Distinct, " DISTINCT")
	if s.Top != nil {
		p.put(" TOP ", s.Top.Count)
		p.putIf(s.Top.Percent, " PERCENT")
		p.putIf(s.Top.WithTies, " WITH TIES")
	}
	putList(p, " ", s.Items, "")
	putList(p, " FROM ", s.From, "")
	p.putIf(s.Where != nil, " WHERE ", s.Where)
	p.putIf(s.StartWith != nil, " START WITH ", s.StartWith)
	p.putIf(s.ConnectBy != nil, " CONNECT BY ")
	p.putIf(s.NoCycle, "NOCYCLE ")
	p.put(s.ConnectBy)
	putList(p, " GROUP BY ", s.GroupBy, "")
	p.putIf(s.Having != nil, " HAVING ", s.Having)
}

func (p *printer) path(path []Ident) {
	for _, part := range path {
		p.put(part, ".")
	}
}

func (p *printer) table(t TableExpr) {
	switch t := t.(type) {
	case *Table:
		p.path(t.Schema)
		p.put(t.Name)
		p.alias(t.Alias)
	case *Derived:
		p.putIf(t.Lateral, "LATERAL ")
		p.putIf(t.Query != nil, "(", t.Query, ")")
		p.putIf(t.Call != nil, t.Call)
		p.alias(t.Alias)
		putList(p, " (", t.Columns, ")")
	case *ParenTable:
		p.put("(", t.X, ")")
		p.alias(t.Alias)
	case *Join:
		p.put(t.First)
		for _, step := range t.Steps {
			p.put(" ", step)
		}
	case *Pivot:
		p.put(t.X, " ", upper(t.Op))
		putList(p, " (", t.Values, " FOR ")
		p.put(t.For)
		putList(p, " IN (", t.In, "))")
		p.alias(t.Alias)
	}
}

func (p *printer) expr(x Expr) {
	switch x := x.(type) {
	case *Column:
		p.path(x.Path)
		p.put(x.Name)
		p.putIf(x.Outer, "(+)")
	case *Star:
		p.path(x.Path)
		p.put("*")
	case *Pseudo:
		p.put(upper(x.Name))
	case *Literal:
		p.literal(x)
	case *Param:
		p.put(x.Text)
	case *Paren:
		p.put("(", x.X, ")")
	case *Tuple:
		p.list(x.Items)
	case *Unary:
		p.put(upper(x.Op), " ", x.X)
	case *Arith:
		p.put(x.Terms[0])
		for i, op := range x.Ops {
			p.put(" ", op, " ", x.Terms[i+1])
		}
	case *Subquery:
		p.put("(", x.Query, ")")
	case *Case:
		p.put("CASE")
		p.putIf(x.Operand != nil, " ", x.Operand)
		for _, when := range x.Whens {
			p.put(" ", when)
		}
		p.putIf(x.Else != nil, " ELSE ", x.Else)
		p.put(" END")
	case *Cast:
		putList(p, "CAST(", append([]Expr{x.X, &Phrase{Words: "as " + x.Type}}, x.Rest...), ")")
	case *Extract:
		p.put("EXTRACT(", upper(x.Field), " FROM ", x.X, ")")
	case *AtTimeZone:
		p.putIf(x.Zone == nil, x.X, " AT LOCAL")
		p.putIf(x.Zone != nil, x.X, " AT TIME ZONE ", x.Zone)
	case *Call:
		p.call(x)
	case *Phrase:
		p.put(upper(x.Words))
		p.putIf(x.X != nil, " ", x.X)
	case *NamedArg:
		p.put(x.Name, " => ", x.X)
	default:
		p.condition(x)
	}
}

func (p *printer) list(items []Expr) {
	p.put("(")
	putList(p, "", items, "")
	p.put(")")
}

func not(negated bool) string {
	if negated {
		return " NOT "
	}
	return " "
}

func (p *printer) condition(x Expr) {
	switch x := x.(type) {
	case *Logical:
		for i, term := range x.Terms {
			p.putIf(i > 0, " ", upper(x.Op), " ")
			p.put(term)
		}
	case *Compare:
		p.put(x.Left, " ", upper(x.Op), " ", x.Right)
	case *Is:
		p.put(x.X, " IS", not(x.Not), upper(x.What))
	case *Between:
		p.put(x.X, not(x.Not), "BETWEEN ", x.Low, " AND ", x.High)
	case *In:
		p.put(x.X, not(x.Not), "IN ")
		if x.Query != nil {
			p.put("(", x.Query, ")")
		} else {
			p.list(x.List)
		}
	case *Like:
		p.put(x.X, not(x.Not), upper(x.Op), " ", x.Pattern)
		p.putIf(x.Escape != nil, " ESCAPE ", x.Escape)
	case *Exists:
		p.put("EXISTS (", x.Query, ")")
	}
}

func (p *printer) literal(x *Literal) {
	switch x.Kind {
	case Null:
		p.put("NULL")
	case String:
		p.put(Quote(x.Value))
	case Number:
		p.put(x.Value)
	case Bool:
		p.put(upper(x.Value))
	case Date:
		p.put("DATE ", Quote(x.Value))
	case Timestamp:
		p.put("TIMESTAMP ", Quote(x.Value))
	case Interval:
		p.put("INTERVAL ", Quote(x.Value))
		p.putIf(x.Unit != "", " ", upper(x.Unit))
	}
}

func (p *printer) call(c *Call) {
	p.put(upper(c.Name))
	if sub := soleSubquery(c); sub != nil {
		p.put(" ", sub)
	} else {
		p.put("(")
		p.putIf(c.Distinct, "DISTINCT ")
		putList(p, "", c.Args, "")
		p.put(")")
	}
	p.putIf(c.Options != "", " ", upper(c.Options))
	putList(p, " WITHIN GROUP (ORDER BY ", c.WithinGroup, ")")
	p.putIf(c.Keep != nil, " ", c.Keep)
	p.putIf(c.Filter != nil, " FILTER (WHERE ", c.Filter, ")")
	p.putIf(c.Over != nil, " ", c.Over)
}

func (p *printer) window(w *Window) {
	p.put("OVER (")
	putList(p, "PARTITION BY ", w.PartitionBy, " ")
	putList(p, "ORDER BY ", w.OrderBy, " ")
	p.put(upper(w.Frame))
	p.putIf(len(w.Bounds) == 2, " BETWEEN")
	for i, bound := range w.Bounds {
		p.putIf(i > 0, " AND")
		p.putIf(bound.X != nil, " ", bound.X)
		p.put(" ", upper(bound.Words))
	}
	p.put(")")
}

// soleSubquery returns the argument of a call such as ANY (SELECT …), which shares its brackets.
func soleSubquery(c *Call) *Subquery {
	if len(c.Args) != 1 || c.Distinct {
		return nil
	}
	sub, _ := c.Args[0].(*Subquery)
	return sub
}
