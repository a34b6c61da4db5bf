package matching

import (
	"slices"
	"strings"
	"unicode"
)

// run is a stretch of letters or of digits, in capitals. "bp-0471" has two.
type run struct {
	text     string
	isNumber bool
}

// bare is a number without its leading zeros, which banks add and drop.
func (r run) bare() string {
	if r.isNumber {
		return strings.TrimLeft(r.text, "0")
	}
	return r.text
}

// appendRuns reads the start of a text, since the work on it must be bounded.
func appendRuns(runs []run, text string) []run {
	const mostBytes = 1000
	text = strings.ToUpper(text[:min(len(text), mostBytes)])
	start, isNumber := -1, false
	for at, r := range text {
		isDigit := r >= '0' && r <= '9'
		isPart := isDigit || unicode.IsLetter(r)
		if start >= 0 && (!isPart || isDigit != isNumber) {
			runs, start = append(runs, run{text: text[start:at], isNumber: isNumber}), -1
		}
		if start < 0 && isPart {
			start, isNumber = at, isDigit
		}
	}
	if start >= 0 {
		runs = append(runs, run{text: text[start:], isNumber: isNumber})
	}
	return runs
}

// wordBefore returns the letters that stand before a run, or "".
func wordBefore(runs []run, at int) string {
	if at == 0 || runs[at-1].isNumber {
		return ""
	}
	return runs[at-1].text
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func isChequeWord(word string) bool {
	return slices.Contains([]string{"CHECK", "CHEQUE", "CHK", "CHQ", "CK", "SCHECK"}, word)
}

// isShuffled reports whether two numbers have the same digits.
func isShuffled(a, b string) bool {
	var counts [2][10]int
	for i, digits := range [...]string{a, b} {
		for _, digit := range digits {
			counts[i][digit-'0']++
		}
	}
	return counts[0] == counts[1]
}
