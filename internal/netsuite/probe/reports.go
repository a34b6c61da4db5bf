package probe

import (
	"context"
	"errors"
	"slices"
	"time"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger"
)

const (
	incomeStatementView = "income-statement"
	balanceSheetView    = "balance-sheet"
	trialBalanceView    = "trial-balance"
)

func reportAssumptions() []Assumption {
	return []Assumption{
		{Name: catalog.ReportsByDate, Claim: "The connector's reports go by date, not by posting period", plan: planByDate},
		{Name: catalog.ReportsByFiscalYear, Claim: "The year behind a report's net income is the fiscal year", plan: planByFiscalYear},
		tieOut(incomeStatementView, "The income statement ties"),
		tieOut(balanceSheetView, "The balance sheet ties"),
		tieOut(trialBalanceView, "The trial balance ties"),
		tieOut("receivables", "Receivables tie"),
		tieOut("payables", "Payables tie"),
	}
}

func keyOf(r ledger.Request) string { return r.View + "|" + r.Period + "|" + r.Subsidiary }

// askLedger puts every assumption's requests to the ledger at once, so that they share their reads.
func (e *examination) askLedger(ctx context.Context) error {
	if e.whyNoLedger() != "" {
		return nil
	}
	var requests []ledger.Request
	for _, question := range e.questions {
		for _, request := range question() {
			if !slices.ContainsFunc(requests, func(r ledger.Request) bool { return keyOf(r) == keyOf(request) }) {
				requests = append(requests, request)
			}
		}
	}
	outcomes, err := e.Ledger(ctx, requests...)
	if err != nil {
		return err
	}
	for i, request := range requests {
		e.outcomes[keyOf(request)] = outcomes[i]
	}
	return nil
}

func (e *examination) whyNoLedger() string {
	switch {
	case e.Ledger == nil:
		return "the accounts, periods or subsidiaries could not be listed"
	case !e.hasPeriod:
		return "no period has ended yet"
	}
	return ""
}

func tieOut(view, claim string) Assumption {
	return Assumption{Name: view + "-ties", Claim: claim + " to NetSuite's report for the last closed period", plan: func(e *examination) judge {
		request := ledger.Request{View: view, Period: e.period.Name}
		e.questions = append(e.questions, func() []ledger.Request { return []ledger.Request{request} })
		return func() catalog.Finding {
			if why := e.whyNoLedger(); why != "" {
				return untold(why)
			}
			finding := judgeTie(e.outcomes[keyOf(request)], "`nsx ledger "+view+"` for that period")
			if !e.period.Closed {
				finding.Why += "; no period is known to be closed, so this is the last that ended"
			}
			return finding
		}
	}}
}

// judgeTie leaves the ledger's own words out, since they hold names and amounts.
func judgeTie(outcome ledger.Outcome, command string) catalog.Finding {
	if _, isRefused := errors.AsType[*ledger.RefusedError](outcome.Err); isRefused {
		return untold("the role may not make a read that it needs; " + command + " says which")
	}
	if outcome.Err != nil {
		return untold("the ledger gave no answer; " + command + " says why")
	}
	switch outcome.Answer.Verdict() {
	case ledger.Differs:
		return disproved("the figures differ; " + command + " shows where")
	case ledger.NotTied:
		return untold("not every comparison could be made; " + command + " says why")
	case ledger.Tied:
	}
	switch proofs := outcome.Answer.Proofs; {
	case !slices.ContainsFunc(proofs, func(p ledger.Proof) bool { return !p.Ours.IsZero() || !p.Theirs.IsZero() }):
		return untold("both sides came to zero, which proves little")
	case slices.ContainsFunc(proofs, func(p ledger.Proof) bool { return p.Bridge != nil }):
		return held("the figures agreed, after a bridge")
	case slices.ContainsFunc(proofs, func(p ledger.Proof) bool { return !p.Rounding.IsZero() }):
		return held("the figures agreed, within rounding")
	}
	return held("the figures agreed")
}

