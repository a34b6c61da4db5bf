package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/table"
)

// facts are the rows of a profile: a fact, its value and how it is known.
type facts [][]string

// add enters a fact. One without a value is unknown, whatever its basis would be.
func (f *facts) add(fact, value string, basis catalog.Basis) {
	if value == "" {
		basis = catalog.Unknown
	}
	*f = append(*f, []string{fact, value, string(basis)})
}

func (l lookup) profile(ctx context.Context) (*table.Table, error) {
	profile, err := l.cache.Profile(ctx)
	if err != nil {
		return nil, err
	}
	status, err := l.cache.Status(ctx)
	if err != nil {
		return nil, err
	}
	standings := map[catalog.Section]catalog.Standing{}
	for _, standing := range status {
		standings[standing.Section] = standing
	}
	var f facts
	f.addCalendar(profile.Calendar)
	f.addBooks(profile.Books, standings[catalog.Books].Cached())
	f.addCurrencies(profile.Currencies)
	f.addApprovals(profile)
	for _, s := range profile.Subsidiaries {
		f.add(fmt.Sprint(s.Kind, " ", s.ID), s.Name, nameBasis(s))
		f.add("currency of "+s.ID, s.Currency, s.CurrencyBasis)
	}
	if len(profile.Subsidiaries) == 0 && standings[catalog.Subsidiaries].Cached() {
		f.add("subsidiaries", "none", catalog.Known)
		f.add("base currency", profile.SoleCurrency, catalog.Inferred)
	}
	f.addLocks(profile.Calendar)
	f.addBudgetCategories(profile.BudgetCategories)
	for _, section := range []catalog.Section{catalog.Accounts, catalog.Departments, catalog.Classes, catalog.Locations} {
		if standings[section].Cached() {
			f.add(string(section), strconv.Itoa(standings[section].Count), catalog.Known)
		}
	}
	f.addFindings(profile.Findings)
	f.add("account id", profile.Identity.AccountID, catalog.Known)
	f.add("environment", profile.Identity.Environment, catalog.Known)

	answer := table.OfText([]string{"fact", "value", "basis"}, f...)
	answer.Notes = slices.Concat(l.profileGaps(standings), l.limits(status))
	return answer, nil
}

func (l lookup) profileGaps(standings map[catalog.Section]catalog.Standing) (notes []string) {
	var missing []string
	for _, section := range profileSections() {
		notes = append(notes, l.staleness(standings[section])...)
		if standings[section].State == catalog.Missing {
			missing = append(missing, string(section))
		}
	}
	if missing != nil {
		notes = append(notes, fmt.Sprintf("Not cached yet: %s. %s gives the calls.", strings.Join(missing, ", "), l.cache.HowToPlan()))
	}
	return notes
}

func profileSections() []catalog.Section {
	return []catalog.Section{
		catalog.Subsidiaries, catalog.Books, catalog.Periods, catalog.Currencies, catalog.BaseCurrencies, catalog.Approvals,
		catalog.BookDetails, catalog.BudgetCategories, catalog.Session,
	}
}

// nameBasis doubts a subsidiary's row only where it claims more than the name.
func nameBasis(s catalog.Subsidiary) catalog.Basis {
	if s.Kind == catalog.Elimination {
		return s.KindBasis
	}
	return catalog.Known
}

func (f *facts) addCalendar(calendar catalog.Calendar) {
	f.add("fiscal year starts", strings.Join(calendar.FiscalYearStarts(time.Now()), ", "), catalog.Known)
	var open, closed string
	if calendar.Cached() && !calendar.Inferred() {
		open, closed = "none", "none"
	}
	const few = 3
	var names []string
	for _, period := range calendar.Open() {
		names = append(names, period.Name)
	}
	if len(names) > few {
		open = fmt.Sprintf("%s, and %d more up to %s", strings.Join(names[:few], ", "), len(names)-few, names[len(names)-1])
	} else if names != nil {
		open = strings.Join(names, ", ")
	}
	if period, ok := calendar.LastClosed(); ok {
		closed = period.Name
	}
	f.add("open periods", open, catalog.Known)
	f.add("last closed period", closed, catalog.Known)
	if calendar.Inferred() {
		f.add("periods with postings", calendar.Periods[0].Name+" to "+calendar.Periods[len(calendar.Periods)-1].Name, catalog.Inferred)
	}
}

// addFindings only counts what held, so that the profile stays short.
func (f *facts) addFindings(findings catalog.Findings) {
	names := map[catalog.Verdict][]string{}
	for _, finding := range findings {
		names[finding.Verdict] = append(names[finding.Verdict], finding.Assumption)
	}
	if held := len(names[catalog.Held]); held > 0 {
		f.add("assumptions held", strconv.Itoa(held), catalog.Known)
	}
	for _, name := range names[catalog.Disproved] {
		f.add("assumption "+name, string(catalog.Disproved), catalog.Known)
	}
	for _, name := range names[catalog.Untold] {
		f.add("assumption "+name, string(catalog.Untold), catalog.Unknown)
	}
	for _, rule := range findings.RulesOff() {
		f.add("rule "+rule, "off, unless a setting names it", catalog.Known)
	}
}

func (f *facts) addLocks(calendar catalog.Calendar) {
	for _, period := range calendar.Locked() {
		f.add("locked in "+period.Name, period.Locks.String(), catalog.Known)
	}
}

func (f *facts) addBooks(books []catalog.Book, cached bool) {
	for _, book := range books {
		f.add("book "+book.ID, book.Name, catalog.Known)
		if book.AdjustmentOnly {
			f.add("book "+book.ID+" only adjusts book", book.Base, catalog.Known)
		}
	}
	switch {
	case len(books) > 0:
	case cached:
		f.add("books", "none listed, so only the primary", catalog.Inferred)
	default:
		f.add("books", "", catalog.Unknown)
	}
}

func (f *facts) addCurrencies(currencies []catalog.Currency) {
	var names []string
	for _, currency := range currencies {
		names = append(names, currency.Name)
	}
	f.add("currencies", strings.Join(names, ", "), catalog.Known)
}

func (f *facts) addApprovals(profile catalog.Profile) {
	approvals := strings.Join(profile.WithApprovals(), ", ")
	if profile.Approvals.Cached() {
		approvals = cmp.Or(approvals, "none")
	}
	f.add("types with approvals", approvals, catalog.Inferred)
}

func (f *facts) addBudgetCategories(categories []catalog.BudgetCategory) {
	for _, category := range categories {
		f.add("budget category "+category.ID, category.Name, catalog.Known)
		f.add("scope of budget category "+category.ID, string(category.Scope), catalog.Inferred)
	}
}
