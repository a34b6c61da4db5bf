package company

import "time"

// clearBankLines has each line of a bank account reach the statement within a
// few days. A few bill payments are cheques that take weeks.
func (g *generator) clearBankLines() {
	for t, line := range g.Posted(PrimaryBook) {
		if Find(g.Accounts, line.Account).Type != "Bank" {
			continue
		}
		days := g.between(0, 3)
		if t.Type == BillPayment && g.chance(4) {
			days = g.between(20, 70)
		}
		if cleared := t.Date.AddDate(0, 0, days); !cleared.After(g.Today) {
			line.Cleared = cleared
		}
	}
}

// planDeposits takes undeposited payments to the bank twice a week, in one deposit a subsidiary.
func (g *generator) planDeposits() {
	seen := 0
	deposit := func() {
		waiting := map[int][]*Transaction{}
		for _, t := range g.Transactions[seen:] {
			if t.Type == CustomerPayment && t.Lines[0].Account == UndepositedFunds && !t.Date.After(g.day) {
				waiting[t.Subsidiary] = append(waiting[t.Subsidiary], t)
			}
		}
		seen = len(g.Transactions)
		for _, s := range g.trading() {
			g.deposit(s, waiting[s.ID])
		}
	}
	for day := Day(FirstYear, 1, 1); !day.After(g.Today); day = day.AddDate(0, 0, 1) {
		if day.Weekday() == time.Tuesday || day.Weekday() == time.Friday {
			g.on(day, deposit)
		}
	}
}

func (g *generator) deposit(s *Subsidiary, payments []*Transaction) {
	if len(payments) == 0 {
		return
	}
	var lines []Line
	for _, payment := range payments {
		lines = append(lines, Line{Account: UndepositedFunds, Entity: payment.Entity, Memo: payment.Number, Foreign: -payment.ForeignTotal()})
	}
	deposit := g.enter(&Transaction{Type: Deposit, Subsidiary: s.ID, Currency: s.Currency, Memo: "Customer payments"}, lines)
	for _, payment := range payments {
		payment.DepositedIn = deposit.ID
	}
}
