package writes

import (
	"regexp"
	"strings"
	"sync"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

// A comma counts as a thousands separator only where it cannot be a decimal mark.
var (
	plainNumber   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$`) })
	groupedNumber = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}((,\d{3})*\.\d+|(,\d{3})+)$`)
	})
)

const longestNumber = 200

// numberText returns a number, or a string that holds one, in its shortest exact spelling.
func (n *node) numberText() (string, bool) {
	text := strings.TrimSpace(n.word())
	switch {
	case text == "" || len(text) > longestNumber:
		return "", false
	case strings.Contains(text, ",") && groupedNumber().MatchString(text):
		text = strings.ReplaceAll(text, ",", "")
	case !plainNumber().MatchString(text):
		return "", false
	}
	shortest, ok := table.ShortestNumber(text)
	return shortest, ok && len(shortest) <= longestNumber
}

// number returns a number to calculate with. One with more than [table.MaxDecimals] is refused, not rounded.
func (n *node) number() (udecimal.Decimal, bool) {
	text, ok := n.numberText()
	if !ok {
		return udecimal.Zero, false
	}
	number, err := udecimal.Parse(text)
	return number, err == nil
}
