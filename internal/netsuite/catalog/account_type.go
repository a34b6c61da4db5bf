package catalog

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

// Title is the type in words: "Accounts Receivable".
func (t AccountType) Title() string { return t.facts().title }

// Category is "" for a type that nsx does not know.
func (t AccountType) Category() Category { return t.facts().category }
