package ledger

import (
	"fmt"
	"slices"

	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/netsuite/model"
)

const isPosting = "tal.posting = 'T'"

// postings is the start of every query on the ledger: the posting lines of some subsidiaries and books.
func (l *Ledger) postings(purpose string, subsidiaries, books []string, dimensions []resolve.Dimension, filters []resolve.Filter) query {
	q := query{
		purpose: purpose,
		tables:  []string{"transactionaccountingline", "transaction"},
		from:    "transactionaccountingline tal JOIN transaction t ON t.id = tal.transaction",
		where:   []string{isPosting, "t.type <> '" + model.PeriodEndJournal + "'", oneOf("tal.accountingbook", books)},
	}
	for _, filter := range filters {
		column := ledgerColumn(filter.Dimension)
		if filter.Blank {
			dimensions = append(slices.Clip(dimensions), filter.Dimension)
		} else if filter.Dimension == resolve.Customer || filter.Dimension == resolve.Vendor {
			column = partyColumn // the ids are known, so their table is not needed
		}
		q.where = append(q.where, condition(filter, column))
	}
	if l.hasSubsidiaries() || len(dimensions) > 0 || len(filters) > 0 {
		q.joinLines()
	}
	for _, party := range []resolve.Dimension{resolve.Customer, resolve.Vendor} {
		if slices.Contains(dimensions, party) {
			q.tables = append(q.tables, string(party))
			q.from += fmt.Sprintf(" LEFT JOIN %[1]s ON %[1]s.id = %[2]s", party, partyColumn)
		}
	}
	if l.hasSubsidiaries() {
		q.where = append(q.where, oneOf("tl.subsidiary", subsidiaries))
	}
	return q
}

func (q *query) joinLines() {
	if !slices.Contains(q.tables, "transactionline") {
		q.tables = append(q.tables, "transactionline")
		q.from += " JOIN transactionline tl ON tl.transaction = tal.transaction AND tl.id = tal.transactionline"
	}
}

// onAccounts also lets in accounts newer than the cached chart, so that they are noticed.
func (l *Ledger) onAccounts(column string, ids []string) string {
	known := accountIDs(l.Chart.Accounts)
	conditions := inRuns(column, ids, known)
	if numbers := sortedNumbers(known); len(numbers) > 0 {
		conditions = append(conditions, fmt.Sprintf("%s > %d", column, numbers[len(numbers)-1]))
	}
	return anyOf(conditions...)
}

// inPeriods returns conditions, any of which means that a document is posted in one of some periods.
func (l *Ledger) inPeriods(ids []string) []string {
	return inRuns("t.postingperiod", ids, periodIDs(l.postingPeriods()))
}

func (l *Ledger) ledgerCuts(span Window, subsidiaries, accounts []string) []cut {
	if accounts == nil {
		accounts = accountIDs(l.Chart.Accounts)
	}
	cuts := []cut{cutOn("t.postingperiod", periodIDs(l.periodsOver(span)))}
	if l.hasSubsidiaries() {
		cuts = append(cuts, cutOn("tl.subsidiary", subsidiaries))
	}
	return append(cuts, cutOn("tal.account", accounts))
}

// zeroSumQuery adds up all accounts of each subsidiary, for a view that reads only some.
func (l *Ledger) zeroSumQuery(s Scope, w Window) query {
	q := l.postings("check that the books balance", s.memberIDs(), l.booksOf(s.Book), nil, nil)
	q.where = append(q.where, l.windowCondition(w), "tal.account IS NOT NULL")
	var uncounted []string
	for _, account := range l.Chart.Accounts {
		if account.Type.Category() == model.NonPosting {
			uncounted = append(uncounted, account.ID)
		}
	}
	if uncounted != nil {
		q.where = append(q.where, "NOT ("+oneOf("tal.account", uncounted)+")")
	}
	if l.hasSubsidiaries() {
		q.keys = append(q.keys, field{"tl.subsidiary", "subsidiary"})
	}
	q.keys = append(q.keys, field{"tal.accountingbook", "accountingbook"})
	q.totals = []field{{"SUM(tal.amount)", "total"}}
	q.cuts, q.closed = l.ledgerCuts(w, s.memberIDs(), nil), w.isClosed()
	return q
}
