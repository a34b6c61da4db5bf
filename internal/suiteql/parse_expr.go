package suiteql

import "strings"

func (p *parser) expression() Expr { return p.logical("or", (*parser).conjunction) }

func (p *parser) conjunction() Expr { return p.logical("and", (*parser).negation) }

func (p *parser) logical(op string, term func(*parser) Expr) Expr {
	start := p.tok.Start
	first := term(p)
	if !p.tok.Is(op) {
		return first
	}
	terms := append(make([]Expr, 0, 4), first)
	for p.accept(op) {
		terms = append(terms, term(p))
	}
	return &Logical{Span: p.from(start), Op: op, Terms: terms}
}

func (p *parser) negation() Expr {
	if p.tok.Is("not") {
		return p.prefix((*parser).negation)
	}
	return p.predicate()
}

func (p *parser) prefix(operand func(*parser) Expr) Expr {
	p.enter()
	op := p.next()
	x := operand(p)
	p.leave()
	return &Unary{Span: p.from(op.Start), Op: op.Text, X: x}
}

func (p *parser) predicate() Expr {
	start := p.tok.Start
	x := p.sum()
	if op := p.comparison(); op != "" {
		right := p.sum()
		return &Compare{Span: p.from(start), Op: op, Left: x, Right: right}
	}
	if p.tok.Kind != Word {
		return x
	}
	if p.accept("is") {
		return p.is(start, x)
	}
	not := p.accept("not")
	switch op := p.acceptAny("in", "between", "like", "ilike", "likec", "like2", "like4"); op {
	case "":
		if not {
			p.fail("IN, BETWEEN or LIKE")
		}
		return x
	case "in":
		return p.in(start, &In{X: x, Not: not})
	case "between":
		low := p.sum()
		p.expect("and")
		high := p.sum()
		return &Between{Span: p.from(start), X: x, Low: low, High: high, Not: not}
	default:
		like := &Like{Op: op, X: x, Not: not, Pattern: p.sum()}
		if p.accept("escape") {
			like.Escape = p.sum()
		}
		like.Span = p.from(start)
		return like
	}
}

// comparison reads a comparison operator, even one typed with a space inside.
func (p *parser) comparison() string {
	if p.tok.Kind != Symbol {
		return ""
	}
	switch p.tok.Text {
	case "=", "<=", ">=", "<>":
		return p.next().Text
	case "==":
		p.next()
		return "="
	case "!=", "^=", "~=":
		p.next()
		return "<>"
	case "!":
		p.next()
		p.expect("=")
		return "<>"
	case "<":
		return p.next().Text + p.acceptAny("=", ">")
	case ">":
		return p.next().Text + p.acceptAny("=")
	}
	return ""
}

func (p *parser) is(start int, x Expr) Expr {
	not := p.accept("not")
	if p.acceptAll("distinct", "from") {
		op := "is distinct from"
		if not {
			op = "is not distinct from"
		}
		right := p.sum()
		return &Compare{Span: p.from(start), Op: op, Left: x, Right: right}
	}
	what := p.acceptAny("true", "false", "nan")
	if what == "" {
		what = p.expect("null")
	}
	return &Is{Span: p.from(start), X: x, Not: not, What: what}
}

func (p *parser) in(start int, in *In) Expr {
	switch {
	case p.atQuery():
		in.Query = p.subquery()
	case p.tok.Is("("):
		in.List = p.expressionList()
	default: // IN ? and IN BUILTIN.PERIOD(…)
		in.List = []Expr{p.sum()}
	}
	in.Span = p.from(start)
	return in
}

func (p *parser) expressionList() []Expr {
	var list []Expr
	p.open()
	if !p.tok.Is(")") {
		list = commaList(p, p.expression)
	}
	p.close()
	return list
}

func (p *parser) sum() Expr { return p.arithmetic("+", "-", "||", (*parser).product) }

func (p *parser) product() Expr { return p.arithmetic("*", "/", "%", (*parser).signed) }

func (p *parser) arithmetic(op1, op2, op3 string, term func(*parser) Expr) Expr {
	start := p.tok.Start
	first := term(p)
	var chain *Arith
	for p.tok.Kind == Symbol && (p.tok.Text == op1 || p.tok.Text == op2 || p.tok.Text == op3) {
		if chain == nil {
			chain = &Arith{Terms: append(make([]Expr, 0, 2), first)}
		}
		chain.Ops = append(chain.Ops, p.next().Text)
		chain.Terms = append(chain.Terms, term(p))
	}
	if chain == nil {
		return first
	}
	chain.Span = p.from(start)
	return chain
}

func (p *parser) signed() Expr {
	if p.tok.Is("-") || p.tok.Is("+") || (p.tok.Is("prior") || p.tok.Is("connect_by_root")) && p.operandFollows() {
		return p.prefix((*parser).signed)
	}
	start := p.tok.Start
	x := p.primary()
	switch {
	case p.accept("::"):
		name := p.typeWord()
		return &Cast{Span: p.from(start), X: x, Type: name}
	case !p.tok.Is("at"):
	case p.acceptAll("at", "local"):
		return &AtTimeZone{Span: p.from(start), X: x}
	case p.acceptAll("at", "time", "zone"):
		zone := p.primary()
		return &AtTimeZone{Span: p.from(start), X: x, Zone: zone}
	}
	return x
}

// operandFollows tells the operator in PRIOR id from a column named prior.
func (p *parser) operandFollows() bool {
	ahead := *p
	ahead.next()
	return ahead.atName() && !ahead.tok.Is("desc") && !ahead.tok.Is("asc") && !ahead.tok.Is("end") || ahead.tok.Is("(")
}

