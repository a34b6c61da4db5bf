package suiteql

import "strings"

// call reads what follows a function's name.
func (p *parser) call(start int, name string) *Call {
	c := &Call{Name: name}
	if p.atQuery() { // ANY (SELECT …)
		c.Args = []Expr{p.parenthesised()}
	} else {
		p.open()
		if !p.tok.Is(")") {
			p.arguments(c)
		}
		p.close()
	}
	for more := true; more && p.tok.Kind == Word; {
		more = p.callSuffix(c)
	}
	c.Span = p.from(start)
	return c
}

func (p *parser) arguments(c *Call) {
	quantifier := p.acceptAny("distinct", "unique", "all")
	c.Distinct = quantifier != "" && quantifier != "all"
	c.Args = make([]Expr, 0, 2)
	switch {
	case c.Name == "trim" && (p.tok.Is("leading") || p.tok.Is("trailing") || p.tok.Is("both")):
		word := p.next()
		side := &Phrase{Span: word.Span, Words: word.Text}
		if !p.tok.Is("from") {
			side.X = p.expression()
		}
		side.End = p.lastEnd
		c.Args = append(c.Args, side)
	case c.Name == "position":
		c.Args = append(c.Args, p.sum())
	default:
		c.Args = append(c.Args, p.argument())
	}
	c.Args = p.moreArguments(c.Args)
}

func (p *parser) moreArguments(args []Expr) []Expr {
	for {
		if p.accept(",") {
			args = append(args, p.argument())
		} else if phrase := p.phrase(); phrase != nil {
			args = append(args, phrase)
		} else {
			return args
		}
	}
}

func (p *parser) argument() Expr {
	if !p.peek(1).Is("=>") {
		return p.starOrExpression()
	}
	name := p.name()
	p.next()
	x := p.expression()
	return &NamedArg{Span: p.from(name.Start), Name: name, X: x}
}

// phrase reads keywords inside a call's brackets, with the value that follows them.
func (p *parser) phrase() *Phrase {
	if p.tok.Kind != Word {
		return nil
	}
	start := p.tok.Start
	phrase := &Phrase{Words: p.tok.Text}
	switch {
	case p.acceptAny("from", "for", "in", "using", "default", "separator") != "":
		phrase.X = p.expression()
	case p.acceptAny("ignore", "respect") != "":
		phrase.Words += " " + p.expect("nulls")
	case p.acceptAny("with", "without") != "":
		phrase.Words += " " + p.expect("count")
	case p.acceptAll("on", "conversion", "error"):
		phrase.Words = "on conversion error"
	case p.acceptAll("on", "overflow"):
		phrase.Words = "on overflow " + p.expect("truncate", "error")
		if p.tok.Kind == StringToken {
			phrase.X = p.primary()
		}
	case p.acceptAll("order", "by"):
		phrase.Words, phrase.X = "order by", p.expression()
	case p.acceptAny("asc", "desc") != "":
	case p.acceptAny("as", "returning") != "":
		phrase.Words += " " + p.typeName()
	default:
		return nil
	}
	phrase.Span = p.from(start)
	return phrase
}

func (p *parser) callSuffix(c *Call) bool {
	start, next := p.tok.Start, p.peek(1)
	switch {
	case (p.tok.Is("ignore") || p.tok.Is("respect")) && next.Is("nulls") && !strings.HasSuffix(c.Options, "nulls"),
		p.tok.Is("from") && c.Name == "nth_value" && c.Options == "" && (next.Is("first") || next.Is("last")):
		c.Options = strings.TrimSpace(c.Options + " " + p.next().Text + " " + p.next().Text)
	case c.WithinGroup == nil && p.acceptAll("within", "group"):
		p.open()
		p.expect("order")
		c.WithinGroup = p.orderItems()
		p.close()
	case c.Keep == nil && next.Is("(") && p.accept("keep"):
		p.open()
		p.expect("dense_rank")
		c.Keep = &Keep{Last: p.expect("first", "last") == "last"}
		p.expect("order")
		c.Keep.OrderBy = p.orderItems()
		p.close()
		c.Keep.Span = p.from(start)
	case c.Filter == nil && next.Is("(") && p.accept("filter"):
		p.open()
		p.expect("where")
		c.Filter = p.expression()
		p.close()
	case c.Over == nil && next.Is("(") && p.accept("over"):
		c.Over = bracketed(p, p.window)
		c.Over.Span = p.from(start)
	default:
		return false
	}
	return true
}

func (p *parser) window() *Window {
	w := &Window{}
	if p.acceptAll("partition", "by") {
		w.PartitionBy = commaList(p, p.expression)
	}
	if p.accept("order") {
		w.OrderBy = p.orderItems()
	}
	w.Frame = p.acceptAny("rows", "range", "groups")
	if w.Frame == "" {
		return w
	}
	if p.accept("between") {
		w.Bounds = append(w.Bounds, p.frameBound())
		p.expect("and")
	}
	w.Bounds = append(w.Bounds, p.frameBound())
	return w
}

func (p *parser) frameBound() *Phrase {
	start := p.tok.Start
	bound := &Phrase{}
	switch {
	case p.acceptAll("current", "row"):
		bound.Words = "current row"
	case p.accept("unbounded"):
		bound.Words = "unbounded " + p.expect("preceding", "following")
	default:
		bound.X = p.sum()
		bound.Words = p.expect("preceding", "following")
	}
	bound.Span = p.from(start)
	return bound
}

func (p *parser) cast() Expr {
	start := p.next().Start
	p.open()
	c := &Cast{X: p.expression()}
	p.expect("as")
	c.Type = p.typeName()
	c.Rest = p.moreArguments(nil)
	p.close()
	c.Span = p.from(start)
	return c
}

func (p *parser) extract() Expr {
	start := p.next().Start
	p.open()
	field := p.typeWord()
	p.expect("from")
	x := p.expression()
	p.close()
	return &Extract{Span: p.from(start), Field: field, X: x}
}

// typeName reads a type of any number of words, such as TIMESTAMP(3) WITH TIME ZONE.
func (p *parser) typeName() string {
	words := []string{p.typeWord()}
	for p.tok.Kind == Word && !p.tok.Is("default") {
		words = append(words, p.typeWord())
	}
	return strings.Join(words, " ")
}

// typeWord reads one word of a type or unit, with its size.
func (p *parser) typeWord() string {
	if p.tok.Kind != Word {
		p.fail("a type or unit")
	}
	word := p.next().Text
	if !p.accept("(") {
		return word
	}
	sizes := commaList(p, func() string {
		size := p.acceptAny("-")
		if p.tok.Kind != NumberToken && !p.tok.Is("*") && !p.tok.Is("max") {
			p.fail("a size")
		}
		size += p.next().Text
		return strings.TrimSpace(size + " " + p.acceptAny("char", "byte"))
	})
	return word + "(" + strings.Join(sizes, ",") + p.expect(")")
}
