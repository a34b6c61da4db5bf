package bank

import (
	"slices"
	"strings"
	"unicode"

	"github.com/quagmt/udecimal"

	"nsx/internal/table/nearest"
)

// BalanceKind is where in a statement a balance stands.
type BalanceKind int

// An Interim balance is one whose label does not say, such as the balance of a day.
const (
	Interim BalanceKind = iota
	Opening
	Closing
)

// Balance is one that a file states apart from its movements.
type Balance struct {
	Kind  BalanceKind
	Value udecimal.Decimal
	// After is how many of the table's rows stand above it.
	After int
	// Place finds it in the file: "row 12".
	Place string
	// Column is the one that held the figure, and Cells the rest of its row by column. They may give its sign.
	Column string
	Cells  map[string]string
}

// Label is what a row's text says of it.
type Label struct {
	// IsBalance is set if the text speaks of a balance, and IsPlain if it says nothing else.
	// "Balance transfer" is not plain.
	IsBalance, IsPlain bool
	Kind               BalanceKind
}

// IsTurnover reports whether a text labels the sum of one side's movements.
func IsTurnover(text string) bool { return turnoverWords.has(nearest.Fold(text)) }

// ReadLabel reads text such as "Opening balance as of 1 May" or "Endsaldo".
func ReadLabel(text string) Label {
	const longest = 80
	if len(text) > longest || !strings.ContainsFunc(text, unicode.IsLetter) {
		return Label{}
	}
	folded := nearest.Fold(text)
	rest, found := cutBalanceStem(folded)
	switch {
	case folded == "brought forward", folded == "carried forward", folded == "繰越":
	case strings.ReplaceAll(folded, " ", "") == "saldo":
		rest = ""
	case !found:
		return Label{}
	}
	label := Label{IsBalance: true, IsPlain: true}
	words := wordsOf(strings.NewReplacer("b/f", "bf", "c/f", "cf").Replace(rest))
	for _, word := range words {
		switch {
		case openingWords.has(word):
			label.Kind = Opening
		case closingWords.has(word):
			label.Kind = Closing
		case !fillerWords.has(word) && !isCurrencyCode(word):
			label.IsPlain = false
		}
	}
	// New Balance is also a shop, and the end of a day is not that of the statement.
	label.IsPlain = label.IsPlain && !slices.Contains(words, "new")
	if slices.ContainsFunc(words, vocabulary("day daily dia available").has) {
		label.Kind = Interim
	}
	return label
}