func (p *parser) primary() Expr {
	switch t := p.tok; {
	case t.Kind == NumberToken:
		return &Literal{Span: p.next().Span, Kind: Number, Value: t.Text}
	case t.Kind == StringToken:
		return &Literal{Span: p.next().Span, Kind: String, Value: t.Text}
	case t.Kind == Placeholder:
		return &Param{Span: p.next().Span, Text: t.Text}
	case t.Is("("):
		return p.parenthesised()
	case t.Is("<") || t.Is("%"):
		return p.templateParam()
	case t.Kind == Word && !p.peek(1).Is("."):
		if x := p.keywordExpression(); x != nil {
			return x
		}
	}
	if !p.atName() {
		p.fail("an expression")
	}
	return p.reference()
}

func (p *parser) parenthesised() Expr {
	start := p.tok.Start
	if p.atQuery() {
		q := p.subquery()
		return &Subquery{Span: p.from(start), Query: q}
	}
	list := p.expressionList()
	if len(list) == 1 {
		return &Paren{Span: p.from(start), X: list[0]}
	}
	return &Tuple{Span: p.from(start), Items: list}
}

// templateParam reads the placeholders that look like operators: <customer id>, %s and %(name)s.
func (p *parser) templateParam() Expr {
	start, n := p.tok.Start, 1
	switch {
	case p.tok.Is("<"):
		for p.peek(n).Kind == Word || n > 1 && p.peek(n).Is("-") {
			n++
		}
		if n == 1 || !p.peek(n).Is(">") {
			p.fail("an expression")
		}
	case p.peek(1).Is("(") && p.peek(2).Kind == Word && p.peek(3).Is(")") && p.peek(4).Is("s"):
		n = 4
	case !p.peek(1).Is("s") && !p.peek(1).Is("d"):
		p.fail("an expression")
	}
	for range n + 1 {
		p.next()
	}
	return &Param{Span: p.from(start), Text: p.src.Text[start:p.lastEnd]}
}

// keywordExpression reads an expression that opens with a keyword, or returns nil.
func (p *parser) keywordExpression() Expr {
	t, next := p.tok, p.peek(1)
	switch t.Text {
	case "null":
		return &Literal{Span: p.next().Span, Kind: Null}
	case "true", "false":
		return &Literal{Span: p.next().Span, Kind: Bool, Value: t.Text}
	case "rownum", "level", "sysdate", "systimestamp", "current_date", "current_timestamp", "localtimestamp":
		if !next.Is("(") {
			return &Pseudo{Span: p.next().Span, Name: t.Text}
		}
	case "date", "timestamp", "interval":
		if next.Kind == StringToken || t.Text == "interval" && next.Kind == NumberToken {
			return p.typedLiteral()
		}
	case "case":
		return p.caseExpression()
	case "exists":
		p.next()
		q := p.subquery()
		return &Exists{Span: p.from(t.Start), Query: q}
	case "cast":
		if next.Is("(") {
			return p.cast()
		}
	case "extract":
		if next.Is("(") && p.peek(3).Is("from") {
			return p.extract()
		}
	case "grouping":
		if p.acceptAll("grouping", "sets") {
			return p.call(t.Start, "grouping sets")
		}
	}
	return nil
}

func (p *parser) typedLiteral() Expr {
	keyword := p.next()
	lit := &Literal{Kind: Date, Value: p.next().Text}
	switch keyword.Text {
	case "timestamp":
		lit.Kind = Timestamp
	case "interval":
		lit.Kind = Interval
		if p.tok.Kind == Word && isTimeUnit(p.tok.Text) {
			lit.Unit = p.typeWord()
			if p.accept("to") {
				lit.Unit += " to " + p.typeWord()
			}
		}
	}
	lit.Span = p.from(keyword.Start)
	return lit
}

func isTimeUnit(word string) bool {
	switch strings.TrimSuffix(word, "s") {
	case "year", "quarter", "month", "week", "day", "hour", "minute", "second":
		return true
	}
	return false
}

func (p *parser) caseExpression() Expr {
	p.enter()
	start := p.next().Start
	c := &Case{}
	if !p.tok.Is("when") {
		c.Operand = p.expression()
	}
	for c.Whens == nil || p.tok.Is("when") {
		whenStart := p.tok.Start
		p.expect("when")
		cond := p.expression()
		p.expect("then")
		result := p.expression()
		c.Whens = append(c.Whens, &When{Span: p.from(whenStart), Cond: cond, Result: result})
	}
	if p.accept("else") {
		c.Else = p.expression()
	}
	p.expect("end")
	p.leave()
	c.Span = p.from(start)
	return c
}

// reference reads a column, a qualified star or a call.
func (p *parser) reference() Expr {
	start := p.tok.Start
	var path []Ident
	name := p.ident()
	quoted := name.Quoted
	for p.accept(".") {
		path = append(path, name)
		switch {
		case p.accept("*"):
			return &Star{Span: p.from(start), Path: path}
		case p.tok.Kind == Placeholder:
			p.next()
			return &Param{Span: p.from(start), Text: p.src.Text[start:p.lastEnd]}
		}
		name = p.name()
		quoted = quoted || name.Quoted
	}
	outer := p.acceptAll("(", "+", ")")
	if outer || quoted || !p.tok.Is("(") {
		return &Column{Span: p.from(start), Path: path, Name: name, Outer: outer}
	}
	var namespace strings.Builder
	for _, part := range path {
		namespace.WriteString(part.Name + ".")
	}
	return p.call(start, namespace.String()+name.Name)
}
