package ledger

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/netsuite/model"
)

// Scope is a request with its words resolved.
type Scope struct {
	Request Request
	Window  Window
	// Accounts is empty if the request names none.
	Accounts resolve.AccountSet
	Company  resolve.Company
	// Each is set where the subsidiaries stand side by side, each in its own currency.
	Each bool
	Book catalog.Book
	By   []resolve.Dimension
	// Filters are on segments. One on accounts or subsidiaries has narrowed those instead.
	Filters []resolve.Filter
	Compare Comparison
	// Currency is that of every amount. It is "" if they have several, or it is not known.
	Currency string
	// Against names what the figures are compared with, once that is known.
	Against string
	// Notes say how words were read.
	Notes []string

	view view
	// firstMonth picks the company's fiscal calendar, where there is a choice.
	firstMonth time.Month
	// narrowed names the filter on subsidiaries, if there is one.
	narrowed string
	// atEnd is set if the figures are as of the window's end.
	atEnd bool
	// isUndated is set for open or named documents, whatever their dates.
	isUndated bool
}

func (l *Ledger) scopeOf(ctx context.Context, request Request) (s Scope, err error) {
	s.Request = request
	if s.view, s.Compare, err = request.checked(); err != nil {
		return s, err
	}
	if s.By, err = resolve.By(request.By, s.view.by...); err != nil {
		return s, err
	}
	if len(only(s.By, periodDimensions())) > 1 {
		return s, usagef("by takes one of month, quarter and year")
	}
	conditions, err := resolve.Where(request.Where, s.view.where...)
	if err != nil {
		return s, err
	}
	if conditions, err = s.Request.absorb(conditions); err != nil {
		return s, err
	}
	if s.Company, err = resolve.Subsidiary(l.Subsidiaries, s.Request.Subsidiary); err != nil {
		return s, err
	}
	if s.firstMonth, err = l.firstMonthOf(ctx, s.Company.Subsidiary); err != nil {
		return s, err
	}
	l.calendar.FirstMonth = s.firstMonth
	if s.Window, err = l.windowOf(s.Request.Period, s.view); err != nil {
		return s, l.orStale(err, l.Calendar.List)
	}
	if len(s.Request.Accounts) > 0 && len(l.Chart.Accounts) == 0 {
		return s, &RefusedError{catalog.CannotRead("account", "") + " The statements can still be asked for."}
	}
	if s.Accounts, err = resolve.Accounts(l.Chart, s.Request.Accounts); err != nil {
		return s, l.orStale(err, l.Chart.List)
	}
	if s.Book, err = resolve.Book(l.Books, request.Book); err != nil {
		return s, err
	}
	for _, condition := range conditions {
		if err := l.narrow(ctx, &s, condition); err != nil {
			return s, err
		}
	}
	s.Each = s.Company.Consolidated && s.Request.Subsidiary == "" && slices.Contains(s.By, resolve.Sub)
	s.Currency = l.currencyCode(cmp.Or(s.Company.Subsidiary.Currency, l.SoleCurrency))
	if s.Each && l.hasForeign(s.Company) {
		s.Currency = ""
	}
	s.Notes = slices.Concat(s.Window.Notes, s.Accounts.Notes, s.Company.Notes, s.Notes)
	if periods := s.Window.Periods; s.Compare != "" && s.Window.From.Before(l.Today) && len(periods) > 0 && periods[len(periods)-1].From.After(l.Today) {
		s.Notes = append(s.Notes, "Some of these months have not begun; ytd or qtd compares only those that have.")
	}
	if !s.Book.Primary && !s.Book.AdjustmentOnly {
		s.Notes = append(s.Notes, "The currency is that of the primary book; a secondary book can have another.")
	}
	return s, nil
}

// orStale blames a list that has been cached for a while for a name that it lacks.
func (l *Ledger) orStale(err error, list catalog.List) error {
	if failure, ok := errors.AsType[*resolve.Error](err); ok && failure.Unknown && list.Cached() && time.Since(list.Fetched) > time.Hour {
		return &StaleError{list.Section, err}
	}
	return err
}

// absorb moves into the request's own arguments what a condition says in their place.
func (r *Request) absorb(conditions []resolve.Condition) (rest []resolve.Condition, err error) {
	for _, c := range conditions {
		isOne := !c.Not && len(c.Values) == 1
		isPeriod := slices.Contains(periodDimensions(), c.Dimension)
		switch {
		case isPeriod && isOne && r.Period == "":
			r.Period = c.Values[0]
		case isPeriod:
			return nil, usagef("give one period or range, as period or in where; by month shows its parts")
		case c.Dimension == resolve.Sub && isOne && r.Subsidiary == "":
			r.Subsidiary = c.Values[0]
		default:
			rest = append(rest, c)
		}
	}
	return rest, nil
}

func (l *Ledger) windowOf(words string, v view) (Window, error) {
	tries := v.periods
	if strings.TrimSpace(words) != "" {
		tries = []string{words}
	}
	var span resolve.Span
	var err error
	for _, words := range tries {
		if span, err = l.calendar.Span(words); err == nil {
			break
		}
	}
	return Window(span), err
}

