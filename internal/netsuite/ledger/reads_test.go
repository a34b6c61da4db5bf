package ledger_test

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"nsx/internal/demo/company"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger"
)

func TestAStatementTakesAtMostFourCallsInOneBatch(t *testing.T) {
	r := emptied(t, company.Group, func(c *company.Company) { sale(c, company.Germany, company.Day(2026, 10, 5), 100_00) })
	for _, view := range []string{"income-statement", "balance-sheet", "trial-balance"} {
		for _, request := range []ledger.Request{
			{}, {Compare: "prior"}, {Compare: "prior-year", By: []string{"department"}}, {By: []string{"subsidiary"}}, {Book: "3"},
			{Where: "class is blank"}, {Budget: "group plan", Subsidiary: "UK consolidated", By: []string{"month"}}, {Budget: "group plan", Where: "department=Sales"},
		} {
			if request.View = view; request.Budget != "" && view != "income-statement" {
				continue
			}
			r.batches = nil
			r.answer(request)
			if len(r.batches) != 1 || len(r.batches[0]) > 4 {
				t.Errorf("%+v took %d batches, the first of %d calls", request, len(r.batches), len(r.batches[0]))
			}
		}
	}
}

func TestRequestsShareTheirQueries(t *testing.T) {
	r := newRig(t, company.Group, company.Seed)
	var requests []ledger.Request
	for _, subsidiary := range []string{"consolidated", "UK", "Japan"} {
		requests = append(requests,
			ledger.Request{View: "income-statement", Subsidiary: subsidiary, Budget: "annual"},
			ledger.Request{View: "balance-sheet", Subsidiary: subsidiary, Compare: "prior"})
	}
	outcomes, err := r.ledger().AnswerAll(t.Context(), append(requests, ledger.Request{View: "cash-flow"})...)
	if err != nil || !ledger.IsUsage(outcomes[len(requests)].Err) {
		t.Fatal(err, outcomes[len(requests)])
	}
	queries := slices.DeleteFunc(slices.Clone(r.batches[0]), func(call ledger.Call) bool { return call.SQL == "" })
	if len(r.batches) != 1 || len(queries) != 3 {
		t.Errorf("%d batches, the first with %d queries; want the totals, the rates and the budget", len(r.batches), len(queries))
	}
	for i, request := range requests {
		if shared, alone := text(outcomes[i].Answer), text(r.answer(request)); shared != alone {
			t.Errorf("shared:\n%s\nalone:\n%s", shared, alone)
		}
	}
}

func TestAHeavyOrCutQueryIsSplitAndSummed(t *testing.T) {
	r := emptied(t, company.Halvermoor, func(c *company.Company) {
		for month := range 20 {
			sale(c, company.UK+month%2, company.Day(2025, 1, 10).AddDate(0, month, 0), company.Cents(1000+month))
		}
	})
	request := ledger.Request{View: "balance-sheet", Period: "2026-10"}
	whole := text(r.answer(request))
	for name, fail := range map[string]func(string) string{
		"time-out": func(string) string { return `{"error":"Error executing SuiteQL query: SSS_TIME_LIMIT_EXCEEDED"}` },
		"row cap":  func(payload string) string { return strings.Replace(payload, `"totalResults":`, `"totalResults":9`, 1) },
	} {
		r.batches = nil
		r.tamper = func(call ledger.Call, payload string) string {
			if strings.Contains(call.SQL, "SUM(") && strings.Count(call.SQL, "AND t.postingperiod ") < 2 {
				return fail(payload)
			}
			return payload
		}
		if split := text(r.answer(request)); split != whole || len(r.batches) != 3 {
			t.Errorf("%s: in %d batches:\n%s\nwant:\n%s", name, len(r.batches), split, whole)
		}
		r.tamper = func(call ledger.Call, payload string) string {
			if strings.Contains(call.SQL, "SUM(") {
				return fail(payload)
			}
			return payload
		}
		if _, err := r.ledger().Answer(t.Context(), request); err == nil || !strings.Contains(err.Error(), "could not be read in full") {
			t.Errorf("%s of every piece: %v", name, err)
		}
	}
}

func TestAnAccountNewerThanTheChartIsNoticed(t *testing.T) {
	var newest int
	r := emptied(t, company.Halvermoor, func(c *company.Company) {
		newest = c.Accounts[len(c.Accounts)-1].ID + 1
		c.Accounts = append(c.Accounts, &company.Account{Named: company.Named{ID: newest, Name: "Kayaks"}, Number: "4999", Type: "Income"})
		post(c, company.UK, company.Day(2026, 11, 5), company.Line{Account: company.Bank, Foreign: 5_00}, company.Line{Account: newest, Foreign: -5_00})
	})
	r.facts.Chart.Accounts = slices.DeleteFunc(r.facts.Chart.Accounts, func(a catalog.Account) bool { return a.ID == strconv.Itoa(newest) })
	r.facts.Chart.Fetched = time.Now().Add(-48 * time.Hour)
	for _, words := range []string{"revenue", "Kayaks"} {
		_, err := r.ledger().Answer(t.Context(), ledger.Request{View: "activity", Accounts: []string{words}, Period: "2026-11", Subsidiary: "UK"})
		if stale, ok := errors.AsType[*ledger.StaleError](err); !ok || stale.Section != catalog.Accounts {
			t.Errorf("%s: %v", words, err)
		}
	}
}

func TestAMaskedTotalIsNoFigure(t *testing.T) {
	r := smallGroup(t)
	r.tamper = func(_ ledger.Call, payload string) string {
		return strings.ReplaceAll(payload, `"total":300`, `"total":"[redacted]"`)
	}
	if _, err := r.ledger().Answer(t.Context(), november); err == nil || !strings.Contains(err.Error(), "no number") {
		t.Error(err)
	}
}
