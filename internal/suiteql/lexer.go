package suiteql

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxEnclosed bounds the search for the end of a [name], {placeholder} or curly
// quote, so that a run of unclosed ones costs linear time.
const maxEnclosed = 256

// Lex splits text into tokens. It never fails: what it cannot read becomes an
// Illegal token. A byte-order mark, non-breaking spaces and a Markdown code
// fence count as white space.
func Lex(text string) *Source {
	src := &Source{Text: text, Tokens: make([]Token, 0, len(text)/4+2)}
	l := lexer{text: text, folded: foldASCII(text)}
	for {
		l.skipSpace()
		start := l.at
		if start == len(text) {
			src.Tokens = append(src.Tokens, Token{Span: Span{start, start}})
			return src
		}
		if l.comment() {
			src.Comments = append(src.Comments, Span{start, l.at})
			continue
		}
		kind, value := l.token()
		src.Tokens = append(src.Tokens, Token{Span: Span{start, l.at}, Kind: kind, Text: value})
	}
}

type lexer struct {
	text   string
	folded string // text in lower case, byte for byte, so that words need no allocation
	at     int
}

func foldASCII(s string) string {
	folded := []byte(s)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] = c + 'a' - 'A'
		}
	}
	return string(folded)
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || c == '_' }

// peek returns the folded byte n places ahead, or 0 past the end.
func (l *lexer) peek(n int) byte {
	if l.at+n < len(l.folded) {
		return l.folded[l.at+n]
	}
	return 0
}

func (l *lexer) take(kind TokenKind, n int) (TokenKind, string) {
	l.at += n
	return kind, l.text[l.at-n : l.at]
}

func (l *lexer) illegal(n int, why string) (TokenKind, string) {
	l.at += n
	return Illegal, why
}

func (l *lexer) skipSpace() {
	for l.at < len(l.text) {
		switch c := l.text[l.at]; {
		case c == ' ' || '\t' <= c && c <= '\r':
			l.at++
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRuneInString(l.text[l.at:])
			if !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) {
				return
			}
			l.at += size
		case c == '`' && l.peek(1) == '`' && l.peek(2) == '`', c == '~' && l.peek(1) == '~' && l.peek(2) == '~':
			l.skipFence(c)
		default:
			return
		}
	}
}

// skipFence passes a Markdown fence and the name of its language.
func (l *lexer) skipFence(mark byte) {
	for l.peek(0) == mark {
		l.at++
	}
	n := 0
	for l.peek(n) == ' ' {
		n++
	}
	end := l.wordEnd(l.at + n)
	word := l.folded[l.at+n : end]
	if strings.HasSuffix(word, "ql") || word == "oracle" || word == "text" || word == "netsuite" {
		l.at = end
	}
}

func (l *lexer) comment() bool {
	rest := l.text[l.at:]
	switch {
	case strings.HasPrefix(rest, "--"):
		n := strings.IndexAny(rest, "\r\n")
		if n < 0 {
			n = len(rest)
		}
		l.at += n
		return true
	case strings.HasPrefix(rest, "/*"):
		if n := strings.Index(rest[2:], "*/"); n >= 0 {
			l.at += n + 4
			return true
		}
	}
	return false
}

func (l *lexer) token() (TokenKind, string) {
	switch c := l.peek(0); {
	case c == 'q' && l.peek(1) == '\'':
		return l.alternativeQuote(2)
	case c == 'n' && l.peek(1) == 'q' && l.peek(2) == '\'':
		return l.alternativeQuote(3)
	case c == 'n' && l.peek(1) == '\'':
		l.at++
		return l.quoted(StringToken, "'")
	case isLetter(c):
		return l.word()
	case isDigit(c), c == '.' && isDigit(l.peek(1)):
		return l.number()
	case c == '\'':
		return l.quoted(StringToken, "'")
	case c == '"':
		return l.quoted(QuotedName, `"`)
	case c == '[':
		if n := l.find("]"); n > 0 {
			l.at += n + 1
			return BracketName, l.text[l.at-n : l.at-1]
		}
		return l.illegal(1, "a square bracket is never closed")
	case c >= utf8.RuneSelf:
		return l.nonASCII()
	}
	if n := l.entityLength(); n > 0 {
		return l.take(Entity, n)
	}
	if n := l.placeholderLength(); n > 0 {
		return l.take(Placeholder, n)
	}
	return l.symbol()
}

// find returns how far ahead the next of chars stands, or -1.
func (l *lexer) find(chars string) int {
	return strings.IndexAny(l.text[l.at:min(len(l.text), l.at+maxEnclosed)], chars)
}

func (l *lexer) wordEnd(i int) int {
	for i < len(l.folded) {
		c := l.folded[i]
		if isLetter(c) || isDigit(c) || c == '$' || c == '#' {
			i++
			continue
		}
		if c < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRuneInString(l.folded[i:])
		if !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) {
			break
		}
		i += size
	}
	return i
}

