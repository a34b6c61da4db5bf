package journals

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"nsx/internal/netsuite/writes"
)

// State is how a journal of the sheet stands in the books.
type State string

// The states. Only a missing journal is ever sent.
const (
	Missing State = "not posted"
	InBooks State = "posted"
	Changed State = "changed"
	// Withheld is a reversal whose journal has changed, and that was not posted with it.
	Withheld State = "withheld"
	// InDoubt was sent and is not in the books, but may still be committed.
	InDoubt State = "outcome unknown"
)

// Standing is a journal with its state.
type Standing struct {
	Journal
	State  State
	Posted *Posted
	// Remark says what changed or, of a missing journal, what it resembles.
	Remark string
}

// Standings are a sheet's journals, each followed by its reversal.
type Standings []Standing

// In returns those in some states.
func (s Standings) In(states ...State) Standings {
	return slices.DeleteFunc(slices.Clone(s), func(one Standing) bool { return !slices.Contains(states, one.State) })
}

// Journals returns them without their states.
func (s Standings) Journals() (journals []Journal) {
	for _, one := range s {
		journals = append(journals, one.Journal)
	}
	return journals
}

// Compare pairs each journal with the one that was posted for it. A sheet may have been
// sorted, renumbered or edited since, so a journal that is not in the books as it
// stands counts as changed if it resembles one that no other row accounts for.
// Journals that begin in one of the rows asNew are exempt from that.
func Compare(journals []Journal, posted []*Posted, asNew []int) (standings Standings) {
	byID := map[string]*Posted{}
	for _, p := range posted {
		byID[p.ExternalID] = p
	}
	pairs := pairing{journals: journals, partners: make([]*Posted, len(journals))}
	pairs.free = slices.DeleteFunc(slices.Clone(posted), func(p *Posted) bool { return p.IsReversal })
	pairs.pairBy(func(j Journal, p *Posted) bool { return j.ExternalID == p.ExternalID })
	pairs.pairBy(func(j Journal, p *Posted) bool { return j.Date.Equal(p.Date) && differences(j, p) == nil })
	exact := slices.Clone(pairs.partners)
	pairs.pairEdited()
	for i, j := range journals {
		standing := standingOf(j, pairs.partners[i])
		if exact[i] == nil && standing.Posted != nil && slices.ContainsFunc(j.Rows, func(row int) bool { return slices.Contains(asNew, row) }) {
			standing = Standing{Journal: j, State: Missing, Remark: fmt.Sprintf("it resembles %s, which is posted, and is sent as new on request", writes.Quote(standing.Posted.Name()))}
		}
		standings = append(standings, withReversal(standing, byID)...)
	}
	return standings
}

func standingOf(j Journal, p *Posted) Standing {
	if p == nil {
		return Standing{Journal: j, State: Missing}
	}
	j.ExternalID = p.ExternalID
	if found := differences(j, p); found != nil {
		return Standing{Journal: j, State: Changed, Posted: p, Remark: strings.Join(found, "; ")}
	}
	return Standing{Journal: j, State: InBooks, Posted: p}
}

func withReversal(original Standing, byID map[string]*Posted) Standings {
	posted := byID[original.ExternalID+reversalEnding]
	if original.ReverseOn.IsZero() {
		if posted != nil && original.State == InBooks {
			original.State, original.Remark = Changed, "it was reversed by "+writes.Quote(posted.Name())+", and the sheet has no reversal"
		}
		return Standings{original}
	}
	reversed := standingOf(original.reversal(), posted)
	if reversed.State == Missing && original.State == Changed {
		reversed.State, reversed.Remark = Withheld, "its journal has changed"
	}
	return Standings{original, reversed}
}

// pairing gives each journal of the sheet at most one of the books.
type pairing struct {
	journals []Journal
	partners []*Posted
	free     []*Posted
}

func (p *pairing) pairBy(fits func(Journal, *Posted) bool) {
	for i, j := range p.journals {
		if p.partners[i] != nil {
			continue
		}
		if at := slices.IndexFunc(p.free, func(posted *Posted) bool { return fits(j, posted) }); at >= 0 {
			p.partners[i] = p.free[at]
			p.free = slices.Delete(p.free, at, at+1)
		}
	}
}

