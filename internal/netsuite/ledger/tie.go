package ledger

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
)

// tie is a comparison of some accounts with a report. Our figures go by posting
// period and the report by date, so ours are worked out both ways: those by date
// are compared, and the difference between the two ways is the bridge.
type tie struct {
	// of names the figure, where an answer has several.
	of       string
	report   standardReport
	accounts []catalog.Account
	// whole is set if the accounts are all that the report has.
	whole bool
	// window is a year to date if isPosition is set.
	window     Window
	isPosition bool
	// opening is set where a movement is the difference of two balance sheets.
	closing, opening *reportRead
}

// askTies asks for the reports that can prove some accounts' movement in a window, or their position at its end.
func (w *work) askTies(window Window, of string) {
	if w.scope.isFiltered() {
		return
	}
	add := func(report standardReport, from time.Time) *tie {
		t := &tie{of: of, report: report, whole: w.isStatement, window: window, isPosition: w.scope.atEnd}
		t.accounts = slices.DeleteFunc(slices.Clone(w.selected), func(a catalog.Account) bool {
			return !report.shows(a) || !t.isPosition && w.isWorkedOut(a.ID)
		})
		if len(t.accounts) > 0 {
			t.closing = w.askReport(report, w.scope, from, window.To)
			w.ties = append(w.ties, t)
		}
		return t
	}
	if _, found := w.listed(trialBalanceReport); found && w.scope.view.name == trialBalanceName {
		add(trialBalanceReport, time.Time{})
		return
	}
	add(incomeStatementReport, window.From)
	if w.scope.atEnd {
		add(balanceSheetReport, time.Time{})
	} else if !w.isTranslated() {
		if t := add(balanceSheetReport, time.Time{}); t.closing != nil {
			t.opening = w.askReport(balanceSheetReport, w.scope, time.Time{}, window.From.AddDate(0, 0, -1))
		}
	}
}

// proofs makes every tie, and says what no report can prove.
func (w *work) proofs(ctx context.Context, answer *Answer) []Proof {
	switch {
	case w.scope.isFiltered():
		return []Proof{notTied("the connector's reports take no filter")}
	case w.ratesErr != nil:
		return []Proof{notTied("the report is consolidated. " + w.ratesErr.Error())}
	}
	var proofs []Proof
	proven := map[string]bool{}
	for _, t := range w.ties {
		proof := w.prove(ctx, t)
		proof.Of = t.of
		if proof.Verdict == Tied && w.scope.Each && proof.Of == "" {
			proof.Of = "Consolidated"
		}
		proofs = append(proofs, proof)
		answer.restsOn(t.reads()...)
		maps.Copy(proven, resolve.IDSet(accountIDs(t.accounts)))
	}
	if proofs != nil && (w.scope.atEnd || w.isStatement) {
		return proofs // the reports have every account of these
	}
	for id, moved := range w.shown.movement(w.scope.Window, w.scope.Window.reportedPeriod()).byAccount() {
		if w.isSelected[id] && !proven[id] && !moved.amount.IsZero() {
			return partlyProven(proofs, notTied(w.whyUnproven()))
		}
	}
	if proofs == nil {
		return []Proof{notTied(w.whyUnproven())}
	}
	return proofs
}

// partlyProven says which accounts each proof is of, where the reports have only some.
func partlyProven(proofs []Proof, rest Proof) []Proof {
	for i := range proofs {
		proofs[i].Of = cmp.Or(proofs[i].Of, "Accounts of the report")
		rest.Of = "Other accounts"
	}
	return append(proofs, rest)
}

func (w *work) whyUnproven() string {
	if w.isTranslated() {
		return "no report has the translated movement of a balance sheet account; its balance can be tied"
	}
	return "no report has just the postings to retained earnings or the translation adjustment"
}

func (t *tie) reads() []*read {
	if t.opening == nil {
		return []*read{t.closing.read}
	}
	return []*read{t.closing.read, t.opening.read}
}

// ours returns our figures by account, laid out as the report has them.
func (w *work) ours(t *tie, books tally, window Window) map[string]figure {
	if !t.isPosition {
		return books.movement(window, window.reportedPeriod()).byAccount()
	}
	position := w.positionOf(books, window)
	if t.report == balanceSheetReport && w.isSelected[netIncome] {
		position = w.closed(position)
	}
	return position.byAccount()
}

func (w *work) theirs(ctx context.Context, t *tie) (reported, error) {
	rows, err := w.reportRows(ctx, t.closing)
	theirs := w.matchAccounts(rows, t.report)
	if err != nil || t.opening == nil {
		return theirs, err
	}
	rows, err = w.reportRows(ctx, t.opening)
	before := w.matchAccounts(rows, t.report)
	for id, amount := range before.amounts {
		theirs.amounts[id] = theirs.amounts[id].Sub(amount)
	}
	maps.Copy(theirs.alike, before.alike)
	return theirs, err
}

func (w *work) prove(ctx context.Context, t *tie) Proof {
	theirs, err := w.theirs(ctx, t)
	if err != nil {
		return notTied(err.Error())
	}
	if len(theirs.amounts) == 0 && theirs.hasFigures {
		return notTied("no row of " + t.closing.name + " could be matched with an account")
	}
	if !t.whole && slices.ContainsFunc(t.accounts, func(a catalog.Account) bool { return theirs.alike[a.ID] }) {
		return notTied(t.closing.name + " does not tell accounts of the same name apart")
	}
	posted := w.ours(t, w.consolidated, t.window)
	proof, dated := w.compareOnBases(t, posted, theirs)
	if proof.Verdict == Tied && !theirs.hasFigures && (t.opening == nil || len(theirs.amounts) == 0) {
		proof.Reason = cmp.Or(proof.Reason, "the report is empty, as it also is for a role that sees nothing")
	}
	if proof.Verdict == Tied {
		return proof
	}
	if t.window.ByDate && w.Findings.Disprove(catalog.ReportsByDate) {
		return notTied("this account's reports go by posting period, so none covers just these days")
	}
	if !w.scope.Book.Primary {
		primary := w.ours(t, w.primary, t.window.dated())
		if w.compare(t, primary, primary, theirs).Verdict == Tied {
			return notTied(t.closing.name + " gave the primary book's figures, as the connector can for any book")
		}
	}
	proof.Reason = w.likelyCause(t, proof, posted, dated, theirs)
	return proof
}
