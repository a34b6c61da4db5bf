package resolve

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/model"
	"nsx/internal/table"
)

const accountForms = "Accounts are numbers (6100), ranges (6000-6999), names, patterns (*travel*), types (Bank) or classes (revenue, cogs, opex, net income, cash)"

// LedgerLines is the join from which a refused request can be written in SuiteQL.
const LedgerLines = "transaction t JOIN transactionline tl ON tl.transaction = t.id " +
	"JOIN transactionaccountingline tal ON tal.transaction = tl.transaction AND tal.transactionline = tl.id"

// AccountSet is some accounts of the ledger, in the order of the chart.
type AccountSet struct {
	Name     string
	Accounts []catalog.Account
	Notes    []string
}

// IDs returns the ids of the accounts.
func (s AccountSet) IDs() (ids []string) {
	for _, account := range s.Accounts {
		ids = append(ids, account.ID)
	}
	return ids
}

// chart reads words for accounts.
type chart struct {
	catalog.Chart
	directory[catalog.Account]
}

func chartOf(accounts catalog.Chart) chart {
	return chart{accounts, directory[catalog.Account]{
		noun: "account", items: accounts.Accounts,
		id: func(a catalog.Account) string { return a.ID },
		names: func(a catalog.Account) []string {
			return []string{a.Name, a.FullName, a.Label(), a.Number + " " + a.FullName}
		},
		choice: func(a catalog.Account) Choice {
			if _, isUnique := accounts.ByNumber(a.Number); isUnique {
				return Choice{a.Number, a.Name}
			}
			return Choice{"id " + a.ID, cmp.Or(a.FullName, a.Name)}
		},
	}}
}

// Accounts returns all that some words name, less those after "except" or "not". A parent includes its children.
func Accounts(accounts catalog.Chart, words []string) (AccountSet, error) {
	if err := checkLength("accounts", words...); err != nil {
		return AccountSet{}, err
	}
	c := chartOf(accounts)
	// A flag may have been split at the comma in a name.
	if joined := strings.Join(words, ", "); c.isName(joined) {
		words = []string{joined}
	}
	var wanted, unwanted []string
	for _, item := range words {
		before, after := item, ""
		if !c.isName(item) {
			before, after, _ = cutAny(" "+item, " except ", " excluding ", " excl ", " excl. ", " without ", " but not ", " not ", " other than ", " !")
		}
		wanted, unwanted = append(wanted, before), append(unwanted, after)
	}
	taken, err := c.union(wanted)
	if err != nil {
		return AccountSet{}, err
	}
	left, err := c.union(unwanted)
	if err != nil || left.Name == "" {
		return taken, err
	}
	if taken.Name == "" {
		taken = AccountSet{Name: "all accounts", Accounts: filter(c.Accounts, isInLedger)}
	}
	isLeft := IDSet(left.IDs())
	taken.Name += " except " + left.Name
	taken.Accounts = filter(taken.Accounts, func(a catalog.Account) bool { return !isLeft[a.ID] })
	if len(taken.Accounts) == 0 {
		return AccountSet{}, refusef("%s leaves no account", taken.Name)
	}
	return taken, nil
}

// IDSet tells of any id whether it is among ids.
func IDSet(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}

func isInLedger(a catalog.Account) bool { return a.Type.Category() != model.NonPosting }

func (c chart) isName(words string) bool {
	_, isClass := classNamed(strings.TrimSpace(words))
	return isClass || c.named(words) != nil
}

func (c chart) union(items []string) (all AccountSet, err error) {
	var names, ids []string
	for _, item := range items {
		item = strings.Trim(item, ` ,"`)
		if item == "" {
			continue
		}
		if numbers := strings.Fields(item); !slices.ContainsFunc(numbers, func(n string) bool { return c.numbered(n) == nil }) {
			item = strings.Join(numbers, ",")
		}
		sets, err := each(item, c.isName, c.inLedger)
		if err != nil {
			return AccountSet{}, err
		}
		for _, set := range sets {
			names, ids = append(names, set.Name), append(ids, set.IDs()...)
			all.Notes = append(all.Notes, set.Notes...)
		}
	}
	isTaken := IDSet(ids)
	all.Name = strings.Join(slices.Compact(names), ", ")
	all.Accounts = filter(c.Accounts, func(a catalog.Account) bool { return isTaken[a.ID] })
	return all, nil
}

