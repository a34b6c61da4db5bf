package catalog

import (
	"strings"
	"time"
	"unicode"

	"nsx/internal/netsuite/search"
)

// Entry is one report, saved search, period, field or the like. Its texts come
// from the account: they are one line each, but otherwise untrusted.
type Entry struct {
	// ID is what a call or a query names the entry by.
	ID   string
	Name string
	// Type is a search's record type, a field's type or a period's span.
	Type string
	// Detail is the table that a field joins, a period's days or a subsidiary's parent.
	Detail string
	// flags holds "+name " for each flag that is true and "-name " for each that is false.
	flags string
	// attributes holds a tab and "name=value" for each further text that the section keeps.
	attributes string
}

// Flag is a yes or no about an entry. The account may leave it unsaid.
type Flag string

// The flags of reports are named as the connector names them.
const (
	AsOf                  Flag = "as_of_format"
	HasSubsidiaryFilter   Flag = "has_subsidiary_filter"
	SupportsRange         Flag = "supports_range"
	SupportsNexus         Flag = "supports_nexus"
	SupportsCashBasis     Flag = "supports_cash_basis_mode"
	SupportsPeriodEnd     Flag = "supports_period_end_mode"
	SupportsConsolidation Flag = "supports_consolidation"
	SupportsContext       Flag = "supports_accounting_context"
	SupportsBook          Flag = "supports_book"
	SupportsBook2         Flag = "supports_book2"

	// Closed is said of periods, Approved of transaction types that use
	// approvals, and inferred of what was read off transactions.
	Closed   Flag = "closed"
	Approved Flag = "approved"
	inferred Flag = "inferred"
)

// These flags are named after their columns.
const (
	Inactive          Flag = "isinactive"
	Summary           Flag = "issummary"
	Eliminate         Flag = "eliminate"
	elimination       Flag = "iselimination"
	primary           Flag = "isprimary"
	adjustmentOnly    Flag = "isadjustmentonly"
	allLocked         Flag = "alllocked"
	payablesLocked    Flag = "aplocked"
	receivablesLocked Flag = "arlocked"
	payrollLocked     Flag = "payrolllocked"
)

// Is reports whether the account said yes to a flag.
func (e Entry) Is(flag Flag) bool { return strings.Contains(e.flags, "+"+string(flag)+" ") }

// IsNot reports whether the account said no to a flag.
func (e Entry) IsNot(flag Flag) bool { return strings.Contains(e.flags, "-"+string(flag)+" ") }

func (e Entry) says(flag Flag) bool { return e.Is(flag) || e.IsNot(flag) }

func (e Entry) attribute(name string) string {
	_, rest, _ := strings.Cut(e.attributes, "\t"+name+"=")
	value, _, _ := strings.Cut(rest, "\t")
	return value
}

func (e *Entry) setAttribute(name, value string) {
	value = clean(value)
	if value != "" {
		e.attributes += "\t" + name + "=" + value
	}
}

func (e *Entry) set(flag Flag, value bool) {
	sign := "-"
	if value {
		sign = "+"
	}
	e.flags += sign + string(flag) + " "
}

// List is the cache's copy of one answer. The zero list was never fetched.
type List struct {
	Key
	Fetched time.Time
	// Stale is set once the list has outlived its days, or an error has cast doubt on it.
	Stale bool
	Count int
	// body has a line for each entry, with tabs between the cells. Thousands of
	// entries load in one read, and only those that are used get decoded.
	body string
	// index speeds up a search. Only [Cache.Searchable] loads it.
	index search.Index
	// source names the query that filled the list, if one did.
	source string
}

// Cached reports whether the list was ever fetched. It may still be empty.
func (l List) Cached() bool { return !l.Fetched.IsZero() }

// Fresh reports whether the list is recent enough to deny a call by.
func (l List) Fresh() bool { return l.Cached() && !l.Stale }

// Entries returns the entries in the account's order.
func (l List) Entries() []Entry {
	entries := make([]Entry, 0, l.Count)
	for line := range strings.Lines(l.body) {
		entries = append(entries, decode(line))
	}
	return entries
}

func (l List) byID() map[string]Entry {
	entries := make(map[string]Entry, l.Count)
	for _, entry := range l.Entries() {
		entries[entry.ID] = entry
	}
	return entries
}

// IDs returns the id of every entry: for tables and fields, their names.
func (l List) IDs() []string {
	ids := make([]string, 0, l.Count)
	for line := range strings.Lines(l.body) {
		id, _, _ := strings.Cut(line, "\t")
		ids = append(ids, id)
	}
	return ids
}

// Find returns the entry with an id, in any letter case.
func (l List) Find(id string) (Entry, bool) {
	for line := range strings.Lines(l.body) {
		if own, _, _ := strings.Cut(line, "\t"); strings.EqualFold(own, id) {
			return decode(line), true
		}
	}
	return Entry{}, false
}

// Named returns the entry with a name, in any letter case, if no other shares it.
func (l List) Named(name string) (Entry, bool) {
	var found []Entry
	for _, entry := range l.Entries() {
		if entry.Name != "" && strings.EqualFold(entry.Name, strings.TrimSpace(name)) {
			found = append(found, entry)
		}
	}
	if len(found) != 1 {
		return Entry{}, false
	}
	return found[0], true
}

func decode(line string) (e Entry) {
	line = strings.TrimSuffix(line, "\n")
	for _, cell := range [...]*string{&e.ID, &e.Name, &e.Type, &e.Detail, &e.flags} {
		*cell, line, _ = strings.Cut(line, "\t")
	}
	if line != "" {
		e.attributes = "\t" + line
	}
	return e
}

func encode(entries []Entry) string {
	var body strings.Builder
	for _, e := range entries {
		body.WriteString(strings.Join([]string{clean(e.ID), clean(e.Name), clean(e.Type), clean(e.Detail), e.flags}, "\t"))
		body.WriteString(e.attributes)
		body.WriteByte('\n')
	}
	return body.String()
}

// clean makes the account's text one printable line of bounded length that
// cannot pose as a message from nsx.
func clean(text string) string {
	const longest = 200
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	text = strings.ReplaceAll(strings.Join(words, " "), "[nsx]", "(nsx)")
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return text
}
