package ledger

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/netsuite/model"
)

// sums is the ledger as NetSuite adds it up: by subsidiary, book, account and
// period, and by which side of each window's ends a document is dated. So one
// query gives a figure both by posting period and by date.
type sums struct {
	subsidiaries, books []string
	// accounts is nil for all of them.
	accounts []string
	windows  []Window
	// everyPeriod keeps the early periods apart, as translating them needs.
	everyPeriod bool
	segments    []resolve.Dimension
	filters     []resolve.Filter

	read *read
	// days divide the dates into stretches, and early stands for the periods that were not kept apart.
	days    []time.Time
	early   []string
	entries []entry
	labels  labelSets
	decoded bool
}

// entry is a row of sums. Its amount is debit minus credit, in its subsidiary's currency.
type entry struct {
	subsidiary, book, account, period string
	// dated is the first day of the stretch that its documents are dated in.
	dated time.Time
	// segments is its place among the label sets.
	segments int
	amount   udecimal.Decimal
	lines    int
}

// askSums adds sums to the next batch. All that have no segments or filters become one query.
func (l *Ledger) askSums(wanted *sums) *sums {
	at := slices.IndexFunc(l.unasked, (*sums).isPlain)
	if at < 0 || !wanted.isPlain() {
		l.unasked = append(l.unasked, wanted)
		return wanted
	}
	shared := l.unasked[at]
	shared.subsidiaries = slices.Concat(shared.subsidiaries, wanted.subsidiaries)
	shared.books = slices.Concat(shared.books, wanted.books)
	shared.windows = slices.Concat(shared.windows, wanted.windows)
	shared.everyPeriod = shared.everyPeriod || wanted.everyPeriod
	if shared.accounts != nil && wanted.accounts != nil {
		shared.accounts = slices.Concat(shared.accounts, wanted.accounts)
	} else {
		shared.accounts = nil
	}
	return shared
}

func (s *sums) isPlain() bool { return len(s.segments) == 0 && len(s.filters) == 0 }

// askMerged asks for what several requests may have added to.
func (l *Ledger) askMerged() {
	for _, s := range l.unasked {
		s.read = l.ask(l.sumsQuery(s))
	}
	l.unasked = nil
	if l.nextRates != nil {
		l.nextRates.read = l.ask(l.nextRates.query())
		l.nextRates = nil
	}
}

// postings is the start of every query on the ledger: the posting lines of some subsidiaries and books.
func (l *Ledger) postings(purpose string, subsidiaries, books []string, dimensions []resolve.Dimension, filters []resolve.Filter) query {
	q := query{
		purpose: purpose,
		tables:  []string{"transactionaccountingline", "transaction"},
		from:    "transactionaccountingline tal JOIN transaction t ON t.id = tal.transaction",
		where:   []string{"tal.posting = 'T'", "t.type <> '" + model.PeriodEndJournal + "'", oneOf("tal.accountingbook", books)},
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

func (l *Ledger) sumsQuery(s *sums) query {
	q := l.postings("ledger totals", s.subsidiaries, s.books, s.segments, s.filters)
	var periods []string
	span := s.windows[0]
	q.closed = true
	for _, w := range s.windows {
		if !w.ByDate {
			periods = append(periods, periodIDs(w.Periods)...)
		}
		span.From, span.To = earlier(span.From, w.From), later(span.To, w.To)
		s.days = append(s.days, w.From, w.To.AddDate(0, 0, 1))
		q.closed = q.closed && w.isClosed()
	}
	slices.SortFunc(s.days, time.Time.Compare)
	s.days = slices.DeleteFunc(slices.CompactFunc(s.days, time.Time.Equal), time.Time.IsZero)
	q.where = append(q.where, anyOf(append(l.inPeriods(periods), span.dateCondition())...))
	if s.accounts == nil {
		q.where = append(q.where, "tal.account IS NOT NULL")
	} else {
		q.where = append(q.where, l.onAccounts("tal.account", s.accounts))
	}

	period := "t.postingperiod"
	if s.early = l.earlyPeriods(s); len(s.early) > 1 {
		period = fmt.Sprintf("CASE WHEN %s THEN %s ELSE t.postingperiod END", anyOf(l.inPeriods(s.early)...), s.early[0])
	}
	if l.hasSubsidiaries() {
		q.keys = append(q.keys, field{"tl.subsidiary", "subsidiary"})
	}
	q.keys = append(q.keys, field{"tal.accountingbook", "accountingbook"}, field{"tal.account", "account"},
		field{period, "posted_in"}, field{stretchOf(s.days), "stretch"})
	for _, segment := range s.segments {
		q.keys = append(q.keys, segmentFields(segment, ledgerColumn(segment))...)
	}
	q.totals = []field{{"SUM(tal.amount)", "total"}, {"COUNT(*)", "line_count"}}
	q.cuts = l.ledgerCuts(span, s.subsidiaries, s.accounts)
	return q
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

// earlyPeriods are those that every balance takes in and no other window does, so that they can come as one.
func (l *Ledger) earlyPeriods(s *sums) []string {
	if s.everyPeriod || !slices.ContainsFunc(s.windows, Window.isCumulative) {
		return nil
	}
	early := l.postingPeriods()
	for _, w := range s.windows {
		inside := setOf(periodIDs(w.Periods))
		early = slices.DeleteFunc(early, func(p catalog.Period) bool { return inside[p.ID] != w.isCumulative() })
	}
	return periodIDs(early)
}

// stretchOf counts the days that a document's date has reached.
func stretchOf(days []time.Time) string {
	var expression strings.Builder
	expression.WriteString("CASE")
	for i, day := range days {
		fmt.Fprintf(&expression, " WHEN t.trandate < %s THEN %d", sqlDay(day), i)
	}
	return fmt.Sprintf("%s ELSE %d END", expression.String(), len(days))
}

// decodeSums reads the rows once, however many requests share them. It drops statistical accounts.
func (l *Ledger) decodeSums(s *sums) error {
	if s.read.err != nil || s.decoded {
		return s.read.err
	}
	periods := setOf(periodIDs(l.Calendar.Periods))
	s.entries = make([]entry, 0, s.read.rows())
	for row := range s.read.records {
		e := entry{
			subsidiary: row.text("subsidiary"), book: row.text("accountingbook"), account: row.text("account"), period: row.text("posted_in"),
			segments: s.labels.place(row, s.segments), lines: row.count("line_count"),
		}
		account, known := l.accounts[e.account]
		switch {
		case !known:
			return s.read.unlisted(l.Chart.List, e.account)
		case account.Type.Category() == model.NonPosting:
			continue
		case !periods[e.period]:
			return s.read.unlisted(l.Calendar.List, e.period)
		}
		if stretch := min(row.count("stretch"), len(s.days)); stretch > 0 {
			e.dated = s.days[stretch-1]
		}
		var err error
		if e.amount, err = row.money("total"); err != nil {
			return err
		}
		s.entries = append(s.entries, e)
	}
	s.decoded = true
	return nil
}

func (r *read) rows() (count int) {
	for _, reply := range r.replies {
		count += reply.Rows.Len()
	}
	return count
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
