package resolve

import (
	"slices"
	"strings"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/model"
)

// class is a word of the trade for all accounts of some types.
type class struct {
	name string
	// synonyms have | between them.
	synonyms string
	types    []model.AccountType
	// isDefined marks the words that the manual defines. They mean the class even where an account has that name.
	isDefined bool
}

func typesOf(codes string) (types []model.AccountType) {
	for code := range strings.FieldsSeq(codes) {
		types = append(types, model.AccountType(code))
	}
	return types
}

const (
	currentAssets      = "Bank AcctRec UnbilledRec OthCurrAsset"
	currentLiabilities = "AcctPay CredCard OthCurrLiab"
	assets             = currentAssets + " FixedAsset OthAsset DeferExpense"
	liabilities        = currentLiabilities + " LongTermLiab DeferRevenue"
	profitAndLoss      = "Income COGS Expense OthIncome OthExpense"
)

func classes() []class {
	return []class{
		{"revenue", "revenues", typesOf("Income"), true},
		{"opex", "operating expense|operating expenses", typesOf("Expense"), true},
		{"cash", "", typesOf("Bank"), true},
		{"cogs", "", typesOf("COGS"), true},
		{"assets", "asset", typesOf(assets), true},
		{"liabilities", "liability", typesOf(liabilities), true},
		{"revenue", "sales|turnover|net sales|net revenue|sales revenue", typesOf("Income"), false},
		{"opex", "operating costs|overheads", typesOf("Expense"), false},
		{"cash", "cash and cash equivalents|cash and equivalents|cash at bank|cash and bank", typesOf("Bank"), false},
		{"cogs", "cost of sales|costs of sales|cost of revenue|cos", typesOf("COGS"), false},
		{"receivables", "ar|receivable|debtors", typesOf("AcctRec"), false},
		{"payables", "ap|payable|creditors", typesOf("AcctPay"), false},
		{"fixed assets", "ppe|pp&e|property plant and equipment|net book value", typesOf("FixedAsset"), false},
		{"current assets", "", typesOf(currentAssets), false},
		{"current liabilities", "", typesOf(currentLiabilities), false},
		{"working capital", "net current assets|net working capital", typesOf(currentAssets + " " + currentLiabilities), false},
		{"net assets", "", typesOf(assets + " " + liabilities), false},
		{"all income", "", typesOf("Income OthIncome"), false},
		{"all expenses", "all costs", typesOf("COGS Expense OthExpense"), false},
		{"gross profit", "", typesOf("Income COGS"), false},
		{"operating profit", "operating income|net ordinary income", typesOf("Income COGS Expense"), false},
		{"net income", "net profit|profit|p&l|pl|pnl|profit and loss|income statement", typesOf(profitAndLoss), false},
		{"balance sheet", "bs", typesOf(assets + " " + liabilities + " Equity"), false},
		{"all accounts", "all|everything", typesOf(assets + " " + liabilities + " Equity " + profitAndLoss), false},
	}
}

// classNamed knows classes and account types, also as "total revenue" and "bank accounts".
func classNamed(words string) (class, bool) {
	if code, ok := cutPrefix(words, "type ", "type:", "type="); ok {
		found, isType := typeNamed(code)
		found.isDefined = true
		return found, isType
	}
	bare, _ := cutSuffix(words, " accounts", " account")
	whole, _ := cutPrefix(bare, "total ", "all ")
	for _, form := range slices.Compact([]string{words, bare, whole}) {
		if key(form) == "" {
			continue
		}
		for _, c := range classes() {
			if isOneOf(form, c.name+"|"+c.synonyms) {
				return c, true
			}
		}
		if found, ok := typeNamed(form); ok {
			return found, true
		}
	}
	return class{}, false
}

func typeNamed(words string) (class, bool) {
	code := model.FindAccountType(strings.TrimSpace(words))
	return class{name: code.Title() + " accounts", types: []model.AccountType{code}}, code != ""
}

// choice has words that no account's name can rival.
func (c class) choice() Choice {
	if len(c.types) == 1 {
		return Choice{"type " + string(c.types[0]), "all " + c.types[0].Title() + " accounts"}
	}
	return Choice{"all " + strings.TrimPrefix(c.name, "all ") + " accounts", ""}
}

// withSynonyms adds to some accounts those that a chart may have in place of some words, as Wages for "payroll".
func (c chart) withSynonyms(words string, found []catalog.Account) []catalog.Account {
	bare, _ := cutSuffix(words, " expenses", " expense", " costs", " cost")
	for _, synonyms := range []string{
		"payroll|wages|salaries|salary|staff|personnel|compensation", "advertising|marketing|promotion", "inventory|stock",
		"loan|loans|borrowings|debt", "freight|shipping|carriage", "prepayments|prepaid", "accruals|accrued",
	} {
		if !isOneOf(bare, synonyms) {
			continue
		}
		for synonym := range strings.SplitSeq(synonyms, "|") {
			found = slices.Concat(found, c.mentioning(synonym))
		}
		isFound := IDSet(AccountSet{Accounts: found}.IDs())
		return filter(c.Accounts, func(a catalog.Account) bool { return isFound[a.ID] })
	}
	return found
}
