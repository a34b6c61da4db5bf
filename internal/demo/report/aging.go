package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"nsx/internal/demo/company"
)

// The buckets are current, 1-30, 31-60, 61-90 and over 90 days late. The total follows them.
const (
	buckets    = 5
	bucketDays = 30
)

func receivableAging(r run) *sheet {
	return aging(r, "Customer", "cust_snamekey", company.Receivables, debit)
}

func payableAging(r run) *sheet { return aging(r, "Vendor", "vend_snamekey", company.Payables, credit) }

func aging(r run, role, alias string, account int, sign company.Cents) *sheet {
	s := &sheet{}
	for bucket := range buckets {
		column := Column{ID: "Current > Open Balance", Label: "Open Balance", Path: "Current > Open Balance"}
		if bucket > 0 {
			column.ID += fmt.Sprintf(" (%d)", bucket+1)
		}
		s.columns = append(s.columns, column)
	}
	s.columns = append(s.columns, Column{ID: "empty > Open Balance", Label: "Open Balance", Path: "empty > Open Balance"})

	var named, top []node
	for entity, balance := range openBalances(r, account, sign) {
		if entity == 0 {
			top = append(top, node{name: "- No " + role + " -", amounts: balance})
		} else {
			named = append(named, node{name: r.Entity(entity).Name, amounts: balance})
		}
	}
	slices.SortFunc(named, func(a, b node) int { return cmp.Compare(a.name, b.name) })
	if len(named) > 0 {
		top = append(top, group(role, named))
	}
	s.summary(role, "", "", "", group("", top).amounts)
	s.nodes(alias, "", top...)
	return s
}

// openBalances splits an account's balance by entity and bucket. A payment or
// a credit goes into the bucket of the document that it settles.
func openBalances(r run, account int, sign company.Cents) map[int]amounts {
	balances := map[int]amounts{}
	for item, amount := range r.openItems(account, r.to) {
		late := int(r.to.Sub(cmp.Or(item.document.Due, item.document.Date)) / (24 * time.Hour))
		bucket := min(max(late+bucketDays-1, 0)/bucketDays, buckets-1)
		if balances[item.entity] == nil {
			balances[item.entity] = amounts{}
		}
		balances[item.entity].add(sign, amounts{bucket: amount, buckets: amount})
	}
	return balances
}

// openItem is a document that is not fully settled.
type openItem struct {
	document *company.Transaction
	entity   int
}

// openItems returns what makes up receivables or payables on a day, each item
// translated as a whole so that a settled one leaves no rounding behind.
func (r run) openItems(account int, day time.Time) map[openItem]company.Cents {
	items := map[openItem]company.Cents{}
	for t, line := range r.Posted(company.PrimaryBook) {
		if line.Account == account && r.covers(t) && !t.Date.After(day) {
			items[openItem{cmp.Or(company.Find(r.Transactions, t.AppliedTo), t), line.Entity}] += line.Base
		}
	}
	for item, amount := range items {
		if items[item] = r.translate(item.document, amount, day); amount == 0 {
			delete(items, item)
		}
	}
	return items
}
