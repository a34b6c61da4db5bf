package ledger

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/quagmt/udecimal"
	"golang.org/x/text/currency"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/model"
)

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
	// A monthly amount that never changes can round the same way each time, so a few lines get their worst case.
	const fewLines = 48
	units := min(int64(lines), max(int64(math.Ceil(2*math.Sqrt(float64(lines)))), int64(min(lines, fewLines)+1)/2))
	return udecimal.MustFromInt64(units, uint8(decimals)) //nolint:gosec // it is 0 to 2
}

func (w *work) likelyCause(t *tie, proof Proof, posted, dated map[string]figure, theirs reported) string {
	bridged := map[string]udecimal.Decimal{}
	for _, account := range t.accounts {
		bridged[account.Label()] = posted[account.ID].amount.Sub(dated[account.ID].amount)
	}
	largest := proof.Differences[0]
	isTiny := largest.amount().Abs().LessThanOrEqual(udecimal.MustFromInt64(5, 0))
	isClose := largest.amount().Abs().Mul64(20).LessThan(largest.Ours.Abs())
	switch {
	case len(w.gaps) > 0:
		return "a role that sees only part of the ledger"
	case !theirs.hasFigures:
		return "the report came back empty, as it can for a role that sees only part"
	case t.closing.replies[0].Time.Sub(w.sums.read.replies[0].Time).Abs() > time.Minute:
		return "a posting between the two reads; ask again with fresh"
	case w.isTranslated() && isTiny:
		return "rounding in translation"
	case largest.amount().Abs().LessThanOrEqual(bridged[largest.Line].Abs()):
		return "date against period, as that account has documents dated outside"
	case w.isTranslated() && isClose:
		return "the report translates at another period's rates"
	}
	return "a role that sees only part of the ledger, or a report on the cash basis"
}
