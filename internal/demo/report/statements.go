package report

import (
	"slices"

	"nsx/internal/demo/company"
)

const (
	sectionLabel = "Financial Row"
	sectionAlias = "finandim_srawfullname"
	accountAlias = "finandim_srawvalidname"
)

// The signs that make a balance of debit minus credit positive.
const (
	debit  company.Cents = 1
	credit company.Cents = -1
)

// statement is an income statement or a balance sheet being written.
type statement struct {
	sheet
	run
	balances map[int]amounts
	// root is the sum of every section and subtotal, which means nothing.
	root amounts
}

func newStatement(r run) *statement {
	s := &statement{run: r, balances: map[int]amounts{}, root: amounts{}}
	for _, span := range r.spans() {
		s.columns = append(s.columns, span.Column)
	}
	s.summary(sectionLabel, "", "", "", nil)
	return s
}

func (s *statement) post(account, column int, amount company.Cents) {
	if s.balances[account] == nil {
		s.balances[account] = s.zeros()
	}
	s.balances[account][column] += amount
}

func (s *statement) zeros() amounts {
	zeros := amounts{}
	for column := range s.columns {
		zeros[column] = 0
	}
	return zeros
}

// accounts returns the tree under a parent, of accounts of some types that have postings.
func (s *statement) accounts(parent int, sign company.Cents, types ...string) []node {
	var nodes []node
	for _, account := range s.Accounts {
		if account.Parent != parent || !slices.Contains(types, account.Type) {
			continue
		}
		if children := s.accounts(account.ID, sign, types...); children != nil {
			nodes = append(nodes, group(account.Label(), children))
		} else if balance := s.balances[account.ID]; balance != nil {
			nodes = append(nodes, node{name: account.Label(), amounts: amounts{}.add(sign, balance)})
		}
	}
	return nodes
}

// section writes a heading, which shows its lines' sum times a sign, then the lines. It returns their sum.
func (s *statement) section(name string, sign company.Cents, lines []node) amounts {
	sum := group(name, lines).amounts
	if len(lines) > 0 {
		s.heading(name, amounts{}.add(sign, sum))
		s.nodes(accountAlias, sectionAlias, lines...)
	}
	return sum
}

func (s *statement) heading(name string, figures amounts) {
	s.summary(sectionLabel, sectionAlias, name, "", figures)
	s.rows[0].Summary = s.cells(s.root.add(1, figures))
}

// subtotal writes a heading that has no accounts, then a spacer.
func (s *statement) subtotal(name string, figures amounts) {
	s.heading(name, figures)
	s.nodes(accountAlias, sectionAlias, node{})
}

// incomeStatement translates each line at the rate of its own month.
func incomeStatement(r run) *sheet {
	s := newStatement(r)
	for column, span := range r.spans() {
		for t, line := range r.Posted(company.PrimaryBook) {
			if r.covers(t) && !t.Date.Before(span.from) && !t.Date.After(span.to) {
				s.post(line.Account, column, r.translate(t, line.Base, t.Date))
			}
		}
	}
	const asIs, flipped = 1, -1
	profit := s.zeros()
	profit.add(1, s.section("Sales", asIs, s.accounts(0, credit, "Income")))
	profit.add(1, s.section("Purchases", flipped, s.accounts(0, credit, "COGS")))
	s.subtotal("Gross Profit", profit)
	profit.add(1, s.section("Overheads", flipped, s.accounts(0, credit, "Expense")))
	s.subtotal("Operating Profit", profit)
	profit.add(1, s.section("Other Income", asIs, s.accounts(0, credit, "OthIncome")))
	profit.add(1, s.section("Other Expenses", asIs, s.accounts(0, credit, "OthExpense")))
	s.subtotal("Net Profit/(Loss)", profit)
	return &s.sheet
}

// balanceSheet translates assets and liabilities at the closing rate, and
// equity and earnings at the rates of their months. What that leaves over is
// the translation adjustment.
func balanceSheet(r run) *sheet {
	s := newStatement(r)
	retained, earned, adjustment := s.zeros(), s.zeros(), s.zeros()
	aged := []int{company.Receivables, company.Payables}
	for column, span := range r.spans() {
		for _, account := range aged { // item by item, to tie to the agings
			for _, amount := range r.openItems(account, span.to) {
				s.post(account, column, amount)
				adjustment[column] += amount
			}
		}
		for t, line := range r.Posted(company.PrimaryBook) {
			if !r.covers(t) || t.Date.After(span.to) || slices.Contains(aged, line.Account) {
				continue
			}
			account, rateDay := company.Find(r.Accounts, line.Account), span.to
			earning := account.OnIncomeStatement()
			if earning || account.Type == "Equity" {
				rateDay = t.Date
			}
			amount := r.translate(t, line.Base, rateDay)
			adjustment[column] += amount
			switch {
			case !earning:
				s.post(account.ID, column, amount)
			case t.Date.Year() < span.to.Year():
				retained[column] -= amount
			default:
				earned[column] -= amount
			}
		}
	}
	equity := append(s.accounts(0, credit, "Equity"), node{name: "Retained Earnings", amounts: retained}, node{name: "Net Income", amounts: earned})
	if r.subsidiary == company.Consolidated {
		equity = append(equity, node{name: "Cumulative Translation Adjustment", amounts: adjustment})
	}

	assets, claims := s.zeros(), s.zeros()
	assets.add(1, s.section("Current Assets", 1, s.accounts(0, debit, "Bank", "AcctRec", "OthCurrAsset")))
	assets.add(1, s.section("Fixed Assets", 1, s.accounts(0, debit, "FixedAsset")))
	s.subtotal("Total Assets", assets)
	claims.add(1, s.section("Current Liabilities", 1, s.accounts(0, credit, "AcctPay", "OthCurrLiab")))
	claims.add(1, s.section("Long Term Liabilities", 1, s.accounts(0, credit, "LongTermLiab")))
	claims.add(1, s.section("Equity", 1, equity))
	s.subtotal("Total Liabilities & Equity", claims)
	return &s.sheet
}
