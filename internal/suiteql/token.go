// Package suiteql reads SuiteQL, NetSuite's dialect of Oracle SQL. It splits a
// query into tokens, parses them into a tree and resolves the tree's names.
// It knows no table and does no I/O.
package suiteql

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

// The largest query that is read. Below these, time and memory grow linearly.
const (
	MaxBytes   = 1 << 20
	MaxNesting = 200
)

// Span is a half-open range of byte offsets into a query's text.
type Span struct{ Start, End int }

// Pos returns the span itself, which makes a Node of whatever embeds one.
func (s Span) Pos() Span { return s }

// Contains reports whether other lies within s.
func (s Span) Contains(other Span) bool { return s.Start <= other.Start && other.End <= s.End }

// TokenKind is the class of a token.
type TokenKind uint8

// The kinds of token, each with what its Text holds.
const (
	EOF         TokenKind = iota
	Word                  // a keyword or name, in lower case
	QuotedName            // what stands between double quotes
	BracketName           // what stands between square brackets
	StringToken           // the string's value
	NumberToken           // the number as written
	Placeholder           // ?, :name, ${name} and the like, as written
	Symbol                // an operator or punctuation
	Entity                // an HTML entity, as written
	Illegal               // what is wrong with the characters
)

// Token is one word, value or symbol of a query.
type Token struct {
	Span
	Kind TokenKind
	Text string
}

// Is reports whether the token is the given symbol or lower-case unquoted word.
func (t *Token) Is(text string) bool {
	return t.Text == text && (t.Kind == Word || t.Kind == Symbol)
}

// Source is a query's text, split into tokens.
type Source struct {
	Text     string
	Tokens   []Token // ends with EOF
	Comments []Span
}

// Slice returns the text that n was read from.
func (s *Source) Slice(n Node) string {
	at := n.Pos()
	return s.Text[at.Start:at.End]
}

// Code returns the text of n without its comments, and with one space wherever tokens stood apart.
func (s *Source) Code(n Node) string {
	var code strings.Builder
	tokens := s.TokensOf(n)
	for i, t := range tokens {
		if i > 0 && tokens[i-1].End < t.Start {
			code.WriteByte(' ')
		}
		code.WriteString(s.Slice(t))
	}
	return code.String()
}

// Same reports whether two nodes are written alike, apart from spacing and the letter case of words.
func (s *Source) Same(a, b Node) bool {
	return slices.EqualFunc(s.TokensOf(a), s.TokensOf(b), func(x, y Token) bool { return x.Kind == y.Kind && x.Text == y.Text })
}

// TokensOf returns the tokens that n was read from.
func (s *Source) TokensOf(n Node) []Token {
	return s.Tokens[s.Index(n.Pos().Start):s.Index(n.Pos().End)]
}

// Index returns the index of the first token that starts at or after offset.
func (s *Source) Index(offset int) int {
	return sort.Search(len(s.Tokens)-1, func(i int) bool { return s.Tokens[i].Start >= offset })
}

// At returns token i, or EOF where there is none.
func (s *Source) At(i int) *Token {
	if i < 0 || i >= len(s.Tokens) {
		i = len(s.Tokens) - 1
	}
	return &s.Tokens[i]
}

// Quote returns text as a SuiteQL string literal.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// Position returns the line and column of a byte offset in text. Both count
// from 1, and columns count characters.
func Position(text string, offset int) (line, column int) {
	before := text[:offset]
	last := before[strings.LastIndexByte(before, '\n')+1:]
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(strings.TrimPrefix(last, "\ufeff")) + 1
}
