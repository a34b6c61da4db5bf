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
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

const (
	// maxSources bounds the values of one query that are described.
	maxSources = 24
	// nameWidth is how much of the account's or the query's text a clause repeats.
	nameWidth = 32

	inBaseCurrency = "in base currency"
)

// rank says which clauses stay when not all fit.
type rank uint8

const (
	// caveat is what a reader would not expect. It stays true of any part of the rows.
	caveat rank = iota
	// scope is what was asked for: time, accounts, currency.
	scope
	// usual is what most totals share: base currency, and credits turned positive.
	usual
	detail
	minor
)

type clause struct {
	rank rank
	text string
	// topic is set if the clause is one answer to a question that each value answers. Several answers are shown as alternatives.
	topic topic
}

type topic uint8

const (
	ofTime topic = iota + 1
	ofAccounts
	ofTypes
	ofCurrency
)

// subject is one value that is described.
type subject struct {
	lineage.Source
	a *lineage.Analysis
	// isListed is set if its rows are saved to be totalled later, when a filter may have narrowed them.
	isListed bool
	// groups is the subquery whose groups the value counts, or nil.
	groups *suiteql.Block
	// follows is set if the value is combined with an earlier one of its column.
	follows bool
	// allTypes are the types that any of the query's values is of.
	allTypes model.Names
	// allAccountTypes is the same for types of account.
	allAccountTypes model.Names
	// besideWindow is set if an earlier value of its column is read from another row, by LAG or LEAD.
	besideWindow bool
	clauses      []clause
}

func (s *subject) say(r rank, text string) {
	s.clauses = append(s.clauses, clause{rank: r, text: text})
}

func (s *subject) answer(t topic, text string) {
	s.clauses = append(s.clauses, clause{rank: choose(t == ofCurrency && strings.HasPrefix(text, inBaseCurrency), usual, scope), text: text, topic: t})
}

func name(text string) string { return table.Line(text, nameWidth) }

// Of returns the line for a query's result, or "" if it has no total that the model knows.
func Of(a *lineage.Analysis, columns []lineage.Column) string {
	var subjects []subject
	for _, column := range columns {
		subjects = appendSubjects(subjects, a, column, func(source lineage.Source) bool {
			return source.Ops.Has(lineage.Summed|lineage.Counted|lineage.Averaged) || source.Ops.Has(lineage.Extreme) && source.IsMoney()
		})
	}
	if text := fit(describeAll(subjects, false)); text != "" && !a.Exhausted() {
		return table.ReadsAs + text + "."
	}
	return ""
}

// Caveats returns what a later total of a column would have to say of itself, or "".
func Caveats(a *lineage.Analysis, column lineage.Column) string {
	subjects := appendSubjects(nil, a, column, func(source lineage.Source) bool { return source.IsMoney() || source.Name == "quantity" })
	return fit(slices.DeleteFunc(describeAll(subjects, true), func(c clause) bool { return c.rank != caveat }))
}

func appendSubjects(subjects []subject, a *lineage.Analysis, column lineage.Column, wanted func(lineage.Source) bool) []subject {
	first := len(subjects)
	for _, source := range column.Sources {
		if len(subjects) == maxSources || source.Rows == nil || !wanted(source) {
			continue
		}
		var groups *suiteql.Block
		if b := source.FoldedIn(); source.Relation == nil && b != nil { // COUNT(*)
			groups = groupsReadBy(b)
			if finest := source.Rows.Finest(cmp.Or(groups, b)); finest != nil {
				source.Field = finest.Field("")
			}
		}
		if source.Model().Kind != 0 {
			subjects = append(subjects, subject{Source: source, a: a, groups: groups, follows: len(subjects) > first, besideWindow: slices.ContainsFunc(subjects[first:], subject.isOfAnotherRow)})
		}
	}
	return subjects
}

// groupsReadBy returns the subquery with GROUP BY that is all of a block's FROM, or nil.
func groupsReadBy(b *suiteql.Block) *suiteql.Block {
	if len(b.Relations) != 1 || b.Relations[0].Sub == nil {
		return nil
	}
	if branches := b.Relations[0].Sub.Branches; len(branches) == 1 && branches[0].GroupBy != nil && !branches[0].Distinct {
		return branches[0]
	}
	return nil
}

func (s subject) isOfAnotherRow() bool {
	return s.Window() != nil && (s.Window().Name == "lag" || s.Window().Name == "lead")
}

func describeAll(subjects []subject, isListed bool) (clauses []clause) {
	var allTypes, allAccountTypes model.Names
	for _, s := range subjects {
		if accounts := s.Rows.Pick(s.Origin, model.Accounts); accounts.Narrowed() {
			allAccountTypes = append(allAccountTypes, accounts.Values("accttype")...)
		}
		for _, t := range s.Rows.PickedTypes(s.Origin) {
			allTypes = append(allTypes, t.Code)
		}
	}
	for _, s := range subjects {
		s.isListed, s.allTypes, s.allAccountTypes = isListed, allTypes, allAccountTypes
		clauses = append(clauses, s.describe()...)
	}
	return merged(clauses)
}

// merged joins the answers on each topic into one clause, in the place of the first.
func merged(clauses []clause) []clause {
	const separator, mostAnswers = " / ", 3
	var kept []clause
	for _, c := range clauses {
		at := slices.IndexFunc(kept, func(earlier clause) bool { return c.topic != 0 && earlier.topic == c.topic })
		if at < 0 {
			kept = append(kept, c)
			continue
		}
		answers := table.AppendNew(strings.Split(kept[at].text, separator), c.text)
		if len(answers) > mostAnswers {
			answers = append(answers[:mostAnswers], "…")
		}
		kept[at].text = strings.Join(answers, separator)
	}
	return kept
}

func (s *subject) describe() []clause {
	s.sayFold()
	s.sayLimit()
	s.sayWindow()
	if s.Model().Kind != model.Entity {
		s.sayTime()
		s.sayAge()
		s.sayAccounts()
		s.sayTypes()
		s.sayLines()
	}
	s.saySign()
	s.sayCurrency()
	s.saySubsidiaries()
	s.sayVersion()
	s.sayLostRows()
	s.sayMatches()
	s.sayOtherFilters()
	s.sayGroups()
	s.sayDivisor()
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
