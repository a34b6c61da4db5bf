package ledger

import (
	"context"
	"fmt"
	"slices"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/netsuite/model"
)

// rates are the consolidated exchange rates into some parents, for some books and periods.
type rates struct {
	parents, books, periods []string
	closed                  bool

	read   *read
	stored map[rateKey]map[catalog.RateType]udecimal.Decimal
}

type rateKey struct{ from, to, book, period string }

// askRates adds the rates for a window to the next batch's one query of them. It takes
// a year more on each side, for documents that are dated in the window and posted outside it.
func (l *Ledger) askRates(parent string, books []string, windows []Window) *rates {
	if l.nextRates == nil {
		l.nextRates = &rates{closed: true}
	}
	r := l.nextRates
	r.parents, r.books = append(r.parents, parent), append(r.books, books...)
	for _, w := range windows {
		r.closed = r.closed && w.isClosed()
		wider := Window{To: w.To.AddDate(1, 0, 0)}
		if !w.isCumulative() {
			wider.From = w.From.AddDate(-1, 0, 0)
		}
		r.periods = append(r.periods, periodIDs(slices.Concat(w.Periods, l.periodsOver(wider)))...)
	}
	return r
}

func (r *rates) query() query {
	q := query{
		purpose: "consolidated exchange rates", tables: []string{"consolidatedexchangerate"}, from: "consolidatedexchangerate r",
		where: []string{oneOf("r.tosubsidiary", r.parents), oneOf("r.accountingbook", r.books), oneOf("r.postingperiod", r.periods)},
		cuts:  []cut{cutOn("r.postingperiod", r.periods)}, closed: r.closed,
	}
	for _, name := range []string{"fromsubsidiary", "tosubsidiary", "accountingbook", "postingperiod", "currentrate", "averagerate", "historicalrate"} {
		q.keys = append(q.keys, field{"r." + name, name})
	}
	return q
}

// loadRates reads the rates, and fetches those of any period that the entries have beyond them.
func (l *Ledger) loadRates(ctx context.Context, r *rates, entries []entry) error {
	if r.stored == nil {
		if err := r.decode(r.read); err != nil {
			return err
		}
	}
	more, known := rates{parents: r.parents, books: r.books}, resolve.IDSet(r.periods)
	for _, e := range entries {
		if !known[e.period] {
			known[e.period] = true
			more.periods = append(more.periods, e.period)
		}
	}
	if more.periods == nil {
		return nil
	}
	read := l.ask(more.query())
	if err := l.fetch(ctx); err != nil {
		return err
	}
	r.periods = append(r.periods, more.periods...)
	return r.decode(read)
}

func (r *rates) decode(read *read) error {
	if read.err != nil {
		return read.err
	}
	if r.stored == nil {
		r.stored = map[rateKey]map[catalog.RateType]udecimal.Decimal{}
	}
	columns := map[catalog.RateType]string{catalog.CurrentRate: "currentrate", catalog.AverageRate: "averagerate", catalog.HistoricalRate: "historicalrate"}
	for row := range read.records {
		byType := map[catalog.RateType]udecimal.Decimal{}
		for kind, column := range columns {
			rate, err := row.number(column)
			if err != nil {
				return err
			}
			byType[kind] = rate
		}
		r.stored[rateKey{row.text("fromsubsidiary"), row.text("tosubsidiary"), row.text("accountingbook"), row.text("postingperiod")}] = byType
	}
	return nil
}

// rateTypeOf goes by the account's own setting, and for want of one by NetSuite's usual.
func rateTypeOf(account catalog.Account) catalog.RateType {
	switch {
	case slices.Contains([]catalog.RateType{catalog.CurrentRate, catalog.AverageRate, catalog.HistoricalRate}, account.Rate):
		return account.Rate
	case isProfitOrLoss(account):
		return catalog.AverageRate
	case account.Type.Category() == model.Equity:
		return catalog.HistoricalRate
	}
	return catalog.CurrentRate
}

// translator turns subsidiaries' amounts into a parent's currency. A nil one leaves them as they are.
type translator struct {
	rates  *rates
	parent catalog.Subsidiary
	book   string
	// foreign are the subsidiaries whose currency is not the parent's.
	foreign map[string]bool
	// unset collects the rates that were used though they look as if nobody had set them.
	unset map[rateKey]bool
}

func (l *Ledger) translatorInto(parent catalog.Subsidiary, book string, r *rates) *translator {
	t := &translator{rates: r, parent: parent, book: book, foreign: map[string]bool{}, unset: map[rateKey]bool{}}
	for _, s := range l.Subsidiaries {
		t.foreign[s.ID] = s.Currency != parent.Currency
	}
	return t
}

// rate is 1 where none was set, as in NetSuite.
func (t *translator) rate(from, period string, kind catalog.RateType) udecimal.Decimal {
	if t == nil || from == t.parent.ID {
		return udecimal.One
	}
	key := rateKey{from, t.parent.ID, t.book, period}
	rate := t.rates.stored[key][kind]
	if rate.IsZero() {
		rate = udecimal.One
	}
	if t.foreign[from] && rate.Equal(udecimal.One) {
		t.unset[key] = true
	}
	return rate
}

// unsetRates words the rates that a translator took as 1, if there were any.
func (l *Ledger) unsetRates(t *translator) []string {
	if t == nil || len(t.unset) == 0 {
		return nil
	}
	var places []string
	for _, period := range l.postingPeriods() {
		for _, s := range l.Subsidiaries {
			if t.unset[rateKey{s.ID, t.parent.ID, t.book, period.ID}] {
				places = append(places, shortName(s.Name)+" in "+period.Name)
			}
		}
	}
	return []string{fmt.Sprintf("A consolidated rate between different currencies is 1, so it looks unset: %s.", listOf(places))}
}