// pairEdited goes from the closest resemblance down. The same accrual in another month
// is a new journal, unless other rows show that this sheet has been posted to that month.
func (p *pairing) pairEdited() {
	postedTo := map[string]bool{}
	for _, partner := range p.partners {
		if partner != nil {
			postedTo[partner.monthOpening()] = true
		}
	}
	type candidate struct {
		journal, score int
		posted         *Posted
	}
	var candidates []candidate
	theirs := make([]traits, len(p.free))
	for at, posted := range p.free {
		theirs[at] = traitsOf(posted.Journal)
	}
	for i, j := range p.journals {
		if p.partners[i] != nil {
			continue
		}
		own := traitsOf(j)
		for at, posted := range p.free {
			isRerun := postedTo[posted.monthOpening()]
			if score := own.resemblance(theirs[at], isRerun); score > 0 && (isRerun || strings.HasPrefix(posted.ExternalID, j.monthOpening())) {
				candidates = append(candidates, candidate{i, score, posted})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	taken := map[*Posted]bool{}
	for _, c := range candidates {
		// A journal that was split in two since is the partner of both.
		if p.partners[c.journal] == nil && (!taken[c.posted] || isPartOf(p.journals[c.journal], c.posted.Journal)) {
			p.partners[c.journal], taken[c.posted] = c.posted, true
		}
	}
}

// traits are what may outlast an edit of a journal.
type traits struct {
	Journal
	number, memo, accounts, amounts string
}

func traitsOf(j Journal) traits {
	return traits{
		Journal: j, number: j.numberDigest(), memo: strings.ToLower(j.Memo),
		accounts: strings.Join(slices.Compact(j.lineKeys(Line.accountKey)), " "), amounts: strings.Join(j.lineKeys(Line.amountKey), " "),
	}
}

// resemblance is 0 for two journals that are not versions of one, and else the higher the closer they are.
func (t traits) resemblance(other traits, isRerun bool) int {
	shared := count(t.memo == other.memo, t.accounts == other.accounts, t.amounts == other.amounts)
	sameNumber := t.number != "" && t.number == other.number
	sameCompany := t.Subsidiary.ID == other.Subsidiary.ID
	sameDay := sameCompany && t.Date.Equal(other.Date)
	switch {
	case shared == 3, shared == 2 && sameCompany, sameNumber && (shared == 1 && sameCompany || shared == 2 || isRerun):
	case sameDay && isRerun && shared == 1:
	case sameDay && (isPartOf(t.Journal, other.Journal) || isPartOf(other.Journal, t.Journal)):
	default:
		return 0
	}
	return 1 + 2*shared + count(sameNumber, sameCompany, sameDay)
}

func count(signs ...bool) int {
	return len(slices.DeleteFunc(signs, func(holds bool) bool { return !holds }))
}

// isPartOf reports whether a longer journal has every line of another.
func isPartOf(part, whole Journal) bool {
	return len(part.Lines) < len(whole.Lines) && !slices.ContainsFunc(part.Lines, func(line Line) bool {
		return !slices.ContainsFunc(whole.Lines, func(other Line) bool { return line.Account.ID == other.Account.ID && line.Amount.Equal(other.Amount) })
	})
}

// differences says how the books differ from the sheet.
func differences(j Journal, p *Posted) (found []string) {
	if !j.Date.Equal(p.Date) {
		found = append(found, "it was posted on "+p.Date.Format(time.DateOnly))
	}
	if j.Subsidiary.ID != p.Subsidiary.ID {
		found = append(found, "it was posted to another subsidiary")
	}
	if p.Currency.Name != "" && j.Currency.Name != "" && j.Currency.Name != p.Currency.Name {
		found = append(found, "it was posted in "+writes.Quote(p.Currency.Name))
	}
	switch {
	case !j.Debits().Equal(p.Debits()):
		found = append(found, fmt.Sprintf("it was posted with debits of %s", writes.Money(p.Debits(), cmp.Or(p.Currency.Name, j.Currency.Name))))
	case !slices.Equal(j.lineKeys(Line.postingKey), p.lineKeys(Line.postingKey)):
		found = append(found, "it was posted with other accounts or lines")
	case !slices.Equal(j.lineKeys(Line.key), p.lineKeys(Line.key)):
		found = append(found, "it was posted with another department, class or location")
	}
	if !slices.Equal(strings.Fields(j.Memo), strings.Fields(p.Memo)) && !strings.Contains(p.Memo, "[REDACTED]") {
		found = append(found, "it was posted with the memo "+writes.Quote(p.Memo))
	}
	return found
}
