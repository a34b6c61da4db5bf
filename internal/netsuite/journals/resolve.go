package journals

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger"
	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/netsuite/model"
	"nsx/internal/netsuite/writes"
	"nsx/internal/sheet"
)

// Sections lists the parts of the catalog that the sheet's words need.
func (s *Sheet) Sections() []catalog.Section {
	sections := []catalog.Section{catalog.Subsidiaries, catalog.BaseCurrencies, catalog.Currencies, catalog.BookDetails, catalog.Periods, catalog.Accounts}
	for _, segment := range []struct {
		field   field
		section catalog.Section
	}{{department, catalog.Departments}, {class, catalog.Classes}, {location, catalog.Locations}} {
		if s.has(segment.field) {
			sections = append(sections, segment.section)
		}
	}
	return sections
}

// resolver gives a sheet's words their ids.
type resolver struct {
	*Sheet
	facts    ledger.Facts
	found    Problems
	accounts map[[2]string]resolvedAccount
}

type resolvedAccount struct {
	ref Ref
	err error
}

// Resolve returns the journals, or every problem that the sheet has.
func (s *Sheet) Resolve(facts ledger.Facts) ([]Journal, Problems) {
	r := &resolver{Sheet: s, facts: facts, found: slices.Clone(s.problems), accounts: map[[2]string]resolvedAccount{}}
	var journals []Journal
	copies := map[string]int{}
	for _, g := range s.groups {
		j := r.journal(g)
		first := j.newID(0)
		j.ExternalID = j.newID(copies[first])
		copies[first]++
		journals = append(journals, j)
	}
	if r.found != nil {
		return nil, r.found
	}
	return journals, nil
}

func (s *Sheet) first(g group, f field) sheet.FileCell {
	for _, e := range g {
		if c := s.cell(e.FileRow, f); c.Text != "" {
			return c
		}
	}
	return sheet.FileCell{}
}

// agreed reads a field of the whole journal, on which its rows must agree. read gets a blank cell if nothing gives one.
func agreed[T comparable](r *resolver, g group, f field, read func(sheet.FileCell) (T, error)) (value T, ok bool) {
	var values []T
	ok = true
	take := func(c sheet.FileCell, rows []int) {
		found, err := read(c)
		if err != nil {
			r.found.Add(rows, "%v", err)
			ok = false
			return
		}
		values = append(values, found)
	}
	for _, e := range g {
		if c := r.cell(e.FileRow, f); c.Text != "" {
			take(c, []int{e.Number})
		}
	}
	if values == nil && ok {
		take(r.defaults[f], g.rows())
	}
	values = slices.Compact(values)
	if len(values) > 1 {
		r.found.Add(g.rows(), "the lines of one journal differ in their %s; each journal has one", f)
	}
	if len(values) != 1 {
		return value, false
	}
	return values[0], ok
}

func (r *resolver) journal(g group) Journal {
	j := Journal{Rows: g.rows(), Number: r.first(g, number).Text, Memo: cmp.Or(r.first(g, memo).Text, r.first(g, lineMemo).Text)}
	r.setDates(&j, g)
	company, isPlaced := agreed(r, g, subsidiary, r.subsidiary)
	j.Subsidiary = Ref{ID: company.ID, Name: company.Name}
	j.Currency, _ = agreed(r, g, currency, func(c sheet.FileCell) (Ref, error) { return r.currency(c.Text, company) })
	for _, e := range g {
		for _, written := range e.lines {
			if isPlaced {
				r.checkAmount(e, written, j)
			}
			j.Lines = append(j.Lines, r.line(e, written, j.Memo))
		}
	}
	if gap := g.balance(); !gap.IsZero() && !slices.ContainsFunc(g, func(e entry) bool { return e.isBad }) {
		r.found.Add(j.Rows, "the journal does not balance: debits are %s and credits are %s", j.money(j.Debits()), j.money(j.Debits().Sub(gap)))
	}
	return j
}

func (r *resolver) line(e entry, written writtenLine, journalMemo string) Line {
	line := Line{Amount: written.amount, Memo: cmp.Or(r.cell(e.FileRow, lineMemo).Text, r.cell(e.FileRow, memo).Text, journalMemo)}
	var errs [4]error
	line.Account, errs[0] = r.account(written)
	line.Department, errs[1] = r.segment(e, department, resolve.Department)
	line.Class, errs[2] = r.segment(e, class, resolve.Class)
	line.Location, errs[3] = r.segment(e, location, resolve.Location)
	for _, err := range errs {
		if err != nil {
			r.found.Add([]int{e.Number}, "%v", err)
		}
	}
	return line
}

