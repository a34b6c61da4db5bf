package model

import (
	"slices"
	"strings"
)

// AccountType is a code of account.accttype, such as AcctRec.
type AccountType string

// AccountCategory is the part of the statements that an account belongs to.
type AccountCategory string

// Statistical and non-posting accounts are in no statement.
const (
	Asset      AccountCategory = "asset"
	Liability  AccountCategory = "liability"
	Equity     AccountCategory = "equity"
	Income     AccountCategory = "income"
	Expense    AccountCategory = "expense"
	NonPosting AccountCategory = "non-posting"
)

type accountTypeFacts struct {
	code     AccountType
	title    string
	category AccountCategory
}

var accountTypes = [...]accountTypeFacts{
	{"Bank", "Bank", Asset},
	{"AcctRec", "Accounts Receivable", Asset},
	{"UnbilledRec", "Unbilled Receivable", Asset},
	{"OthCurrAsset", "Other Current Asset", Asset},
	{"FixedAsset", "Fixed Asset", Asset},
	{"OthAsset", "Other Asset", Asset},
	{"DeferExpense", "Deferred Expense", Asset},
	{"AcctPay", "Accounts Payable", Liability},
	{"CredCard", "Credit Card", Liability},
	{"OthCurrLiab", "Other Current Liability", Liability},
	{"LongTermLiab", "Long Term Liability", Liability},
	{"DeferRevenue", "Deferred Revenue", Liability},
	{"Equity", "Equity", Equity},
	{"Income", "Income", Income},
	{"COGS", "Cost of Goods Sold", Expense},
	{"Expense", "Expense", Expense},
	{"OthIncome", "Other Income", Income},
	{"OthExpense", "Other Expense", Expense},
	{"Stat", "Statistical", NonPosting},
	{"NonPosting", "Non Posting", NonPosting},
}

// Value lets a type stand for any account of that type.
func (f *accountTypeFacts) Value(column string) (string, bool) {
	return string(f.code), column == "accttype"
}

// Sign is that of the category's usual balance, with debits positive. It is 0 outside the statements.
func (c AccountCategory) Sign() int {
	switch c {
	case Asset, Expense:
		return 1
	case Liability, Equity, Income:
		return -1
	}
	return 0
}

// HasBalance reports whether the category is on the balance sheet.
func (c AccountCategory) HasBalance() bool { return c == Asset || c == Liability || c == Equity }

func (t AccountType) facts() accountTypeFacts {
	for _, facts := range &accountTypes {
		if facts.code == t {
			return facts
		}
	}
	return accountTypeFacts{code: t, title: string(t)}
}

// isNamed reports whether text is one of the names or its plural, whatever its spaces and letter case.
func isNamed(text string, names ...string) bool {
	fold := func(words string) string { return strings.ReplaceAll(strings.ReplaceAll(words, " ", ""), "-", "") }
	text = fold(text)
	return slices.ContainsFunc(names, func(name string) bool {
		plural := strings.TrimSuffix(name, "y") + "ies"
		return slices.ContainsFunc([]string{name, name + "s", plural}, func(form string) bool { return strings.EqualFold(text, fold(form)) })
	})
}

// FindAccountType returns the code that text is or spells out, or "".
func FindAccountType(text string) AccountType {
	if code := AccountType(text); code.Category() != "" {
		return code // as in nearly every query, so it must be quick
	}
	for _, facts := range &accountTypes {
		if isNamed(text, string(facts.code), facts.title) {
			return facts.code
		}
	}
	return ""
}

// AccountTypesNamed returns the types that words name: by a code, a title, a
// category such as "liabilities", or a common word such as "cash".
func AccountTypesNamed(words string) []AccountType {
	switch {
	case isNamed(words, "cash"):
		return []AccountType{"Bank"}
	case isNamed(words, "revenue"):
		return []AccountType{"Income"}
	case isNamed(words, "opex", "operating expense"):
		return []AccountType{"Expense"}
	}
	var types []AccountType
	for _, facts := range &accountTypes {
		if isNamed(words, string(facts.code), facts.title, string(facts.category)) {
			types = append(types, facts.code)
		}
	}
	return types
}

// Title is the type in words: "Accounts Receivable".
func (t AccountType) Title() string { return t.facts().title }

// Category is "" for a type that nsx does not know.
func (t AccountType) Category() AccountCategory { return t.facts().category }

// IsContra reports whether an account's name shows it to offset others of its type, so that its balance has the other sign.
// NetSuite has no field for that.
func IsContra(account Record) bool {
	var words []string
	switch AccountType(ValueOf(account, "accttype")).Category() {
	case Asset:
		words = []string{"accumulated", "accum.", "allowance for", "provision for"}
	case Income:
		words = []string{"sales returns", "sales discounts", "returns and allowances"}
	default:
		return false
	}
	name := strings.ToLower(ValueOf(account, Title))
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}
