package reading

import (
	"slices"
	"time"

	"nsx/internal/advice"
	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// InLedger returns the request that gives a query's one figure from `nsx ledger`. There is
// none unless that figure is the postings of known accounts over known days, with no other filter.
func InLedger(a *lineage.Analysis, columns []lineage.Column) (advice.Suggestion, bool) {
	var subjects []subject
	for _, column := range columns {
		subjects = appendSubjects(subjects, a, column, func(source lineage.Source) bool { return source.Ops.Has(lineage.Summed) })
	}
	if len(subjects) == 0 || slices.ContainsFunc(subjects, func(s subject) bool {
		return !s.IsPosting() && (s.Table() != model.AccountingLines || !s.IsSnapshot()) || s.Relation != subjects[0].Relation || !s.ReadsLike(s.Unconditional())
	}) {
		return advice.Suggestion{}, false
	}
	s := subjects[0]
	view, period := s.viewAndPeriod()
	accounts, subsidiaries := s.accountWords(), s.Rows.Pick(s.Origin, model.Subsidiaries)
	books := s.Rows.Pick(s.Origin, model.Books)
	isPrimary := !books.Tested || len(books.All) <= 1 || slices.Contains(books.Values("isprimary"), "T")
	if period == "" || accounts == nil || !isPrimary || subsidiaries.Tested && len(subsidiaries.Records) != 1 || s.Rows.Filters(s.Origin, s.isBeyondLedger) != nil {
		return advice.Suggestion{}, false
	}
	request := advice.Suggest("ledger").With("view", view).With("accounts", accounts).With("period", period)
	if subsidiaries.Tested {
		request = request.With("subsidiary", model.ValueOf(subsidiaries.Records[0], model.Title))
	}
	for _, by := range [...]string{"subsidiary", "department", "class", "location"} {
		if b := s.FoldedIn(); b != nil && s.Rows.IsGrouped(b, func(f suiteql.Field) bool { return f.Name == by || f.Table() == by }) {
			return request.With("by", []string{by}), true
		}
	}
	return request, true
}

// isBeyondLedger accepts a filter that the request would not carry over. One on mainline or status is a slip that it need not.
func (s *subject) isBeyondLedger(f suiteql.Field) bool {
	if f.Name == "type" && s.Rows.ReadsToday(s.Origin) {
		return false // open bills stand for the balance of their account
	}
	lists := model.Names{model.Accounts, model.Periods, model.Subsidiaries, model.Books}
	return !lists.Has(f.Table()) && !lists.Has(model.Find(f.Table()).Reference(f.Name).To) && !model.Names{"posting", "trandate", "mainline", "status", "accounttype"}.Has(f.Name)
}

func (s *subject) viewAndPeriod() (view, period string) {
	const month = "2006-01"
	span, categories := s.Rows.Span(s.Origin), s.Rows.Categories(s.Origin)
	isBalance := !slices.ContainsFunc(categories, func(c model.AccountCategory) bool { return !c.HasBalance() })
	switch {
	case !span.Starts && !span.Ends && isBalance:
		return "balance", "today"
	case span.To.IsZero():
	case !span.Starts && isBalance:
		return "balance", span.To.Format(time.DateOnly)
	case span.From.Day() == 1 && !span.From.IsZero() && span.To.AddDate(0, 0, 1).Day() == 1:
		return "activity", span.From.Format(month) + ".." + span.To.Format(month)
	}
	return "", ""
}

// accountWords names the picked accounts by their types, or by their numbers, or gives nil.
func (s *subject) accountWords() []string {
	pick := s.Rows.Pick(s.Origin, model.Accounts)
	if !pick.Sure || !pick.Narrowed() {
		return nil
	}
	if types := pick.Values("accttype"); len(pick.Records) == countOfTypes(pick.All, types) {
		// The ledger reads Income and Expense as classes, which hold more.
		for i, code := range types {
			types[i] = choose(code == "Income", "revenue", choose(code == "Expense", "opex", code))
		}
		return types
	}
	if numbers := pick.Values("acctnumber"); len(numbers) <= 2*mostNamed && !slices.Contains(numbers, "") {
		return numbers
	}
	return nil
}

func countOfTypes(accounts []model.Record, types model.Names) (count int) {
	for _, account := range accounts {
		if types.Has(model.ValueOf(account, "accttype")) {
			count++
		}
	}
	return count
}
