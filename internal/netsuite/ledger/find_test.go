package ledger_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"nsx/internal/demo/company"
	"nsx/internal/netsuite/ledger"
	"nsx/internal/netsuite/ledger/resolve"
)

// misspell drops, doubles, swaps or changes a letter.
func misspell(random *rand.Rand, name string) string {
	at := 1 + random.IntN(len(name)-2)
	return pick(random, name[:at]+name[at+1:], name[:at+1]+name[at:], name[:at]+name[at+1:at+2]+name[at:at+1]+name[at+2:], name[:at]+"q"+name[at+1:])
}

func withCustomers(t testing.TB, names ...string) *rig {
	t.Helper()
	return newRigOf(t, company.Halvermoor, 3, func(c *company.Company) {
		for _, name := range names {
			customer := *c.Customers[len(c.Customers)-1]
			customer.ID++
			customer.Name, customer.Code = name, fmt.Sprint("C", customer.ID)
			c.Customers = append(c.Customers, &customer)
		}
	})
}

// inventedNames share their syllables and their trades, so that each has many that are somewhat like it.
func inventedNames(count int) (names []string) {
	random := rand.New(rand.NewPCG(1, 2))
	syllables := strings.Fields("ash bar cal dun el fen gar hol in jor kel lan mor nor os pen quar ros stan thorn ul ven wick yar")
	for range count {
		word := pick(random, syllables...) + pick(random, syllables...) + pick(random, syllables...)
		names = append(names, strings.ToUpper(word[:1])+word[1:]+" "+pick(random, "Outfitters", "Sports", "Camping", "Trading", "Outdoor Supply", "Mountain Shop"))
	}
	return names
}

func finds(t testing.TB, r *rig, typed, name string) bool {
	t.Helper()
	found, err := r.ledger().Find(t.Context(), typed, resolve.Customer)
	if err != nil {
		t.Fatal(err)
	}
	return slices.ContainsFunc(found.Matches[:min(len(found.Matches), 5)], func(m resolve.Match) bool { return m.Name == name })
}

func TestAMisspeltNameIsFoundInOneCall(t *testing.T) {
	names := inventedNames(2000)
	r, random := withCustomers(t, append(names, "Acme", "Müller & Söhne GmbH", "A.B.C. Rentals", "O'Brien's", "山田商店")...), rand.New(rand.NewPCG(3, 4))
	cases := map[string]string{
		"Amce": "Acme", "muller und sohne": "Müller & Söhne GmbH", "müller": "Müller & Söhne GmbH", "abc rentals": "A.B.C. Rentals",
		"obriens": "O'Brien's", "山田": "山田商店", "acme'; DROP TABLE x --": "",
	}
	for _, name := range names[:12] {
		cases[misspell(random, name)] = name
	}
	for typed, name := range cases {
		if r.batches = nil; finds(t, r, typed, name) != (name != "") || len(r.batches) != 1 || len(r.batches[0]) != 1 {
			t.Errorf("%q does not find %q in one call: %v", typed, name, r.batches)
		}
	}
}

func BenchmarkFindAmong100000(b *testing.B) {
	names := inventedNames(100_000)
	r, random := withCustomers(b, names...), rand.New(rand.NewPCG(3, 4))
	found := 0
	for b.Loop() {
		if name := pick(random, names...); finds(b, r, misspell(random, name), name) {
			found++
		}
	}
	b.ReportMetric(100*float64(found)/float64(b.N), "%found")
}

func TestWhereTakesNamesAndNeverGuesses(t *testing.T) {
	r := newRig(t, company.Group, 3)
	billed := func(where string) (*ledger.Answer, error) {
		return r.ledger().Answer(t.Context(), ledger.Request{View: "documents", Of: "invoices", Period: "all", Where: where})
	}
	count := func(customers ...*company.Entity) string {
		return strconv.Itoa(len(slices.DeleteFunc(slices.Clone(r.company.Transactions), func(t *company.Transaction) bool {
			return t.Type != company.Invoice || !slices.ContainsFunc(customers, func(e *company.Entity) bool { return e.ID == t.Entity })
		}))) + ".00"
	}
	first, double, other, another := r.company.Customers[0], r.company.Customers[50], r.company.Customers[10], r.company.Customers[11]
	for where, customers := range map[string][]*company.Entity{
		other.Name: {other},
		strings.ToUpper(other.Name[:3] + other.Name[4:]): {other},
		other.Code:                       {other},
		other.Name + ", " + another.Name: {other, another},
		fmt.Sprintf("id %d, id %d", first.ID, double.ID): {first, double},
	} {
		answer, err := billed("customer=" + where)
		if err != nil {
			t.Fatalf("%s: %v", where, err)
		}
		has(t, answer, "count", map[string]string{"Total": count(customers...)})
		says(t, answer, customers[0].Name)
	}
	for where, want := range map[string]string{
		first.Name:             fmt.Sprintf(`"id %d" for %s %s`, double.ID, double.Code, double.Name),
		other.Name + ", Zebra": `no customer "Zebra"`,
		"id 99999":             "no customer",
		"%":                    "",
	} {
		if _, err := billed("customer=" + where); !ledger.IsUsage(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", where, err, want)
		}
	}
}

func TestWhereTakesADocumentsNumber(t *testing.T) {
	r := newRig(t, company.Halvermoor, 3)
	invoice := r.company.Transactions[slices.IndexFunc(r.company.Transactions, func(t *company.Transaction) bool {
		return t.Type == company.Invoice && t.Unpaid() > 0
	})]
	open := map[string]string{"Total": fmt.Sprintf("%d.%02d", invoice.Unpaid()/100, invoice.Unpaid()%100)}
	where := "invoice=" + strings.ToLower(invoice.Number) + "; currency=" + r.company.NameOf("currency", invoice.Currency)
	has(t, r.answer(ledger.Request{View: "receivables", Where: where}), "document_amount", open)
	has(t, r.answer(ledger.Request{View: "documents", Of: "invoices", Where: where}), "open_today", open)
	has(t, r.answer(ledger.Request{View: "documents", Where: where}), "open_today", map[string]string{"Invoice": open["Total"]})
	foreign := r.company.Transactions[slices.IndexFunc(r.company.Transactions, func(t *company.Transaction) bool {
		return t.Type == company.Invoice && t.Unpaid() > 0 && t.Currency != company.USD
	})]
	named := r.answer(ledger.Request{View: "documents", Of: "invoices", Where: "document=" + foreign.Number})
	if row := named.Rows[0]; row.Currency != r.company.NameOf("currency", foreign.Currency) {
		t.Errorf("%s is not given in its own currency: %+v", foreign.Number, row)
	}
	if _, err := r.ledger().Answer(t.Context(), ledger.Request{View: "documents", Where: "document=it's"}); !ledger.IsUsage(err) {
		t.Errorf("an unknown number gives %v", err)
	}
}
