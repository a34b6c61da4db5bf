package ledger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/netsuite/reports"
)

// The kinds of line on a control account. A realised gain or loss has the type of a revaluation too, but does not reverse.
const (
	ordinaryLine = iota
	reversingRevaluation
	otherRevaluation
)

const controlAccount = "the control account"

// controlQuery adds up the control accounts, with what a bridge needs to know of each line.
func (a *aging) controlQuery(s Scope) query {
	q := a.controlLines("control account", s)
	flag := func(condition string) string { return "CASE WHEN " + condition + " THEN 1 ELSE 0 END" }
	window := a.upTo(s.Window)
	kind := fmt.Sprintf("CASE WHEN t.type <> '%s' THEN %d WHEN t.isreversal = 'T' OR t.reversaldate IS NOT NULL THEN %d ELSE %d END",
		revaluation, ordinaryLine, reversingRevaluation, otherRevaluation)
	q.keys = append(q.keys, field{kind, "line_kind"}, field{flag(window.dateCondition()), "is_dated"})
	if !window.ByDate {
		q.keys = append(q.keys, field{flag(a.windowCondition(window)), "is_posted"})
	}
	q.totals = []field{{"SUM(tal.amount)", "total"}}
	return q
}

// hasNothingAfter reports whether it is known that no line of the control accounts is dated after a day.
func (a *aging) hasNothingAfter(day time.Time) bool {
	for row := range a.control.records {
		if row.count("is_dated") == 0 {
			return false
		}
	}
	return a.control.err == nil && day.Equal(a.scope.Window.To)
}

func (a *aging) prove(ctx context.Context, answer *Answer) {
	err := a.whole.load(ctx)
	if err == nil {
		err = a.whole.translate(ctx)
	}
	if err != nil {
		answer.Proofs = []Proof{notTied(err.Error())}
		return
	}
	answer.Proofs = []Proof{a.tieToReport(ctx), a.tieToControl()}
	answer.restsOn(append(a.whole.reads(), a.control, a.theirs.read)...)
	const onlyPart = "no report has just this part"
	if report, control := answer.Proofs[0], answer.Proofs[1]; a.isPart() && report.Verdict == Tied && control.Verdict == Tied {
		answer.Proofs = []Proof{notTied(fmt.Sprintf("%s, but all %s tie to %s and to %s", onlyPart, a.name, report.Against, controlAccount))}
		return
	}
	for i := range answer.Proofs {
		if a.isPart() {
			answer.Proofs[i].Of = "All " + a.name
		} else if a.scope.Each {
			answer.Proofs[i].Of = "Consolidated"
		}
	}
	if a.isPart() {
		answer.Proofs = slices.Insert(answer.Proofs, 0, notTied(onlyPart))
	}
}

// agingRows returns an aging report's total, and its rows that have none below them.
func agingRows(rows []reportRow) (total udecimal.Decimal, leaves []reportRow, err error) {
	for at, row := range rows {
		switch {
		case row.kind == reports.Total:
			continue
		case at+1 == len(rows) || rows[at+1].depth <= row.depth:
			leaves = append(leaves, row)
		}
		if row.depth == rows[0].depth {
			total = total.Add(row.amount)
		}
	}
	if len(rows) > 0 && !slices.ContainsFunc(rows, func(row reportRow) bool { return row.hasAmount }) {
		return total, nil, errors.New("the report has no amounts that nsx can read")
	}
	return total, leaves, nil
}

func (a *aging) readReport(ctx context.Context) (udecimal.Decimal, []reportRow, error) {
	rows, err := a.reportRows(ctx, a.theirs)
	if err != nil {
		return udecimal.Zero, nil, err
	}
	return agingRows(rows)
}

// tieToReport compares totals only: which days a report's buckets stand for cannot be told from it.
func (a *aging) tieToReport(ctx context.Context) Proof {
	theirs, leaves, err := a.readReport(ctx)
	if err != nil {
		return notTied(err.Error())
	}
	ours, count := a.whole.total()
	proof := Proof{Verdict: Tied, Against: a.theirs.name, Ours: ours, Theirs: theirs}
	if gap := ours.Sub(theirs).Abs(); !gap.GreaterThan(a.tolerance(count)) {
		proof.Rounding = gap
		return proof
	}
	proof.Verdict, proof.Differences = Differs, a.differingParties(ctx, leaves)
	proof.Reason = "the role sees only some documents, or one was changed between the reads"
	if !a.hasNothingAfter(a.scope.Window.To) {
		proof.Reason = "the report dates a settlement otherwise than by its documents, or the role sees only some of them"
	}
	return proof
}

