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
	return aging(r, "Customer", "cust_snamekey", "AcctRec", debit)
}

func payableAging(r run) *sheet { return aging(r, "Vendor", "vend_snamekey", "AcctPay", credit) }

func aging(r run, role, alias, accountType string, sign company.Cents) *sheet {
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
	for entity, balance := range openBalances(r, accountType, sign) {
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

// openBalances splits the open items on one type of account by entity and bucket.
func openBalances(r run, accountType string, sign company.Cents) map[int]amounts {
	balances := map[int]amounts{}
	for item, amount := range r.openItems(r.to) {
		if company.Find(r.Accounts, item.Line.Account).Type != accountType {
			continue
		}
		late := int(r.to.Sub(cmp.Or(item.Transaction.Due, item.Transaction.Date)) / (24 * time.Hour))
		bucket := min(max(late+bucketDays-1, 0)/bucketDays, buckets-1)
		entity := item.Line.Entity
		if balances[entity] == nil {
			balances[entity] = amounts{}
		}
		balances[entity].add(sign, amounts{bucket: amount, buckets: amount})
	}
	return balances
}
