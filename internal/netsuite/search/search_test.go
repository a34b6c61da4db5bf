package search_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"nsx/internal/netsuite/search"
	_ "nsx/internal/testkit/seeded"
)

func titles(t testing.TB) []search.Item {
	t.Helper()
	data, err := os.ReadFile("testdata/titles.txt")
	if err != nil {
		t.Fatal(err)
	}
	var items []search.Item
	for line := range strings.Lines(string(data)) {
		items = append(items, search.Item{ID: fmt.Sprint(700 + len(items)), Titles: [2]string{strings.TrimSpace(line)}})
	}
	return items
}

func found(query string, items []search.Item) (names []string) {
	for _, hit := range search.NewIndex(items).Rank(query).Hits {
		names = append(names, items[hit].Titles[0])
	}
	return names
}

func TestBestHit(t *testing.T) {
	items := titles(t)
	for want, queries := range map[string][]string{
		"A/R Aging Summary": {
			"AR aging", "ar aging", "receivables ageing", "aged debtors", "accounts receivable aging", "a/r aging", "A.R. aging", "a r aging",
			"recievables agign", "which report shows AR aging?", "who owes us money", "customer aging", "araging", "DSO", "overdue receivables",
			"AR aging for Germany last month", "719",
		},
		"A/R Aging Detail":  {"AR aging detail", "detailed receivables ageing"},
		"A/P Aging Summary": {"AP aging", "aged creditors", "what do we owe", "supplier balances"},
		"Income Statement": {
			"p&l", "P & L", "show me a P&L", "pnl", "P/L", "profit and loss", "profit & loss statement", "incom statemnt", "icnome statement",
			"proffit and loss", "net income", "statement of operations", "incomestatement",
		},
		"Comparative Income Statement":              {"p&l year over year", "compare p&l"},
		"Balance Sheet":                             {"BS", "blance sheet", "balance shet", "balnace sheet", "balancesheet", "statement of financial position", "bal sheet"},
		"Cash Flow Statement":                       {"cashflow", "cash flow", "statement of cash flows", "cash flwo"},
		"Trial Balance":                             {"TB", "trail balance", "trial bal"},
		"General Ledger":                            {"GL", "g/l", "nominal ledger", "genral ledgr"},
		"Budget vs. Actual":                         {"BvA", "actuals versus budget", "budget variance"},
		"Open Purchase Orders":                      {"open POs", "outstanding purchase orders"},
		"Open Invoices":                             {"unpaid invoices", "outstanding invoices"},
		"Sales by Customer Summary":                 {"revenue by client", "sales per customer"},
		"Sales by Item Summary":                     {"product revenue"},
		"Purchase by Vendor Summary":                {"supplier spend"},
		"Inventory Valuation Summary":               {"stock value", "invetory valuation"},
		"Unrealized Exchange Rate Gains and Losses": {"unrealised fx"},
		"Bank Reconciliation Summary":               {"bank rec"},
		"Sales Tax Liability by Tax Agency":         {"VAT"},
		"Expenses by Department":                    {"opex by cost centre"},
		"Journals Pending Approval":                 {"JEs awaiting approval", "unapproved journal entries"},
		"Unpaid Supplier Bills":                     {"unpaid vendor bills"},
		"Credit Memos by Month":                     {"credit notes"},
		"Dealers Without Terms":                     {"deelers terms", "dealer"},
		"Créances échues":                           {"creances"},
		"ARInvoicesDueThisWeek":                     {"ar invoices due"},
		"売掛金年齢表":                                    {"売掛金"},
	} {
		for _, query := range queries {
			if got := found(query, items); len(got) == 0 || got[0] != want {
				t.Errorf("%q finds %q, want %q first", query, got, want)
			}
		}
	}
}

