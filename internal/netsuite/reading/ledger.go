package reading

import (
	"slices"
	"time"

	"nsx/internal/advice"
	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// InLedger returns the request that gives a query's one figure from `nsx ledger`. There is none unless that figure
// is postings or a budget of known accounts, what is open today, or the totals of documents, with no other filter.
func InLedger(a *lineage.Analysis, columns []lineage.Column) (advice.Suggestion, bool) {
	var subjects []subject
	for _, column := range columns {
		subjects = appendSubjects(subjects, a, column, func(source lineage.Source) bool { return source.Ops.Has(lineage.Summed) })
	}
	if len(subjects) == 0 || slices.ContainsFunc(subjects, func(s subject) bool {
		return !s.IsMoney() || s.Relation != subjects[0].Relation || !s.ReadsLike(s.Unconditional())
	}) {
		return advice.Suggestion{}, false
	}
	s := subjects[0]
	request, isCovered := s.ledgerRequest()
	subsidiaries := s.Rows.Pick(s.Origin, model.Subsidiaries)
	books := s.Rows.Pick(s.Origin, model.Books)
	isPrimary := !books.Tested || len(books.All) <= 1 || slices.Contains(books.Values("isprimary"), "T")
	if !isCovered || !isPrimary || subsidiaries.Tested && len(subsidiaries.Records) != 1 || s.Rows.Filters(s.Origin, s.isBeyondLedger) != nil {
		return advice.Suggestion{}, false
	}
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

// ledgerRequest returns the view that holds the value, with its accounts or documents and its period.
func (s *subject) ledgerRequest() (advice.Suggestion, bool) {
	ledger, span := advice.Suggest("ledger"), s.Rows.Span(s.Origin)
	view, period := s.viewAndPeriod()
	accounts := s.accountWords()
	switch {
	case s.Name == "openbalance":
		view = choose(s.Table() == "accountspayableaging", "payables", "receivables")
		return ledger.With("view", view), !span.Starts && !span.Ends && !s.Rows.Pick(s.Origin, model.Accounts).Tested
	case s.Table() == model.Transactions && model.Totals.Has(s.Name):
		types := s.Rows.PickedTypes(s.Origin)
		if len(types) != 1 || types[0].Plural == "" || types[0].Code == model.Journal || s.Rows.ReadsToday(s.Origin) || s.Rows.Filters(s.Origin, isOfAccount) != nil {
			return ledger, false
		}
		return ledger.With("view", "documents").With("of", types[0].Plural).With("period", period), view == "activity"
	case s.Model().Kind == model.Budget:
		return ledger.With("view", view).With("accounts", accounts).With("period", period).With("compare", "budget"), view == "activity" && accounts != nil
	}
	isBooked := s.IsPosting() || s.Table() == model.AccountingLines && s.IsSnapshot()
	return ledger.With("view", view).With("accounts", accounts).With("period", period), isBooked && period != "" && accounts != nil
}

func isOfAccount(f suiteql.Field) bool {
	return f.Table() == model.Accounts || model.Find(f.Table()).Reference(f.Name).To == model.Accounts
}

// isBeyondLedger accepts a filter that the request would not carry over. One on mainline or status is a slip that it need not.
func (s *subject) isBeyondLedger(f suiteql.Field) bool {
	if f.Name == "type" && s.Rows.ReadsToday(s.Origin) {
		return false // open bills stand for the balance of their account
	}
	if f.Name == "type" && s.Table() == model.Transactions {
		return false // the request names the documents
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
