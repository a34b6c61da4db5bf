package suiteql

import (
	"fmt"
	"slices"
	"strings"
)

// SyntaxError says where and why a query could not be read.
type SyntaxError struct {
	Span
	Line, Column int
	Reason       string
	OverLimit    bool // the query is past MaxBytes or MaxNesting
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Reason)
}

// CheckSize returns a *SyntaxError if text is longer than MaxBytes.
func CheckSize(text string) error {
	if len(text) <= MaxBytes {
		return nil
	}
	return &SyntaxError{Line: 1, Column: 1, OverLimit: true, Reason: "the query is over the limit of 1 MB"}
}

// Parse reads one SELECT statement. Its error is a *SyntaxError.
func Parse(text string) (*Query, error) {
	if err := CheckSize(text); err != nil {
		return nil, err
	}
	return Lex(text).Parse()
}

// Parse reads the tokens as one SELECT statement. Its error is a *SyntaxError.
func (s *Source) Parse() (q *Query, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *SyntaxError:
			q, err = nil, r
		default:
			panic(r)
		}
	}()
	p := &parser{src: s, tok: s.At(0), opensQuery: queryBrackets(s)}
	for p.accept(";") {
	}
	q = p.query()
	for p.accept(";") {
	}
	if p.tok.Kind != EOF {
		p.fail("the end of the query")
	}
	return q, nil
}

// parser descends recursively and never backtracks. It leaves through a panic
// with a *SyntaxError, which Parse recovers.
type parser struct {
	src        *Source
	tok        *Token
	index      int
	lastEnd    int
	depth      int
	opensQuery []bool
}

// queryBrackets marks each opening bracket that holds a query. That tells
// ((SELECT 1) UNION SELECT 2) from ((SELECT 1) + 2) before either is parsed.
func queryBrackets(s *Source) []bool {
	marks := make([]bool, len(s.Tokens))
	var open []int
	for i := range s.Tokens {
		switch t := &s.Tokens[i]; {
		case t.Is("("):
			marks[i] = s.At(i+1).Is("select") || s.At(i+1).Is("with")
			open = append(open, i)
		case t.Is(")") && len(open) > 0:
			inner := open[len(open)-1]
			open = open[:len(open)-1]
			next := s.At(i + 1)
			if marks[inner] && s.At(inner-1).Is("(") {
				marks[inner-1] = next.Is(")") || isSetOperator(next) || startsTail(next, s.At(i+2))
			}
		}
	}
	return marks
}

func (p *parser) next() *Token {
	t := p.tok
	p.lastEnd = t.End
	p.index++
	p.tok = p.src.At(p.index)
	return t
}

func (p *parser) peek(n int) *Token { return p.src.At(p.index + n) }

func (p *parser) atQuery() bool { return p.tok.Is("(") && p.opensQuery[p.index] }

// from returns the span from start to the end of the last token read.
func (p *parser) from(start int) Span { return Span{start, p.lastEnd} }

func (p *parser) accept(text string) bool {
	if !p.tok.Is(text) {
		return false
	}
	p.next()
	return true
}

// acceptAll reads the given words if all of them come next.
func (p *parser) acceptAll(words ...string) bool {
	for i, word := range words {
		if !p.peek(i).Is(word) {
			return false
		}
	}
	for range words {
		p.next()
	}
	return true
}

// acceptAny reads one of the given words and returns it, or "".
func (p *parser) acceptAny(words ...string) string {
	if !slices.ContainsFunc(words, p.tok.Is) {
		return ""
	}
	return p.next().Text
}

// expect reads one of the given words and returns it.
func (p *parser) expect(words ...string) string {
	word := p.acceptAny(words...)
	if word == "" {
		p.fail(strings.ToUpper(strings.Join(words, " or ")))
	}
	return word
}

func (p *parser) fail(expected string) {
	found := "the end of the query"
	switch p.tok.Kind {
	case Illegal:
		panic(p.errorHere(p.tok.Text))
	case EOF:
		p.tok = &Token{Span: Span{p.lastEnd, p.lastEnd}}
	default:
		found = fmt.Sprintf("%.40q", p.src.Slice(p.tok))
	}
	panic(p.errorHere("expected " + expected + ", found " + found))
}