// account remembers its answers, since a search of the chart is slow and a sheet repeats its accounts.
func (r *resolver) account(written writtenLine) (Ref, error) {
	key := [2]string{written.account, written.name}
	if written.account == "" {
		key = [2]string{written.name, ""}
	}
	known, isKnown := r.accounts[key]
	if !isKnown {
		known.ref, known.err = postable(resolve.OneAccount(r.facts.Chart, key[0], key[1]))
		r.accounts[key] = known
	}
	return known.ref, known.err
}

func postable(found catalog.Account, err error) (Ref, error) {
	cited := writes.Quote(found.Label())
	switch {
	case err != nil:
	case found.Summary:
		err = fmt.Errorf("%s is a summary account, which takes no postings; name one below it", cited)
	case found.Inactive:
		err = fmt.Errorf("the account %s is inactive", cited)
	case found.Type.Category() == model.NonPosting:
		err = fmt.Errorf("the account %s is statistical or non-posting", cited)
	}
	return Ref{ID: found.ID, Name: found.Label()}, err
}

func (r *resolver) segment(e entry, f field, dimension resolve.Dimension) (Ref, error) {
	words := r.cell(e.FileRow, f).Text
	if words == "" {
		return Ref{}, nil
	}
	found, err := resolve.OneSegment(r.facts.Segments[dimension], dimension, words)
	return Ref{ID: found.ID, Name: found.FullName}, err
}

func (r *resolver) subsidiary(c sheet.FileCell) (catalog.Subsidiary, error) {
	company, err := resolve.Subsidiary(r.facts.Subsidiaries, c.Text)
	if unknown, isUnknown := errors.AsType[*resolve.Error](err); isUnknown && unknown.Unknown {
		unknown.Hint = "" // it offers a consolidated view, which takes no postings
	}
	switch {
	case c.Text == "" && (err != nil || company.Consolidated):
		err = errors.New("the journal names no subsidiary; add a column Subsidiary, or give --subsidiary")
	case err != nil:
	case company.Consolidated:
		err = fmt.Errorf("%s is a group of subsidiaries; name one", writes.Quote(c.Text))
	case company.Subsidiary.Inactive:
		err = fmt.Errorf("the subsidiary %s is inactive", writes.Quote(company.Name))
	}
	company.Subsidiary.Name = company.Name
	return company.Subsidiary, err
}

// currency has no id for the subsidiary's own, which is then not sent: an account with one currency has no such field.
func (r *resolver) currency(words string, company catalog.Subsidiary) (Ref, error) {
	own := Ref{Name: cmp.Or(company.Currency, r.facts.SoleCurrency)}
	if known, err := r.currencyCalled(own.Name); err == nil {
		own.Name = known.Name
	}
	if words == "" || strings.EqualFold(words, own.Name) {
		return own, nil
	}
	named, err := r.currencyCalled(words)
	if named.Name == own.Name {
		return own, err
	}
	return named, err
}

func (r *resolver) currencyCalled(words string) (Ref, error) {
	found, err := resolve.Currencies(r.facts.Currencies, resolve.Condition{Dimension: resolve.Currency, Values: []string{words}})
	if err != nil {
		return Ref{}, err
	}
	for _, known := range r.facts.Currencies {
		if slices.Equal(found.IDs, []string{known.ID}) {
			return Ref{ID: known.ID, Name: cmp.Or(known.Code, known.Name)}, nil
		}
	}
	return Ref{}, fmt.Errorf("%s is not one currency", writes.Quote(words))
}

func (r *resolver) checkAmount(e entry, written writtenLine, j Journal) {
	code := j.Currency.Name
	if !written.amount.Equal(written.amount.Trunc(uint8(writes.Decimals(code)))) {
		r.found.Add([]int{e.Number}, "%s has more decimals than its currency; round it in the sheet", j.money(written.amount.Abs()))
	}
	signs := map[string]string{"GBP": "£", "EUR": "€", "JPY": "¥", "USD": "$"}
	sign := written.currencySign
	if sign == "" || sign == code || code == "" || signs[code] != "" && strings.HasSuffix(sign, signs[code]) {
		return
	}
	if _, err := r.currencyCalled(sign); err == nil || signs[code] != "" {
		r.found.Add([]int{e.Number}, "the amount is in %s, and the journal in %s; name the currency in a column Currency", writes.Quote(sign), writes.Quote(code))
	}
}
