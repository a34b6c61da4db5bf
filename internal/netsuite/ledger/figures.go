package ledger

import (
	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
)

// cell is the finest part of an answer.
type cell struct {
	account, subsidiary string
	segments            int
}

// figure is debit minus credit. rounded counts the ledger lines in it that were translated.
type figure struct {
	amount         udecimal.Decimal
	lines, rounded int
}

func (f figure) plus(other figure) figure {
	return figure{f.amount.Add(other.amount), f.lines + other.lines, f.rounded + other.rounded}
}

type figures map[cell]figure

func (f figures) add(at cell, more figure) { f[at] = f[at].plus(more) }

func (f figures) byAccount() map[string]figure {
	totals := map[string]figure{}
	for at, part := range f {
		totals[at.account] = totals[at.account].plus(part)
	}
	return totals
}

// tally does the accounting on the entries of one scope.
type tally struct {
	*Ledger
	entries    []entry
	translator *translator
}

// holds returns the test of whether an entry is in a window.
func holds(w Window) func(entry) bool {
	if w.ByDate {
		return func(e entry) bool { return !e.dated.Before(w.From) && !e.dated.After(w.To) }
	}
	periods := resolve.IDSet(periodIDs(w.Periods))
	return func(e entry) bool { return periods[e.period] }
}

// movement returns what was posted in a window. Accounts at the current rate take that of the period reported.
func (t tally) movement(w Window, reported string) figures {
	return t.translated(holds(w), reported, func(e entry) string { return e.account })
}

// translated adds up the entries that count, each under the account that place
// gives. An amount is translated and rounded once for each rate that it takes,
// so that a balance of nothing stays nothing.
func (t tally) translated(counts func(entry) bool, reported string, place func(entry) string) figures {
	type share struct {
		cell
		period string
		kind   catalog.RateType
	}
	// Entries come sorted, so most add to the share of the one before.
	shares := map[share]*figure{}
	var last share
	var sum *figure
	for _, e := range t.entries {
		if !counts(e) {
			continue
		}
		key := share{cell: cell{place(e), e.subsidiary, e.segments}}
		if t.translator != nil {
			key.period, key.kind = e.period, e.rate
		}
		if key.kind == catalog.CurrentRate {
			key.period = reported
		}
		if sum == nil || key != last {
			last, sum = key, shares[key]
		}
		if sum == nil {
			sum = &figure{}
			shares[key] = sum
		}
		*sum = sum.plus(figure{amount: e.amount, lines: e.lines})
	}
	result := figures{}
	for key, part := range shares {
		if rate := t.translator.rate(key.subsidiary, key.period, key.kind); !rate.Equal(udecimal.One) {
			part.amount, part.rounded = toCents(part.amount.Mul(rate)), part.lines
		}
		result.add(key.cell, *part)
	}
	return result
}

func toCents(amount udecimal.Decimal) udecimal.Decimal { return amount.RoundHAZ(2) }

// position returns the balances at the end of a year to date. No closing entry
// is posted, so the profit of earlier years moves to retained earnings here.
func (t tally) position(year Window) figures {
	sofar, inYear, reported := holds(t.upTo(year)), holds(year), t.upTo(year).reportedPeriod()
	return t.translated(sofar, reported, func(e entry) string {
		if e.isProfit && !inYear(e) {
			return t.retainedEarnings
		}
		return e.account
	})
}

// withAdjustment adds the translation adjustment to a position of all accounts:
// what makes each subsidiary sum to its own total at the current rate. That
// total is zero unless the role sees only part, and then the gap stays in sight.
func (t tally) withAdjustment(position figures, year Window) figures {
	if t.translator == nil {
		return position
	}
	sofar, reported := holds(t.upTo(year)), t.upTo(year).reportedPeriod()
	untranslated, adjustments := tally{Ledger: t.Ledger, entries: t.entries}, figures{}
	for at, total := range untranslated.translated(sofar, reported, func(entry) string { return t.translationAdjustment }) {
		adjustments[at] = figure{amount: toCents(total.amount.Mul(t.translator.rate(at.subsidiary, reported, catalog.CurrentRate)))}
	}
	for at, part := range position {
		adjustments.add(cell{t.translationAdjustment, at.subsidiary, at.segments}, figure{amount: part.amount.Neg(), rounded: part.rounded})
	}
	for at, adjustment := range adjustments {
		position.add(at, adjustment)
	}
	return position
}

// closed returns figures with all profit and loss on the one line Net Income.
func (l *Ledger) closed(open figures) figures {
	result := figures{}
	for at, part := range open {
		if isProfitOrLoss(l.accounts[at.account]) {
			at.account = netIncome
		}
		result.add(at, part)
	}
	return result
}
