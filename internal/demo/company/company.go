// Package company generates the books of Halvermoor, an invented maker of
// outdoor gear. The data is plain Go values with money in whole cents, so a
// test can work out a true figure with a loop and no SQL.
//
// Throughout, an id of 0, an empty string and a zero time stand for NULL.
package company

import (
	"cmp"
	"slices"
	"time"
)

// Seed gives the company that the demo, the docs and the tests share.
const Seed = 1

// Company is one NetSuite account. Every list is in order of id.
type Company struct {
	// Today is the last day with transactions, and the value of SYSDATE.
	Today time.Time

	Currencies   []*Currency
	Subsidiaries []*Subsidiary
	Books        []*Named
	Departments  []*Named
	Periods      []*Period
	Accounts     []*Account
	Items        []*Item
	Customers    []*Entity
	Vendors      []*Entity
	Transactions []*Transaction
	Links        []*Link
	Budgets      []*Budget

	numbered map[Type]int
}

// Ids of the currencies.
const (
	USD = iota + 1
	GBP
	EUR
)

// Ids of the subsidiaries. US is the parent of the other two.
const (
	US = iota + 1
	UK
	Europe
	// Consolidated is the view of all three in the parent's currency.
	Consolidated = -1
)

// Ids of the accounting books.
const (
	PrimaryBook = iota + 1
	TaxBook
)

// Ids of the departments.
const (
	Sales = iota + 1
	Workshop
	Marketing
	Administration
)

// Named is a list entry, and the start of most records.
type Named struct {
	ID   int
	Name string
}

func (n *Named) key() int { return n.ID }

// Find returns the record of a list that has the id, or nil.
func Find[R interface{ key() int }](records []R, id int) (found R) {
	at, ok := slices.BinarySearchFunc(records, id, func(r R, id int) int { return cmp.Compare(r.key(), id) })
	if ok {
		found = records[at]
	}
	return found
}

// Currency is named by its ISO code.
type Currency struct {
	Named
	// dollars holds the price in US dollars for each month of the calendar.
	dollars []Rate
}

// Subsidiary is a legal entity, with the base currency of its ledger.
type Subsidiary struct {
	Named
	Parent   int
	Currency int
	Country  string
	// TaxBasisPoints is the tax on its sales: 2000 is 20%.
	TaxBasisPoints int64
}

// Item is something that the company sells or buys.
type Item struct {
	Named
	Code string
	// Type is NonInvtPart or Service.
	Type string
	// Price is in US dollars.
	Price   Cents
	Account int
}

// TierField is the name of the custom field that holds a customer's tier.
const TierField = "custentity_hm_tier"

// Entity is a customer or a vendor. The two share one range of ids.
type Entity struct {
	Named
	Code       string
	ExternalID string
	Email      string
	Phone      string
	Comments   string
	// Tier is a custom field of customers.
	Tier        string
	Subsidiary  int
	Currency    int
	CreditLimit Cents
	Inactive    bool
	Created     time.Time
	Modified    time.Time
}

// Entity returns the customer or vendor with the id, or nil.
func (c *Company) Entity(id int) *Entity {
	return cmp.Or(Find(c.Customers, id), Find(c.Vendors, id))
}

// NextEntityID returns an id that no customer or vendor has.
func (c *Company) NextEntityID() int {
	last := 1000
	for _, list := range [][]*Entity{c.Customers, c.Vendors} {
		if len(list) > 0 {
			last = max(last, list[len(list)-1].ID)
		}
	}
	return last + 1
}

// BaseCurrency returns the currency of a subsidiary's ledger, or of the consolidated view.
func (c *Company) BaseCurrency(subsidiary int) int {
	if subsidiary == Consolidated {
		subsidiary = US
	}
	return Find(c.Subsidiaries, subsidiary).Currency
}

// Budget is a year's plan for one account of one subsidiary. Its amounts are
// in the base currency, and positive for income and expense alike.
type Budget struct {
	ID         int
	Year       int // the id of the year's period
	Subsidiary int
	Account    int
	Total      Cents
	Months     []BudgetMonth
}

// BudgetMonth is a budget's share for one period.
type BudgetMonth struct {
	Period int
	Amount Cents
}
