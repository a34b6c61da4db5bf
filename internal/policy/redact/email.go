package redact

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// longestPart bounds the search on each side of an at sign, which keeps it linear.
const longestPart = 255

// findEmails also knows the at sign as links and HTML write it.
func findEmails(text []byte) (found []span) {
	if !bytes.ContainsAny(text, "@%&") && !bytes.Contains(text, []byte("＠")) {
		return nil
	}
	for _, sign := range []string{"@", "%40", "&#64;", "&#x40;", "&commat;", "＠"} {
		for from := 0; ; {
			next := bytes.Index(text[from:], []byte(sign))
			if next < 0 {
				break
			}
			at := from + next
			from = at + len(sign)
			domain := domainLength(text[from:min(from+longestPart, len(text))])
			if domain == 0 {
				continue
			}
			if local := localLength(text[max(at-longestPart, 0):at]); local > 0 {
				found = append(found, span{at - local, from + domain})
			}
		}
	}
	return found
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// localLength measures the part of an address that ends the text.
func localLength(text []byte) int {
	if inside, quoted := bytes.CutSuffix(text, []byte(`"`)); quoted {
		if opening := bytes.LastIndexByte(inside, '"'); opening >= 0 {
			return len(text) - opening
		}
	}
	// Markdown writes an underscore as \_.
	outside := bytes.TrimRightFunc(text, func(r rune) bool { return isWordRune(r) || strings.ContainsRune(`._%+-'\`, r) })
	// Punctuation in front belongs to the text around, as in LIKE '%kim@example.com'.
	return len(bytes.TrimLeft(text[len(outside):], `.%+-'\`))
}

// domainLength measures the domain that opens the text. Its last label begins
// with two letters, so that 12@4.50 and pkg@1.2.3 are no addresses.
func domainLength(text []byte) int {
	outside := bytes.TrimLeftFunc(text, func(r rune) bool { return isWordRune(r) || r == '.' || r == '-' || r == '_' })
	domain := bytes.TrimRight(text[:len(text)-len(outside)], ".-_")
	for {
		dot := bytes.LastIndexByte(domain, '.')
		if dot <= 0 {
			return 0
		}
		first, size := utf8.DecodeRune(domain[dot+1:])
		second, _ := utf8.DecodeRune(domain[dot+1+size:])
		if unicode.IsLetter(first) && (unicode.IsLetter(second) || unicode.IsMark(second)) {
			return len(domain)
		}
		domain = domain[:dot]
	}
}