func (c chart) inLedger(words string) (AccountSet, error) {
	set, err := c.read(strings.TrimSpace(words))
	if err != nil {
		return set, err
	}
	if len(set.Accounts) == 0 {
		return set, &Error{Problem: "the chart has no account for " + quote(words), Unknown: true}
	}
	named := strings.Join(set.IDs(), ", ")
	set.Accounts = filter(set.Accounts, isInLedger)
	if len(set.Accounts) == 0 {
		query := "SELECT t.trandate, t.posting, tl.subsidiary, tal.accountingbook, tal.amount FROM " + LedgerLines +
			" WHERE tal.account IN (" + named + ") ORDER BY t.trandate DESC FETCH FIRST 20 ROWS ONLY"
		return set, refusef("%s is statistical or non-posting, so it is in no statement", table.Line(set.Name, nameWidth)).hinting("In SuiteQL, start from: " + query)
	}
	return set, nil
}

func (c chart) read(words string) (AccountSet, error) {
	if id, ok := cutID(words); ok && c.numbered(strings.TrimPrefix(words, "#")) == nil {
		return c.family(words, c.withID(id))
	}
	number, _ := cutPrefix(words, "accounts ", "account ", "acct ", "gl ", "#")
	if found := c.numbered(number); found != nil {
		return c.family(words, found)
	}
	named := c.named(words)
	if found, ok := classNamed(words); ok || isOneOf(words, "costs") {
		return c.classOrAccount(words, found, named)
	}
	if named != nil {
		return c.family(words, named)
	}
	if own, ok := cutSuffix(words, " only", " alone"); ok {
		set, err := c.read(own)
		if tops := c.topmost(set.Accounts); err == nil && len(tops) == 1 {
			set = AccountSet{Name: tops[0].Label() + " alone", Accounts: tops}
		}
		return set, err
	}
	if set, ok := c.byNumbers(number); ok {
		return set, nil
	}
	if strings.ContainsAny(words, "*%") {
		return c.byPattern(words), nil
	}
	return c.byPart(words)
}

func (c chart) numbered(number string) []catalog.Account {
	return filter(c.Accounts, func(a catalog.Account) bool { return a.Number != "" && strings.EqualFold(a.Number, number) })
}

// family returns the one account that was found, with all below it.
func (c chart) family(words string, found []catalog.Account) (AccountSet, error) {
	account, err := c.only(words, found)
	if err != nil {
		return AccountSet{}, err
	}
	set := AccountSet{Name: account.Label(), Accounts: c.Under(account.ID)}
	if below := len(set.Accounts) - 1; below > 0 {
		set.Name += " with " + table.Count(below, "subaccount")
	}
	return set, nil
}

// topmost leaves out the accounts whose parents are among them.
func (c chart) topmost(accounts []catalog.Account) []catalog.Account {
	has := IDSet(AccountSet{Accounts: accounts}.IDs())
	return filter(accounts, func(a catalog.Account) bool { return !has[a.Parent] })
}

func (c chart) ofTypes(types []model.AccountType) []catalog.Account {
	return filter(c.Accounts, func(a catalog.Account) bool { return slices.Contains(types, a.Type) })
}

// classOrAccount settles words that name a class, and perhaps an account too.
func (c chart) classOrAccount(words string, found class, named []catalog.Account) (AccountSet, error) {
	if isOneOf(words, "expenses|costs|total expenses") {
		found, _ = classNamed("all expenses")
		if len(c.ofTypes(found.types)) > len(c.ofTypes(typesOf("Expense"))) {
			choices := []Choice{{"opex", "operating expenses"}, {"all expenses", "those with cost of sales and other expenses"}}
			return AccountSet{}, ambiguous("word", words, append(choices, c.choices(named)...)...)
		}
	}
	set := AccountSet{Name: found.name, Accounts: c.ofTypes(found.types)}
	if len(set.Accounts) == 0 && named != nil {
		return c.family(words, named)
	}
	for _, account := range c.topmost(named) {
		under := IDSet(AccountSet{Accounts: c.Under(account.ID)}.IDs())
		if len(under) == len(set.Accounts) && !slices.ContainsFunc(set.Accounts, func(a catalog.Account) bool { return !under[a.ID] }) {
			continue
		}
		if !found.isDefined {
			return AccountSet{}, ambiguous("word", words, append(c.choices(named), found.choice())...)
		}
		set.Notes = []string{fmt.Sprintf("%s is the whole class; for the account of that name, ask %s.", quote(words), quote(c.choice(account).Words))}
	}
	return set, nil
}

