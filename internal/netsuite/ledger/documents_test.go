package ledger_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"nsx/internal/demo/company"
	"nsx/internal/netsuite/ledger"
)

// documentKind is some words for documents, with the sign that each type's lines then take.
type documentKind struct {
	words, party string
	signs        map[company.Type]company.Cents
}

func documentKinds() []documentKind {
	return []documentKind{
		{"invoices", "customer", map[company.Type]company.Cents{company.Invoice: -1}},
		{"bills", "vendor", map[company.Type]company.Cents{company.Bill: 1}},
		{"invoices less credit memos", "customer", map[company.Type]company.Cents{company.Invoice: -1, company.CreditMemo: -1}},
		{"open sales orders", "customer", map[company.Type]company.Cents{company.SalesOrder: -1}},
		{"customer payments", "customer", map[company.Type]company.Cents{company.CustomerPayment: -1}},
		{"credit memos", "customer", map[company.Type]company.Cents{company.CreditMemo: 1}},
		{"purchase orders", "vendor", map[company.Type]company.Cents{company.PurchaseOrder: 1}},
		{"vendor payments", "vendor", map[company.Type]company.Cents{company.BillPayment: 1}},
	}
}

func TestDocumentsEqualTheCompanysOwn(t *testing.T) {
	onEachCompany(t, func(t *testing.T, r *rig, random *rand.Rand) {
		for i := range *questions {
			kind := documentKinds()[i%len(documentKinds())]
			span := question{c: r.company}
			span.pickSpan(random)
			by := pick(random, "", "month", kind.party, "currency", "item", "department", "document", "subsidiary")
			if by == "subsidiary" && !r.company.OneWorld {
				by = ""
			}
			request := ledger.Request{View: "documents", Of: kind.words, Period: span.Period, By: strings.Fields(by)}
			if strings.HasPrefix(kind.words, "open") && by != "month" {
				request.Period = ""
			}
			who := randomAudience(random, r.company, &request)
			want, count := trueDocuments(who, kind, span, request, by)
			columns := []string{"count", "quantity", "net", "tax", "gross", "open_today", "unbilled"}
			if strings.HasSuffix(kind.words, "payments") {
				columns = []string{"count", "amount"}
			} else if by == "item" || by == "department" {
				columns = columns[:3]
			}
			answer := r.answer(request)
			want.check(t, answer, columns...)
			if total, found := answer.Figure("Total", "count"); found && by != "currency" && total.String() != fmt.Sprint(count) {
				t.Errorf("%+v: the total counts %s documents, want %d", request, total, count)
			}
		}
	})
}

func trueDocuments(who audience, kind documentKind, span question, request ledger.Request, by string) (want expected, count int) {
	c, want := who.c, expected{}
	unsettled := map[*company.Line]company.OpenItem{}
	for _, item := range c.OpenItems(time.Time{}) {
		unsettled[item.Line] = item
	}
	for _, t := range c.Transactions {
		sign, isOrder := kind.signs[t.Type], t.Type == company.SalesOrder || t.Type == company.PurchaseOrder
		month, rate, ratePeriod := company.Find(c.Periods, t.Period), company.Average, t.Period
		isInSpan := slices.Contains(span.periods, month)
		if isOrder || span.periods == nil {
			month, isInSpan = c.Period(company.Month, t.Date), !t.Date.Before(span.from) && !t.Date.After(span.to)
		}
		if isOrder {
			rate, ratePeriod = company.Current, c.Period(company.Month, c.Today).ID
		}
		if sign == 0 || t.Approval == company.Pending || !who.covers(&t.Lines[0]) || !isInSpan && request.Period != "" || t.Billed && strings.HasPrefix(kind.words, "open") {
			continue
		}
		count++
		trueDocument{audience: who, Transaction: t, kind: kind, by: by, month: month, rate: rate, ratePeriod: ratePeriod}.addTo(want, unsettled)
	}
	return want, count
}

// trueDocument is a document that a request takes in.
type trueDocument struct {
	audience
	*company.Transaction
	kind       documentKind
	by         string
	month      *company.Period
	rate       company.RateType
	ratePeriod int
}

