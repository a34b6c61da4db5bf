package report

import (
	"slices"

	"nsx/internal/demo/company"
)

// The label and alias of an account's row in the reports that have no sections.
const (
	listLabel = "Account"
	listAlias = "acct"
)

// trialBalance lists every account that can have a balance, zero or not, in a debit or a credit column.
func trialBalance(r run) *sheet {
	position := r.position(r.to)
	var rows []node
	add := func(name string, balance company.Cents) {
		rows = append(rows, node{name: name, amounts: amounts{0: max(balance, 0), 1: max(-balance, 0)}})
	}
	for _, account := range r.chart(statementOrder()...) {
		switch {
		case account.Summary:
		case account.Special == company.SpecialRetainedEarnings:
			add(account.Label(), position.retained)
		case account.Special == company.SpecialTranslation:
			add(account.Label(), position.adjustment)
		default:
			add(account.Label(), position.balances[account.ID])
		}
	}
	if !r.hasAccount(company.SpecialRetainedEarnings) {
		add(retainedEarnings, position.retained)
	}
	if r.consolidated && !r.hasAccount(company.SpecialTranslation) {
		add(translationAdjustment, position.adjustment)
	}

	s := newSheet("Debit", "Credit")
	s.summary(listLabel, "", "", "", group("", rows).amounts)
	for _, row := range rows {
		s.summary(listLabel, listAlias, row.name, "", row.amounts)
		s.detail(listAlias, s.cells(row.amounts))
	}
	return s
}

func (r run) hasAccount(special string) bool {
	return slices.ContainsFunc(r.Accounts, func(a *company.Account) bool { return a.Special == special })
}
