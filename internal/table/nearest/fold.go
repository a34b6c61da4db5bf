package nearest

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Fold gives one spelling to texts that differ in letter case, accents or the width of their letters.
func Fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return strings.ToLower(text)
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		// By way of the capital, ı becomes i and ς becomes σ.
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFKD.String(text)))
}
