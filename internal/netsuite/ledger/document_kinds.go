package ledger

import (
	"cmp"
	"slices"
	"strings"

	"nsx/internal/netsuite/ledger/resolve"
)

// family is a group of document types whose amounts can be added up.
type family int

const (
	sales family = iota
	purchases
	receipts
	payments
	salesOrders
	purchaseOrders
)

func (f family) isOrder() bool { return f == salesOrders || f == purchaseOrders }

func (f family) isPayment() bool { return f == receipts || f == payments }

func (f family) party() resolve.Dimension {
	if f == sales || f == receipts || f == salesOrders {
		return resolve.Customer
	}
	return resolve.Vendor
}

// documentType is a type that the view documents takes.
type documentType struct {
	code, title string
	family      family
	// lines is the side on which its lines stand, the main one aside.
	lines side
	// isCredit marks a type that lowers its family's total.
	isCredit bool
	// synonyms have | between them. One that several types share means them all.
	synonyms string
}

func documentTypes() []documentType {
	return []documentType{
		{"CustInvc", "Invoice", sales, credit, false, "customer invoice|sales invoice|net billings|sales"},
		{"CashSale", "Cash sale", sales, credit, false, "sales"},
		{"CustCred", "Credit memo", sales, debit, true, "credit|credit note|customer credit|net billings|sales"},
		{"CashRfnd", "Cash refund", sales, debit, true, "sales"},
		{"VendBill", "Bill", purchases, debit, false, "vendor bill|supplier bill|vendor invoice|supplier invoice|purchase invoice|purchases"},
		{"VendCred", "Bill credit", purchases, credit, true, "credit|vendor credit|supplier credit|purchases"},
		{"CustPymt", "Customer payment", receipts, credit, false, "payment|receipt|payments received|collection"},
		{"VendPymt", "Bill payment", payments, debit, false, "payment|vendor payment|supplier payment|payments made"},
		{"SalesOrd", "Sales order", salesOrders, credit, false, "order|so|booking"},
		{"PurchOrd", "Purchase order", purchaseOrders, debit, false, "order|po|pos"},
	}
}

func documentTypeOf(code string) documentType {
	types := documentTypes()
	if at := slices.IndexFunc(types, func(t documentType) bool { return t.code == code }); at >= 0 {
		return types[at]
	}
	return documentType{code: code}
}

func typeTitle(code string) string { return cmp.Or(documentTypeOf(code).title, code) }

func typeWords(code string) string { return typeTitle(code) + "|" + documentTypeOf(code).synonyms }

// The statuses. An order is open until it is billed, closed or cancelled.
const (
	openStatus    = "open"
	settledStatus = "settled"
	// unpostedStatus is that of a document that awaits approval or was rejected.
	unpostedStatus = "unapproved"
)

func statusWords() []string {
	return []string{
		openStatus + "|unpaid|outstanding|unbilled|unapplied|approved|posted|any|all",
		settledStatus + "|paid|paid in full|closed|billed|applied|approved|posted|any|all",
		unpostedStatus + "|pending|pending approval|unposted|any|all",
	}
}

// An order goes by its status as the account displays it, since the status letters of orders are not published. The answer says so.
const (
	shownStatus     = "BUILTIN.DF(t.status)"
	orderAssumption = "An order is assumed open unless its status reads billed, closed, cancelled, rejected or approval."
)

// statusOf is the expression that gives a document's place among [statusWords].
func statusOf(types []documentType) string {
	if !types[0].family.isOrder() {
		return "CASE WHEN t.posting = 'F' THEN 2 WHEN NVL(t.foreignamountunpaid, 0) + NVL(t.foreignpaymentamountunused, 0) <> 0 THEN 0 ELSE 1 END"
	}
	reads := func(words ...string) string {
		var tests []string
		for _, word := range words {
			tests = append(tests, "LOWER("+shownStatus+") LIKE '%"+word+"%'")
		}
		return anyOf(tests...)
	}
	return "CASE WHEN " + reads("approval", "rejected") + " THEN 2 WHEN " + reads("partial", "unbilled") + " THEN 0 WHEN " + reads("billed", "closed", "cancel") + " THEN 1 ELSE 0 END"
}

const documentKinds = "invoices, credit memos, net billings, bills, bill credits, customer payments, bill payments, sales orders or purchase orders"

// takeKinds turns the argument of, such as "open sales orders", into filters.
func (s *Scope) takeKinds() error {
	words := strings.ToLower(strings.Join(strings.Fields(strings.NewReplacer("-", " ", "_", " ").Replace(s.Request.Of)), " "))
	if words == "backlog" {
		words = "open sales orders"
	}
	first, rest, _ := strings.Cut(words, " ")
	if status, err := resolve.Among(statusWords(), resolve.Condition{Dimension: resolve.Status, Values: []string{first}}); err == nil && !status.Blank && rest != "" {
		s.Filters, words = append(slices.Clip(s.Filters), status), rest
	}
	if words == "" && s.namesDocuments() && !s.uses(resolve.Type) {
		words = "sales, purchases, payments"
	}
	if words == "" {
		return nil
	}
	words = strings.NewReplacer(" less ", ",", " net of ", ",").Replace(words)
	kinds, err := resolve.Among(fixedValues(resolve.Type), resolve.Condition{Dimension: resolve.Type, Values: []string{words}})
	if err != nil {
		return usagef("of takes %s, and may begin with open; receivables and payables have what is overdue; %s", documentKinds, outsideViews)
	}
	s.Filters = append(slices.Clip(s.Filters), kinds)
	return nil
}

func (s Scope) namesDocuments() bool {
	filter, isFiltered := s.filterOn(resolve.Document)
	return isFiltered && !filter.Not
}

// documentTypes returns the types that a scope asks for, and takes their filters out of it.
func (s *Scope) documentTypes() (types []documentType, err error) {
	if err := s.takeKinds(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(s.Filters, func(f resolve.Filter) bool { return f.Dimension == resolve.Type && !f.Not }) {
		return nil, usagef("say which documents with of: %s", documentKinds)
	}
	for _, filter := range s.Filters {
		if filter.Dimension == resolve.Type && !filter.Not && slices.ContainsFunc(filter.IDs, func(code string) bool { return documentTypeOf(code).title == "" }) {
			return nil, usagef("documents takes %s; the view lines lists any posting, and %s", documentKinds, outsideViews)
		}
	}
	types = slices.DeleteFunc(documentTypes(), func(t documentType) bool { return !s.keeps(resolve.Type, t.code) })
	// "credits" beside invoices, or "payments" by vendor, are those of one side.
	for _, party := range []resolve.Dimension{resolve.Customer, resolve.Vendor} {
		isOwn := func(t documentType) bool { return t.family.party() == party }
		isBeside := slices.ContainsFunc(types, func(t documentType) bool { return isOwn(t) && !t.isCredit }) &&
			!slices.ContainsFunc(types, func(t documentType) bool { return !isOwn(t) && !t.isCredit })
		if s.uses(party) || isBeside {
			types = slices.DeleteFunc(types, func(t documentType) bool { return !isOwn(t) })
		}
	}
	switch {
	case len(types) == 0:
		return nil, usagef("no documents are left: invoices, receipts and sales orders have a customer, and the others a vendor")
	case slices.ContainsFunc(types, func(t documentType) bool { return t.family.isOrder() != types[0].family.isOrder() }):
		return nil, usagef("orders do not post, so ask for them apart from other documents")
	}
	s.Filters = slices.DeleteFunc(slices.Clone(s.Filters), func(f resolve.Filter) bool { return f.Dimension == resolve.Type })
	return types, nil
}
