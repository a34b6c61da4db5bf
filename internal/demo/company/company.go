// Package company generates the books of three invented makers of outdoor
// gear. The data is plain Go values with money in whole cents, so a test can
// work out a true figure with a loop and no SQL.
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
	// Name is Halvermoor, Group or Single.
	Name string
	// Today is the value of SYSDATE. Only future-dated payments and reversals lie after it.
	Today time.Time
	// OneWorld is false if the account shows no subsidiaries. Subsidiaries then holds Root alone.
	OneWorld bool
	// DateFormat is the user's, such as M/D/YYYY, and DateLayout the same for package time.
	DateFormat, DateLayout string
	// FiscalMonth is the first month of the fiscal year.
	FiscalMonth time.Month
	// ReportsShowCurrency is set if reports come with the symbol of their currency.
	ReportsShowCurrency bool
	// HiddenTables are those that the role cannot read.
	HiddenTables []string

	Currencies        []*Currency
	Subsidiaries      []*Subsidiary
	Views             []*View
	Books             []*Book
	Departments       []*Named
	Classes           []*Segment
	Locations         []*Segment
	Periods           []*Period
	ConsolidatedRates []*ConsolidatedRate
	Accounts          []*Account
	Items             []*Item
	Employees         []*Employee
	Customers         []*Entity
	Vendors           []*Entity
	Transactions      []*Transaction
	Links             []*Link
	BudgetCategories  []*BudgetCategory
	Budgets           []*Budget

	numbered map[Type]int
	rates    map[RateKey]*ConsolidatedRate
}

// Ids of the currencies.
const (
	USD = iota + 1
	GBP
	EUR
	JPY
)

// Ids of the accounting books.
const (
	PrimaryBook = iota + 1
	TaxBook
	// AdjustmentBook is the only adjustment-only book.
	AdjustmentBook
)

// Book is an accounting book.
type Book struct {
	Named
	// AdjustmentOnly is set on a book that holds only its differences from the book Base.
	AdjustmentOnly bool
	Base           int
}

// Segment is a class or a location.
type Segment struct {
	Named
	Parent int
	// Subsidiary is set on a location.
	Subsidiary int
}

// Employee is someone who enters transactions, named by their job. Their ids lie below those of entities.
type Employee struct {
	Named
	Email      string
	Subsidiary int
	Department int
}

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
	// Symbol is what reports show, such as "£".
	Symbol string
	// Unit is the smallest amount: 1, or 100 for yen, which has no cents.
	Unit Cents
	// dollars holds the price in US dollars for each month from January of FirstYear.
	dollars []Rate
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
	// Represents is the subsidiary that an intercompany customer or vendor stands for.
	Represents int
	Created    time.Time
	Modified   time.Time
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
