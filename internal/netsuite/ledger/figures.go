package ledger

import (
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/model"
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
	periods := setOf(periodIDs(w.Periods))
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
	shares := map[share]figure{}
	for _, e := range t.entries {
		if !counts(e) {
			continue
		}
		key := share{cell: cell{place(e), e.subsidiary, e.segments}}
		if t.translator != nil {
			key.period, key.kind = e.period, rateTypeOf(t.accounts[e.account])
		}
		if key.kind == catalog.CurrentRate {
			key.period = reported
		}
		shares[key] = shares[key].plus(figure{amount: e.amount, lines: e.lines})
	}
	result := figures{}
	for key, part := range shares {
		if rate := t.translator.rate(key.subsidiary, key.period, key.kind); !rate.Equal(udecimal.One) {
			part.amount, part.rounded = toCents(part.amount.Mul(rate)), part.lines
		}
		result.add(key.cell, part)
	}
	return result
}

func toCents(amount udecimal.Decimal) udecimal.Decimal { return amount.RoundHAZ(2) }

// position returns the balances at the end of a year to date. No closing entry
// is posted, so the profit of earlier years moves to retained earnings here.
func (t tally) position(year Window) figures {
	sofar, inYear, reported := holds(t.upTo(year)), holds(year), t.upTo(year).reportedPeriod()
	return t.translated(sofar, reported, func(e entry) string {
		if isProfitOrLoss(t.accounts[e.account]) && !inYear(e) {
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
	own, adjustments := figures{}, figures{}
	for _, e := range t.entries {
		if sofar(e) {
			own.add(cell{t.translationAdjustment, e.subsidiary, e.segments}, figure{amount: e.amount})
		}
	}
	for at, total := range own {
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

// The ids of the lines of equity that nsx works out, where the chart has no account for them.
const (
	netIncome         = "net-income"
	unlistedRetained  = "retained-earnings"
	unlistedTranslate = "translation-adjustment"
)

// indexAccounts finds the accounts that NetSuite works out itself, and adds any that the chart lacks.
func (l *Ledger) indexAccounts() {
	l.accounts, l.order = map[string]catalog.Account{}, map[string]int{}
	add := func(account catalog.Account) {
		l.accounts[account.ID], l.order[account.ID] = account, len(l.order)
	}
	for _, account := range l.Chart.Accounts {
		add(account)
	}
	special := func(mark, name, unlisted string) string {
		for _, account := range l.Chart.Accounts {
			if strings.EqualFold(account.Special, mark) {
				return account.ID
			}
		}
		// Some roles cannot read the marks.
		for _, account := range l.Chart.Accounts {
			if account.Special == "" && account.Type.Category() == model.Equity && strings.EqualFold(account.Name, name) {
				return account.ID
			}
		}
		add(catalog.Account{ID: unlisted, Name: name, Type: "Equity"})
		return unlisted
	}
	l.retainedEarnings = special("RetEarnings", "Retained Earnings", unlistedRetained)
	add(catalog.Account{ID: netIncome, Name: "Net Income", Type: "Equity"})
	l.translationAdjustment = special("CumulTransAdj", "Cumulative Translation Adjustment", unlistedTranslate)
}

func (l *Ledger) isWorkedOut(account string) bool {
	return account == netIncome || account == l.retainedEarnings || account == l.translationAdjustment
}

func isProfitOrLoss(account catalog.Account) bool {
	category := account.Type.Category()
	return category == model.Income || category == model.Expense
}

// side is the sign that makes an amount of debit minus credit read as positive.
type side int

const (
	debit  side = 1
	credit side = -1
)

func (s side) of(amount udecimal.Decimal) udecimal.Decimal {
	if s == credit {
		return amount.Neg()
	}
	return amount
}

// naturalSide makes income, liabilities and equity positive, like assets and costs.
func naturalSide(account catalog.Account) side {
	switch account.Type.Category() {
	case model.Income, model.Liability, model.Equity:
		return credit
	}
	return debit
}

// commonSide is the side for a total of some accounts, with a remark if they have both.
func commonSide(accounts []catalog.Account) (common side, remark string) {
	sides, onlyProfit := map[side]bool{}, true
	for _, account := range accounts {
		sides[naturalSide(account)] = true
		onlyProfit = onlyProfit && isProfitOrLoss(account)
	}
	switch {
	case !sides[credit]:
		return debit, ""
	case !sides[debit]:
		return credit, ""
	case onlyProfit:
		return credit, "Totals are income less costs."
	}
	return debit, "Totals are debits less credits."
}
