package ledger

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/quagmt/udecimal"
	"golang.org/x/text/currency"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/model"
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
		maps.Copy(proven, setOf(accountIDs(t.accounts)))
	}
	for id, moved := range w.shown.movement(w.scope.Window, w.scope.Window.reportedPeriod()).byAccount() {
		if w.isSelected[id] && !proven[id] && !moved.amount.IsZero() {
			return append(proofs, notTied(w.whyUnproven()))
		}
	}
	if proofs == nil {
		return []Proof{notTied(w.whyUnproven())}
	}
	return proofs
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
	if !t.whole && slices.ContainsFunc(t.accounts, func(a catalog.Account) bool { return theirs.alike[a.ID] }) {
		return notTied(t.closing.name + " does not tell accounts of the same name apart")
	}
	posted := w.ours(t, w.consolidated, t.window)
	proof := w.compare(t, posted, w.ours(t, w.consolidated, t.window.dated()), theirs)
	if proof.Verdict == Tied {
		return proof
	}
	if t.isPosition {
		other := w.compare(t, posted, w.ours(t, w.consolidated, calendarYearTo(t.window)), theirs)
		if other.Verdict == Tied {
			other.Bridge, other.Reason = proof.Bridge, "the report starts the year in January"
			return other
		}
	}
	if other := w.compare(t, posted, posted, theirs); other.Verdict == Tied {
		other.Reason = "the report went by posting period"
		return other
	}
	if !w.scope.Book.Primary {
		primary := w.ours(t, w.primary, t.window.dated())
		if w.compare(t, primary, primary, theirs).Verdict == Tied {
			return notTied(t.closing.name + " gave the primary book's figures, as the connector can for any book")
		}
	}
	proof.Reason = w.likelyCause(t, proof, theirs)
	return proof
}

// compare sets our figures by date beside the report's, account by account.
func (w *work) compare(t *tie, posted, dated map[string]figure, theirs reported) Proof {
	proof := Proof{Verdict: Tied, Against: t.closing.name}
	judge := func(line string, shown side, ours figure, theirs udecimal.Decimal) {
		if off := ours.amount.Sub(theirs).Abs(); off.GreaterThan(w.tolerance(ours.rounded)) {
			proof.Verdict = Differs
			proof.Differences = append(proof.Differences, Difference{line, shown.of(ours.amount), shown.of(theirs)})
		} else {
			proof.Rounding = udecimal.Max(proof.Rounding, off)
		}
	}
	sideOf, headline := w.sidesOf(t, dated, theirs), t.headline()
	var bridge, moved udecimal.Decimal
	// What the report does not name account by account is compared as one sum.
	var unnamed figure
	comparesRest := t.whole
	for _, account := range t.accounts {
		shown, isNamed := theirs.amounts[account.ID]
		ours, amount := dated[account.ID], sideOf(account).of(shown)
		if theirs.alike[account.ID] || !isNamed && w.isWorkedOut(account.ID) && !ours.amount.IsZero() {
			unnamed, comparesRest = unnamed.plus(figure{amount: ours.amount.Sub(amount), rounded: ours.rounded}), true
		} else {
			judge(account.Label(), naturalSide(account), ours, amount)
		}
		proof.Ours = proof.Ours.Add(headline(account, posted[account.ID].amount))
		proof.Theirs = proof.Theirs.Add(headline(account, amount))
		bridge = bridge.Add(headline(account, posted[account.ID].amount)).Sub(headline(account, ours.amount))
		moved = udecimal.Max(moved, posted[account.ID].amount.Sub(ours.amount).Abs())
	}
	if comparesRest {
		line, other := "lines that the report lacks", catalog.Account{Type: "Equity"}
		var rest udecimal.Decimal
		for _, row := range slices.Backward(theirs.unknown) {
			if !row.amount.IsZero() {
				line, rest = row.name, rest.Add(t.report.usualSide(other).of(row.amount))
			}
		}
		judge(line, t.report.usualSide(other), unnamed, rest)
		proof.Theirs = proof.Theirs.Add(headline(other, rest))
	}
	if !bridge.IsZero() {
		proof.Bridge = []Step{{bridge, datedOutside}}
	} else if !moved.IsZero() {
		proof.Reason = fmt.Sprintf("single accounts are bridged by up to %s %s", amountText(moved), datedOutside)
	}
	if proof.Verdict == Tied && !proof.Rounding.IsZero() && unnamed.amount.IsZero() {
		proof.Rounding = udecimal.Max(proof.Rounding, proof.Ours.Sub(bridge).Sub(proof.Theirs).Abs())
	}
	largestFirst(proof.Differences)
	return proof
}

