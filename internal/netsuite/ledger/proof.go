package ledger

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

// Verdict is what came of comparing a figure with NetSuite's own.
type Verdict string

// NotTied means that no comparison was made.
const (
	Tied    Verdict = "tied"
	Differs Verdict = "differs"
	NotTied Verdict = "not tied"
)

// Proof is one comparison, or the reason that there was none.
type Proof struct {
	Verdict Verdict `json:"verdict"`
	// Of names the figure, where an answer has several: "Oct 2026".
	Of string `json:"of,omitzero"`
	// Against is what it was compared with: "Income Statement (-200)".
	Against string `json:"against,omitzero"`
	// Ours, less the amounts of the bridge, should be Theirs.
	Ours   udecimal.Decimal `json:"ours,omitzero"`
	Theirs udecimal.Decimal `json:"theirs,omitzero"`
	Bridge []Step           `json:"bridge,omitzero"`
	// Rounding is the most by which a figure that ties is off.
	Rounding udecimal.Decimal `json:"rounding,omitzero"`
	// Differences come largest first.
	Differences []Difference `json:"differences,omitzero"`
	// Reason is why it is not tied, or the likely cause of a difference, or a remark on a tie.
	Reason string `json:"reason,omitzero"`
	// Bases are those on which a statement's report ties: the first found, or all with [Ledger.TriesEveryBasis].
	Bases []Basis `json:"-"`
}

// Step is an amount that our figure has and the other lacks, for a known reason.
type Step struct {
	Amount udecimal.Decimal `json:"amount"`
	// What follows the amount: "dated outside the period".
	What string `json:"what"`
}

// Difference is an account, or another line, on which the two disagree after the bridge.
type Difference struct {
	Line   string           `json:"line"`
	Ours   udecimal.Decimal `json:"ours"`
	Theirs udecimal.Decimal `json:"theirs"`
}

func (d Difference) amount() udecimal.Decimal { return d.Ours.Sub(d.Theirs) }

func notTied(reason string) Proof {
	return Proof{Verdict: NotTied, Reason: strings.TrimSuffix(reason, ".")}
}

func largestFirst(differences []Difference) {
	slices.SortStableFunc(differences, func(a, b Difference) int { return b.amount().Abs().Cmp(a.amount().Abs()) })
}

// String words the proof as a sentence or two.
func (p Proof) String() string {
	var text string
	switch p.Verdict {
	case NotTied:
		text = "Not tied: " + p.Reason + "."
	case Differs:
		text = p.difference()
	case Tied:
		text = "Ties to " + p.Against + p.bridge()
		if !p.Rounding.IsZero() {
			text += ", within rounding of " + amountText(p.Rounding)
		}
		if p.Reason != "" {
			text += "; " + p.Reason
		}
		text += "."
	}
	if p.Of != "" {
		return p.Of + ": " + text
	}
	return text
}

func (p Proof) bridge() string {
	var steps []string
	for _, step := range p.Bridge {
		steps = append(steps, amountText(step.Amount)+" "+step.What)
	}
	if steps == nil {
		return ""
	}
	return ", after " + strings.Join(steps, " and ")
}

func (p Proof) difference() string {
	const mostShown = 3
	gap := p.Ours.Sub(p.Theirs)
	for _, step := range p.Bridge {
		gap = gap.Sub(step.Amount)
	}
	text := fmt.Sprintf("DIFFERS from %s: %s here and %s there, a difference of %s%s.",
		p.Against, amountText(p.Ours), amountText(p.Theirs), amountText(gap), p.bridge())
	var places []string
	for _, d := range p.Differences[:min(len(p.Differences), mostShown)] {
		places = append(places, fmt.Sprintf("%s (%s)", table.Line(d.Line, nameWidth), amountText(d.amount())))
	}
	if more := len(p.Differences) - mostShown; more > 0 {
		places = append(places, fmt.Sprint(more, " more"))
	}
	if places != nil {
		text += " It lies in " + strings.Join(places, ", ") + "."
	}
	if p.Reason != "" {
		text += " Likely cause: " + p.Reason + "."
	}
	return text
}
