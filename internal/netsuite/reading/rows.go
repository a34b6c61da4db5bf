package reading

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

// mostNamed is how many records a clause names before it only counts them.
const mostNamed = 3

func list(names []string, plural string) string {
	if len(names) > mostNamed {
		return strconv.Itoa(len(names)) + " " + plural
	}
	return strings.Join(names, ", ")
}

// titles names one or two records, or gives "".
func titles(pick lineage.Pick) string {
	if !pick.Sure || len(pick.Records) > 2 {
		return ""
	}
	names := pick.Values(model.Title)
	for i := range names {
		names[i] = name(names[i])
	}
	return strings.Join(names, ", ")
}

// leftOut names the few records that a pick lacks, by a column, or gives "".
func leftOut(pick lineage.Pick, column string) string {
	kept := model.Names(pick.Values(column))
	lost := slices.DeleteFunc(lineage.Pick{Records: pick.All}.Values(column), kept.Has)
	if len(lost) > mostNamed {
		return ""
	}
	return table.Line(strings.Join(lost, ", "), 2*nameWidth)
}

func (s *subject) sayAccounts() {
	pick := s.Rows.Pick(s.Origin, model.Accounts)
	if !pick.Tested {
		if s.IsPosting() && !s.isGroupedBy("account", "accounttype") && !s.isByAccount() {
			s.answer(ofAccounts, "all accounts"+choose(s.Meaning().Sign == model.CreditsNegative && len(s.Evidence[model.Document].Keys) == 0 && !s.isListed, " netted together", ""))
		}
		return
	}
	types := model.Names(pick.Values("accttype"))
	ofThoseTypes := countOfTypes(pick.All, types)
	kinds := choose(len(types) > 2*mostNamed, strconv.Itoa(len(types))+" types of", table.Line(strings.Join(types, ", "), 2*nameWidth))
	if !pick.Narrowed() {
		s.answer(ofAccounts, "some accounts")
		return
	}
	switch {
	case len(pick.Records) == ofThoseTypes:
		s.answer(ofAccounts, choose(pick.Sure, "", "some ")+kinds+" accounts"+typesBeside(types))
	case titles(pick) != "":
		s.answer(ofAccounts, "account "+titles(pick))
	default:
		s.answer(ofAccounts, strconv.Itoa(len(pick.Records))+" of "+strconv.Itoa(ofThoseTypes)+" "+kinds+" accounts")
	}
	if parents := pick.WithoutChildren(); len(parents) > 0 && pick.Sure {
		s.say(caveat, "sub-accounts of "+name(model.ValueOf(parents[0], model.Title))+" left out")
	}
	if pick.Sure && types.Has("Stat") && len(types) > 1 {
		s.say(caveat, "statistical accounts included")
	}
	if pick.Sure && types.Has("Equity") && s.IsPosting() {
		s.say(caveat, "without net income or unposted retained earnings")
	}
}

func (s *subject) isByAccount() bool {
	b := s.FoldedIn()
	return b != nil && s.Rows.IsGrouped(b, func(f suiteql.Field) bool { return f.Table() == model.Accounts })
}

// typesBeside names what a profit lacks, where both income and expenses are picked.
func typesBeside(types model.Names) string {
	missing := slices.DeleteFunc([]string{"COGS", "OthIncome", "OthExpense"}, types.Has)
	if !types.Has("Income") || !types.Has("Expense") || len(missing) == 0 {
		return ""
	}
	return ", " + strings.Join(missing, " and ") + " left out"
}

// sayPicked names the records of a list that conditions keep to.
func (s *subject) sayPicked(list, opening string) {
	pick := s.Rows.Pick(s.Origin, list)
	if !pick.Tested || pick.Sure && len(pick.Records) == len(pick.All) {
		return
	}
	parents := pick.WithoutChildren()
	if names := titles(pick); names != "" {
		s.say(scope, opening+names+choose(list == model.Subsidiaries && len(parents) > 0, " alone, not consolidated", " only"))
	} else if lost := leftOut(pick, model.Title); lost != "" {
		s.say(scope, opening+lost+" left out")
	} else {
		s.say(scope, "filtered by "+list)
	}
	if len(parents) > 0 && pick.Sure && list != model.Subsidiaries {
		s.say(caveat, "children of "+name(model.ValueOf(parents[0], model.Title))+" left out")
	}
}

func (s *subject) saySubsidiaries() {
	pick := s.Rows.Pick(s.Origin, model.Subsidiaries)
	if len(pick.All) == 1 {
		return
	}
	s.sayPicked(model.Subsidiaries, "")
	hasElimination := func(records []model.Record) bool {
		return slices.Contains(lineage.Pick{Records: records}.Values("iselimination"), "T")
	}
	if !pick.Tested && len(pick.All) > 1 && s.Model().Kind != model.Entity && !s.isGroupedBy("subsidiary") && len(s.Evidence[model.Subsidiary].Keys) == 0 {
		s.say(detail, "all subsidiaries"+choose(hasElimination(pick.All) && !s.IsPosting(), ", intercompany too", ""))
	}
	if s.IsPosting() && len(pick.Records) > 1 && hasElimination(pick.All) && !hasElimination(pick.Records) {
		s.say(caveat, "intercompany not eliminated")
	}
}

