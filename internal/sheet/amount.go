package sheet

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/quagmt/udecimal"
	"golang.org/x/text/width"

	"nsx/internal/table"
	"nsx/internal/table/guess"
)

// amount is a number as a person wrote it, taken apart.
type amount struct {
	negative bool
	// digits still has its marks: "1.234,50".
	digits   string
	currency string
	percent  bool
	// side is CR or DR.
	side  string
	exact bool
}

// parseAmount reads (45.00), 45.00-, -€1.234,50, 1'234.50 CHF, 12% and 45.00 DR.
// It reports false unless some decimal mark makes the text a number.
func parseAmount(c cell) (amount, bool) {
	text := width.Narrow.String(c.text)
	first, last := strings.IndexFunc(text, isDigit), strings.LastIndexFunc(text, isDigit)
	if first < 0 {
		return amount{}, false
	}
	if first > 0 && isMark(rune(text[first-1])) && !strings.ContainsFunc(text[:first], unicode.IsLetter) {
		first--
	}
	parsed := amount{digits: text[first : last+1], exact: c.exact}
	before, after := text[:first], text[last+1:]
	if strings.Contains(before, "(") && strings.Contains(after, ")") {
		before, after = strings.Replace(before, "(", "-", 1), strings.Replace(after, ")", "", 1)
	}
	// A plus before many digits is a telephone number's.
	const shortestPhone = 8
	if before == "+" && len(parsed.digits) >= shortestPhone && !strings.ContainsFunc(parsed.digits, isMark) {
		return amount{}, false
	}
	if !parsed.takeAffixes(before + " " + after) {
		return amount{}, false
	}
	_, withPoint := parsed.spell('.')
	_, withComma := parsed.spell(',')
	return parsed, withPoint || withComma
}

// numberIn reads a cell with the file's decimal mark, or the one that the cell itself proves.
func numberIn(c cell, mark rune) (udecimal.Decimal, bool) {
	parsed, ok := parseAmount(c)
	if !ok {
		return udecimal.Zero, false
	}
	proven, _ := parsed.proves()
	text, _ := parsed.spell(cmp.Or(proven, mark)) // one that does not fit is no number below
	return table.ParseNumber(text)
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }
func isMark(r rune) bool  { return r == '.' || r == ',' }
func isMinus(r rune) bool { return r == '-' || r == '−' || r == '–' }

// takeAffixes reads what stands around the digits, and reports whether it all belongs to a number.
func (a *amount) takeAffixes(text string) bool {
	signs := 0
	text = strings.Map(func(r rune) rune {
		if !isMinus(r) && r != '+' {
			return r
		}
		signs++
		a.negative = r != '+'
		return ' '
	}, text)
	for word := range strings.FieldsSeq(text) {
		switch side := a.sideOf(word); {
		case word == "%":
			a.percent = true
		case side != "":
			signs++
			a.side, a.negative = side, side == "DR"
		case isCurrency(word):
			a.currency += word
		default:
			return false
		}
	}
	return signs <= 1
}

// sideOf returns CR or DR for a word that means it. One letter counts only after decimals, since 12 C is a flat.
func (a amount) sideOf(word string) string {
	word = strings.ToUpper(strings.Trim(word, "()."))
	hasCents := len(a.digits) > len(".00") && isMark(rune(a.digits[len(a.digits)-len(".00")]))
	switch {
	case word == "CR", hasCents && (word == "C" || word == "H"):
		return "CR"
	case word == "DR", hasCents && (word == "D" || word == "S" || word == "DB"):
		return "DR"
	}
	return ""
}

// isCurrency accepts a sign such as € or CA$, an ISO code, and a few local names.
func isCurrency(word string) bool {
	const longest = 3
	last, _ := utf8.DecodeLastRuneInString(word)
	if unicode.Is(unicode.Sc, last) {
		return utf8.RuneCountInString(word) <= longest
	}
	return guess.IsCurrencyCode(word) ||
		slices.Contains([]string{"kr", "kr.", "Kr", "Kr.", "zł", "Kč", "Ft", "lei", "TL", "Fr.", "Rs", "Rs.", "Rp", "RM", "руб", "руб.", "грн", "лв", "лв.", "円", "元", "원"}, word)
}

// spell returns the number in a cell's spelling, if it is one with this decimal mark.
func (a amount) spell(mark rune) (string, bool) {
	if a.exact {
		mark = '.'
	}
	whole, fraction, hasMark := strings.Cut(a.digits, string(mark))
	whole, ok := ungroup(whole)
	if !ok {
		return "", false
	}
	// Some banks pad an amount with zeros. Without decimals, or with one zero, it is a code.
	if hasMark && strings.HasPrefix(whole, "00") && len(whole) > len("000") {
		whole = strings.TrimLeft(whole, "0")
	}
	if hasMark {
		whole += "." + fraction
	}
	if a.negative {
		whole = "-" + whole
	}
	text, err := table.Number.Spell(whole)
	return text, err == nil
}

// ungroup removes thousands marks that stand where they should, in Indian grouping too.
func ungroup(whole string) (string, bool) {
	at := strings.IndexAny(whole, ".,'’ ")
	if at < 0 {
		return whole, true
	}
	separator, _ := utf8.DecodeRuneInString(whole[at:])
	groups := strings.Split(whole, string(separator))
	for i, group := range groups {
		fits := len(group) == 3 || i == 0 && len(group) < 3 || separator == ',' && len(group) == 2 && i < len(groups)-1
		if !fits || group == "" || strings.Trim(group, "0123456789") != "" {
			return "", false
		}
	}
	return strings.Join(groups, ""), true
}

// proves returns the decimal mark that the number must have, or 0. open is set
// if it has a value under either, and the two differ.
func (a amount) proves() (mark rune, open bool) {
	withPoint, pointFits := a.spell('.')
	withComma, commaFits := a.spell(',')
	switch {
	case !commaFits:
		return '.', false
	case !pointFits:
		return ',', false
	}
	return 0, withPoint != withComma
}