// byNumbers reads "6000-6999" and "61xx". It goes by number alone, so of the children it adds only the unnumbered.
func (c chart) byNumbers(words string) (AccountSet, bool) {
	isNumber := func(text string) bool { return text != "" && isDigits(text[:1]) && !strings.Contains(text, " ") }
	var found []catalog.Account
	if start := strings.TrimRight(words, "xX*%"); start != words && isNumber(start) && !strings.ContainsAny(start, "xX*%") {
		found = filter(c.Accounts, func(a catalog.Account) bool { return strings.HasPrefix(a.Number, start) })
	}
	for _, separator := range []string{"..", " to ", " through ", " - ", "–", ":", "-"} {
		first, last, _ := cutAny(words, separator)
		first, last = strings.TrimSpace(first), strings.TrimSpace(last)
		if found == nil && isNumber(first) && isNumber(last) {
			found = c.Between(strings.ReplaceAll(first, "x", "0"), strings.ReplaceAll(last, "x", "9"))
		}
	}
	if found == nil {
		return AccountSet{}, false
	}
	has := IDSet(AccountSet{Accounts: found}.IDs())
	var missed []string
	for _, account := range filter(c.Accounts, func(a catalog.Account) bool { return a.Number == "" }) {
		if has[c.numberedAbove(account).ID] {
			found = append(found, account)
		} else if isInLedger(account) && slices.ContainsFunc(found, func(a catalog.Account) bool { return a.Type == account.Type }) {
			missed = append(missed, account.Name)
		}
	}
	set := AccountSet{Name: "accounts " + words, Accounts: found}
	if missed != nil {
		set.Notes = []string{"A range leaves out unnumbered accounts: " + table.Line(strings.Join(missed, ", "), nameWidth) + "."}
	}
	return set, true
}

// numberedAbove returns the nearest account above one that has a number, if any.
func (c chart) numberedAbove(account catalog.Account) catalog.Account {
	for range c.Accounts { // bounded, in case parents form a loop
		parent, ok := c.ByID(account.Parent)
		if !ok || parent.Number != "" {
			return parent
		}
		account = parent
	}
	return catalog.Account{}
}

// byPattern returns the accounts whose names fit a pattern such as "*travel*", with all below them.
func (c chart) byPattern(words string) AccountSet {
	var parts []string
	for part := range strings.SplitSeq(strings.ReplaceAll(words, "%", "*"), "*") {
		parts = append(parts, key(part))
	}
	set := AccountSet{Name: "accounts named " + words}
	for _, account := range c.topmost(filter(c.Accounts, func(a catalog.Account) bool {
		fits, _ := path.Match(strings.Join(parts, "*"), key(a.Name)) // a key has only letters and digits
		return fits
	})) {
		set.Accounts = append(set.Accounts, c.Under(account.ID)...)
	}
	return set
}

func (c chart) byPart(words string) (AccountSet, error) {
	typed := fold(words)
	found := c.topmost(c.mentioning(words))
	if found == nil {
		found = c.topmost(filter(c.Accounts, func(a catalog.Account) bool {
			return len(typed) > 1 && hasAllWords(fold(a.Number+" "+a.FullName), typed)
		}))
	}
	if all := c.topmost(c.withSynonyms(words, found)); found == nil && all != nil {
		return AccountSet{}, unknown("account", words, c.choices(all)...)
	} else if !slices.Equal(AccountSet{Accounts: all}.IDs(), AccountSet{Accounts: found}.IDs()) {
		return AccountSet{}, ambiguous("account", words, c.choices(all)...)
	}
	set, err := c.family(words, found)
	failure, failed := errors.AsType[*Error](err)
	switch {
	case !failed:
		return set, nil
	case !failure.Unknown:
		return set, failure.hinting("For all of them, ask " + quote("*"+strings.Join(typed, "*")+"*"))
	case isDigits(words):
		failure.Choices = c.nearNumber(words)
	case isOneOf(words, "gross margin|margin|net margin|operating margin|ebitda|ebit"):
		return set, refusef("%s is worked out from accounts", quote(words)).hinting("The view income-statement has the subtotals and margins")
	}
	return set, failure.hinting(accountForms)
}

// nearNumber offers the account with that id, and those whose numbers share the longest start.
func (c chart) nearNumber(number string) (choices []Choice) {
	const most = 4
	if account, ok := c.ByID(number); ok {
		choices = append(choices, Choice{"id " + number, account.Label()})
	}
	for start := number; start != ""; start = start[:len(start)-1] {
		if near := filter(c.Accounts, func(a catalog.Account) bool { return strings.HasPrefix(a.Number, start) }); near != nil {
			return append(choices, c.choices(near[:min(len(near), most)])...)
		}
	}
	return choices
}
