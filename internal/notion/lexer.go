package notion

import "strings"

type tokenKind uint8

const (
	blank    tokenKind = iota // white space or a comment
	word                      // a keyword or a bare name
	quoted                    // 'x', "x", `x` or [x]: SQLite takes any of them for a name
	literal                   // a number, a blob or a parameter
	symbol                    // one character of an operator, or punctuation
	illegal                   // what SQLite calls an unrecognized token
	unclosed                  // a quote that never ends
)

type token struct {
	kind   tokenKind
	text   string
	offset int
}

// is reports whether the token is one of the symbols or lower-case keywords.
func (t token) is(texts ...string) bool {
	if t.kind != word && t.kind != symbol {
		return false
	}
	for _, text := range texts {
		// Equal lengths keep Unicode's folding out: to SQLite, ſelect is a name.
		if len(text) == len(t.text) && strings.EqualFold(text, t.text) {
			return true
		}
	}
	return false
}

// name returns the token as a lower-case name, or "" if it cannot be one.
func (t token) name() string {
	switch {
	case t.kind == word:
		return strings.ToLower(t.text)
	case t.kind != quoted:
		return ""
	}
	quote, inside := t.text[:1], strings.ToLower(t.text[1:len(t.text)-1])
	if quote == "[" {
		return inside
	}
	return strings.ReplaceAll(inside, quote+quote, quote)
}

// tokenize cuts SQL where SQLite's tokenizer cuts it, and drops the blanks.
// Any difference between the two is a place to hide a statement, so this
// follows SQLite in its oddities too. A NUL, where SQLite stops reading, is
// the caller's to refuse.
func tokenize(sql string) []token {
	var tokens []token
	for offset := 0; offset < len(sql); {
		kind, length := scan(sql[offset:])
		if kind != blank {
			tokens = append(tokens, token{kind, sql[offset : offset+length], offset})
		}
		offset += length
	}
	return tokens
}

const byteOrderMark = "\uFEFF"

func scan(s string) (tokenKind, int) {
	switch c := s[0]; {
	case isSpace(c) && c != '\v': // a vertical tab continues white space, but cannot begin it
		return blank, skip(s, 1, isSpace)
	case strings.HasPrefix(s, byteOrderMark):
		return blank, len(byteOrderMark)
	case strings.HasPrefix(s, "--"):
		return blank, skip(s, 2, func(c byte) bool { return c != '\n' })
	case strings.HasPrefix(s, "/*") && len(s) > 2:
		_, rest, _ := strings.Cut(s[2:], "*/") // an unclosed comment runs to the end
		return blank, len(s) - len(rest)
	case c == '\'', c == '"', c == '`', c == '[':
		return scanQuoted(s)
	case (c == 'x' || c == 'X') && at(s, 1) == '\'':
		return scanBlob(s)
	case isDigit(c), c == '.' && isDigit(at(s, 1)):
		return scanNumber(s)
	case c == '?':
		return literal, skip(s, 1, isDigit)
	case c == '$', c == '@', c == ':', c == '#':
		return scanParameter(s)
	case isNamePart(c):
		return word, skip(s, 1, isNamePart)
	case strings.IndexByte("()+-*/%=<>|,;&~.", c) >= 0, strings.HasPrefix(s, "!="):
		return symbol, 1
	}
	return illegal, 1
}

// scanQuoted knows one escape, the doubled quote. A backslash is a character like any other.
func scanQuoted(s string) (tokenKind, int) {
	closing := s[0]
	if closing == '[' {
		closing = ']'
	}
	for i := 1; i < len(s); i++ {
		if s[i] != closing {
			continue
		}
		if closing == ']' || at(s, i+1) != closing {
			return quoted, i + 1
		}
		i++
	}
	return unclosed, len(s)
}

func scanBlob(s string) (tokenKind, int) {
	end := skip(s, 2, func(c byte) bool { return c != '\'' })
	switch {
	case end == len(s):
		return unclosed, end
	case end%2 != 0, skip(s, 2, isHex) != end:
		return illegal, end + 1
	}
	return literal, end + 1
}

func scanNumber(s string) (tokenKind, int) {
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
		return illegal, skip(s, end, isNamePart)
	}
	return literal, end
}

// scanParameter also reads Tcl's forms, $a::b and $a(anything), in which a
// quote opens no string and /* no comment.
func scanParameter(s string) (tokenKind, int) {
	kind := illegal
	for i := 1; ; {
		switch c := at(s, i); {
		case isNamePart(c):
			kind, i = literal, i+1
		case c == ':' && at(s, i+1) == ':':
			i += 2
		case c == '(' && kind == literal:
			i = skip(s, i, func(c byte) bool { return c != ')' && !isSpace(c) })
			if at(s, i) != ')' {
				return illegal, i
			}
			return literal, i + 1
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
