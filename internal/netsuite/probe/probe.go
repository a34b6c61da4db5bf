// Package probe tests, by reads alone, what nsx assumes of a NetSuite account.
//
// A finding is worded from this package's own text and the classes of errors.
// Nothing that the account sent goes into one, so findings can be shared.
package probe

import (
	"context"
	"fmt"
	"slices"
	"time"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger"
)

// Assumption is something that nsx takes to be true of every account.
type Assumption struct {
	Name, Claim string
	// plan asks for its reads. They have been made, and the ledger has answered, when the judge runs.
	plan func(*examination) judge
}

type judge func() catalog.Finding

// Assumptions lists them in the order of the report.
func Assumptions() []Assumption {
	return slices.Concat(envelopeAssumptions(), dialectAssumptions(), valueAssumptions(), []Assumption{tablesAssumption()}, reportAssumptions())
}

// Account is what is examined.
type Account struct {
	Source Source
	Facts  ledger.Facts
	// Ledger answers requests with every basis tried. It is nil if the lists that it needs could not be read.
	Ledger func(context.Context, ...ledger.Request) ([]ledger.Outcome, error)
}

// examination is one run over an account.
type examination struct {
	Account
	// period is the last closed one or, where none is known to be, the last that has ended.
	period    catalog.Period
	hasPeriod bool

	calls   []Call
	replies map[Call]*Reply
	// questions give their requests once the reads have been made.
	questions []func() []ledger.Request
	outcomes  map[string]ledger.Outcome
}

// Examine tests every assumption. Its error is that of the account's Source or Ledger.
func Examine(ctx context.Context, account Account) (catalog.Findings, error) {
	e := &examination{Account: account, replies: map[Call]*Reply{}, outcomes: map[string]ledger.Outcome{}}
	e.period, e.hasPeriod = periodToTest(account.Facts)
	assumptions := Assumptions()
	judges := make([]judge, len(assumptions))
	for i, assumption := range assumptions {
		judges[i] = assumption.plan(e)
	}
	if err := e.fetch(ctx); err != nil {
		return nil, err
	}
	if err := e.askLedger(ctx); err != nil {
		return nil, err
	}
	findings := make(catalog.Findings, len(assumptions))
	for i, assumption := range assumptions {
		findings[i] = judges[i]()
		findings[i].Assumption = assumption.Name
	}
	return findings, nil
}

func periodToTest(facts ledger.Facts) (catalog.Period, bool) {
	if period, found := facts.Calendar.LastClosed(); found {
		return period, true
	}
	for _, period := range slices.Backward(facts.Calendar.Periods) {
		if period.Span == catalog.Month && !period.To.IsZero() && period.To.AddDate(0, 0, 1).Before(facts.Today) {
			return period, true
		}
	}
	return catalog.Period{To: facts.Today}, false
}

// inLast is the condition for documents dated in some months up to the end of the period. It keeps a test cheap on a large account.
func (e *examination) inLast(months int) string {
	const day = "TO_DATE('%s', 'YYYY-MM-DD')"
	from, to := e.period.To.AddDate(0, -months, 0), e.period.To
	return fmt.Sprintf("t.trandate BETWEEN "+day+" AND "+day, from.Format(time.DateOnly), to.Format(time.DateOnly))
}

func held(why string) catalog.Finding { return catalog.Finding{Verdict: catalog.Held, Why: why} }

func disproved(why string) catalog.Finding {
	return catalog.Finding{Verdict: catalog.Disproved, Why: why}
}

func untold(why string) catalog.Finding { return catalog.Finding{Verdict: catalog.Untold, Why: why} }

func switchingOff(rule string, finding catalog.Finding) catalog.Finding {
	finding.RuleOff = rule
	return finding
}
