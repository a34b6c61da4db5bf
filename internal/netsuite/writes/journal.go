package writes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

// A statistical journal has one side only, so it is not among these.
func isJournal(recordType string) bool {
	return slices.Contains([]string{"journalentry", "intercompanyjournalentry", "advintercompanyjournalentry"}, recordType)
}

func isSide(name string) bool {
	return strings.EqualFold(name, "debit") || strings.EqualFold(name, "credit")
}

// checkBalance adds up what a write adds to each side of a journal, whatever it
// calls the list of lines. Only new lines can be denied: what a changed line
// held is known from a read at best.
func (p *plan) checkBalance() {
	if p.data == nil || !isJournal(p.recordType) {
		return
	}
	amounts := slices.DeleteFunc(p.draft.changes(p.before), func(c change) bool { return c.line == nil || !isSide(c.name) })
	var debits, credits udecimal.Decimal
	var edits, unread bool
	for _, c := range amounts {
		added, ok := amountOf(c.new)
		if !ok {
			p.refuse(deny("unbalanced-journal", "the journal cannot be added up: %s is %s, which does not read as one amount. Write amounts as plain numbers of at most %d decimals, such as 1200.50.",
				c.path, c.new.show(), table.MaxDecimals))
			return
		}
		if c.replaces {
			old, ok := amountOf(c.old)
			edits = true
			unread = unread || c.old == nil || !ok
			added = added.Sub(old)
		}
		if strings.EqualFold(c.name, "debit") {
			debits = debits.Add(added)
		} else {
			credits = credits.Add(added)
		}
	}
	gap := debits.Sub(credits)
	money := p.currency.amount
	masked := slices.ContainsFunc(p.changes, func(c change) bool { return isSide(c.name) && isMasked(c.new) })
	if masked {
		money = func(udecimal.Decimal) string { return "a masked amount" } // a total would give it away
	}
	switch {
	case len(amounts) == 0:
	case unread:
		p.balance = "Debits and credits were not added up, since the old amounts are not known."
	case edits && gap.Sign() != 0:
		p.warn("unbalanced-journal", "this changes the debits by %s and the credits by %s, so the journal may no longer balance.", money(debits), money(credits))
	case edits:
		p.balance = fmt.Sprintf("Debits and credits both change by %s.", money(debits))
	case gap.Sign() != 0:
		p.refuse(deny("unbalanced-journal", "the journal does not balance: debits are %s and credits are %s, a difference of %s. Correct the lines.",
			money(debits), money(credits), money(gap.Abs())))
	case masked:
		p.balance = "Debits and credits balance, masked amounts included."
	default:
		p.balance = fmt.Sprintf("Debits %s, credits %s.", money(debits), money(credits))
	}
}

// amountOf counts a blank as zero, and returns zero for what is no amount too.
func amountOf(n *node) (udecimal.Decimal, bool) {
	if amount, ok := n.number(); ok {
		return amount, true
	}
	return udecimal.Zero, n.isBlank()
}
