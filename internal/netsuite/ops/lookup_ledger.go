package ops

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/table"
)

// said is blank for a flag that the account did not give.
func said(entry catalog.Entry, flag catalog.Flag) string {
	if !entry.Is(flag) && !entry.IsNot(flag) {
		return ""
	}
	return strconv.FormatBool(entry.Is(flag))
}

func showAccounts(hits []catalog.Entry) *table.Table {
	return listing(hits, func(e catalog.Entry) []string {
		a := catalog.AccountOf(e)
		return []string{
			a.ID, a.Number, a.Name, string(a.Type), a.Parent, string(a.Rate),
			said(e, catalog.Summary), said(e, catalog.Inactive), said(e, catalog.Eliminate), a.Special, a.FullName,
		}
	}, "id", "number", "name", "type", "parent", "rate", "summary", "inactive", "eliminate", "special", "full_name")
}

func showSegments(hits []catalog.Entry) *table.Table {
	return listing(hits, func(e catalog.Entry) []string {
		s := catalog.SegmentOf(e)
		return []string{s.ID, s.Name, s.Parent, said(e, catalog.Inactive), s.FullName}
	}, "id", "name", "parent", "inactive", "full_name")
}

func showBudgetCategories(hits []catalog.Entry) *table.Table {
	answer := listing(hits, func(e catalog.Entry) []string { return []string{e.ID, e.Name, e.Type} }, "id", "name", "scope")
	if len(hits) > 0 {
		answer.Notes = []string{"Categories are rival budgets: pick one, and never add them. A global one is in the root subsidiary's currency, " +
			"a local one in each subsidiary's own. The scope is inferred from budgetcategory.budgettype."}
	}
	return answer
}

// ofHits returns the items that a search found, in its order.
func ofHits[T any](items []T, id func(T) string, hits []catalog.Entry) []T {
	byID := map[string]T{}
	for _, item := range items {
		byID[id(item)] = item
	}
	found := make([]T, len(hits))
	for i, hit := range hits {
		found[i] = byID[hit.ID]
	}
	return found
}

func (l lookup) showCurrencies(ctx context.Context, hits []catalog.Entry) (*table.Table, error) {
	all, err := l.cache.Currencies(ctx)
	found := ofHits(all, func(c catalog.Currency) string { return c.ID }, hits)
	return listing(found, func(c catalog.Currency) []string { return []string{c.ID, c.Name, c.Code} }, "id", "name", "code"), err
}

func (l lookup) showBooks(ctx context.Context, hits []catalog.Entry) (*table.Table, error) {
	all, err := l.cache.Books(ctx)
	found := ofHits(all, func(b catalog.Book) string { return b.ID }, hits)
	return listing(found, func(b catalog.Book) []string {
		return []string{b.ID, b.Name, b.Kind(), string(b.Basis), b.Base}
	}, "id", "name", "kind", "kind_is", "base_book"), err
}

func (l lookup) showSubsidiaries(ctx context.Context, hits []catalog.Entry) (*table.Table, error) {
	all, err := l.cache.Subsidiaries(ctx)
	if err != nil {
		return nil, err
	}
	found := ofHits(all, func(s catalog.Subsidiary) string { return s.ID }, hits)
	answer := listing(found, func(s catalog.Subsidiary) []string {
		return []string{s.ID, s.Name, string(s.Kind), s.Currency, string(s.CurrencyBasis), s.Parent, string(s.KindBasis), s.Consolidates}
	}, "id", "name", "kind", "currency", "currency_is", "parent", "kind_is", "consolidates")
	bases, err := l.cache.Standing(ctx, catalog.Key{Section: catalog.BaseCurrencies})
	answer.Notes = l.caveats(bases)
	if bases.State == catalog.Missing && len(all) > 0 {
		answer.Notes = append(answer.Notes, fmt.Sprintf("For the currencies, %s.", l.cache.HowToFetch(bases.Key)))
	}
	return answer, err
}

// showPeriods lists the latest first, since a long calendar is cut at its end.
func (l lookup) showPeriods(ctx context.Context, hits []catalog.Entry) (*table.Table, error) {
	calendar, err := l.cache.Calendar(ctx)
	hit := map[string]bool{}
	for _, entry := range hits {
		hit[entry.ID] = true
	}
	var notes []string
	onlyOpen, basis := l.Open, catalog.Known
	if calendar.Inferred() {
		onlyOpen, basis = false, catalog.Inferred
		notes = []string{"These periods are inferred from postings: their days are a guess, one without postings is missing, and only the user can say which are open."}
	}
	periods := slices.DeleteFunc(calendar.Periods, func(p catalog.Period) bool { return !hit[p.ID] || onlyOpen && !p.Open() })
	if !onlyOpen {
		slices.Reverse(periods)
	}
	if l.Limit > 0 {
		periods = periods[:min(l.Limit, len(periods))]
	}
	answer := listing(periods, func(p catalog.Period) []string {
		return []string{p.ID, p.Name, string(p.Span), dayOrBlank(p.From), dayOrBlank(p.To), periodStatus(p), locksOf(p), p.Quarter, p.Year, string(basis)}
	}, "id", "name", "span", "from", "to", "status", "locks", "quarter_id", "year_id", "basis")
	answer.Notes = notes
	return answer, err
}

func dayOrBlank(day time.Time) string {
	if day.IsZero() {
		return ""
	}
	return day.Format(time.DateOnly)
}

func periodStatus(p catalog.Period) string {
	switch {
	case p.Inferred:
		return "unknown"
	case p.Closed:
		return "closed"
	case !p.Posting():
		return ""
	case p.Locks.All:
		return "locked"
	}
	return "open"
}

func locksOf(p catalog.Period) string {
	switch {
	case p.Closed, !p.Posting():
		return ""
	case !p.Locks.Known:
		return "unknown"
	}
	return p.Locks.String()
}
