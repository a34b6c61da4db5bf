package reading

import (
	"slices"
	"strconv"
	"strings"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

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
	if !pick.Narrowed() {
		s.answer(ofAccounts, "some accounts")
		return
	}
	switch {
	case len(pick.Records) == ofThoseTypes:
		s.answer(ofAccounts, choose(pick.Sure, "", "some ")+typesInWords(types)+" accounts")
		s.sayAccountTypesLeftOut(pick, types)
	case titles(pick) != "":
		s.answer(ofAccounts, "account "+titles(pick))
	default:
		s.answer(ofAccounts, someAccounts(pick, types))
	}
	if parents := pick.WithoutChildren(); len(parents) > 0 && pick.Sure {
		s.say(caveat, "sub-accounts of "+name(model.ValueOf(parents[0], model.Title))+" left out")
	}
	if pick.Sure && types.Has("Stat") && len(types) > 1 {
		s.say(caveat, "statistical accounts included")
	}
	if pick.Sure && types.Has("Equity") && !s.allAccountTypes.Has("Income") && s.IsPosting() {
		s.say(caveat, "without net income or unposted retained earnings")
	}
}

func (s *subject) isByAccount() bool {
	b := s.FoldedIn()
	return b != nil && s.Rows.IsGrouped(b, func(f suiteql.Field) bool { return f.Table() == model.Accounts })
}

// typesInWords names types of account as a statement does.
func typesInWords(types model.Names) string {
	isProfit := func(code string) bool {
		category := model.AccountType(code).Category()
		return category == model.Income || category == model.Expense
	}
	const profitTypes = 5
	switch {
	case len(types) == profitTypes && !slices.ContainsFunc(types, func(code string) bool { return !isProfit(code) }):
		return "all profit and loss"
	case len(types) > 2*mostNamed:
		return strconv.Itoa(len(types)) + " types of"
	}
	words := make([]string, len(types))
	for i, code := range types {
		words[i] = choose(code == "COGS", code, strings.TrimPrefix(model.AccountType(code).Title(), "Accounts "))
	}
	return table.Line(strings.Join(words, ", "), 2*nameWidth)
}

// sayAccountTypesLeftOut names the types that belong with the picked ones, and that no value of the query reads.
func (s *subject) sayAccountTypesLeftOut(pick lineage.Pick, types model.Names) {
	inCategory := map[model.AccountCategory]int{}
	for _, code := range types {
		inCategory[model.AccountType(code).Category()]++
	}
	missing := slices.DeleteFunc(lineage.Pick{Records: pick.All}.Values("accttype"), func(code string) bool {
		category := model.AccountType(code).Category()
		// One type of asset is a figure of its own, where one type of cost may have been meant as all costs.
		return s.allAccountTypes.Has(code) || inCategory[category] < choose(category.HasBalance(), 2, 1)
	})
	isBroad := len(types) > 1 || types.Has("Income") || types.Has("Expense")
	if isBroad && len(missing) > 0 && len(missing) <= mostNamed {
		s.say(choose(len(types) > 1, scope, detail), typesInWords(missing)+" left out")
	}
}

// someAccounts names a part of the accounts of some types: by what it has, or else by what it lacks.
func someAccounts(pick lineage.Pick, types model.Names) string {
	ofTypes := lineage.Pick{Records: pick.Records, All: slices.DeleteFunc(slices.Clone(pick.All), func(account model.Record) bool {
		return !types.Has(model.ValueOf(account, "accttype"))
	})}
	kinds, numbers := typesInWords(types), pick.Values("acctnumber")
	switch lost := leftOut(ofTypes, model.Title); {
	case !pick.Sure:
	case len(pick.Records) <= mostNamed:
		return "accounts " + table.Line(strings.Join(pick.Values(model.Title), ", "), 3*nameWidth)
	case lost != "":
		return kinds + " accounts except " + lost
	case len(numbers) <= 2*mostNamed && !slices.Contains(numbers, ""):
		return kinds + " accounts " + table.Line(strings.Join(numbers, ", "), 2*nameWidth) + " only"
	}
	return strconv.Itoa(len(pick.Records)) + " of " + strconv.Itoa(len(ofTypes.All)) + " " + kinds + " accounts"
}
