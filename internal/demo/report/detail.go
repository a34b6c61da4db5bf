package report

import (
	"net/http"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/demo/company"
)

// levelSeparator stands between the levels of an account's name.
const levelSeparator = "\x01"

// newDetailSheet starts a report with the columns that describe fills, then its amounts.
func newDetailSheet(amountColumns ...string) *sheet {
	text := []string{"Type", "Date", "Document Number", "Name", "Memo", "Account (Line): Name", "Accounting Period: Name"}
	return newSheet(append(text, amountColumns...)...)
}

// describe returns the values of a detail row.
func (r run) describe(e entry, figures ...company.Cents) []jsontext.Token {
	values := []jsontext.Token{
		textValue(e.of.Type.Kind().Title),
		textValue(e.of.Date.Format(http.TimeFormat)),
		textValue(e.of.Number),
		textValue(r.NameOf("entity", e.Entity)),
		textValue(e.Memo),
		textValue(r.path(e.Account)),
		textValue(r.NameOf("accountingperiod", e.of.Period)),
	}
	for _, figure := range figures {
		values = append(values, amountValue(figure))
	}
	return values
}

func (r run) path(id int) string {
	account := company.Find(r.Accounts, id)
	if account.Parent == 0 {
		return account.Label()
	}
	return r.path(account.Parent) + levelSeparator + account.Label()
}

// entriesByAccount returns the run's lines that have an amount, each account's in order of date.
func (r run) entriesByAccount() map[int][]entry {
	byAccount := map[int][]entry{}
	for entry := range r.entries(r.from, r.to) {
		if entry.Base != 0 {
			byAccount[entry.Account] = append(byAccount[entry.Account], entry)
		}
	}
	for _, entries := range byAccount {
		slices.SortStableFunc(entries, func(a, b entry) int { return a.of.Date.Compare(b.of.Date) })
	}
	return byAccount
}

// incomeStatementDetail shows expenses negative. Its summary rows hold "NaN", so only its details can be added up.
func incomeStatementDetail(r run) *sheet {
	s, byAccount := newDetailSheet("Amount"), r.entriesByAccount()
	noTotal := s.lastCells(textValue("NaN"))
	s.summaryOf(sectionLabel, "", "", "", noTotal)
	for _, section := range incomeSections() {
		accounts := slices.DeleteFunc(r.chart(section.accountType), func(a *company.Account) bool { return byAccount[a.ID] == nil })
		if len(accounts) > 0 {
			s.summaryOf(sectionLabel, sectionAlias, section.name, "", noTotal)
		}
		for _, account := range accounts {
			s.summaryOf("", accountAlias, account.Label(), sectionAlias, noTotal)
			for _, entry := range byAccount[account.ID] {
				s.detail(accountAlias, s.lastCells(r.describe(entry, -entry.amount)...))
			}
		}
	}
	return s
}

// generalLedger shows debit minus credit in a column with no name, and a running
// balance. An account's row has its net movement and its closing balance.
func generalLedger(r run) *sheet {
	s, byAccount, opening := newDetailSheet("", "Balance"), r.entriesByAccount(), r.openingBalances()
	s.summary(listLabel, "", "", "", nil)
	var movements, balances company.Cents
	for _, account := range r.chart(statementOrder()...) {
		if byAccount[account.ID] == nil {
			continue
		}
		heading, balance := len(s.rows), opening[account.ID]
		s.summary(listLabel, listAlias, account.Label(), "", nil)
		for _, entry := range byAccount[account.ID] {
			balance += entry.amount
			s.detail(listAlias, s.lastCells(r.describe(entry, entry.amount, balance)...))
		}
		movement := balance - opening[account.ID]
		s.rows[heading].Summary = s.lastCells(amountValue(movement), amountValue(balance))
		movements += movement
		balances += balance
	}
	s.rows[0].Summary = s.lastCells(amountValue(movements), amountValue(balances))
	return s
}

// openingBalances returns what was posted before the run: since the start of the fiscal year, for profit and loss.
func (r run) openingBalances() map[int]company.Cents {
	opening, yearStart := map[int]company.Cents{}, r.YearStart(r.from)
	for entry := range r.entries(time.Time{}, r.to) {
		earlierYear := entry.of.Date.Before(yearStart) && company.Find(r.Accounts, entry.Account).OnIncomeStatement()
		if entry.of.Date.Before(r.from) && !earlierYear {
			opening[entry.Account] += entry.amount
		}
	}
	return opening
}
