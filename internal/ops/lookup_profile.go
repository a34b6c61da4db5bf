package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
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
	var f facts
	f.addCalendar(profile.Calendar)
	books, err := l.cache.Load(ctx, catalog.Books)
	if err != nil {
		return nil, err
	}
	f.addList("book", books)
	f.add("currencies", strings.Join(namesOf(profile.Currencies), ", "), catalog.Known)
	approvals := strings.Join(profile.WithApprovals(), ", ")
	if profile.Approvals.Cached() {
		approvals = cmp.Or(approvals, "none")
	}
	f.add("types with approvals", approvals, catalog.Inferred)
	for _, s := range profile.Subsidiaries {
		f.addSubsidiary(s)
	}

	answer := table.OfText([]string{"fact", "value", "basis"}, f...)
	var missing []string
	for _, standing := range status {
		if slices.Contains(profileSections(), standing.Section) {
			answer.Notes = append(answer.Notes, l.staleness(standing.List)...)
			if standing.State == catalog.Missing {
				missing = append(missing, string(standing.Section))
			}
		}
	}
	if missing != nil {
		answer.Notes = append(answer.Notes, fmt.Sprintf("Not cached yet: %s. %s gives the calls.", strings.Join(missing, ", "), l.voice.Plan()))
	}
	return answer, nil
}

func profileSections() []catalog.Section {
	return []catalog.Section{catalog.Subsidiaries, catalog.BaseCurrencies, catalog.Books, catalog.Currencies, catalog.Periods, catalog.Approvals}
}

func namesOf(list []catalog.Currency) (names []string) {
	for _, entry := range list {
		names = append(names, entry.Name)
	}
	return names
}

func (f *facts) addCalendar(calendar catalog.Calendar) {
	f.add("fiscal year starts", strings.Join(calendar.FiscalYearStarts(time.Now()), ", "), catalog.Known)
	var open, closed string
	if calendar.Cached() {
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
}

func (f *facts) addList(noun string, list catalog.List) {
	for _, entry := range list.Entries() {
		f.add(noun+" "+entry.ID, entry.Name, catalog.Known)
	}
	switch {
	case !list.Cached():
		f.add(noun+"s", "", catalog.Unknown)
	case list.Count == 0:
		f.add(noun+"s", "none listed, so only the primary", catalog.Inferred)
	}
}

func (f *facts) addSubsidiary(s catalog.Subsidiary) {
	basis := catalog.Known
	if s.Kind == catalog.Elimination {
		basis = catalog.Inferred
	}
	f.add(fmt.Sprint(s.Kind, " ", s.ID), s.Name, basis)
	f.add("currency of "+s.ID, s.Currency, s.CurrencyBasis)
}
