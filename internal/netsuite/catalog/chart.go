package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"nsx/internal/netsuite/model"
)

// AccountType is a code of account.accttype, which knows its title and category.
type AccountType = model.AccountType

// RateType names the consolidated rate that translates an account.
type RateType string

// An account that keeps one currency may have none.
const (
	AverageRate    RateType = "AVERAGE"
	CurrentRate    RateType = "CURRENT"
	HistoricalRate RateType = "HISTORICAL"
)

// Account is an account of the chart. What the connector did not give is blank.
type Account struct {
	ID string
	// Number is "" for an unnumbered account.
	Number string
	// Name is its own, and FullName has its parents' before it: "Expenses : Rent".
	Name, FullName string
	Type           AccountType
	Parent         string
	Rate           RateType
	// Special is NetSuite's mark on an account that it posts to itself, such as RetEarnings. Its letter case varies.
	Special string
	// Summary accounts take no postings. Eliminate marks an intercompany account.
	Summary, Inactive, Eliminate bool
}

// Label is the number and the name, as statements show them.
func (a Account) Label() string { return strings.TrimSpace(a.Number + " " + a.Name) }

// Chart is the chart of accounts, by number, with the unnumbered last.
type Chart struct {
	List
	Accounts []Account
	byID     map[string]int
}

// Chart returns the cached accounts. It has none if they were never fetched.
func (c Cache) Chart(ctx context.Context) (Chart, error) {
	list, err := c.Load(ctx, Accounts)
	chart := Chart{List: list, byID: make(map[string]int, list.Count)}
	for at, entry := range list.Entries() {
		chart.Accounts = append(chart.Accounts, AccountOf(entry))
		chart.byID[entry.ID] = at
	}
	return chart, err
}

// AccountOf reads an entry of the section Accounts, such as a search finds.
func AccountOf(entry Entry) Account {
	return Account{
		ID: entry.ID, Number: entry.attribute("acctnumber"), Name: entry.Name, FullName: entry.attribute("full_name"),
		Type: AccountType(entry.Type), Parent: entry.attribute("parent"),
		Rate: RateType(strings.ToUpper(entry.attribute("generalrate"))), Special: entry.attribute("sspecacct"),
		Summary: entry.Is(Summary), Inactive: entry.Is(Inactive), Eliminate: entry.Is(Eliminate),
	}
}

// ByID returns the account with an internal id.
func (c Chart) ByID(id string) (Account, bool) {
	at, ok := c.byID[id]
	if !ok {
		return Account{}, false
	}
	return c.Accounts[at], true
}

// ByNumber returns the account with a number, if no other shares it.
func (c Chart) ByNumber(number string) (Account, bool) {
	number = strings.TrimSpace(number)
	found := c.where(func(a Account) bool { return a.Number != "" && strings.EqualFold(a.Number, number) })
	if len(found) != 1 {
		return Account{}, false
	}
	return found[0], true
}

// Between returns the accounts whose numbers lie in a range, both ends included.
func (c Chart) Between(first, last string) []Account {
	return c.where(func(a Account) bool { return numberedBetween(a.Number, first, last) })
}

// Under returns an account and all below it.
func (c Chart) Under(id string) []Account {
	return subtree(c.Accounts, id, func(a Account) (string, string) { return a.ID, a.Parent })
}

func (c Chart) where(wanted func(Account) bool) (found []Account) {
	for _, account := range c.Accounts {
		if wanted(account) {
			found = append(found, account)
		}
	}
	return found
}

// numberedBetween counts 6199.1 as part of a range that ends with 6199.
func numberedBetween(number, first, last string) bool {
	whole, _ := cutDigits(number)
	return number != "" && compareNumbers(first, number) <= 0 && (compareNumbers(number, last) <= 0 || whole == last)
}

// compareNumbers orders account numbers by their leading digits, so that 900 comes before 1000.
func compareNumbers(a, b string) int {
	digitsA, restA := cutDigits(a)
	digitsB, restB := cutDigits(b)
	digitsA, digitsB = strings.TrimLeft(digitsA, "0"), strings.TrimLeft(digitsB, "0")
	return cmp.Or(cmp.Compare(len(digitsA), len(digitsB)), cmp.Compare(digitsA, digitsB), cmp.Compare(restA, restB))
}

func cutDigits(number string) (digits, rest string) {
	rest = strings.TrimLeft(number, "0123456789")
	return number[:len(number)-len(rest)], rest
}

func parseAccounts(rows []row) ([]Entry, error) {
	var numbered, unnumbered []Entry
	for _, row := range rows {
		if row.text("accttype") == "" && row.text("full_name") == "" {
			return nil, errShape
		}
		entry := row.entry(LastLevel(row.text("full_name")), []Flag{Summary, Inactive, Eliminate},
			"acctnumber", "full_name", "parent", "generalrate", "sspecacct")
		entry.Type = row.text("accttype")
		if entry.attribute("acctnumber") == "" {
			unnumbered = append(unnumbered, entry)
		} else {
			numbered = append(numbered, entry)
		}
	}
	slices.SortStableFunc(numbered, func(a, b Entry) int { return compareNumbers(a.attribute("acctnumber"), b.attribute("acctnumber")) })
	return append(numbered, unnumbered...), nil
}