func (p *parser) errorHere(reason string) *SyntaxError {
	line, column := Position(p.src.Text, p.tok.Start)
	return &SyntaxError{Span: p.tok.Span, Line: line, Column: column, Reason: reason}
}

func (p *parser) enter() {
	p.depth++
	if p.depth > MaxNesting {
		err := p.errorHere(fmt.Sprintf("the query is nested past the limit of %d levels", MaxNesting))
		err.OverLimit = true
		panic(err)
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) open() {
	p.enter()
	p.expect("(")
}

func (p *parser) close() {
	if !p.accept(")") {
		p.fail("a closing bracket")
	}
	p.leave()
}

func commaList[T any](p *parser, one func() T) []T {
	list := []T{one()}
	for p.accept(",") {
		list = append(list, one())
	}
	return list
}

func bracketed[T any](p *parser, inside func() T) T {
	p.open()
	x := inside()
	p.close()
	return x
}

func isName(t *Token) bool { return t.Kind == Word || t.Kind == QuotedName || t.Kind == BracketName }

// name reads any name, keywords included.
func (p *parser) name() Ident {
	if !isName(p.tok) {
		p.fail("a name")
	}
	return p.ident()
}

func (p *parser) ident() Ident {
	t := p.next()
	if t.Kind == Word {
		return Ident{Span: t.Span, Name: t.Text, Text: p.src.Text[t.Start:t.End]}
	}
	return Ident{Span: t.Span, Name: strings.ToLower(t.Text), Text: t.Text, Quoted: true}
}

func (p *parser) nameList() []Ident {
	return bracketed(p, func() []Ident { return commaList(p, p.name) })
}

// atName reports whether the next token can be a name where a keyword could stand too.
func (p *parser) atName() bool {
	return isName(p.tok) && (p.tok.Kind != Word || !p.atKeyword())
}

// atKeyword reserves as few words as it can: most are keywords only before certain others.
func (p *parser) atKeyword() bool {
	switch p.tok.Text {
	case "select", "from", "where", "having", "union", "intersect", "minus", "except", "with",
		"join", "on", "and", "or", "not", "in", "is", "like", "between", "as", "when", "then", "else", "distinct":
		return !p.peek(1).Is(".") || p.peek(1).Start != p.tok.End
	case "group", "connect":
		return p.peek(1).Is("by")
	case "start":
		return p.peek(1).Is("with")
	case "left", "right", "full", "inner", "cross", "outer", "natural":
		next := p.peek(1)
		return next.Is("join") || next.Is("outer") || next.Is("apply") || p.tok.Text == "natural" && next.Kind == Word
	case "using", "pivot":
		return p.peek(1).Is("(")
	case "unpivot":
		return p.peek(1).Is("(") || p.peek(2).Is("nulls")
	case "for":
		return p.peek(1).Kind == Word || p.peek(1).Is("(")
	}
	return startsTail(p.tok, p.peek(1))
}

func isSetOperator(t *Token) bool {
	return t.Is("union") || t.Is("intersect") || t.Is("minus") || t.Is("except")
}

// startsTail reports whether two tokens open a clause that sorts or cuts a query's rows.
func startsTail(t, next *Token) bool {
	if t.Kind != Word {
		return false
	}
	switch t.Text {
	case "order":
		return next.Is("by") || next.Is("siblings")
	case "fetch":
		return next.Is("first") || next.Is("next")
	case "limit", "offset":
		return startsCount(next) || next.Is("all")
	}
	return false
}

func startsCount(t *Token) bool { return t.Kind == NumberToken || t.Kind == Placeholder || t.Is("(") }

func (p *parser) alias() Ident {
	if p.accept("as") {
		if p.tok.Kind == StringToken || p.tok.Kind == Placeholder {
			return p.ident()
		}
		if p.tok.Is("from") && !p.peek(1).Is(",") && !p.peek(1).Is("from") {
			p.fail("an alias")
		}
		return p.name()
	}
	if p.atName() {
		return p.ident()
	}
	return Ident{}
}
