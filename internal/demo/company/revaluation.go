package company

// revaluedAccounts returns the accounts that hold debts in foreign currencies.
func revaluedAccounts() []int {
	return []int{Receivables, Payables, IntercompanyPayables, IntercompanyLoansTaken}
}

// exposure is one account's balance in one currency.
type exposure struct{ subsidiary, currency, account int }

// revalue brings debts in foreign currencies to a month's closing rate, until the next day.
func (g *generator) revalue(month *Period) {
	foreign, base := map[exposure]Cents{}, map[exposure]Cents{}
	for t, line := range g.Posted(PrimaryBook) {
		if line.Rate != Par && t.Type != Revaluation {
			key := exposure{subsidiary: line.Subsidiary, currency: t.Currency, account: line.Account}
			foreign[key] += line.Foreign
			base[key] += line.Base
		}
	}
	for _, s := range g.trading() {
		for _, currency := range g.Currencies {
			rate := g.closingRate(currency.ID, s.Currency, month)
			for _, account := range revaluedAccounts() {
				key := exposure{subsidiary: s.ID, currency: currency.ID, account: account}
				if change := g.inBase(s.ID, rate, foreign[key]) - base[key]; change != 0 {
					g.reverseNextDay(g.revaluation(key, rate, change))
				}
			}
		}
	}
}

// revaluation changes a balance in the base currency, and leaves it as it is in its own.
func (g *generator) revaluation(of exposure, rate Rate, change Cents) *Transaction {
	t := &Transaction{Type: Revaluation, Subsidiary: of.subsidiary, Currency: of.currency, Memo: "Unrealised gain or loss"}
	g.enter(t, transfer(of.account, UnrealisedExchangeDifferences, 0))
	t.Rate = rate
	t.Lines[0].Rate, t.Lines[0].Base = rate, change
	t.Lines[1].Rate, t.Lines[1].Base = rate, -change
	return t
}
