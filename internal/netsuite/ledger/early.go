package ledger

import (
	"fmt"
	"slices"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
)

// foldEarly returns the account and the period to group by, such that years of
// history come in few rows. Early periods come as one, the first of them, unless
// their amounts take each period's own rate. Those of profit and loss that do
// all end in retained earnings, so they come as one account instead.
func (l *Ledger) foldEarly(q *query, s *sums) (account, period string) {
	account, period = "tal.account", "t.postingperiod"
	early := l.earlyPeriods(s)
	if len(early) < 2 {
		return account, period
	}
	isEarly := anyOf(l.inPeriods(early)...)
	if !s.everyPeriod {
		return account, fmt.Sprintf("CASE WHEN %s THEN %s ELSE %s END", isEarly, early[0], period)
	}
	at := slices.IndexFunc(l.Chart.Accounts, func(a catalog.Account) bool {
		return isProfitOrLoss(a) && a.Rate == catalog.AverageRate && !a.Eliminate
	})
	if at < 0 {
		return account, period // the role cannot read the rate types
	}
	q.from += " JOIN account a ON a.id = tal.account"
	period = fmt.Sprintf("CASE WHEN %s AND a.generalrate = '%s' THEN %s ELSE %s END", isEarly, catalog.CurrentRate, early[0], period)
	if s.accounts == nil {
		account = fmt.Sprintf("CASE WHEN %s AND t.trandate < %s AND a.generalrate = '%s' AND a.accttype IN (%s) THEN %s ELSE %s END",
			isEarly, sqlDay(s.days[0]), catalog.AverageRate, profitAndLossTypes, l.Chart.Accounts[at].ID, account)
	}
	return account, period
}

const profitAndLossTypes = "'Income', 'COGS', 'Expense', 'OthIncome', 'OthExpense'"

// earlyPeriods are those that every balance takes in and no other window does.
func (l *Ledger) earlyPeriods(s *sums) []string {
	if !slices.ContainsFunc(s.windows, Window.isCumulative) {
		return nil
	}
	early := l.postingPeriods()
	for _, w := range s.windows {
		inside := resolve.IDSet(periodIDs(w.Periods))
		early = slices.DeleteFunc(early, func(p catalog.Period) bool { return inside[p.ID] != w.isCumulative() })
	}
	return periodIDs(early)
}
