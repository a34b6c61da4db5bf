// Package search holds the sample company's saved searches. Their rows are
// keyed by label, with numbers and references as strings, as the connector sends them.
package search

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"nsx/internal/demo/company"
)

// Search is a saved search, and its entry in the connector's list.
type Search struct {
	ID         string `json:"id"`
	Title      string `json:"title"`
	RecordType string `json:"recordtype"`
	Public     bool   `json:"public"`

	// Run returns the labels, and rows of strings and booleans.
	Run func() (labels []string, rows [][]any) `json:"-"`
}

// NeededType returns the type argument without which the search cannot be loaded, if there is one.
func (s Search) NeededType() string {
	if s.RecordType == "System Note" {
		return "SystemNote"
	}
	return ""
}

type transaction = *company.Transaction

// List returns every saved search.
func List(c *company.Company) []Search {
	unpaid := func(kind company.Type) func(transaction) bool {
		return func(t transaction) bool { return t.Type == kind && t.Posting && t.Unpaid() != 0 }
	}
	searches := []Search{
		{"customsearch_hm_open_invoices", "Open Invoices", "Transaction", true, documents(c, unpaid(company.Invoice))},
		{"customsearch_hm_unpaid_bills", "Unpaid Vendor Bills", "Transaction", true, documents(c, unpaid(company.Bill))},
		{"customsearch_hm_invoices_this_year", "Invoices This Year", "Transaction", true, documents(c, func(t transaction) bool {
			return t.Type == company.Invoice && t.Date.Year() == c.Today.Year()
		})},
		{"customsearch_hm_open_orders", "Sales Orders Not Yet Billed", "Transaction", true, documents(c, func(t transaction) bool {
			return t.Type == company.SalesOrder && !t.Billed
		})},
		{"customsearch_hm_pending_journals", "Journals Awaiting Approval", "Transaction", true, journalLines(c)},
		{"customsearch_hm_customers", "Customer Contact List", "Customer", true, contacts(c.Customers)},
		{"customsearch_hm_vendors", "Vendor Contact List", "Vendor", true, contacts(c.Vendors)},
		{"customsearch812", "Order Status Changes", "System Note", true, statusChanges(c)},
	}
	// A real account collects searches that somebody made for one month's close.
	for _, period := range c.Periods {
		for _, kind := range []company.Type{company.Invoice, company.CreditMemo, company.CustomerPayment, company.Bill} {
			if period.Span == company.Month {
				searches = append(searches, Search{
					ID: fmt.Sprintf("customsearch%d", 1000+len(searches)), Title: kind.Kind().Title + " Register " + period.Name, RecordType: "Transaction",
					Run: documents(c, func(t transaction) bool { return t.Type == kind && t.Period == period.ID }),
				})
			}
		}
	}
	if !c.OneWorld {
		for i := range searches {
			searches[i].Run = withoutSubsidiary(searches[i].Run)
		}
	}
	return searches
}

func withoutSubsidiary(run func() ([]string, [][]any)) func() ([]string, [][]any) {
	return func() ([]string, [][]any) {
		labels, rows := run()
		at := slices.IndexFunc(labels, func(label string) bool { return strings.HasSuffix(label, "Subsidiary") })
		if at < 0 {
			return labels, rows
		}
		for i, row := range rows {
			rows[i] = slices.Delete(row, at, at+1)
		}
		return slices.Delete(labels, at, at+1), rows
	}
}

func documents(c *company.Company, wanted func(transaction) bool) func() ([]string, [][]any) {
	return func() (labels []string, rows [][]any) {
		for _, t := range c.Transactions {
			if wanted(t) {
				amount := t.ForeignTotal()
				if t.Type == company.Bill { // only SuiteQL is known to make it negative
					amount = -amount
				}
				rows = append(rows, []any{
					id(t.ID), id(t.Subsidiary), day(c, t.Date), day(c, t.Due), moment(c, t.Created), id(t.Entity), t.Number, t.Memo,
					id(t.Currency), money(amount), money(t.Paid), money(t.Unpaid()), t.Posting,
				})
			}
		}
		return []string{
			"Internal ID", "Subsidiary", "Date", "Due Date", "Date Created", "Name", "Document Number", "Memo",
			"Currency", "Amount (Foreign Currency)", "Amount Paid (Foreign Currency)", "Amount Remaining (Foreign Currency)", "Posting",
		}, rows
	}
}

func journalLines(c *company.Company) func() ([]string, [][]any) {
	return func() (labels []string, rows [][]any) {
		for _, t := range c.Transactions {
			if t.Type != company.Journal || t.Approval != company.Pending {
				continue
			}
			for _, line := range t.Lines {
				rows = append(rows, []any{id(t.ID), id(line.Subsidiary), day(c, t.Date), t.Number, id(line.Account), id(line.Department), line.Memo, money(line.Base)})
			}
		}
		return []string{"Internal ID", "Subsidiary", "Date", "Document Number", "Account", "Department", "Memo", "Amount"}, rows
	}
}

func contacts(entities []*company.Entity) func() ([]string, [][]any) {
	return func() (labels []string, rows [][]any) {
		for _, e := range entities {
			rows = append(rows, []any{id(e.ID), e.Name, id(e.Subsidiary), e.Email, e.Phone, e.Inactive})
		}
		return []string{"Internal ID", "Company Name", "Primary Subsidiary", "Email", "Phone", "Inactive"}, rows
	}
}

func statusChanges(c *company.Company) func() ([]string, [][]any) {
	const system = "-5"
	return func() (labels []string, rows [][]any) {
		for _, t := range slices.Backward(c.Transactions) {
			if t.Type == company.SalesOrder && t.Billed {
				rows = append(rows, []any{"Sales Order #" + t.Number, moment(c, t.Modified), system, "Document Status", "Pending Fulfillment", "Billed"})
			}
		}
		return []string{"Record", "Date", "Set by", "Field", "Old Value", "New Value"}, rows
	}
}

// id is a single space where there is no reference.
func id(number int) string {
	if number == 0 {
		return " "
	}
	return strconv.Itoa(number)
}

// money has no zero before the point.
func money(amount company.Cents) string {
	if amount.Abs() < 100 {
		return strings.Replace(amount.String(), "0.", ".", 1)
	}
	return amount.String()
}

func day(c *company.Company, date time.Time) string {
	if date.IsZero() {
		return ""
	}
	return date.Format(c.DateLayout)
}

func moment(c *company.Company, date time.Time) string { return date.Format(c.DateLayout + " 3:04 pm") }