func (l *lexer) word() (TokenKind, string) {
	start := l.at
	l.at = l.wordEnd(start)
	return Word, strings.ToLower(l.folded[start:l.at])
}

func (l *lexer) digitsEnd(n int) int {
	for isDigit(l.peek(n)) {
		n++
	}
	return n
}

func (l *lexer) number() (TokenKind, string) {
	n := l.digitsEnd(0)
	if l.peek(n) == '.' {
		n = l.digitsEnd(n + 1)
	}
	if l.peek(n) == 'e' {
		exponent := n + 1
		if l.peek(exponent) == '+' || l.peek(exponent) == '-' {
			exponent++
		}
		if isDigit(l.peek(exponent)) {
			n = l.digitsEnd(exponent)
		}
	}
	return l.take(NumberToken, n)
}

func (l *lexer) quoted(kind TokenKind, quote string) (TokenKind, string) {
	rest := l.text[l.at+1:]
	for end, doubled := 0, false; ; end, doubled = end+2, true {
		n := strings.Index(rest[end:], quote)
		if n < 0 {
			return l.illegal(len(rest)+1, "the quote "+quote+" is never closed")
		}
		end += n
		if strings.HasPrefix(rest[end+1:], quote) {
			continue
		}
		l.at += end + 2
		if doubled {
			return kind, strings.ReplaceAll(rest[:end], quote+quote, quote)
		}
		return kind, rest[:end]
	}
}

// alternativeQuote reads Oracle's q'[text]', whose delimiter follows the prefix.
func (l *lexer) alternativeQuote(prefix int) (TokenKind, string) {
	rest := l.text[l.at+prefix:]
	_, size := utf8.DecodeRuneInString(rest)
	closer := rest[:size]
	if i := strings.Index("[{(<", closer); i >= 0 {
		closer = "]})>"[i : i+1]
	}
	value, _, closed := strings.Cut(rest[size:], closer+"'")
	if !closed {
		return l.illegal(prefix+len(rest), "the quote q' is never closed")
	}
	l.at += prefix + 2*size + len(value) + 1
	return StringToken, value
}

func (l *lexer) nonASCII() (TokenKind, string) {
	const curly = "‘’‚“”„"
	r, size := utf8.DecodeRuneInString(l.text[l.at:])
	switch {
	case unicode.IsLetter(r):
		return l.word()
	case strings.ContainsRune(curly, r):
		// What the quotes enclose was meant as text, so no rule may read it.
		l.at += size
		if n := l.find(curly + "'"); n >= 0 {
			_, size = utf8.DecodeRuneInString(l.text[l.at+n:])
			l.at += n + size
		}
		return Illegal, fmt.Sprintf("%c is a curly quote, as word processors write them; use a straight one (' for text)", r)
	case r == utf8.RuneError && size == 1:
		return l.illegal(size, "the text is not UTF-8")
	case unicode.Is(unicode.Dash, r):
		return l.illegal(size, fmt.Sprintf("%c is a typographic dash; use a hyphen", r))
	}
	return l.illegal(size, fmt.Sprintf("%q is not part of SuiteQL", r))
}

func (l *lexer) entityLength() int {
	if l.peek(0) != '&' {
		return 0
	}
	length := 0
	for {
		start := l.at + max(length, 1)
		end := l.wordEnd(start)
		if end == start || l.peek(end-l.at) != ';' {
			return length
		}
		length = end + 1 - l.at
		if l.folded[start:end] != "amp" { // text escaped twice reads &amp;gt;
			return length
		}
	}
}

func (l *lexer) placeholderLength() int {
	c := l.peek(0)
	switch {
	case c == '?':
		return l.digitsEnd(1)
	case c == '{':
		return l.bracesEnd(0)
	case (c == '$' || c == '#') && l.peek(1) == '{':
		return l.bracesEnd(1)
	case c == ':' || c == '@' || c == '$' || c == '&':
		if end := l.wordEnd(l.at + 1); end > l.at+1 {
			return end - l.at
		}
	}
	return 0
}

func (l *lexer) bracesEnd(n int) int {
	for depth := 0; n < maxEnclosed; n++ {
		switch l.peek(n) {
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return n + 1
			}
		}
	}
	return 0
}

func (l *lexer) symbol() (TokenKind, string) {
	switch l.text[l.at:min(len(l.text), l.at+2)] {
	case "<=", ">=", "<>", "!=", "^=", "~=", "==", "||", "=>", "::":
		return l.take(Symbol, 2)
	case "/*":
		return l.illegal(len(l.text)-l.at, "the comment /* is never closed")
	}
	switch c := l.text[l.at]; c {
	case '(', ')', ',', '.', ';', '+', '-', '*', '/', '%', '=', '<', '>', '!':
		return l.take(Symbol, 1)
	case '`':
		return l.illegal(1, "a backtick is Markdown or MySQL, not SuiteQL; remove it")
	case '\\':
		return l.illegal(1, `a backslash stands outside a string; the query may have been escaped twice`)
	default:
		return l.illegal(1, fmt.Sprintf("%q is not part of SuiteQL", c))
	}
}
