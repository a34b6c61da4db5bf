package tables

import (
	"strconv"
	"strings"

	"nsx/internal/demo/company"
)

func accounts(c *company.Company) *Table {
	type row = *company.Account
	var everySubsidiary []string
	for _, subsidiary := range c.Subsidiaries {
		everySubsidiary = append(everySubsidiary, strconv.Itoa(subsidiary.ID))
	}
	fullName := func(a row) string {
		return path(a.ID, func(id int) (string, int) {
			account := company.Find(c.Accounts, id)
			return account.Name, account.Parent
		})
	}
	return table("Account", all(c.Accounts),
		integer("id", func(a row) int { return a.ID }),
		text("acctNumber", func(a row) string { return a.Number }),
		text("accountSearchDisplayName", row.DisplayName),
		text("accountSearchDisplayNameCopy", func(a row) string { return a.Name }),
		text("fullName", fullName),
		text("displayNameWithHierarchy", func(a row) string { return strings.TrimSpace(a.Number + " " + fullName(a)) }),
		accountType("acctType", func(a row) string { return a.Type }),
		ref("parent", "account", func(a row) int { return a.Parent }),
		flag("isSummary", func(a row) bool { return a.Summary }),
		flag("isInactive", func(a row) bool { return a.Inactive }),
		text("generalRate", func(a row) string { return string(a.GeneralRate) }),
		flag("eliminate", func(a row) bool { return a.Eliminate }),
		text("sSpecAcct", func(a row) string { return a.Special }),
		flag("reconcileWithMatching", func(a row) bool { return a.Type == "Bank" }),
		text("subsidiary", func(row) string { return strings.Join(everySubsidiary, ", ") }),
	)
}

// path returns the names from the top of a hierarchy down to one of its records.
func path(id int, nameAndParent func(id int) (string, int)) string {
	name, parent := nameAndParent(id)
	if parent == 0 {
		return name
	}
	return path(parent, nameAndParent) + " : " + name
}

// typeOfAccount is a row of the table AccountType.
type typeOfAccount struct {
	code, name string
	// left is set if the usual balance is a debit.
	balanceSheet, left bool
}

func typesOfAccount() []typeOfAccount {
	return []typeOfAccount{
		{"Bank", "Bank", true, true},
		{"AcctRec", "Accounts Receivable", true, true},
		{"UnbilledRec", "Unbilled Receivable", true, true},
		{"OthCurrAsset", "Other Current Asset", true, true},
		{"FixedAsset", "Fixed Asset", true, true},
		{"OthAsset", "Other Asset", true, true},
		{"DeferExpense", "Deferred Expense", true, true},
		{"AcctPay", "Accounts Payable", true, false},
		{"CredCard", "Credit Card", true, false},
		{"OthCurrLiab", "Other Current Liability", true, false},
		{"LongTermLiab", "Long Term Liability", true, false},
		{"DeferRevenue", "Deferred Revenue", true, false},
		{"Equity", "Equity", true, false},
		{"Income", "Income", false, false},
		{"COGS", "Cost of Goods Sold", false, true},
		{"Expense", "Expense", false, true},
		{"OthIncome", "Other Income", false, false},
		{"OthExpense", "Other Expense", false, true},
		{"NonPosting", "Non Posting", false, false},
		{"Stat", "Statistical", false, true},
	}
}

func accountTypes() *Table {
	type row = typeOfAccount
	return table("AccountType", typesOfAccount,
		accountType("id", func(t row) string { return t.code }),
		flag("balanceSheet", func(t row) bool { return t.balanceSheet }),
		flag("left", func(t row) bool { return t.left }),
	)
}

func accountType[R any](name string, get func(R) string) field[R] {
	names := map[string]string{}
	for _, t := range typesOfAccount() {
		names[t.code] = t.name
	}
	return coded(name, names, get)
}
