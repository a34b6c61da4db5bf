package catalog

import (
	"context"
	"slices"
	"strings"
	"time"
)

// Basis says how a fact of the profile is known.
type Basis string

// Known is what the account said; Inferred is what nsx made of names or transactions.
const (
	Known    Basis = "known"
	Inferred Basis = "inferred"
	Unknown  Basis = "unknown"
)

// SubsidiaryKind tells the entities that trade from those that only report.
type SubsidiaryKind string

// An elimination subsidiary is recognised by its name alone.
const (
	Operating    SubsidiaryKind = "subsidiary"
	Elimination  SubsidiaryKind = "elimination"
	Consolidated SubsidiaryKind = "consolidated"
)

// Subsidiary is a subsidiary or a consolidated view of several.
type Subsidiary struct {
	ID, Name string
	Kind     SubsidiaryKind
	// Currency is the base currency as the account names it, which need not be an ISO code.
	Currency      string
	CurrencyBasis Basis
	Parent        string
}

// Subsidiaries returns the cached subsidiaries with their base currencies.
func (c Cache) Subsidiaries(ctx context.Context) ([]Subsidiary, error) {
	list, err := c.Load(ctx, Subsidiaries)
	if err != nil {
		return nil, err
	}
	bases, err := c.Load(ctx, BaseCurrencies)
	base, idByName := map[string]Entry{}, map[string]string{}
	for _, entry := range bases.Entries() {
		base[entry.ID] = entry
	}
	entries := list.Entries()
	for _, entry := range entries {
		idByName[entry.Name] = entry.ID
	}
	var all []Subsidiary
	for _, entry := range entries {
		s, own := Subsidiary{ID: entry.ID, Name: entry.Name, Kind: Operating, CurrencyBasis: Known}, base[entry.ID]
		s.Parent = own.Detail
		switch {
		case strings.HasPrefix(entry.ID, "-"):
			// A view reports in the currency of the subsidiary that it is named after.
			s.Kind, s.CurrencyBasis, own = Consolidated, Inferred, base[idByName[strings.TrimSuffix(entry.Name, " (Consolidated)")]]
		case strings.Contains(strings.ToLower(entry.Name), "elimination"):
			s.Kind = Elimination
		}
		if s.Currency = own.Name; s.Currency == "" {
			s.CurrencyBasis = Unknown
		} else if own.Is(atPar) {
			s.CurrencyBasis = Inferred
		}
		all = append(all, s)
	}
	return all, err
}

// Profile is what someone must know of an account before asking it anything.
type Profile struct {
	Subsidiaries []Subsidiary
	Books        List
	Currencies   List
	Calendar     Calendar
	Approvals    List
}

// Profile returns as much of the profile as is cached.
func (c Cache) Profile(ctx context.Context) (p Profile, err error) {
	if p.Subsidiaries, err = c.Subsidiaries(ctx); err != nil {
		return p, err
	}
	for section, list := range map[Section]*List{Books: &p.Books, Currencies: &p.Currencies, Approvals: &p.Approvals} {
		if *list, err = c.Load(ctx, section); err != nil {
			return p, err
		}
	}
	p.Calendar, err = c.Calendar(ctx)
	return p, err
}

// WithApprovals lists the transaction types that had an approval status in the past year.
func (p Profile) WithApprovals() []string {
	var types []string
	for _, entry := range p.Approvals.Entries() {
		if entry.Is(Approved) {
			types = append(types, entry.ID)
		}
	}
	return types
}

// FiscalYearStarts lists the days on which the fiscal year begins, such as "1
// April". There are several if subsidiaries keep different calendars. A start
// that the account has given up does not count.
func (c Calendar) FiscalYearStarts(today time.Time) []string {
	years := slices.DeleteFunc(slices.Clone(c.Periods), func(p Period) bool { return p.Span != Year })
	if len(years) == 0 {
		return nil
	}
	current := slices.DeleteFunc(slices.Clone(years), func(p Period) bool { return !p.Holds(today.UTC().Truncate(day)) })
	if len(current) == 0 {
		current = years[len(years)-1:]
	}
	var starts []string
	for _, year := range current {
		if start := year.From.Format("2 January"); !slices.Contains(starts, start) {
			starts = append(starts, start)
		}
	}
	return starts
}

// Open returns the open periods, earliest first. Accounts create them years ahead.
func (c Calendar) Open() []Period {
	return slices.DeleteFunc(slices.Clone(c.Periods), func(p Period) bool { return !p.Open() })
}

// LastClosed returns the latest ordinary period that is closed.
func (c Calendar) LastClosed() (Period, bool) {
	for _, period := range slices.Backward(c.Periods) {
		if period.Span == Month && period.Closed {
			return period, true
		}
	}
	return Period{}, false
}