func (l *Ledger) narrow(ctx context.Context, s *Scope, c resolve.Condition) (err error) {
	var filter resolve.Filter
	switch c.Dimension {
	case resolve.Account:
		if filter, err = resolve.AccountsIn(l.Chart, c); err == nil {
			return l.narrowAccounts(s, filter)
		}
	case resolve.Sub:
		if filter, err = resolve.Subsidiaries(l.Subsidiaries, c); err == nil {
			return s.narrowSubsidiaries(filter)
		}
	case resolve.Currency:
		filter, err = resolve.Currencies(l.Currencies, c)
	case resolve.Department, resolve.Class, resolve.Location:
		filter, err = resolve.Segments(l.Segments[c.Dimension], c)
		err = l.orStale(err, l.Segments[c.Dimension].List)
	default:
		filter, err = l.named(ctx, c)
	}
	s.Filters, s.Notes = append(s.Filters, filter), append(s.Notes, filter.Notes...)
	return err
}

func (l *Ledger) narrowAccounts(s *Scope, filter resolve.Filter) error {
	if s.Accounts.Accounts == nil {
		s.Accounts.Accounts, s.Accounts.Name = l.postingAccounts(), filter.Name
	} else {
		s.Accounts.Name += ", " + filter.Name
	}
	named := resolve.IDSet(filter.IDs)
	s.Accounts.Accounts = slices.DeleteFunc(slices.Clone(s.Accounts.Accounts), func(a catalog.Account) bool { return named[a.ID] == filter.Not })
	if len(s.Accounts.Accounts) == 0 {
		return usagef("no account is left after %s", filter.Name)
	}
	return nil
}

func (s *Scope) narrowSubsidiaries(filter resolve.Filter) error {
	named := resolve.IDSet(filter.IDs)
	s.Company.Members = slices.DeleteFunc(slices.Clone(s.Company.Members), func(m catalog.Subsidiary) bool { return named[m.ID] == filter.Not })
	s.narrowed = strings.TrimPrefix(s.narrowed+", "+filter.Name, ", ")
	if len(s.Company.Members) == 0 {
		return usagef("no subsidiary of %s is left after %s", s.Company.Name, filter.Name)
	}
	return nil
}

func (l *Ledger) postingAccounts() []catalog.Account {
	return slices.DeleteFunc(slices.Clone(l.Chart.Accounts), func(a catalog.Account) bool { return a.Type.Category() == model.NonPosting })
}

// hasForeign reports whether any member may keep another currency than the company's.
func (l *Ledger) hasForeign(company resolve.Company) bool {
	return slices.ContainsFunc(company.Members, func(m catalog.Subsidiary) bool {
		return m.ID != company.Subsidiary.ID && (m.Currency != company.Subsidiary.Currency || m.Currency == "")
	})
}

// currencyOf is the currency in which an answer gives a subsidiary's amounts.
func (l *Ledger) currencyOf(s Scope, subsidiary string) string {
	if member, found := l.Subsidiaries.Find(subsidiary); found && s.Each {
		return cmp.Or(l.currencyCode(member.Currency), "currency of subsidiary "+member.ID)
	}
	return s.Currency
}

func (s Scope) memberIDs() []string {
	var ids []string
	for _, member := range s.Company.Members {
		ids = append(ids, member.ID)
	}
	return ids
}

// isFiltered reports whether the figures are of a part that no report can be asked for.
func (s Scope) isFiltered() bool { return len(s.Filters) > 0 || s.narrowed != "" }

func (s Scope) subject() string {
	if s.Accounts.Name == "" {
		return s.view.title
	}
	return s.view.title + ": " + s.Accounts.Name
}

// bounds words all of the scope but its subject.
func (s Scope) bounds() []string {
	var bounds []string
	for _, filter := range s.Filters {
		bounds = append(bounds, filter.Name)
	}
	book := s.Book.Name
	if s.Book.Primary {
		book = "primary book"
	} else if s.Book.AdjustmentOnly && s.Book.Base != "" {
		book += " with its base book"
	}
	company, currency := s.Company.Name, cmp.Or(s.Currency, "base currency")
	if s.Each {
		company, currency = "each subsidiary", cmp.Or(s.Currency, "each in its own currency")
	}
	bounds = append(bounds, s.when(), company, s.narrowed, book, currency)
	return slices.DeleteFunc(bounds, func(bound string) bool { return bound == "" })
}

func (s Scope) when() string {
	if s.isUndated {
		return "any date"
	}
	when := s.Window.Name
	if s.atEnd && !s.Window.OneDay && len(only(s.By, periodDimensions())) == 0 {
		when = "end of " + when
	}
	when += ", " + s.Window.span().State()
	if s.Window.ByDate {
		when += ", by date"
	} else if s.view.name == documentsName {
		when += ", by posting period" // a reader takes documents to go by their dates
	}
	if s.Against != "" {
		when += ", against " + s.Against
	}
	return when
}