const datedOutside = "dated outside the period"

// headline returns an account's share of the one figure that a proof cites: net income, total assets, total debits or the accounts' total.
func (t *tie) headline() func(catalog.Account, udecimal.Decimal) udecimal.Decimal {
	common, _ := commonSide(t.accounts)
	return func(account catalog.Account, amount udecimal.Decimal) udecimal.Decimal {
		switch {
		case t.report == trialBalanceReport:
			return udecimal.Max(amount, udecimal.Zero)
		case t.whole && t.report == balanceSheetReport && account.Type.Category() != model.Asset:
			return udecimal.Zero
		}
		return common.of(amount)
	}
}

// sidesOf returns how to read a report's signs. Some layouts reverse a whole category, such as costs.
func (w *work) sidesOf(t *tie, ours map[string]figure, theirs reported) func(catalog.Account) side {
	votes := map[model.AccountCategory]int{}
	for _, account := range t.accounts {
		own, shown := ours[account.ID].amount, t.report.usualSide(account).of(theirs.amounts[account.ID])
		if own.Sign() == shown.Sign() && !own.IsZero() {
			votes[account.Type.Category()]++
		} else if !own.IsZero() && own.Add(shown).Abs().LessThanOrEqual(w.tolerance(ours[account.ID].rounded)) {
			votes[account.Type.Category()]--
		}
	}
	return func(account catalog.Account) side {
		if votes[account.Type.Category()] < 0 {
			return -t.report.usualSide(account)
		}
		return t.report.usualSide(account)
	}
}

// tolerance is how far apart rounding can put two translations of some lines.
// Where NetSuite rounds is not published. Errors of up to half a unit a line grow
// with the root of their number, and this allows seven standard deviations.
func (w *work) tolerance(lines int) udecimal.Decimal {
	decimals := 2
	if unit, err := currency.ParseISO(w.currencyCode(w.scope.Company.Subsidiary.Currency)); err == nil {
		scale, _ := currency.Standard.Rounding(unit)
		decimals = min(scale, decimals)
	}
	units := min(int64(lines), int64(math.Ceil(2*math.Sqrt(float64(lines)))))
	return udecimal.MustFromInt64(units, uint8(decimals)) //nolint:gosec // it is 0 to 2
}

func (w *work) likelyCause(t *tie, proof Proof, theirs reported) string {
	largest := proof.Differences[0]
	isTiny := largest.amount().Abs().LessThanOrEqual(udecimal.MustFromInt64(5, 0))
	isClose := largest.amount().Abs().Mul64(20).LessThan(largest.Ours.Abs())
	switch {
	case len(w.gaps) > 0:
		return "a role that sees only part of the ledger"
	case len(theirs.amounts) == 0 && len(theirs.unknown) == 0:
		return "the report came back empty, as it can for a role that sees only part"
	case t.closing.replies[0].Time.Sub(w.sums.read.replies[0].Time).Abs() > time.Minute:
		return "a posting between the two reads; ask again with fresh"
	case w.isTranslated() && isTiny:
		return "rounding in translation"
	case len(proof.Bridge) > 0 && largest.amount().Abs().LessThanOrEqual(proof.Bridge[0].Amount.Abs()):
		return "date against period; lines of bridge lists the documents"
	case w.isTranslated() && isClose:
		return "the report translates at another period's rates"
	}
	return "a role that sees only part of the ledger, or a report on the cash basis"
}
