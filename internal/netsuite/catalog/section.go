// Package catalog is what nsx remembers of a NetSuite account: its reports,
// saved searches, subsidiaries, periods, chart of accounts, tables and fields,
// and the profile that follows from them. It learns only from answers that pass the guard.
package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"nsx/internal/netsuite/tool"
)

// Section is one kind of thing that the cache holds. Its name is stored, and
// is the name used in ttl_overrides and on the command line.
type Section string

// The sections. Fields and RecordFields hold one list for each table or record type.
const (
	Reports          Section = "reports"
	Searches         Section = "searches"
	Subsidiaries     Section = "subsidiaries"
	Books            Section = "books"
	Contexts         Section = "contexts"
	Nexuses          Section = "nexuses"
	Tables           Section = "tables"
	RecordTypes      Section = "record_types"
	Periods          Section = "periods"
	Currencies       Section = "currencies"
	BaseCurrencies   Section = "base_currencies"
	Approvals        Section = "approvals"
	Session          Section = "session"
	BookDetails      Section = "book_details"
	Accounts         Section = "accounts"
	Departments      Section = "departments"
	Classes          Section = "classes"
	Locations        Section = "locations"
	BudgetCategories Section = "budget_categories"
	Fields           Section = "fields"
	RecordFields     Section = "record_fields"
)

// about is what is fixed for a section.
type about struct {
	section Section
	// noun names the entries in a sentence.
	noun string
	// alias is another name that people have for it.
	alias string
	// days is how long the section stays fresh by default.
	days int
	tool string
	// neverEmpty marks a section that every account has, so that an empty answer is a fault.
	neverEmpty bool
	// optional marks a section whose tool or table some connectors lack.
	optional bool
}

func abouts() []about {
	return []about{
		{section: Reports, noun: "reports", days: 7, tool: tool.ListReports, neverEmpty: true},
		{section: Searches, noun: "saved searches", days: 1, tool: tool.ListSavedSearches},
		{section: Subsidiaries, noun: "subsidiaries", days: 7, tool: tool.Subsidiaries},
		{section: Books, noun: "accounting books", days: 7, tool: tool.Books, optional: true},
		{section: Contexts, noun: "accounting contexts", days: 7, tool: tool.Contexts, optional: true},
		{section: Nexuses, noun: "tax nexuses", days: 7, tool: tool.Nexuses, optional: true},
		{section: Session, noun: "session details", days: 7, tool: tool.SessionInfo, optional: true},
		{section: Tables, noun: "tables", days: 30, tool: tool.SuiteQLMetadata, neverEmpty: true},
		{section: RecordTypes, noun: "record types", days: 30, tool: tool.RecordTypeMetadata, neverEmpty: true, optional: true},
		{section: Periods, noun: "periods", days: 1, tool: tool.SuiteQL, neverEmpty: true},
		{section: Currencies, noun: "currencies", days: 7, tool: tool.SuiteQL, optional: true},
		{section: BaseCurrencies, noun: "base currencies", days: 7, tool: tool.SuiteQL, optional: true},
		{section: Approvals, noun: "transaction types", days: 7, tool: tool.SuiteQL, optional: true},
		{section: BookDetails, noun: "book details", days: 7, tool: tool.SuiteQL, optional: true},
		{section: Accounts, noun: "accounts", alias: "chart of accounts", days: 7, tool: tool.SuiteQL, neverEmpty: true, optional: true},
		{section: Departments, noun: "departments", days: 7, tool: tool.SuiteQL, optional: true},
		{section: Classes, noun: "classes", alias: "classifications", days: 7, tool: tool.SuiteQL, optional: true},
		{section: Locations, noun: "locations", days: 7, tool: tool.SuiteQL, optional: true},
		{section: BudgetCategories, noun: "budget categories", days: 7, tool: tool.SuiteQL, optional: true},
		{section: Fields, noun: "fields", days: 30, tool: tool.SuiteQLMetadata},
		{section: RecordFields, noun: "record fields", days: 30, tool: tool.RecordTypeMetadata},
	}
}

func (s Section) about() about {
	for _, about := range abouts() {
		if about.section == s {
			return about
		}
	}
	return about{section: s, noun: string(s)}
}

// Sections lists every section, in the order in which they are best fetched.
func Sections() []Section {
	var sections []Section
	for _, about := range abouts() {
		sections = append(sections, about.section)
	}
	return sections
}

// ParseSection reads a section's name as people type it: "Saved searches", "record-type".
func ParseSection(name string) (Section, error) {
	wanted := Fold(name)
	var names []string
	for _, about := range abouts() {
		for _, plural := range []string{Fold(string(about.section)), Fold(about.noun), Fold(cmp.Or(about.alias, about.noun))} {
			if isSameNoun(wanted, plural) {
				return about.section, nil
			}
		}
		names = append(names, string(about.section))
	}
	return "", fmt.Errorf("the cache has no section %.40q; the sections are %s", name, strings.Join(names, ", "))
}

// isSameNoun reports whether plural is the word itself, or its plural.
func isSameNoun(word, plural string) bool {
	return slices.Contains([]string{word, word + "s", word + "es", strings.TrimSuffix(word, "y") + "ies"}, plural)
}

// PerSubject reports whether the section holds one list for each table or record type.
func (s Section) PerSubject() bool { return s == Fields || s == RecordFields }

// Details returns the section that says more about this one's entries, if there is one.
func (s Section) Details() (Section, bool) {
	switch s {
	case Subsidiaries:
		return BaseCurrencies, true
	case Books:
		return BookDetails, true
	}
	return "", false
}

func (s Section) isQueried() bool { return s.about().tool == tool.SuiteQL }

// Optional reports whether some connectors cannot supply the section.
func (s Section) Optional() bool { return s.about().optional }

// Days returns how long the section stays fresh under the ttl_overrides setting.
func (s Section) Days(overrides map[string]int) int {
	days := s.about().days
	if s == RecordFields {
		days = Fields.Days(overrides)
	}
	for name, override := range overrides {
		if section, err := ParseSection(name); err == nil && section == s {
			return override
		}
	}
	return days
}

const day = 24 * time.Hour

// Key names one list of the cache.
type Key struct {
	Section Section
	// Subject is the table or record type of a list of fields, in lower case.
	Subject string
}

// Of returns the key of the section's list for one table or record type.
func (s Section) Of(subject string) Key { return Key{s, strings.ToLower(clean(subject))} }

// Noun names the list's entries in a sentence.
func (k Key) Noun() string {
	if k.Subject == "" {
		return k.Section.about().noun
	}
	return fmt.Sprintf("%s of %.60q", k.Section.about().noun, k.Subject)
}

// Fold drops letter case and the separators that vary between spellings of one name.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '_' || r == '-' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}
