package ops

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"nsx/internal/results"
	"nsx/internal/store"
	"nsx/internal/table"
)

// withSales returns a caller without a shell, and the id of amounts in two currencies.
func withSales(t *testing.T) (Ops, string) {
	t.Helper()
	o := Ops{Store: store.New(t.TempDir()), Caller: "one", NoShell: true}
	t.Cleanup(func() { o.Store.Close() })
	sales := withNumbers(table.OfText([]string{"region", "currency", "amount"},
		[]string{"north", "USD", "1.50"}, []string{"north", "EUR", "2.00"}, []string{"south", "USD", "4.00"}), "amount")
	check := table.Check{Hazard: table.Currencies, By: []string{"currency"}}.Seeing(sales.Columns[1])
	sales.Columns[2].Meaning.Checks = []table.Check{check}
	saved, err := o.shelf().Save(t.Context(), results.Draft{Table: sales, Raw: strings.Repeat("é", 7000)})
	if err != nil {
		t.Fatal(err)
	}
	return o, saved.ID
}

// cited reads the request that a note offers.
func cited[Request any](t *testing.T, text, operation string) (request Request) {
	t.Helper()
	_, rest, _ := strings.Cut(text, "nsx_results "+operation+" with ")
	object, _, _ := strings.Cut(rest, "}")
	if err := json.Unmarshal([]byte(object+"}"), &request, json.RejectUnknownMembers(true)); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return request
}

func TestTheRequestThatARefusalOffersGivesTheFigure(t *testing.T) {
	o, id := withSales(t)
	refused, err := o.Agg(t.Context(), AggRequest{
		ID: id, Where: []string{"region = north"}, By: []string{"region"}, Measures: Measures{Sum: []string{"amount"}}, Finish: Finish{Save: true},
	})
	if err != nil {
		t.Fatal(err)
	}
	// The reason is saved with the n/a.
	again, err := o.Head(t.Context(), HeadRequest{ID: refused.ID})
	if err != nil {
		t.Fatal(err)
	}
	sound, err := o.Agg(t.Context(), cited[AggRequest](t, again.Text(), "agg"))
	if err != nil {
		t.Fatal(err)
	}
	if want := "region  currency  sum_amount\nnorth   EUR             2.00\nnorth   USD             1.50\n"; sound.Text() != want {
		t.Errorf("got\n%swant\n%s", sound.Text(), want)
	}
}

func TestWithoutAShellAPayloadComesInStretches(t *testing.T) {
	o, id := withSales(t)
	first, err := o.Raw(t.Context(), RawRequest{ID: id})
	if err != nil {
		t.Fatal(err)
	}
	rest, err := o.Raw(t.Context(), cited[RawRequest](t, strings.Join(first.Notes, "\n"), "raw"))
	if err != nil || rest.Text == "" || first.Text+rest.Text != strings.Repeat("é", 7000) {
		t.Errorf("%d and %d bytes, %v", len(first.Text), len(rest.Text), err)
	}
}

func TestSQLSeesOnlyItsCallersResults(t *testing.T) {
	o, id := withSales(t)
	o.Caller = "another"
	if _, err := o.SQL(t.Context(), SQLRequest{SQL: "SELECT * FROM " + id}); err == nil || !strings.Contains(err.Error(), "no saved result") {
		t.Errorf("the error is %v", err)
	}
}
