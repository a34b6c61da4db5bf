package company

import (
	"slices"
	"strings"
	"time"
)

// firstSundryAccount is the id from which accounts have no part of their own to play.
const firstSundryAccount = 201

// closedSite names the accounts that are inactive, and had postings in the first year only.
const closedSite = "Showroom"

// addGroupAccounts grows the chart to the size of a real one.
func (g *generator) addGroupAccounts() {
	g.Accounts = append(g.Accounts,
		account(UndepositedFunds, 0, "Undeposited Funds", "OthCurrAsset", 0),
		account(IntercompanyReceivables, 1250, "Intercompany Receivables", "AcctRec", 0),
		account(IntercompanyLoansMade, 1700, "Intercompany Loans Made", "OthAsset", 0),
		account(Land, 1520, "Land", "FixedAsset", FixedAssets),
		account(IntercompanyPayables, 2050, "Intercompany Payables", "AcctPay", 0),
		account(IntercompanyLoansTaken, 2750, "Intercompany Loans Taken", "LongTermLiab", 0),
		account(RetainedEarnings, 3100, "Retained Earnings", "Equity", 0),
		account(TranslationAdjustment, 0, "Cumulative Translation Adjustment", "Equity", 0),
		account(EliminationAdjustment, 0, "Cumulative Translation Adjustment-Elimination", "Equity", 0),
		account(IntercompanySales, 4900, "Intercompany Sales", "Income", 0),
		account(IntercompanyPurchases, 5090, "Intercompany Purchases", "COGS", CostOfSales),
		account(IntercompanyInterestIncome, 7150, "Intercompany Interest Income", "OthIncome", 0),
		account(IntercompanyInterestExpense, 8250, "Intercompany Interest Expense", "OthExpense", 0),
		account(UnrealisedExchangeDifferences, 0, "Unrealised Gain/Loss", "OthExpense", 0),
		account(BadDebts, 6550, "Bad Debts", "Expense", 0),
		account(ProfessionalFees, 6560, "Professional Fees", "Expense", 0),
		account(BankCharges, 0, "Bank Charges", "Expense", 0),
		account(LeasedAssets, 1530, "Leased Assets", "FixedAsset", FixedAssets),
		account(LeaseLiabilities, 2800, "Lease Liabilities", "LongTermLiab", 0),
		account(Headcount, 9510, "Headcount", "Stat", 0),
		account(FloorArea, 0, "Floor Area", "Stat", 0),
	)
	for _, id := range []int{
		IntercompanyReceivables, IntercompanyPayables, IntercompanyLoansMade, IntercompanyLoansTaken,
		IntercompanySales, IntercompanyPurchases, IntercompanyInterestIncome, IntercompanyInterestExpense,
	} {
		Find(g.Accounts, id).Eliminate = true
	}
	Find(g.Accounts, RetainedEarnings).Special = SpecialRetainedEarnings
	Find(g.Accounts, TranslationAdjustment).Special = SpecialTranslation
	Find(g.Accounts, EliminationAdjustment).Special = SpecialElimination
	Find(g.Accounts, Land).GeneralRate = Historical // unlike the other assets

	const (
		regions  = "Americas, Britain, Europe, Asia"
		sites    = "Head Office, Workshop, Warehouse, " + closedSite
		products = "Tents, Packs, Clothing"
	)
	g.addAccountTree(1100, "Other Bank Accounts", "Bank", "Payroll Account, Savings Account", regions)
	g.addAccountTree(1300, "Unbilled Work", "UnbilledRec", "Unbilled Repairs", products)
	g.addAccountTree(1600, "Deposits Paid", "OthAsset", "Rent Deposits, Utility Deposits, Equipment Deposits", sites)
	g.addAccountTree(1800, "Deferred Costs", "DeferExpense", "Deferred Commission, Deferred Tooling", products)
	g.addAccountTree(2100, "Company Cards", "CredCard", "Purchasing Cards", regions)
	g.addAccountTree(2400, "Payroll Liabilities", "OthCurrLiab", "Tax Withheld, Pensions Due, Holiday Pay, Social Security", regions)
	g.addAccountTree(2600, "Deferred Revenue", "DeferRevenue", "Gift Cards, Extended Warranties", products)
	g.addAccountTree(4600, "Other Revenue", "Income", "Hire, Royalties, Seconds, Spare Parts", products)
	g.addAccountTree(5100, "Production Overheads", "COGS", "Packaging, Import Duty, Testing, Scrap, Tooling, Subcontractors, Dyeing, Labels", products)
	g.addAccountTree(6300, "Travel", "Expense", "Air Fares, Rail Fares, Hotels, Meals, Car Hire, Mileage", regions)
	g.addAccountTree(6600, "Office Costs", "Expense", "Postage, Stationery, Telephone, Internet, Cleaning, Security, Furniture Hire, Printing", sites)
	g.addAccountTree(6700, "Promotion", "Expense", "Trade Shows, Samples, Photography, Sponsorship, Catalogues, Displays, Field Trials", products)
	g.addAccountTree(6900, "Insurance and Compliance", "Expense", "Liability Cover, Property Cover, Cargo Cover, Licences, Trade Marks, Filing Fees", regions)
}

