// Package reading says in one line what a query's totals measure. A query that
// is wrong for one question is often right for another, so no warning fits, and
// only its reader can tell.
package reading

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/table"
)

const (
	// maxSources bounds the values of one query that are described.
	maxSources = 24
	// nameWidth is how much of the account's or the query's text a clause repeats.
	nameWidth = 32
)

// rank says which clauses stay when not all fit.
type rank uint8

const (
	// caveat is what a reader would not expect. It stays true of any part of the rows.
	caveat rank = iota
	// scope is what was asked for: time, accounts, currency.
	scope
	detail
	minor
)

type clause struct {
	rank rank
	text string
}

// subject is one value that is described.
type subject struct {
	lineage.Source
	a *lineage.Analysis
	// isListed is set if its rows are saved to be totalled later, when a filter may have narrowed them.
	isListed bool
	clauses  []clause
}

func (s *subject) say(r rank, text string) { s.clauses = append(s.clauses, clause{r, text}) }

func name(text string) string { return table.Line(text, nameWidth) }

// Of returns the line for a query's result, or "" if it has no total that the model knows.
func Of(a *lineage.Analysis, columns []lineage.Column) string {
	var clauses []clause
	described := 0
	for _, column := range columns {
		for _, source := range column.Sources {
			isTotal := source.Ops.Has(lineage.Summed|lineage.Counted|lineage.Averaged) || source.Ops.Has(lineage.Extreme) && source.IsMoney()
			if isTotal && described < maxSources {
				described++
				clauses = append(clauses, describe(a, source, false)...)
			}
		}
	}
	if text := fit(clauses); text != "" && !a.Exhausted() {
		return table.ReadsAs + text + "."
	}
	return ""
}

// Caveats returns what a later total of a column would have to say of itself, or "".
func Caveats(a *lineage.Analysis, column lineage.Column) string {
	var clauses []clause
	for _, source := range column.Sources[:min(len(column.Sources), maxSources)] {
		if source.IsMoney() || source.Name == "quantity" {
			clauses = append(clauses, describe(a, source, true)...)
		}
	}
	return fit(slices.DeleteFunc(clauses, func(c clause) bool { return c.rank != caveat }))
}

func describe(a *lineage.Analysis, source lineage.Source, isListed bool) []clause {
	s := subject{Source: source, a: a, isListed: isListed}
	if s.Rows == nil {
		return nil
	}
	if b := s.FoldedIn(); s.Relation == nil && b != nil && s.Rows.Finest(b) != nil {
		s.Field = s.Rows.Finest(b).Field("") // COUNT(*)
	}
	if s.Relation == nil || s.Model().Kind == 0 {
		return nil
	}
	s.sayFold()
	if s.Model().Kind != model.Entity {
		s.sayTime()
		s.sayAccounts()
		s.sayTypes()
		s.sayLines()
	}
	s.saySign()
	s.sayCurrency()
	s.saySubsidiaries()
	s.sayVersion()
	s.sayLostRows()
	s.sayOtherFilters()
	return s.clauses
}

// fit keeps the clauses that matter most, each once and in their own order.
func fit(clauses []clause) string {
	byRank := slices.Clone(clauses)
	slices.SortStableFunc(byRank, func(a, b clause) int { return cmp.Compare(a.rank, b.rank) })
	const separator = "; "
	room, kept := table.ReadingWidth-len(table.ReadsAs)-len(".")+len(separator), map[string]bool{}
	for _, c := range byRank {
		if size := utf8.RuneCountInString(c.text) + len(separator); !kept[c.text] && size <= room {
			kept[c.text], room = true, room-size
		}
	}
	var texts []string
	for _, c := range clauses {
		if kept[c.text] {
			texts = table.AppendNew(texts, c.text)
		}
	}
	return strings.Join(texts, separator)
}
