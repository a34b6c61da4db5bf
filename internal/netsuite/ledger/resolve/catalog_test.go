package resolve_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"nsx/internal/demo/connector"
	"nsx/internal/guard"
	"nsx/internal/netsuite"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/store"
)

// account is the catalog of a sample company.
type account struct {
	catalog.Profile
	chart   catalog.Chart
	classes catalog.Segments
}

func learn(t *testing.T, name string) (a account) {
	t.Helper()
	sample, data := connector.New(connector.Options{Company: name}), store.New(t.TempDir())
	t.Cleanup(func() {
		_ = data.Close()
		_ = sample.Close()
	})
	g := guard.New(data, netsuite.App{})
	request, err := g.NewRequest(guard.Call{Connector: "netsuite"})
	if err != nil {
		t.Fatal(err)
	}
	cache := catalog.For(request)
	for range 3 { // a list that the role cannot read takes further rounds
		due, _ := cache.Due(t.Context(), catalog.Subsidiaries, catalog.BaseCurrencies, catalog.Currencies, catalog.BookDetails,
			catalog.Periods, catalog.Accounts, catalog.Classes, catalog.BudgetCategories)
		for _, list := range due {
			call := list.Call
			call.Connector = "netsuite"
			payload, _ := sample.Call(t.Context(), call.Tool, call.Input)
			g.After(t.Context(), call, guard.Result{Blocks: []string{payload}})
		}
	}
	var errs [3]error
	a.Profile, errs[0] = cache.Profile(t.Context())
	a.chart, errs[1] = cache.Chart(t.Context())
	a.classes, errs[2] = cache.Segments(t.Context(), catalog.Classes)
	if err := errors.Join(errs[:]...); err != nil {
		t.Fatal(err)
	}
	return a
}

func day(text string) time.Time {
	parsed, err := time.Parse(time.DateOnly, text)
	if err != nil {
		panic(err)
	}
	return parsed
}

// readings checks lines of "words ¦ other words => reading", where ∅ is no words. A reading that begins with ! is parts of an error, with … between them.
func readings(t *testing.T, cases string, read func(words string) (string, error)) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(cases)) {
		all, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		for words := range strings.SplitSeq(all, " ¦ ") {
			got, err := read(strings.TrimPrefix(words, "∅"))
			parts, wantsError := strings.CutPrefix(want, "!")
			if _, isOurs := errors.AsType[*resolve.Error](err); err != nil && !isOurs {
				t.Errorf("%s: %v is no resolve.Error", words, err)
			}
			if !wantsError && (err != nil || got != want) {
				t.Errorf("%s: got %q, %v; want %q", words, got, err, want)
			}
			for part := range strings.SplitSeq(parts, "…") {
				if wantsError && !strings.Contains(fmt.Sprint(err), part) {
					t.Errorf("%s: got %q, %v; want an error with %q", words, got, err, part)
				}
			}
		}
	}
}
