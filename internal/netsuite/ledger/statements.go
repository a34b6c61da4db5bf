package ledger

import (
	"slices"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
)

const trialBalanceName = "trial-balance"

func statementOrder() []catalog.AccountType {
	return []catalog.AccountType{
		"Bank", "AcctRec", "UnbilledRec", "OthCurrAsset", "FixedAsset", "OthAsset", "DeferExpense",
		"AcctPay", "CredCard", "OthCurrLiab", "LongTermLiab", "DeferRevenue", "Equity",
		"Income", "COGS", "Expense", "OthIncome", "OthExpense",
	}
}

func incomeStatementView() view {
	v := view{name: "income-statement", title: "Income statement", compare: []Comparison{Budget, Prior, PriorYear}}
	return statementView(v, isProfitOrLoss, false, writeIncomeStatement)
}

func writeIncomeStatement(st *statement) {
	revenue := st.section("Revenue", credit, "Income")
	if !revenue.isZero() {
		st.summarise()
	}
	gross := revenue.plus(st.section("Cost of sales", debit, "COGS"))
	st.total("Gross profit", gross, credit)
	st.ratio("Gross margin %", gross, revenue)
	operating := gross.plus(st.section("Operating expenses", debit, "Expense"))
	st.total("Operating profit", operating, credit)
	st.ratio("Operating margin %", operating, revenue)
	net := operating.plus(st.section("Other income", credit, "OthIncome"))
	net = net.plus(st.section("Other expenses", debit, "OthExpense"))
	st.total("Net income", net, credit)
	st.ratio("Net margin %", net, revenue)
}

func balanceSheetView() view {
	v := view{name: "balance-sheet", title: "Balance sheet", compare: []Comparison{Prior, PriorYear}}
	return statementView(v, func(a catalog.Account) bool { return !isProfitOrLoss(a) }, true, func(st *statement) {
		assets := st.section("Current assets", debit, "Bank", "AcctRec", "UnbilledRec", "OthCurrAsset")
		assets = assets.plus(st.section("Fixed assets", debit, "FixedAsset"))
		assets = assets.plus(st.section("Other assets", debit, "OthAsset", "DeferExpense"))
		st.total("Total assets", assets, debit)
		claims := st.section("Current liabilities", credit, "AcctPay", "CredCard", "OthCurrLiab")
		claims = claims.plus(st.section("Long-term liabilities", credit, "LongTermLiab", "DeferRevenue"))
		st.total("Total liabilities", claims, credit)
		equity := st.section("Equity", credit, "Equity")
		if !equity.isZero() {
			st.summarise()
		}
		st.total("Total liabilities and equity", claims.plus(equity), credit)
		if gap := assets.plus(claims).plus(equity); !gap.isZero() {
			st.total("Out of balance", gap, debit)
		}
	})
}

func trialBalanceView() view {
	v := view{name: trialBalanceName, title: "Trial balance", compare: []Comparison{Prior, PriorYear}}
	return statementView(v, func(catalog.Account) bool { return true }, true, func(st *statement) {
		accounts := slices.Clone(st.selected)
		slices.SortStableFunc(accounts, func(a, b catalog.Account) int {
			return slices.Index(statementOrder(), a.Type) - slices.Index(statementOrder(), b.Type)
		})
		var sum line
		for _, account := range accounts {
			if amounts := st.amounts[account.ID]; !amounts.isZero() {
				st.write(Row{Kind: Item, Account: account.ID}, st.accountName(account), amounts, debit)
				sum = sum.plus(amounts)
			}
		}
		if len(st.answer.Columns) == 1 {
			st.splitSides()
			return
		}
		st.total("Total", sum, debit)
		st.answer.Notes = append(st.answer.Notes, "Debits are positive and credits negative.")
	})
}

// splitSides turns one column of balances into debits and credits, with their totals.
func (st *statement) splitSides() {
	currency := st.answer.Columns[0].Currency
	st.answer.Columns = []Column{{Name: "debit", Unit: Money, Currency: currency}, {Name: "credit", Unit: Money, Currency: currency}}
	var debits, credits udecimal.Decimal
	for i, row := range st.answer.Rows {
		if balance := row.Cells[0].Number; balance.IsNeg() {
			st.answer.Rows[i].Cells, credits = []Cell{{}, figureCell(balance.Neg())}, credits.Sub(balance)
		} else {
			st.answer.Rows[i].Cells, debits = []Cell{figureCell(balance), {}}, debits.Add(balance)
		}
	}
	total := Row{Kind: Total, Labels: []string{"Total"}, Currency: currency, Cells: []Cell{figureCell(debits), figureCell(credits)}}
	st.answer.Rows = append(st.answer.Rows, total)
	st.summarise()
}
