package writes

import (
	"math/big"
	"regexp"
	"strings"
	"sync"
)

// A comma counts as a thousands separator only where it cannot be a decimal mark.
var (
	plainNumber   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$`) })
	groupedNumber = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}((,\d{3})*\.\d+|(,\d{3})+)$`)
	})
)

const longestNumber = 200

// number returns the exact value of a number, or of a string that holds one.
// A fraction is used since no decimal type keeps every digit that JSON allows.
func (n *node) number() (*big.Rat, bool) {
	text := strings.TrimSpace(n.word())
	switch {
	case text == "" || len(text) > longestNumber:
		return nil, false
	case strings.Contains(text, ",") && groupedNumber().MatchString(text):
		text = strings.ReplaceAll(text, ",", "")
	case !plainNumber().MatchString(text):
		return nil, false
	}
	return new(big.Rat).SetString(text)
}

func decimal(number *big.Rat, leastPlaces int) string {
	places, _ := number.FloatPrec() // a sum of decimals is always exact
	return number.FloatString(max(places, leastPlaces))
}