// sayVersion names a book other than the primary, and the budget's category where there are several.
func (s *subject) sayVersion() {
	if s.Needs(model.Book) {
		switch pick := s.Rows.Pick(s.Origin, model.Books); {
		case !pick.Narrowed() || slices.Equal(pick.Values("isprimary"), []string{"T"}):
		case slices.Equal(pick.Values("isadjustmentonly"), []string{"T"}):
			s.say(caveat, "adjustment-only book, without its base book")
		default:
			s.say(caveat, cmp.Or(titles(pick), "several books")+choose(len(pick.Records) == 1, ", not the primary book", " together"))
		}
	}
	if s.Needs(model.Category) {
		s.sayPicked(model.Categories, "budget category ")
	}
}

// sayLostRows names the rows that a join or a test drops without saying so.
func (s *subject) sayLostRows() {
	for _, segment := range [...]string{model.Departments, model.Classes, model.Locations} {
		s.sayPicked(segment, segment+" ")
	}
	for _, rel := range s.Rows.Tables {
		if rel.Block != s.Relation.Block || rel == s.Relation || rel.LeftJoin != nil {
			continue
		}
		lookup := s.Rows.LookupOf(rel)
		if noun := choose(model.Find(rel.Table).Kind == model.Entity, rel.Table, lookup.By.Name); lookup.Optional && lookup.By.Relation.LeftJoin == nil {
			s.say(caveat, choose(lookup.By.Table() == model.Lines, "lines", "rows")+" with no "+noun+" left out")
		}
	}
	for _, other := range s.Rows.Unmatched(s.Origin) {
		s.say(caveat, "join drops rows with no match in "+cmp.Or(name(other.Alias.Text), "a subquery"))
	}
	for _, filter := range s.Rows.Filters(s.Origin, func(f suiteql.Field) bool { return f.Relation != nil && s.Rows.IsOptional(f) }) {
		if c := lineage.KeepsNull(lineage.Excluded(filter.X)); c != nil && !filter.Failed {
			s.say(caveat, "rows with NULL "+name(c.Name.Name)+" left out")
		}
	}
}

// sayOtherFilters shows the conditions that no other clause has put in words.
func (s *subject) sayOtherFilters() {
	worded := model.Names{"type", "recordtype", "posting", "mainline", "taxline", "trandate", "transactiondate", "accounttype"}
	isOther := func(f suiteql.Field) bool {
		t := model.Find(f.Table())
		if f.Name == "isinactive" || f.Name == "isadjust" {
			return true
		}
		return f.Table() != "" && !worded.Has(f.Name) && !slices.ContainsFunc([]string{model.Accounts, model.Periods, model.Subsidiaries, model.Currencies, model.Books,
			model.Categories, model.Departments, model.Classes, model.Locations}, func(list string) bool { return t.Name == list || t.Reference(f.Name).To == list })
	}
	for _, filter := range s.Rows.Filters(s.Origin, isOther) {
		f := filter.Fields[slices.IndexFunc(filter.Fields, isOther)]
		switch test := testOf(filter.X); {
		case filter.Failed:
		case f.Name == "isinactive" && test == " = F":
			s.say(caveat, "inactive "+name(f.Table())+" records left out")
		case f.Name == "eliminate" && test == " = F":
			s.say(caveat, "intercompany lines left out, not eliminated")
		case f == s.Field && s.Meaning().Sign == model.CreditsNegative && (test == " > 0" || test == " < 0"):
			s.say(caveat, choose(test == " > 0", "debits only, not net of credits", "credits only, not net of debits"))
		case model.Timestamps.Has(f.Name), f.Name == "duedate", f.Name == "closedate":
			s.say(choose(s.isListed, scope, caveat), "by "+f.Name+test+", not transaction date")
		default:
			s.say(detail, "where "+name(f.Name+test))
		}
	}
}

// testOf words a plain test against literals, without its subject. Any other gives "".
func testOf(x suiteql.Expr) string {
	literals := func(xs ...suiteql.Expr) (texts []string) {
		for _, x := range xs[:min(len(xs), 2*mostNamed)] {
			if literal, ok := suiteql.Unparen(x).(*suiteql.Literal); ok {
				texts = append(texts, name(literal.Value))
			}
		}
		return texts
	}
	switch x := x.(type) {
	case *suiteql.Compare:
		if texts := literals(x.Right); texts != nil {
			return " " + x.Op + " " + texts[0]
		}
	case *suiteql.In:
		if texts := literals(x.List...); texts != nil {
			return choose(x.Not, " not in ", " in ") + strings.Join(texts, ", ")
		}
	case *suiteql.Like:
		return choose(x.Not, " not like ", " like ") + strings.Join(literals(x.Pattern), "")
	case *suiteql.Is:
		return choose(x.Not, " is not ", " is ") + x.What
	}
	return ""
}
