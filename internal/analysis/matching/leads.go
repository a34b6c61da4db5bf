package matching

import "slices"

// LeadKind says why unmatched lines belong together.
type LeadKind string

const (
	// Ambiguous lines match in several ways, with different results.
	Ambiguous LeadKind = "ambiguous"
	// Likely lines add up, but chance could have done that.
	Likely LeadKind = "likely"
	// Differs is two lines that seem to be one movement, with two amounts.
	Differs LeadKind = "differs"
	// Duplicate is a left line that cites a right one of its amount, which has its match.
	Duplicate LeadKind = "duplicate"
	// Unlike lines have one amount, but other names or numbers.
	Unlike LeadKind = "unlike"
)

// Lead is unmatched lines that a person should look at together. Only a Duplicate has a matched one.
type Lead struct {
	Kind  LeadKind
	Lines Lines
}

// findLeads runs last: it marks the lines of a lead as taken, so that each is in only one.
func (m *matcher) findLeads(batches []Lead) {
	for left, right := range m.cited[Left] {
		if !m.isTaken[Left][left] && m.isTied(Left, left) && m.isTaken[Right][right] {
			m.isTaken[Left][left] = true
			m.Leads = append(m.Leads, Lead{Kind: Duplicate, Lines: pairOf(left, right)})
		}
	}
	for _, set := range m.linked(func(c citation) bool { return c.strength == surely && m.sameAmount(c.left, c.right) }) {
		m.lead(Ambiguous, set)
	}
	for _, set := range m.linked(func(c citation) bool { return c.strength == surely }) {
		a, b := m.items[Left][set[Left][0]].Amount, m.items[Right][set[Right][0]].Amount
		if set.isPair() && (a.Sign() == b.Sign() || a.Equal(b.Neg()) && !m.items[Right][set[Right][0]].IsOptional) {
			m.lead(Differs, set)
		}
	}
	m.leadEquals(m.Window, nil)
	for _, batch := range batches {
		m.lead(batch.Kind, batch.Lines)
	}
	m.leadEquals(m.Late, func(side, at int) bool { return m.items[side][at].IsOptional })
	m.leadSlips()
}

// lead records those of some lines that are in no match or lead yet.
func (m *matcher) lead(kind LeadKind, lines Lines) {
	open := m.open(lines, nil)
	if len(open[Left])+len(open[Right]) < len(lines[Left])+len(lines[Right]) {
		kind = Ambiguous
	}
	if len(open[Left])+len(open[Right]) == 0 || m.refuses(lines) {
		return
	}
	for side := range open {
		for _, at := range open[side] {
			m.isTaken[side][at] = true
		}
	}
	m.Leads = append(m.Leads, Lead{Kind: kind, Lines: open})
}

func (m *matcher) leadEquals(w Window, skip func(side, at int) bool) {
	for _, equal := range m.equals {
		for chain := range m.chains(m.open(equal, skip), w) {
			switch {
			case len(chain[Left]) == 1 && m.isContradicted(chain):
				m.lead(Unlike, chain)
			case chain.isPair():
				m.lead(Likely, chain)
			default:
				m.lead(Ambiguous, chain)
			}
		}
	}
}

// leadSlips finds the lines whose only look-alike in the window has a slip of the pen in its amount.
func (m *matcher) leadSlips() {
	if !m.Several {
		return
	}
	open := m.open(m.byAmount, nil)
	rights := m.nearby(Right, open[Right])
	digits := make(map[int]string, len(open[Right]))
	for _, right := range open[Right] {
		digits[right] = digitsOf(m.items[Right][right].Amount)
	}
	for _, left := range open[Left] {
		around, amount := m.around(rights, left), m.items[Left][left].Amount
		if len(around) > mostNearby || m.party[Left][left] == theBank {
			continue
		}
		own := digitsOf(amount)
		alike := slices.DeleteFunc(slices.Clone(around), func(right int) bool {
			return m.isTaken[Right][right] || m.isOtherParty(left, right) || amount.Sign() != m.items[Right][right].Amount.Sign() || !isSlip(own, digits[right])
		})
		if len(alike) == 1 {
			m.lead(Differs, pairOf(left, alike[0]))
		}
	}
}

// isSlip reports whether two amounts differ by a pair of swapped digits, or by one digit of many that are not zeros.
func isSlip(a, b string) bool {
	const fewestShared = 3
	if len(a) != len(b) {
		return false
	}
	first, wrong, shared := 0, 0, 0
	for at := range len(a) {
		switch {
		case a[at] != b[at] && wrong == 0:
			first, wrong = at, 1
		case a[at] != b[at]:
			wrong++
		case a[at] != '0':
			shared++
		}
	}
	return wrong == 1 && shared >= fewestShared || wrong == 2 && a[first] == b[first+1] && a[first+1] == b[first]
}
