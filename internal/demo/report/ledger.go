package report

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"nsx/internal/demo/company"
)

// entry is a ledger line with its amount, debit minus credit, in the report's currency.
type entry struct {
	*company.Line
	of     *company.Transaction
	amount company.Cents
}

func (r run) covers(line *company.Line) bool {
	return line.Subsidiary == r.subsidiary || r.consolidated && r.Within(line.Subsidiary, r.subsidiary)
}

// reportedPeriod returns the month whose current rate holds on a day: its own, or else the nearest.
func (r run) reportedPeriod(day time.Time) int {
	months := r.Months()
	for _, month := range months {
		if !day.After(month.End) {
			return month.ID
		}
	}
	return months[len(months)-1].ID
}

// entries yields the lines that are dated from one day to another, translated as of the last.
func (r run) entries(from, to time.Time) iter.Seq[entry] {
	reported := r.reportedPeriod(to)
	return func(yield func(entry) bool) {
		for t, line := range r.Posted(company.PrimaryBook) {
			if t.Date.Before(from) || t.Date.After(to) || !r.covers(line) {
				continue
			}
			if !yield(entry{Line: line, of: t, amount: r.Translate(t, line, r.subsidiary, reported, company.PrimaryBook)}) {
				return
			}
		}
	}
}

// openItems yields what is open on a day with its amount. Each item is
// translated as a whole, so that a settled one leaves no rounding behind.
func (r run) openItems(day time.Time) iter.Seq2[company.OpenItem, company.Cents] {
	reported := r.reportedPeriod(day)
	return func(yield func(company.OpenItem, company.Cents) bool) {
		for _, item := range r.OpenItems(day) {
			left := *item.Line
			left.Base = item.Base
			if r.covers(&left) && !yield(item, r.Translate(item.Transaction, &left, r.subsidiary, reported, company.PrimaryBook)) {
				return
			}
		}
	}
}

// The rows of equity that are worked out, and take in what was posted to their accounts.
const (
	retainedEarnings      = "Retained Earnings"
	translationAdjustment = "Cumulative Translation Adjustment"
)

// position is the ledger at the end of a day. Its amounts are debit minus credit, and add up to zero.
type position struct {
	// balances are cumulative, but those of profit and loss are of the fiscal year alone.
	balances map[int]company.Cents
	// retained is the profit of earlier years, and adjustment what translation leaves over.
	retained, adjustment company.Cents
}

func (r run) position(day time.Time) position {
	p, yearStart := position{balances: map[int]company.Cents{}}, r.YearStart(day)
	for item, amount := range r.openItems(day) { // item by item, to tie to the agings
		p.balances[item.Line.Account] += amount
	}
	for entry := range r.entries(time.Time{}, day) {
		account := company.Find(r.Accounts, entry.Account)
		switch {
		case r.IsOpenItem(entry.of, entry.Line), account.Special == company.SpecialTranslation:
		case account.Special == company.SpecialRetainedEarnings, account.OnIncomeStatement() && entry.of.Date.Before(yearStart):
			p.retained += entry.amount
		default:
			p.balances[account.ID] += entry.amount
		}
	}
	p.adjustment = -p.retained
	for _, balance := range p.balances {
		p.adjustment -= balance
	}
	return p
}

// statementOrder lists the types of account that statements show.
func statementOrder() []string {
	return []string{
		"Bank", "AcctRec", "UnbilledRec", "OthCurrAsset", "FixedAsset", "OthAsset", "DeferExpense",
		"AcctPay", "CredCard", "OthCurrLiab", "LongTermLiab", "DeferRevenue", "Equity",
		"Income", "COGS", "Expense", "OthIncome", "OthExpense",
	}
}

// chart returns the accounts of some types, type by type and then by label, which puts unnumbered ones last.
func (r run) chart(types ...string) []*company.Account {
	accounts := slices.DeleteFunc(slices.Clone(r.Accounts), func(a *company.Account) bool { return !slices.Contains(types, a.Type) })
	slices.SortFunc(accounts, func(a, b *company.Account) int {
		return cmp.Or(slices.Index(types, a.Type)-slices.Index(types, b.Type), cmp.Compare(a.Label(), b.Label()))
	})
	return accounts
}
