package search

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"nsx/internal/table/nearest"
)

// appendWords splits text at punctuation, at a capital inside a word and
// between letters and digits. Initials such as A/R and P & L become one word.
// The words keep their letter case.
func appendWords(words []string, text string) []string {
	start, initialEnd := -1, -1
	add := func(end int) {
		word := text[start:end]
		isInitial := len(word) == 1 && classOf(rune(word[0])) != digit
		if isInitial && initialEnd >= 0 && joinsInitials(text[initialEnd:start]) {
			words[len(words)-1] += word
		} else {
			words = append(words, word)
		}
		start, initialEnd = -1, -1
		if isInitial {
			initialEnd = end
		}
	}
	before := other
	for at, r := range text {
		now := classOf(r)
		if start >= 0 && endsWord(before, now, text[start:at], text[at:]) {
			add(at)
		}
		if start < 0 && now != other && !unicode.IsMark(r) {
			start = at
		}
		before = now
	}
	if start >= 0 {
		add(len(text))
	}
	return words
}

// endsWord splits tranDate and ARAging, but neither YoY nor POs.
func endsWord(before, now class, word, rest string) bool {
	if now != upper || before == digit {
		return now != before && (before != upper || now != lower)
	}
	opensWord := len(rest) > 2 && isLower(rest[1]) && isLower(rest[2])
	return opensWord || before == lower && len(word) > 2
}

func isLower(b byte) bool { return 'a' <= b && b <= 'z' }

func joinsInitials(gap string) bool {
	gap = strings.TrimSpace(gap)
	return gap == "/" || gap == "&" || gap == "." || gap == `\` || gap == "+" || gap == "-"
}

type class int

const (
	other class = iota
	lower
	upper
	digit
)

func classOf(r rune) class {
	switch {
	case unicode.IsUpper(r):
		return upper
	case unicode.IsLetter(r), r >= utf8.RuneSelf && unicode.IsMark(r):
		return lower
	case unicode.IsDigit(r):
		return digit
	}
	return other
}

// stem makes a folded word's plural equal to its singular. The stem need not be a word.
func stem(word string) string {
	const shortest = 3
	switch {
	case len(word) <= shortest, strings.HasSuffix(word, "ss"), strings.HasSuffix(word, "us"), strings.HasSuffix(word, "sis"):
		return word
	case strings.HasSuffix(word, "ies"):
		return word[:len(word)-3] + "y"
	case strings.HasSuffix(word, "xes"), strings.HasSuffix(word, "sses"), strings.HasSuffix(word, "ches"), strings.HasSuffix(word, "tuses"):
		return word[:len(word)-2]
	}
	return strings.TrimSuffix(word, "s")
}

// root cuts the ending that tells "invoiced" from "invoice" and "invoicing".
func root(stem string) string {
	const shortest = 3
	for _, ending := range [...]string{"ation", "ment", "ing", "ion", "ed", "al", "ly", "e"} {
		if rest, ok := strings.CutSuffix(stem, ending); ok && len(rest) >= shortest {
			return rest
		}
	}
	return stem
}

// slips counts the typing mistakes between two words. It reports false if
// there are more than words of their length can bear.
func slips(a, b string) (int, bool) {
	const oneSlipFrom, twoSlipsFrom = 4, 8
	allowed := 0
	switch length := max(len(a), len(b)); {
	case length >= twoSlipsFrom:
		allowed = 2
	case length >= oneSlipFrom:
		allowed = 1
	}
	if allowed == 0 || len(a) > len(b)+allowed || len(b) > len(a)+allowed {
		return 0, false
	}
	// A slip adds one letter to a word's set and removes one, at most.
	if bits.OnesCount32(letters(a)^letters(b)) > 2*allowed {
		return 0, false
	}
	count, isNear := nearest.Slips(a, b, allowed)
	// People seldom miss the first letter and another too: that is a different word.
	return count, isNear && (count <= 1 || a[0] == b[0])
}

func letters(word string) (set uint32) {
	for i := range len(word) {
		set |= 1 << (word[i] % 32)
	}
	return set
}

// Nearest returns the name that a misspelt one most likely means, or "".
func Nearest(name string, names []string) string { return nearest.Name(name, names, slips) }