// differingParties says where a difference lies. That takes further reads, so they are made only when there is one.
func (a *aging) differingParties(ctx context.Context, theirs []reportRow) (differences []Difference) {
	byParty := a.whole.of
	byParty.By = []resolve.Dimension{a.party}
	ours := a.askOpenItems(byParty)
	if ours.load(ctx) != nil || ours.translate(ctx) != nil {
		return nil
	}
	places, counts := map[string]int{}, map[int]int{}
	place := func(name string) int {
		key := catalog.Fold(shortName(name))
		if _, known := places[key]; !known {
			places[key], differences = len(differences), append(differences, Difference{Line: name})
		}
		return places[key]
	}
	for _, item := range ours.items {
		at := place(item.labels[0].name)
		differences[at].Ours, counts[at] = differences[at].Ours.Add(item.translated), counts[at]+item.count
	}
	ownCount := len(differences)
	for _, row := range theirs {
		at := place(partyOf(row))
		differences[at].Theirs = differences[at].Theirs.Add(row.amount)
	}
	if unmatched := len(differences) - ownCount; unmatched > 1 && unmatched > len(theirs)/2 {
		return nil // the report spells names in another way
	}
	var found []Difference
	for at, d := range differences {
		if d.amount().Abs().GreaterThan(a.tolerance(counts[at])) {
			found = append(found, d)
		}
	}
	largestFirst(found)
	return found
}

// partyOf reads "- No Customer -" as the blank.
func partyOf(row reportRow) string {
	if strings.HasPrefix(row.name, "- No ") {
		return blank
	}
	return row.name
}

// controlPlace is an account of one subsidiary, with the posting period where that decides the rate.
type controlPlace struct{ subsidiary, account, period string }

// controlFigures are in the subsidiary's currency, with a debt positive.
type controlFigures struct {
	open, posted, dated udecimal.Decimal
	// revalued has the dated amount of each kind of line.
	revalued [otherRevaluation + 1]udecimal.Decimal
}

func (a *aging) controlFigures() (places []controlPlace, figures map[controlPlace]*controlFigures, err error) {
	figures = map[controlPlace]*controlFigures{}
	at := func(place controlPlace) *controlFigures {
		if figures[place] == nil {
			places, figures[place] = append(places, place), &controlFigures{}
		}
		return figures[place]
	}
	for row := range a.control.records {
		amount, err := row.money("total")
		if err != nil {
			return nil, nil, err
		}
		amount = a.owed.of(amount)
		f := at(controlPlace{row.text("subsidiary"), row.text("account"), row.text("postingperiod")})
		isDated := row.count("is_dated") == 1
		if kind := min(max(row.count("line_kind"), 0), otherRevaluation); isDated {
			f.dated, f.revalued[kind] = f.dated.Add(amount), f.revalued[kind].Add(amount)
		}
		if row.count("is_posted") == 1 || isDated && a.scope.Window.ByDate {
			f.posted = f.posted.Add(amount)
		}
	}
	for _, item := range a.whole.items {
		f := at(controlPlace{item.subsidiary, item.account, item.period})
		f.open = f.open.Add(item.amount)
	}
	return places, figures, a.control.err
}

