package writes

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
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

func money(amount *big.Rat) string { return decimal(amount, 2) }

// A statistical journal has one side only, so it is not among these.
func isJournal(recordType string) bool {
	return slices.Contains([]string{"journalentry", "intercompanyjournalentry", "advintercompanyjournalentry"}, recordType)
}

// totals are the two sides of a journal.
type totals struct{ debit, credit *big.Rat }

// journalTotals adds up the lines that a draft adds to a journal. It returns
// nil where they need not balance alone, as when other lines are changed too.
func journalTotals(d *draft) (*totals, error) {
	lines, _ := d.data.find("line").lines()
	if !isJournal(d.recordType) || len(lines) == 0 {
		return nil, nil
	}
	sums := totals{new(big.Rat), new(big.Rat)}
	for i, line := range lines {
		if name, _ := lineKey(line); name != "" && !d.creates() {
			return nil, nil
		}
		for _, side := range []struct {
			name string
			sum  *big.Rat
		}{{"debit", sums.debit}, {"credit", sums.credit}} {
			written := line.find(side.name)
			if written.isBlank() {
				continue
			}
			amount, ok := written.number()
			if !ok {
				return nil, fmt.Errorf("%s is %s, which does not read as one amount", member(item("line", i), side.name), written.show())
			}
			side.sum.Add(side.sum, amount)
		}
	}
	return &sums, nil
}

func checkBalance(d *draft) *denial {
	sums, err := journalTotals(d)
	if err != nil {
		return deny("unbalanced-journal", "the journal cannot be added up: %v. Write amounts as plain numbers, such as 1200.50.", err)
	}
	if sums == nil || sums.debit.Cmp(sums.credit) == 0 {
		return nil
	}
	gap := new(big.Rat).Sub(sums.debit, sums.credit)
	return deny("unbalanced-journal", "the journal does not balance: debits are %s and credits are %s, a difference of %s. Correct the lines.",
		money(sums.debit), money(sums.credit), money(gap.Abs(gap)))
}