func (d trueDocument) addTo(want expected, unsettled map[*company.Line]company.OpenItem) {
	t, by, sign := d.Transaction, d.by, d.kind.signs[d.Type]
	isByLine, openSign := by == "item" || by == "department", company.Cents(1)
	if t.Type == company.CreditMemo {
		openSign = sign
	}
	counted := map[string]bool{}
	for i := range t.Lines {
		line := &t.Lines[i]
		if isByLine && (line.Main || line.Tax) {
			continue
		}
		row := d.nameOf(by, t, line)
		switch by {
		case "month":
			row = d.month.Name
		case d.kind.party:
			row = d.c.NameOf("entity", t.Entity)
		}
		add := func(base, foreign company.Cents, columns ...string) {
			amount, isTranslated := d.convert(line, base, d.ratePeriod, d.rate)
			if by == "currency" {
				amount, isTranslated = foreign, false
			}
			for _, column := range columns {
				want.add(row, column, amount, isTranslated)
			}
		}
		if !counted[row] {
			counted[row] = true
			want.add(row, "count", 100, false)
		}
		add(openSign*unsettled[line].Base.Abs(), openSign*unsettled[line].Foreign.Abs(), "open_today")
		switch {
		case line.Main:
		case line.Tax:
			add(sign*line.Base, sign*line.Foreign, "tax", "gross")
		default:
			add(sign*line.Base, sign*line.Foreign, "net", "gross", "amount")
			want.add(row, "quantity", sign*100*company.Cents(line.Quantity), false)
			if !t.Posting && !t.Billed {
				add(sign*line.Base, sign*line.Foreign, "unbilled")
			}
		}
	}
}

func TestAnOrderThatIsPartlyBilledCountsWithWhatIsLeft(t *testing.T) {
	r := emptied(t, company.Halvermoor, func(c *company.Company) {
		customer := c.Customers[slices.IndexFunc(c.Customers, func(e *company.Entity) bool { return e.Subsidiary == company.US })]
		order := &company.Transaction{Type: company.SalesOrder, Entity: customer.ID, Subsidiary: company.US, Currency: company.USD, Date: c.Today}
		c.Compose(order, []company.Line{{Account: company.TentSales, Item: c.Items[0].ID, Quantity: -10, Foreign: -100_000}})
		c.Add(order)
		c.Links = []*company.Link{{Type: company.OrderLink, Previous: order.ID, PreviousLine: 1, Next: order.ID, NextLine: 1, Foreign: 30_000, Base: 30_000}}
	})
	answer := r.answer(ledger.Request{View: "documents", Of: "backlog", Subsidiary: "1"})
	has(t, answer, "net", map[string]string{"Total": "1000.00"})
	has(t, answer, "unbilled", map[string]string{"Total": "700.00"})
}

func TestWordsForDocuments(t *testing.T) {
	r := newRig(t, company.Halvermoor, 3)
	for _, c := range []struct {
		ledger.Request
		want string
	}{
		{ledger.Request{Of: "payments"}, "Customer payments and bill payments"},
		{ledger.Request{Of: "payments", By: []string{"vendor"}}, "Bill payments |"},
		{ledger.Request{Of: "Invoices, credits"}, "Invoices less credit memos |"},
		{ledger.Request{Of: "open-orders"}, "Sales orders and purchase orders | status open | any date"},
		{ledger.Request{Where: "type=VendBill; status=pending approval"}, "Bills | status pending approval"},
		{ledger.Request{Of: "unpaid bills", Where: "currency=GBP"}, "| GBP\n"},
		{ledger.Request{Of: "invoices", Period: "Q3", By: []string{"month"}, Compare: "prior-year"}, "prior_year"},
		{ledger.Request{}, "say which documents"},
		{ledger.Request{Of: "journals"}, "SuiteQL"},
		{ledger.Request{Of: "bills", By: []string{"customer"}}, "the others a vendor"},
		{ledger.Request{Of: "invoices, sales orders"}, "orders do not post"},
		{ledger.Request{Of: "open invoices", Period: "2026-06-30"}, "receivables and payables have what was open"},
	} {
		c.View = "documents"
		answer, err := r.ledger().Answer(t.Context(), c.Request)
		got := fmt.Sprint(err)
		if err == nil {
			got = text(answer)
		}
		if !strings.Contains(got, c.want) || err != nil && !ledger.IsUsage(err) {
			t.Errorf("%+v: want %q in:\n%s", c.Request, c.want, got)
		}
	}
}
