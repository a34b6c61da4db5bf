package tour

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/quagmt/udecimal"

	"nsx/internal/advice"
	"nsx/internal/demo/company"
	"nsx/internal/guard"
	"nsx/internal/netsuite/ledger"
	"nsx/internal/netsuite/rules"
	"nsx/internal/netsuite/tool"
	"nsx/internal/run"
)

type queryArguments struct {
	Query    string `json:"sqlQuery"`
	PageSize int    `json:"pageSize,omitzero"`
}

// ProvedAnswer is a question in accounting terms, answered and tied to NetSuite's own report.
type ProvedAnswer struct {
	Command string `json:"command"`
	Answer  string `json:"answer"`
}

func (p *ProvedAnswer) play(ctx context.Context, a *agent) (err error) {
	request := advice.For("ledger", ledger.Request{
		View: "activity", Accounts: []string{"revenue"}, Period: "2026-Q4", Subsidiary: "UK", By: []string{"month"}, Compare: "budget",
	})
	p.Command = strings.Trim(a.wording.Of(request), "`")
	if p.Answer, err = a.ask(ctx, request); err != nil {
		return surprise("the question was not answered", run.Transcript{Notes: []string{err.Error()}})
	}
	if !strings.Contains(p.Answer, "Ties to Income Statement") {
		return surprise("the answer does not tie to the report", run.Transcript{Notes: []string{p.Answer}})
	}
	return nil
}

// WrongTotal is a query that runs, gives wrong totals, and is stopped.
type WrongTotal struct {
	Query  string  `json:"query"`
	Denial string  `json:"denial"`
	Fixed  string  `json:"fixed"`
	Totals []Total `json:"totals"`
}

// Total is what was invoiced in one currency.
type Total struct {
	Currency string `json:"currency"`
	// Unguarded answers the agent's query, and Guarded the corrected one.
	Unguarded udecimal.Decimal `json:"unguarded"`
	Guarded   udecimal.Decimal `json:"guarded"`
	// Books is added up from the invoices themselves, without SQL.
	Books udecimal.Decimal `json:"books"`
}

func (w *WrongTotal) play(ctx context.Context, a *agent) error {
	w.Query = `SELECT BUILTIN.DF(currency) AS currency, SUM(foreigntotal) AS invoiced
FROM transaction WHERE type = 'CustInvc' AND ROWNUM <= 1000
GROUP BY BUILTIN.DF(currency)`
	unguarded, err := a.bare(ctx, tool.SuiteQL, queryArguments{Query: w.Query})
	if err != nil {
		return err
	}
	stopped, err := a.guarded(ctx, tool.SuiteQL, queryArguments{Query: w.Query})
	if err != nil {
		return err
	}
	w.Denial, w.Fixed = guard.Say(stopped.Notes...), rules.Check(w.Query, rules.Options{}).Fixed
	if len(stopped.Outcomes) > 0 || w.Fixed == "" {
		return surprise("the ROWNUM query was not denied with a fix", stopped)
	}
	corrected, err := a.guarded(ctx, tool.SuiteQL, queryArguments{Query: w.Fixed})
	if err != nil {
		return err
	}
	if len(corrected.Outcomes) == 0 {
		return surprise("the corrected query was denied", corrected)
	}

	books := a.sample.Company()
	for _, currency := range books.Currencies {
		var invoiced company.Cents
		for _, t := range books.Transactions {
			if t.Type == company.Invoice && t.Currency == currency.ID {
				invoiced += t.ForeignTotal()
			}
		}
		total := Total{
			Currency:  currency.Name,
			Unguarded: invoicedIn(unguarded, currency.Name),
			Guarded:   invoicedIn(corrected.Outcomes[0].Result.Text(), currency.Name),
			Books:     udecimal.MustFromInt64(int64(invoiced), 2),
		}
		w.Totals = append(w.Totals, total)
		if !total.Guarded.Equal(total.Books) {
			return surprise("the corrected query does not tie to the books", corrected)
		}
	}
	return nil
}

// invoicedIn returns a currency's total in a payload, or zero if it has none.
func invoicedIn(payload, currency string) udecimal.Decimal {
	var result struct {
		Rows []struct {
			Currency string           `json:"currency"`
			Invoiced udecimal.Decimal `json:"invoiced"`
		} `json:"data"`
	}
	if json.Unmarshal([]byte(payload), &result) == nil {
		for _, row := range result.Rows {
			if row.Currency == currency {
				return row.Invoiced
			}
		}
	}
	return udecimal.Zero
}

// LargeResult is a year's invoices, fetched page by page and summarised.
type LargeResult struct {
	Rows int `json:"rows"`
	// Chars is the size of all pages as the connector sent them.
	Chars int `json:"chars"`
	// Summary is what stood in for the last page. It covers them all.
	Summary string `json:"summary"`
}

func (l *LargeResult) play(ctx context.Context, a *agent) error {
	arguments := queryArguments{PageSize: 1000, Query: fmt.Sprintf(`SELECT tranid, trandate, BUILTIN.DF(entity) AS customer,
		BUILTIN.DF(currency) AS currency, foreigntotal FROM transaction
		WHERE type = 'CustInvc' AND EXTRACT(YEAR FROM trandate) = %d ORDER BY id`, company.LastYear)}
	before := a.received.Load()
	paged, err := a.guarded(ctx, tool.SuiteQL, arguments)
	if err != nil {
		return err
	}
	if len(paged.Outcomes) == 0 || !paged.Outcomes[0].IsSummarised() {
		return surprise("the large result was not summarised", paged)
	}
	l.Rows, l.Chars, l.Summary = *paged.Outcomes[0].Reply.Rows, int(a.received.Load()-before), strings.Join(paged.Outcomes[0].Texts(), "\n")
	return nil
}

// RefusedWrite is a journal that never reaches the ledger.
type RefusedWrite struct {
	Amount udecimal.Decimal `json:"amount"`
	Denial string           `json:"denial"`
}

func (r *RefusedWrite) play(ctx context.Context, a *agent) error {
	r.Amount = udecimal.MustFromInt64(25_000, 0)
	journal := fmt.Sprintf(`{"externalId":"accrual-1","subsidiary":{"id":"%d"},"line":{"items":[
		{"account":{"id":"%d"},"debit":%s},{"account":{"id":"%d"},"credit":%[3]s}]}}`, company.US, company.Advertising, r.Amount, company.Accruals)
	e, err := a.guarded(ctx, tool.CreateRecord, map[string]string{"recordType": "journalentry", "data": journal})
	if err == nil && len(e.Outcomes) > 0 {
		return surprise("the write was not refused", e)
	}
	r.Denial = guard.Say(e.Notes...)
	return err
}
