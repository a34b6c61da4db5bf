package table_test

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"nsx/internal/table"
)

func TestTheShortestSpellingOfANumberKeepsItsValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[-+]?([0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})([eE][-+]?[0-9]{1,2})?`).Draw(t, "number")
		exact, _ := new(big.Rat).SetString(text)
		places, _ := exact.FloatPrec()
		if got, ok := table.ShortestNumber(text); !ok || got != exact.FloatString(places) {
			t.Fatalf("%s gave %s", text, got)
		}
	})
}
