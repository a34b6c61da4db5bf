package report

import "nsx/internal/demo/company"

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

// accounts returns the tree of the accounts of some types that have postings.
func (s *statement) accounts(sign company.Cents, types ...string) []node {
	return s.tree(s.chart(types...), 0, sign)
}

// tree returns what lies under a parent. An account's own postings come first among its children, under its name.
func (s *statement) tree(accounts []*company.Account, parent int, sign company.Cents) []node {
	var nodes []node
	for _, account := range accounts {
		if account.Parent != parent {
			continue
		}
		var own []node
		if balance := s.balances[account.ID]; balance != nil {
			own = []node{{name: account.Label(), amounts: amounts{}.add(sign, balance)}}
		}
		if children := s.tree(accounts, account.ID, sign); children != nil {
			nodes = append(nodes, group(account.Label(), append(own, children...)))
		} else {
			nodes = append(nodes, own...)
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

// incomeSection is a part of the income statement, with the accounts of one type.
type incomeSection struct {
	name, accountType string
	// sign is -1 where the heading shows minus the sum of its lines.
	sign company.Cents
	// subtotal, if any, follows it with the profit so far.
	subtotal string
}

func incomeSections() []incomeSection {
	return []incomeSection{
		{"Sales", "Income", 1, ""},
		{"Purchases", "COGS", -1, "Gross Profit"},
		{"Overheads", "Expense", -1, "Operating Profit"},
		{"Other Income", "OthIncome", 1, ""},
		{"Other Expenses", "OthExpense", 1, "Net Profit/(Loss)"},
	}
}

func incomeStatement(r run) *sheet {
	s := newStatement(r)
	for column, span := range r.spans() {
		for entry := range r.entries(span.from, span.to) {
			s.post(entry.Account, column, entry.amount)
		}
	}
	profit := s.zeros()
	for _, section := range incomeSections() {
		profit.add(1, s.section(section.name, section.sign, s.accounts(credit, section.accountType)))
		if section.subtotal != "" {
			s.subtotal(section.subtotal, profit)
		}
	}
	return &s.sheet
}

func balanceSheet(r run) *sheet {
	s := newStatement(r)
	retained, earned, adjustment := s.zeros(), s.zeros(), s.zeros()
	for column, span := range r.spans() {
		position := r.position(span.to)
		retained[column], adjustment[column] = -position.retained, -position.adjustment
		for account, balance := range position.balances {
			if company.Find(r.Accounts, account).OnIncomeStatement() {
				earned[column] -= balance
			} else {
				s.post(account, column, balance)
			}
		}
	}
	equity := append(s.accounts(credit, "Equity"), node{name: retainedEarnings, amounts: retained}, node{name: "Net Income", amounts: earned})
	if r.consolidated || adjustment[len(s.columns)-1] != 0 {
		equity = append(equity, node{name: translationAdjustment, amounts: adjustment})
	}

	assets, claims := s.zeros(), s.zeros()
	assets.add(1, s.section("Current Assets", 1, s.accounts(debit, "Bank", "AcctRec", "UnbilledRec", "OthCurrAsset")))
	assets.add(1, s.section("Fixed Assets", 1, s.accounts(debit, "FixedAsset")))
	assets.add(1, s.section("Other Assets", 1, s.accounts(debit, "OthAsset", "DeferExpense")))
	s.subtotal("Total Assets", assets)
	claims.add(1, s.section("Current Liabilities", 1, s.accounts(credit, "AcctPay", "CredCard", "OthCurrLiab")))
	claims.add(1, s.section("Long Term Liabilities", 1, s.accounts(credit, "LongTermLiab", "DeferRevenue")))
	claims.add(1, s.section("Equity", 1, equity))
	s.subtotal("Total Liabilities & Equity", claims)
	return &s.sheet
}
