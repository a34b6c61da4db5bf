package lineage_test

import (
	"fmt"
	"strings"
	"testing"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

func resolve(t *testing.T, text string) *lineage.Analysis {
	t.Helper()
	tree, err := suiteql.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return lineage.Analyze(tree)
}

func describe(p lineage.Source) string {
	parts := []string{p.Table() + "." + p.Name}
	add := func(set bool, text string) {
		if set {
			parts = append(parts, text)
		}
	}
	add(p.Ops.Has(lineage.Summed), "summed")
	add(p.Ops.Has(lineage.Counted), "counted")
	add(p.Ops.Has(lineage.Converted), "converted")
	add(p.Repeated, "repeated")
	add(p.Inflated, "inflated")
	currency := p.Evidence[model.Currency]
	add(currency.Pinned != "", "currency="+currency.Pinned)
	add(currency.Keys != nil, "currency in "+strings.Join(currency.Keys, ","))
	add(currency.Mixed, "mixed")
	return strings.Join(parts, " ")
}

func TestLineage(t *testing.T) {
	const lines = " FROM transaction t JOIN transactionline tl ON tl.transaction = t.id"
	for _, c := range []struct{ query, keys, want string }{
		{"SELECT foreigntotal x, BUILTIN.DF(currency) c FROM transaction", "x c", "transaction.foreigntotal currency in c"},
		{"SELECT * FROM transaction WHERE 2 = currency", "foreigntotal", "transaction.foreigntotal currency=2"},
		{"SELECT SUM(foreigntotal) FROM transaction", "expr1", "transaction.foreigntotal summed mixed"},
		{"SELECT COUNT(*) n FROM transaction", "n", ". counted"},
		{"SELECT foreigntotal * exchangerate x FROM transaction", "x", "transaction.foreigntotal converted; transaction.exchangerate"},
		{"WITH a (v, k) AS (SELECT SUM(foreigntotal), currency FROM transaction GROUP BY currency) SELECT * FROM a", "v k", "transaction.foreigntotal summed currency in k"},
		{"SELECT SUM(v) v FROM (SELECT SUM(foreigntotal) v FROM transaction GROUP BY currency)", "v", "transaction.foreigntotal summed mixed"},
		{"SELECT tl.netamount n, c.symbol" + lines + " JOIN currency c ON c.id = t.currency", "n symbol", "transactionline.netamount currency in symbol"},
		{"SELECT t.total" + lines, "total", "transaction.total repeated"},
		{"SELECT t.total" + lines + " AND tl.mainline = 'T'", "total", "transaction.total"},
		{"SELECT DISTINCT t.total, t.id" + lines, "total id", "transaction.total"},
		{"SELECT DISTINCT t.total, tl.item" + lines, "total item", "transaction.total repeated"},
		{"SELECT SUM(t.total) x" + lines + " WHERE t.currency = 1", "x", "transaction.total summed inflated currency=1"},
		{"SELECT total a FROM transaction WHERE currency = 1 UNION ALL SELECT foreigntotal FROM transaction WHERE currency = 2", "a", "transaction.total currency=1; transaction.foreigntotal currency=2"},
		{"SELECT id FROM customer MINUS SELECT entity FROM transaction", "id", "customer.id"},
		{"SELECT (SELECT SUM(netamount) FROM transactionline WHERE transaction = t.id) x, t.currency FROM transaction t", "x currency", "transactionline.netamount summed currency in currency mixed"},
	} {
		var got []string
		for _, source := range resolve(t, c.query).Columns(strings.Fields(c.keys))[0].Sources {
			got = append(got, describe(source))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.query, strings.Join(got, "; "), c.want)
		}
	}
}

func TestTablesCapAndOrder(t *testing.T) {
	for query, want := range map[string]string{
		"SELECT 1 FROM dual": "[] 0 false",
		"WITH a AS (SELECT 1 FROM Item) SELECT TOP 3 1 FROM a, b ORDER BY (SELECT 1 FROM c)": "[b c item] 3 true",
		"WITH employee AS (SELECT 1 FROM employee) SELECT 1 FROM employee WHERE ROWNUM < 8":  "[employee] 7 false",
		"SELECT 1 FROM (WITH a AS (SELECT 1) SELECT 1 FROM a ORDER BY 1), a":                 "[a] 0 false",
		"SELECT 1 FROM a UNION SELECT 1 FROM b ORDER BY 1 FETCH FIRST 5 ROWS ONLY":           "[a b] 5 true",
		"SELECT * FROM a PIVOT (SUM(x) FOR y IN ((SELECT 1 FROM b)))":                        "[a b] 0 false",
	} {
		a := resolve(t, query)
		rows, _ := a.Root.Cap()
		if got := fmt.Sprint(a.Tables(), rows, a.Root.Sorted()); got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
}
