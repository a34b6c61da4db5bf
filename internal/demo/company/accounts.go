package company

import (
	"slices"
	"strconv"
)

// Account is an account of the general ledger, shared by all subsidiaries.
type Account struct {
	Named
	// Number can be empty.
	Number string
	// Type is NetSuite's code, such as Bank, AcctRec, Income, COGS or Stat.
	Type   string
	Parent int
	// Summary is set on an account that takes no postings. Other accounts can have children too.
	Summary  bool
	Inactive bool
	// GeneralRate is the rate that consolidates it. It is empty where there is one currency.
	GeneralRate RateType
	// Eliminate is set on an intercompany account.
	Eliminate bool
	// Special is account.sspecacct.
	Special string
}

// The special accounts.
const (
	SpecialRetainedEarnings = "RetEarnings"
	SpecialTranslation      = "CumulTransAdj"
	SpecialElimination      = "CTA-E"
)

// Label returns the account as reports name it: "4010 - Tents and Shelters".
func (a *Account) Label() string { return a.numbered(" - ") }

// DisplayName returns the account as a reference to it shows: "4010 Tents and Shelters".
func (a *Account) DisplayName() string { return a.numbered(" ") }

func (a *Account) numbered(separator string) string {
	if a.Number == "" {
		return a.Name
	}
	return a.Number + separator + a.Name
}

// InLedger reports whether the account is on a statement. Statistical and non-posting ones are not.
func (a *Account) InLedger() bool { return a.Type != "Stat" && a.Type != "NonPosting" }

// usualRate returns the rate that NetSuite proposes for an account of this type.
func (a *Account) usualRate() RateType {
	switch {
	case a.OnIncomeStatement():
		return Average
	case a.Type == "Equity":
		return Historical
	}
	return Current
}

// OnIncomeStatement reports whether the account holds income or an expense.
func (a *Account) OnIncomeStatement() bool {
	return slices.Contains([]string{"Income", "COGS", "Expense", "OthIncome", "OthExpense"}, a.Type)
}

// Ids of the accounts that every company has, in the order of their numbers.
const (
	Bank = iota + 11
	Receivables
	Prepayments
	FixedAssets
	Equipment
	AccumulatedDepreciation
	Payables
	SalesTax
	Accruals
	Loan
	ShareCapital
	ProductRevenue
	TentSales
	PackSales
	ClothingSales
	Returns
	RepairSales
	CostOfSales
	Materials
	Freight
	People
	Wages
	Training
	Advertising
	Premises
	Rent
	Utilities
	Software
	Depreciation
	InterestIncome
	InterestExpense
	ExchangeDifferences
	OpenSalesOrders
	OpenPurchaseOrders
)

// Ids of the further accounts of Group that have a part to play.
const (
	UndepositedFunds = iota + 101
	IntercompanyReceivables
	IntercompanyLoansMade
	Land
	IntercompanyPayables
	IntercompanyLoansTaken
	RetainedEarnings
	TranslationAdjustment
	EliminationAdjustment
	IntercompanySales
	IntercompanyPurchases
	IntercompanyInterestIncome
	IntercompanyInterestExpense
	UnrealisedExchangeDifferences
	BadDebts
	ProfessionalFees
	BankCharges
	LeasedAssets
	LeaseLiabilities
	Headcount
	FloorArea
)

// account returns a plain account, with no number for 0.
func account(id, number int, name, kind string, parent int) *Account {
	a := &Account{Named: Named{id, name}, Type: kind, Parent: parent}
	a.GeneralRate = a.usualRate()
	if number != 0 {
		a.Number = strconv.Itoa(number)
	}
	return a
}

func chartOfAccounts() []*Account {
	accounts := []*Account{
		account(Bank, 1010, "Operating Account", "Bank", 0),
		account(Receivables, 1200, "Accounts Receivable", "AcctRec", 0),
		account(Prepayments, 1400, "Prepayments", "OthCurrAsset", 0),
		account(FixedAssets, 1500, "Fixed Assets", "FixedAsset", 0),
		account(Equipment, 1510, "Equipment", "FixedAsset", FixedAssets),
		account(AccumulatedDepreciation, 1590, "Accumulated Depreciation", "FixedAsset", FixedAssets),
		account(Payables, 2000, "Accounts Payable", "AcctPay", 0),
		account(SalesTax, 2200, "Sales Tax Payable", "OthCurrLiab", 0),
		account(Accruals, 2300, "Accrued Expenses", "OthCurrLiab", 0),
		account(Loan, 2700, "Bank Loan", "LongTermLiab", 0),
		account(ShareCapital, 3000, "Share Capital", "Equity", 0),
		account(ProductRevenue, 4000, "Product Revenue", "Income", 0),
		account(TentSales, 4010, "Tents and Shelters", "Income", ProductRevenue),
		account(PackSales, 4020, "Packs and Bags", "Income", ProductRevenue),
		account(ClothingSales, 4030, "Clothing", "Income", ProductRevenue),
		account(Returns, 4090, "Returns and Allowances", "Income", ProductRevenue),
		account(RepairSales, 4500, "Repair Services", "Income", 0),
		account(CostOfSales, 5000, "Cost of Sales", "COGS", 0),
		account(Materials, 5010, "Materials", "COGS", CostOfSales),
		account(Freight, 5020, "Freight", "COGS", CostOfSales),
		account(People, 6100, "People", "Expense", 0),
		account(Wages, 6110, "Wages", "Expense", People),
		account(Training, 6120, "Training", "Expense", People),
		account(Advertising, 6200, "Advertising", "Expense", 0),
		account(Premises, 6400, "Premises", "Expense", 0),
		account(Rent, 6410, "Rent", "Expense", Premises),
		account(Utilities, 6420, "Utilities", "Expense", Premises),
		account(Software, 6500, "Software", "Expense", 0),
		account(Depreciation, 6800, "Depreciation", "Expense", 0),
		account(InterestIncome, 7100, "Interest Income", "OthIncome", 0),
		account(InterestExpense, 8200, "Loan Interest", "OthExpense", 0),
		account(ExchangeDifferences, 8300, "Exchange Differences", "OthExpense", 0),
		account(OpenSalesOrders, 9010, "Sales Orders", "NonPosting", 0),
		account(OpenPurchaseOrders, 9020, "Purchase Orders", "NonPosting", 0),
	}
	for _, id := range []int{FixedAssets, ProductRevenue, CostOfSales, People, Premises} {
		Find(accounts, id).Summary = true
	}
	return accounts
}
