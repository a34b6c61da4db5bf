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
	// everyPeriod is set if each period's amounts may take a rate of their own.
	everyPeriod bool
	segments    []resolve.Dimension
	filters     []resolve.Filter

	read *read
	// days divide the dates into stretches.
	days    []time.Time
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
	// isProfit and rate are its account's, kept here as every pass over the entries needs them.
	isProfit bool
	rate     catalog.RateType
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

func (l *Ledger) sumsQuery(s *sums) query {
	q := l.postings("ledger totals", s.subsidiaries, s.books, s.segments, s.filters)
	var periods []string
	span := s.windows[0]
	q.closed = true
	for _, w := range s.windows {
		if !w.ByDate {
			periods = append(periods, periodIDs(w.Periods)...)
		}
		span.From, span.To = resolve.Earlier(span.From, w.From), resolve.Later(span.To, w.To)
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

	account, period := l.foldEarly(&q, s)
	if l.hasSubsidiaries() {
		q.keys = append(q.keys, field{"tl.subsidiary", "subsidiary"})
	}
	q.keys = append(q.keys, field{"tal.accountingbook", "accountingbook"}, field{account, "account"},
		field{period, "posted_in"}, field{stretchOf(s.days), "stretch"})
	for _, segment := range s.segments {
		q.keys = append(q.keys, segmentFields(segment, ledgerColumn(segment))...)
	}
	q.totals = []field{{"SUM(tal.amount)", "total"}, {"COUNT(*)", "line_count"}}
	q.cuts = l.ledgerCuts(span, s.subsidiaries, s.accounts)
	return q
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
	periods := resolve.IDSet(periodIDs(l.Calendar.Periods))
	type traits struct {
		isCounted, isProfit bool
		rate                catalog.RateType
	}
	accounts := make(map[string]traits, len(l.accounts))
	for id, account := range l.accounts {
		accounts[id] = traits{account.Type.Category() != model.NonPosting, isProfitOrLoss(account), rateTypeOf(account)}
	}
	s.entries = make([]entry, 0, s.read.rows())
	for row := range s.read.records {
		e := entry{
			subsidiary: row.text("subsidiary"), book: row.text("accountingbook"), account: row.text("account"), period: row.text("posted_in"),
			segments: s.labels.place(row, s.segments), lines: row.count("line_count"),
		}
		account, known := accounts[e.account]
		e.isProfit, e.rate = account.isProfit, account.rate
		switch {
		case !known:
			return s.read.unlisted(l.Chart.List, e.account)
		case !account.isCounted:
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