// tieToControl compares each account of each subsidiary in its own currency, so to the cent.
func (a *aging) tieToControl() Proof {
	places, figures, err := a.controlFigures()
	if err != nil {
		return notTied("the control account could not be read: " + err.Error())
	}
	proof := Proof{Verdict: Tied, Against: controlAccount}
	proof.Ours, _ = a.whole.total()
	var revalued, outside udecimal.Decimal
	useAll := leavesNoGap(places, figures)
	byAccount := newBreakdown(amountColumn)
	for _, place := range places {
		f := figures[place]
		convert := func(amount udecimal.Decimal) udecimal.Decimal {
			return a.whole.convert(amount, place.subsidiary, place.account, place.period)
		}
		bridged := f.revalued[reversingRevaluation]
		if useAll[place.whole()] {
			bridged = bridged.Add(f.revalued[otherRevaluation])
		}
		proof.Theirs = proof.Theirs.Add(convert(f.posted))
		revalued, outside = revalued.Sub(convert(bridged)), outside.Add(convert(f.dated.Sub(f.posted)))
		byAccount.add(a.placeLabels(place), "", amounts{"gap": f.open.Add(bridged).Sub(f.dated), "ours": convert(f.open.Add(bridged)), "theirs": convert(f.dated)})
	}
	for _, step := range []Step{{revalued, "of revaluation"}, {outside, "dated in another period than it is posted in"}} {
		if !step.Amount.IsZero() {
			proof.Bridge = append(proof.Bridge, step)
		}
	}
	for _, row := range byAccount.rows {
		if f := byAccount.figures[row]; !f["gap"].IsZero() {
			proof.Differences = append(proof.Differences, Difference{Line: strings.Join(namesOf(row.labels), " in "), Ours: f["ours"], Theirs: f["theirs"]})
		}
	}
	if proof.Differences != nil {
		largestFirst(proof.Differences)
		proof.Verdict, proof.Reason = Differs, "a settlement across accounts or subsidiaries, a payment discount, or a role that sees only part"
		return proof
	}
	proof.Rounding = proof.Ours.Sub(revalued).Sub(outside).Sub(proof.Theirs).Abs()
	if proof.Bridge != nil {
		proof.Against += " (" + amountText(proof.Theirs) + ")"
	}
	return proof
}

func (p controlPlace) whole() controlPlace { return controlPlace{p.subsidiary, p.account, ""} }

func (a *aging) placeLabels(place controlPlace) []label {
	labels := []label{{id: place.account, name: a.accountName(a.accounts[place.account])}}
	if a.scope.Company.Consolidated {
		labels = append(labels, a.subsidiaryLabel(place.subsidiary))
	}
	return labels
}

// leavesNoGap finds the accounts that all revaluations together explain. There, none is a realised gain or loss,
// though the account does not mark them as reversing.
func leavesNoGap(places []controlPlace, figures map[controlPlace]*controlFigures) map[controlPlace]bool {
	gaps, explained := map[controlPlace]udecimal.Decimal{}, map[controlPlace]bool{}
	for _, place := range places {
		gaps[place.whole()] = gaps[place.whole()].Add(figures[place].open).Sub(figures[place].revalued[ordinaryLine])
		explained[place.whole()] = gaps[place.whole()].IsZero()
	}
	return explained
}

// fromReport answers from NetSuite's aging report, where our own reads failed.
func (a *aging) fromReport(ctx context.Context, failure error) (*Answer, error) {
	s := a.scope
	if a.stopped != nil || IsUsage(failure) {
		return nil, failure
	}
	reason := strings.TrimSuffix(failure.Error(), ".") + "."
	if a.isPart() || s.Compare != "" || len(only(s.By, []resolve.Dimension{a.party})) < len(s.By) {
		return nil, &RefusedError{fmt.Sprintf("%s NetSuite's report can stand in, but only for the total or by %s.", reason, a.party)}
	}
	total, leaves, err := a.readReport(ctx)
	if err != nil {
		return nil, &RefusedError{fmt.Sprintf("%s Nor can the report stand in: %v", reason, err)}
	}
	rows := newBreakdown(amountColumn)
	for _, row := range leaves {
		rows.add([]label{{id: row.path, name: partyOf(row)}}, s.Currency, amounts{amountColumn: row.amount})
	}
	if rest := total.Sub(sumOf(leaves)); len(s.By) == 0 {
		rows = newBreakdown(amountColumn)
		rows.add(nil, s.Currency, amounts{amountColumn: total})
	} else if !rest.IsZero() {
		rows.add([]label{{id: "parents", name: "(parents' own items)"}}, s.Currency, amounts{amountColumn: rest})
	}
	answer := &Answer{
		Scope: s, Labels: sourceHeadings(s.By), Columns: []Column{{Name: amountColumn, Unit: Money}},
		Proofs:   []Proof{notTied("there is nothing to compare the report with")},
		Cautions: []string{fmt.Sprintf("%s So this is NetSuite's own %s, without its buckets, which it does not name.", reason, a.theirs.name)},
	}
	answer.restsOn(a.theirs.read)
	answer.Summary = rows.totals().written(Total, answer.Columns, func(amounts) {})
	err = rows.keepLargest(s.Request.Limit)
	answer.Rows = rows.written(Item, answer.Columns, func(amounts) {})
	return answer, err
}

func sumOf(rows []reportRow) (sum udecimal.Decimal) {
	for _, row := range rows {
		sum = sum.Add(row.amount)
	}
	return sum
}
