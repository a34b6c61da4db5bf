// Package sqltoken cuts SQL into tokens exactly as SQLite does, which offers none to its callers.
package sqltoken

import "strings"

// Kind is what a token is.
type Kind uint8

// The kinds.
const (
	Blank    Kind = iota // white space or a comment, and the zero token
	Word                 // a keyword or a bare name
	Quoted               // 'x', "x", `x` or [x]: SQLite takes any of them for a name
	Literal              // a number, a blob or a parameter
	Symbol               // an operator, or punctuation
	Illegal              // what SQLite calls an unrecognized token
	Unclosed             // a quote that never ends
)

// Token is a piece of SQL, and the byte at which it starts.
type Token struct {
	Kind   Kind
	Text   string
	Offset int
}

// Is reports whether the token is one of the symbols or keywords, in any case.
func (t Token) Is(texts ...string) bool {
	if t.Kind != Word && t.Kind != Symbol {
		return false
	}
	for _, text := range texts {
		// Equal lengths keep Unicode's folding out: to SQLite, ſelect is a name.
		if len(text) == len(t.Text) && strings.EqualFold(text, t.Text) {
			return true
		}
	}
	return false
}

// IsText reports whether the token is in single quotes, which in an expression make it a value.
func (t Token) IsText() bool { return t.Kind == Quoted && t.Text[0] == '\'' }

// Name returns the token as a lower-case name, or "" if it cannot be one.
func (t Token) Name() string {
	switch {
	case t.Kind == Word:
		return strings.ToLower(t.Text)
	case t.Kind != Quoted:
		return ""
	}
	quote, inside := t.Text[:1], strings.ToLower(t.Text[1:len(t.Text)-1])
	if quote == "[" {
		return inside
	}
	return strings.ReplaceAll(inside, quote+quote, quote)
}

// Split cuts SQL where SQLite's tokenizer cuts it, and drops the blanks.
// Any difference between the two is a place to hide a statement, so this
// follows SQLite in its oddities too. A NUL, where SQLite stops reading, is
// the caller's to refuse.
func Split(sql string) []Token {
	var tokens []Token
	for offset := 0; offset < len(sql); {
		kind, length := scan(sql[offset:])
		if kind != Blank {
			tokens = append(tokens, Token{Kind: kind, Text: sql[offset : offset+length], Offset: offset})
		}
		offset += length
	}
	return tokens
}

const byteOrderMark = "\uFEFF"

func scan(s string) (Kind, int) {
	switch c := s[0]; {
	case isSpace(c) && c != '\v': // a vertical tab continues white space, but cannot begin it
		return Blank, skip(s, 1, isSpace)
	case strings.HasPrefix(s, byteOrderMark):
		return Blank, len(byteOrderMark)
	case strings.HasPrefix(s, "--"):
		return Blank, skip(s, 2, func(c byte) bool { return c != '\n' })
	case strings.HasPrefix(s, "/*") && len(s) > 2:
		_, rest, _ := strings.Cut(s[2:], "*/") // an unclosed comment runs to the end
		return Blank, len(s) - len(rest)
	case c == '\'', c == '"', c == '`', c == '[':
		return scanQuoted(s)
	case (c == 'x' || c == 'X') && at(s, 1) == '\'':
		return scanBlob(s)
	case isDigit(c), c == '.' && isDigit(at(s, 1)):
		return scanNumber(s)
	case c == '?':
		return Literal, skip(s, 1, isDigit)
	case c == '$', c == '@', c == ':', c == '#':
		return scanParameter(s)
	case isNamePart(c):
		return Word, skip(s, 1, isNamePart)
	}
	for _, operator := range []string{"->>", "->", "||", "<=", ">=", "<>", "!=", "==", "<<", ">>"} {
		if strings.HasPrefix(s, operator) {
			return Symbol, len(operator)
		}
	}
	if strings.IndexByte("()+-*/%=<>|,;&~.", s[0]) >= 0 {
		return Symbol, 1
	}
	return Illegal, 1
}

// scanQuoted knows one escape, the doubled quote. A backslash is a character like any other.
func scanQuoted(s string) (Kind, int) {
	closing := s[0]
	if closing == '[' {
		closing = ']'
	}
	for i := 1; i < len(s); i++ {
		if s[i] != closing {
			continue
		}
		if closing == ']' || at(s, i+1) != closing {
			return Quoted, i + 1
		}
		i++
	}
	return Unclosed, len(s)
}

func scanBlob(s string) (Kind, int) {
	end := skip(s, 2, func(c byte) bool { return c != '\'' })
	switch {
	case end == len(s):
		return Unclosed, end
	case end%2 != 0, skip(s, 2, isHex) != end:
		return Illegal, end + 1
	}
	return Literal, end + 1
}

func scanNumber(s string) (Kind, int) {
	digits := func(c byte) bool { return isDigit(c) || c == '_' }
	end := skip(s, 0, digits)
	if s[0] == '0' && at(s, 1)|lowerCase == 'x' && isHex(at(s, 2)) {
		end = skip(s, 3, func(c byte) bool { return isHex(c) || c == '_' })
	} else {
		if at(s, end) == '.' {
			end = skip(s, end+1, digits)
		}
		signed := (at(s, end+1) == '+' || at(s, end+1) == '-') && isDigit(at(s, end+2))
		if at(s, end)|lowerCase == 'e' && (signed || isDigit(at(s, end+1))) {
			end = skip(s, end+2, digits)
		}
	}
	if isNamePart(at(s, end)) {
		return Illegal, skip(s, end, isNamePart)
	}
	return Literal, end
}

// scanParameter also reads Tcl's forms, $a::b and $a(anything), in which a
// quote opens no string and /* no comment.
func scanParameter(s string) (Kind, int) {
	kind := Illegal
	for i := 1; ; {
		switch c := at(s, i); {
		case isNamePart(c):
			kind, i = Literal, i+1
		case c == ':' && at(s, i+1) == ':':
			i += 2
		case c == '(' && kind == Literal:
			i = skip(s, i, func(c byte) bool { return c != ')' && !isSpace(c) })
			if at(s, i) != ')' {
				return Illegal, i
			}
			return Literal, i + 1
		default:
			return kind, i
		}
	}
}

// skip returns the first offset from start whose byte does not fit.
func skip(s string, start int, fits func(byte) bool) int {
	for start < len(s) && fits(s[start]) {
		start++
	}
	return start
}

// at returns a byte of s, or 0 past its end.
func at(s string, i int) byte {
	if i < len(s) {
		return s[i]
	}
	return 0
}

// lowerCase is the bit that makes an ASCII letter lower-case.
const lowerCase = 0x20

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isHex(c byte) bool   { return isDigit(c) || 'a' <= c|lowerCase && c|lowerCase <= 'f' }

// isNamePart holds for every byte beyond ASCII, so a no-break space is part of a name.
func isNamePart(c byte) bool {
	return isDigit(c) || 'a' <= c|lowerCase && c|lowerCase <= 'z' || c == '_' || c == '$' || c >= 0x80
}