// requestsFor asks for a view of the group, and of one company, whose figures owe nothing to exchange rates.
func (e *examination) requestsFor(view string, period catalog.Period) []ledger.Request {
	requests := []ledger.Request{{View: view, Period: period.Name}}
	if id := e.oneSubsidiary(); id != "" {
		requests = append(requests, ledger.Request{View: view, Period: period.Name, Subsidiary: id})
	}
	return requests
}

func planByDate(e *examination) judge {
	spans := e.query("SELECT t.postingperiod AS period_id, TO_CHAR(MIN(t.trandate), 'YYYY-MM-DD') AS first_day, TO_CHAR(MAX(t.trandate), 'YYYY-MM-DD') AS last_day" +
		" FROM transaction t WHERE t.posting = 'T' AND " + e.inLast(12) + " GROUP BY t.postingperiod")
	e.questions = append(e.questions, func() (requests []ledger.Request) {
		for _, period := range e.periodsWithOutsideDates(spans) {
			requests = append(requests, e.requestsFor(incomeStatementView, period)...)
		}
		return requests
	})
	return func() catalog.Finding {
		return e.judgeBasis(func(b ledger.Basis) bool { return b.ByPeriod }, basisWords{
			assumed: "by date", other: "by posting period", same: "no statement tried has a document dated outside its period",
		})
	}
}

// periodsWithOutsideDates returns the latest few months in which date and period can give different figures.
func (e *examination) periodsWithOutsideDates(spans *Reply) (periods []catalog.Period) {
	const most = 2
	if trouble(spans) != "" {
		return nil
	}
	ids, firsts, lasts := spans.texts("period_id"), spans.texts("first_day"), spans.texts("last_day")
	for _, period := range slices.Backward(e.Facts.Calendar.Periods) {
		row := slices.Index(ids, period.ID)
		if row < 0 || period.Span != catalog.Month || period.To.After(e.period.To) || len(periods) == most {
			continue
		}
		if firsts[row] < period.From.Format(time.DateOnly) || lasts[row] > period.To.Format(time.DateOnly) {
			periods = append(periods, period)
		}
	}
	return periods
}

func planByFiscalYear(e *examination) judge {
	e.questions = append(e.questions, func() []ledger.Request { return e.requestsFor(balanceSheetView, e.period) })
	return func() catalog.Finding {
		return e.judgeBasis(func(b ledger.Basis) bool { return b.CalendarYear }, basisWords{
			assumed: "from the start of the fiscal year", other: "from January", same: "the fiscal year and the calendar year give the same figures",
			views: []string{balanceSheetView, trialBalanceView},
		})
	}
}

// basisWords name the two ways in which a report may be made, and say why they can come to the same.
type basisWords struct {
	assumed, other, same string
	// views are those that can tell the two apart. Without any, all can.
	views []string
}

// judgeBasis counts a report as evidence only if it ties one way and does not tie the other.
func (e *examination) judgeBasis(isOther func(ledger.Basis) bool, words basisWords) catalog.Finding {
	if why := e.whyNoLedger(); why != "" {
		return untold(why)
	}
	var onlyAssumed, onlyOther, both bool
	for _, outcome := range e.outcomes {
		if outcome.Err != nil || words.views != nil && !slices.Contains(words.views, outcome.Answer.Scope.Request.View) {
			continue
		}
		for _, proof := range outcome.Answer.Proofs {
			other := slices.ContainsFunc(proof.Bases, isOther)
			assumed := slices.ContainsFunc(proof.Bases, func(b ledger.Basis) bool { return !isOther(b) })
			onlyAssumed = onlyAssumed || assumed && !other
			onlyOther = onlyOther || other && !assumed
			both = both || assumed && other
		}
	}
	switch {
	case onlyAssumed && onlyOther:
		return untold("one report tied only " + words.assumed + ", and another only " + words.other)
	case onlyAssumed:
		return held("a report tied " + words.assumed + ", and not " + words.other)
	case onlyOther:
		return disproved("a report tied " + words.other + ", and not " + words.assumed + "; the ledger now compares that way")
	case both:
		return untold(words.same)
	}
	return untold("no report tied either way")
}
