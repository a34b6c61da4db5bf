package table

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/quagmt/udecimal"
)

const (
	// MaxDecimals is as many as arithmetic keeps. A cell may show more.
	MaxDecimals = 19
	// maxDigits is well past the 38 of a database number. Anything longer is text.
	maxDigits = 150
)

// ParseNumber reads a number in a cell's spelling, rounded to 19 decimals.
func ParseNumber(text string) (udecimal.Decimal, bool) {
	if text == "" {
		return udecimal.Zero, false
	}
	if len(text) <= MaxDecimals || decimalsOf(text) <= MaxDecimals {
		number, err := udecimal.Parse(text)
		return number, err == nil
	}
	cut := len(text) - decimalsOf(text) + MaxDecimals
	number, err := udecimal.Parse(text[:cut])
	if err != nil || !isDigits(text[cut:]) {
		return udecimal.Zero, false
	}
	if text[cut] < '5' {
		return number, true
	}
	last := udecimal.MustFromInt64(1, MaxDecimals)
	if text[0] == '-' {
		last = last.Neg()
	}
	return number.Add(last), true
}

// FormatNumber writes a number with all its decimals, so that 0.25 + 0.75 is 1.00.
func FormatNumber(number udecimal.Decimal) string {
	if number.IsZero() {
		return strings.TrimSuffix("0."+strings.Repeat("0", number.Prec()), ".")
	}
	return number.StringFixed(number.PrecUint())
}

// compareNumbers orders numbers in a cell's spelling, which needs no arithmetic.
func compareNumbers(a, b string) int {
	switch aIsNegative, bIsNegative := a[0] == '-', b[0] == '-'; {
	case aIsNegative && bIsNegative:
		a, b = b[1:], a[1:]
	case aIsNegative:
		return -1
	case bIsNegative:
		return 1
	}
	aWhole, aFraction := cutAtPoint(a)
	bWhole, bFraction := cutAtPoint(b)
	if len(aWhole) != len(bWhole) {
		return cmp.Compare(len(aWhole), len(bWhole))
	}
	if order := strings.Compare(aWhole, bWhole); order != 0 {
		return order
	}
	return strings.Compare(strings.TrimRight(aFraction, "0"), strings.TrimRight(bFraction, "0"))
}

// cutAtPoint is [strings.Cut], which takes longer to begin than this takes for a whole number.
func cutAtPoint(text string) (whole, fraction string) {
	for at := range len(text) {
		if text[at] == '.' {
			return text[:at], text[at+1:]
		}
	}
	return text, ""
}

func decimalsOf(text string) int {
	_, fraction, _ := strings.Cut(text, ".")
	return len(fraction)
}

// WithDecimals adds zeros to a number that has fewer decimals.
func WithDecimals(text string, decimals int) string {
	has := decimalsOf(text)
	if has >= decimals {
		return text
	}
	if has == 0 {
		text += "."
	}
	return text + strings.Repeat("0", decimals-has)
}

func isDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return true
}

// spellNumber accepts 12, -1.50, +.5 and 1.5E3. A leading zero makes a code, not a number.
func spellNumber(text string) (string, bool) {
	sign, digits := "", strings.TrimPrefix(text, "+")
	if strings.HasPrefix(text, "-") {
		sign, digits = "-", text[1:]
	}
	whole, fraction := cutAtPoint(digits)
	switch {
	case len(digits) > maxDigits, len(whole) > 1 && whole[0] == '0' && isDigits(whole):
		return "", false
	case !isDigits(whole) || !isDigits(fraction):
		// An exponent needs a point or a sign, since 12E4 is more often a code.
		if !strings.ContainsAny(digits, ".+-") {
			return "", false
		}
		return spellExponent(sign, digits)
	case whole == "" && fraction == "":
		return "", false
	case sign != "" && strings.Trim(digits, "0.") == "":
		return spellNumber(digits)
	case whole == "":
		return sign + "0" + digits, true
	case fraction == "" && len(whole) < len(digits):
		return sign + whole, true
	}
	return strings.TrimPrefix(text, "+"), true
}

// ShortestNumber writes a number with no exponent and no needless zero, keeping
// every other digit: 01.50e1 is 15.
func ShortestNumber(text string) (string, bool) {
	sign, digits := "", strings.TrimPrefix(text, "+")
	if strings.HasPrefix(text, "-") {
		sign, digits = "-", text[1:]
	}
	if !strings.ContainsAny(digits, "eE") {
		digits += "e0"
	}
	expanded, ok := expandExponent(digits)
	shortest := strings.TrimSuffix(strings.TrimRight(expanded, "0"), ".")
	if !ok || shortest == "0" {
		return shortest, ok
	}
	return sign + shortest, true
}

func spellExponent(sign, text string) (string, bool) {
	expanded, ok := expandExponent(text)
	if !ok {
		return "", false
	}
	return spellNumber(sign + expanded)
}

// expandExponent turns 1.5E3 into "1500.", always with a point.
func expandExponent(text string) (string, bool) {
	at := strings.IndexAny(text, "eE")
	if at < 0 {
		return "", false
	}
	whole, fraction, _ := strings.Cut(text[:at], ".")
	digits := whole + fraction
	exponent, err := strconv.Atoi(text[at+1:])
	if err != nil || digits == "" || !isDigits(digits) || exponent > maxDigits || exponent < -maxDigits {
		return "", false
	}
	point := len(whole) + exponent
	digits = strings.Repeat("0", max(-point, 0)) + digits + strings.Repeat("0", max(point-len(digits), 0))
	point = max(point, 0)
	whole = strings.TrimLeft(digits[:point], "0")
	if whole == "" {
		whole = "0"
	}
	return whole + "." + digits[point:], true
}

// IsWhole reports whether no cell of a number column has decimals.
func (c *Column) IsWhole() bool { return !strings.Contains(c.cells.text, ".") }
