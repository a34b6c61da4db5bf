package ledger

import (
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/model"
)

// The ids of the lines of equity that nsx works out, where the chart has no account for them.
const (
	netIncome         = "net-income"
	unlistedRetained  = "retained-earnings"
	unlistedTranslate = "translation-adjustment"
)

// indexAccounts finds the accounts that NetSuite works out itself, and adds any that the chart lacks.
func (l *Ledger) indexAccounts() {
	l.accounts, l.order = map[string]catalog.Account{}, map[string]int{}
	add := func(account catalog.Account) {
		l.accounts[account.ID], l.order[account.ID] = account, len(l.order)
	}
	for _, account := range l.Chart.Accounts {
		add(account)
	}
	special := func(mark, name, unlisted string) string {
		for _, account := range l.Chart.Accounts {
			if strings.EqualFold(account.Special, mark) {
				return account.ID
			}
		}
		// Some roles cannot read the marks.
		for _, account := range l.Chart.Accounts {
			if account.Special == "" && account.Type.Category() == model.Equity && strings.EqualFold(account.Name, name) {
				return account.ID
			}
		}
		add(catalog.Account{ID: unlisted, Name: name, Type: "Equity"})
		return unlisted
	}
	l.retainedEarnings = special("RetEarnings", "Retained Earnings", unlistedRetained)
	add(catalog.Account{ID: netIncome, Name: "Net Income", Type: "Equity"})
	l.translationAdjustment = special("CumulTransAdj", "Cumulative Translation Adjustment", unlistedTranslate)
}

func (l *Ledger) isWorkedOut(account string) bool {
	return account == netIncome || account == l.retainedEarnings || account == l.translationAdjustment
}

func isProfitOrLoss(account catalog.Account) bool {
	category := account.Type.Category()
	return category == model.Income || category == model.Expense
}

// side is the sign that makes an amount of debit minus credit read as positive.
type side int

const (
	debit  side = 1
	credit side = -1
)

func (s side) of(amount udecimal.Decimal) udecimal.Decimal {
	if s == credit {
		return amount.Neg()
	}
	return amount
}

// naturalSide makes income, liabilities and equity positive, like assets and costs.
func naturalSide(account catalog.Account) side {
	switch account.Type.Category() {
	case model.Income, model.Liability, model.Equity:
		return credit
	}
	return debit
}

// commonSide is the side for a total of some accounts, with a remark if they have both.
func commonSide(accounts []catalog.Account) (common side, remark string) {
	sides, onlyProfit := map[side]bool{}, true
	for _, account := range accounts {
		sides[naturalSide(account)] = true
		onlyProfit = onlyProfit && isProfitOrLoss(account)
	}
	switch {
	case !sides[credit]:
		return debit, ""
	case !sides[debit]:
		return credit, ""
	case onlyProfit:
		return credit, "Totals are income less costs."
	}
	return debit, "Totals are debits less credits."
}
