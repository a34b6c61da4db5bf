package catalog

import "slices"

// AccountType is a code of account.accttype, such as AcctRec.
type AccountType string

// Category is the part of the statements that an account belongs to.
type Category string

// Statistical and non-posting accounts are in no statement.
const (
	Asset      Category = "asset"
	Liability  Category = "liability"
	Equity     Category = "equity"
	Income     Category = "income"
	Expense    Category = "expense"
	NonPosting Category = "non-posting"
)

type accountTypeFacts struct {
	code     AccountType
	title    string
	category Category
}

func accountTypes() []accountTypeFacts {
	return []accountTypeFacts{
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
}

func (t AccountType) facts() accountTypeFacts {
	for _, facts := range accountTypes() {
		if facts.code == t {
			return facts
		}
	}
	return accountTypeFacts{code: t, title: string(t)}
}

// TypesNamed returns the account types that words name: a code, a title, a
// category such as "liabilities", or a common word such as "cash".
func TypesNamed(words string) []AccountType {
	wanted := Fold(words)
	switch wanted {
	case "cash":
		return []AccountType{"Bank"}
	case "revenue", "revenues":
		return []AccountType{"Income"}
	case "opex", "operatingexpense", "operatingexpenses":
		return []AccountType{"Expense"}
	}
	var types []AccountType
	for _, facts := range accountTypes() {
		names := []string{string(facts.code), facts.title, string(facts.category)}
		if slices.ContainsFunc(names, func(name string) bool { return isSameNoun(wanted, Fold(name)) || isSameNoun(Fold(name), wanted) }) {
			types = append(types, facts.code)
		}
	}
	return types
}

// Title is the type in words: "Accounts Receivable".
func (t AccountType) Title() string { return t.facts().title }

// Category is "" for a type that nsx does not know.
func (t AccountType) Category() Category { return t.facts().category }