// addAccountTree adds three levels: a summary account, its subjects, and each
// subject's parts. A subject takes postings although it has children.
func (g *generator) addAccountTree(number int, name, kind, subjects, parts string) {
	add := func(number int, name string, parent int) *Account {
		id := max(g.Accounts[len(g.Accounts)-1].ID+1, firstSundryAccount)
		g.Accounts = append(g.Accounts, account(id, number, name, kind, parent))
		return g.Accounts[len(g.Accounts)-1]
	}
	summary := add(number, name, 0)
	summary.Summary = true
	for i, subject := range strings.Split(subjects, ", ") {
		parent := add(number+10*(i+1), subject, summary.ID)
		for j, part := range strings.Split(parts, ", ") {
			add(number+10*(i+1)+j+1, subject+", "+part, parent.ID).Inactive = part == closedSite
		}
	}
}

// planSundryPostings spreads a few small amounts a month over the long tail of the chart.
func (g *generator) planSundryPostings() {
	sundry := slices.DeleteFunc(slices.Clone(g.Accounts), func(a *Account) bool { return a.ID < firstSundryAccount || a.Summary })
	credits := []string{"CredCard", "OthCurrLiab", "DeferRevenue", "Income"}
	g.monthly(20, func(s *Subsidiary) {
		lines := []Line{{Account: Bank}, {Account: BankCharges, Foreign: g.amountIn(s.Currency, 40, 160)}}
		for range 6 {
			account, amount := pick(g, sundry), g.amountIn(s.Currency, 20, 900)
			if slices.Contains(credits, account.Type) {
				amount = -amount
			}
			if !account.Inactive || g.day.Year() == FirstYear {
				lines = append(lines, Line{Account: account.ID, Foreign: amount})
			}
		}
		g.journal(s, "Cash book, sundry items", 0, Approved, lines...)
	})
}

// planStatistics posts quantities, which no statement may count as money.
func (g *generator) planStatistics() {
	count := func(s *Subsidiary, account, quantity int) {
		journal := &Transaction{Type: Journal, Subsidiary: s.ID, Currency: s.Currency, Approval: Approved, Statistical: true}
		journal.Memo = Find(g.Accounts, account).Name
		g.enter(journal, []Line{{Account: account, Memo: journal.Memo, Foreign: Cents(quantity) * 100}})
	}
	g.monthly(28, func(s *Subsidiary) {
		count(s, Headcount, g.between(18, 26))
		if g.day.Month() == time.April {
			count(s, FloorArea, g.between(900, 2400))
		}
	})
}