func TestLookAlikesAreLeftOut(t *testing.T) {
	items := titles(t)
	for query, unwanted := range map[string]string{
		"AR aging": "A/P Aging Summary", "payables ageing": "A/R Aging Summary", "balance sheet": "Trial Balance", "p&l": "Cash Flow Statement",
	} {
		if got := found(query, items); slices.Contains(got, unwanted) {
			t.Errorf("%q finds %q", query, got)
		}
	}
	for _, query := range []string{"zebra", "payroll summary", "", "?!", "xylophone report"} {
		if got := found(query, items); got != nil {
			t.Errorf("%q finds %q", query, got)
		}
	}
}

func TestTheWordsThatTheBestHitLacksAreReported(t *testing.T) {
	result := search.NewIndex([]search.Item{{ID: "286", Titles: [2]string{"A/P Aging Summary"}}}).Rank("AR aging")
	if len(result.Hits) != 1 || !slices.Equal(result.Unmatched, []string{"AR"}) {
		t.Errorf("got %+v", result)
	}
}

func TestTableNames(t *testing.T) {
	var items []search.Item
	for name := range strings.FieldsSeq("TransactionLine TransactionAccountingLine Transaction accountingperiod Account Vendor customrecord_bonded_store") {
		items = append(items, search.Item{ID: name, Titles: [2]string{name}})
	}
	for query, want := range map[string]string{
		"transaction": "Transaction", "transactionline": "TransactionLine", "transaction lines": "TransactionLine", "transactoinline": "TransactionLine",
		"GL lines": "TransactionAccountingLine", "periods": "accountingperiod", "suppliers": "Vendor", "bonded": "customrecord_bonded_store",
	} {
		if got := found(query, items); len(got) == 0 || got[0] != want {
			t.Errorf("%q finds %q, want %q first", query, got, want)
		}
	}
}

func TestOneTypoStillFindsATitle(t *testing.T) {
	items := titles(t)
	for _, item := range items {
		title := item.Titles[0]
		if !strings.Contains(title, " ") || strings.ContainsFunc(title, func(r rune) bool { return r > 'z' }) {
			continue
		}
		for at := 1; at < len(title)-1; at++ {
			if strings.ContainsAny(title[at:at+2], " /") || title[at-1] == '/' {
				continue
			}
			dropped, swapped := title[:at]+title[at+1:], title[:at]+title[at+1:at+2]+title[at:at+1]+title[at+2:]
			for _, query := range []string{strings.ToLower(dropped), strings.ToLower(swapped)} {
				if got := found(query, items); !slices.Contains(got[:min(len(got), 3)], title) {
					t.Errorf("%q finds %q", query, got)
				}
			}
		}
	}
}

func TestAnyTitleFindsItselfFirst(t *testing.T) {
	items := titles(t)
	rapid.Check(t, func(t *rapid.T) {
		title := "x" + rapid.String().Draw(t, "title") + "x"
		all := append(slices.Clone(items), search.Item{Titles: [2]string{title}})
		if got := found(title, all); len(got) == 0 || got[0] != title {
			t.Errorf("finds %q", got)
		}
	})
}

func TestNearest(t *testing.T) {
	names := []string{"tranId", "tranDate", "total", "memo"}
	for name, want := range map[string]string{"trnadate": "tranDate", "TOTL": "total", "entity": "", "id": ""} {
		if got := search.Nearest(name, names); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", name, got, want)
		}
	}
}

func BenchmarkRank5000(b *testing.B) {
	base := titles(b)
	items := make([]search.Item, 5000)
	for i := range items {
		owner := string([]byte{'A' + byte(i%26), "aeiou"[i/26%5], 'a' + byte(i/130%16), 'e', 'r', 's', 'o', 'n'})
		items[i] = search.Item{ID: fmt.Sprint("customsearch", i), Titles: [2]string{owner + " " + base[i%len(base)].Titles[0] + " by Region 2026"}, Kind: "Transaction"}
	}
	index := search.NewIndex(items)
	b.ReportAllocs()
	for b.Loop() {
		index.Rank("overdue recievables ageing by region")
	}
}
