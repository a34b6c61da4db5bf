package writes

import (
	"cmp"
	"context"
	"slices"
)

// evidence counts what a read says of the values that a write sent.
type evidence struct{ kept, missing, unread int }

// tally leaves out values that the record held before, which prove nothing.
func tally(findings []finding) (e evidence) {
	for _, f := range findings {
		switch {
		case f.verdict == unread:
			e.unread++
		case f.idle:
		case f.verdict == kept:
			e.kept++
		default:
			e.missing++
		}
	}
	return e
}

func (e evidence) showsAll() bool { return e.kept > 0 && e.missing == 0 && e.unread == 0 }

func (e evidence) showsNone() bool { return e.kept == 0 && e.missing > 0 && e.unread == 0 }

// weighUpdates settles each update in doubt of which the record holds all, or
// none. history is the record's writes, oldest first.
func (p *progress) weighUpdates(ctx context.Context, history []*sentWrite, read reading) error {
	var doubtful []*sentWrite
	for _, w := range slices.Backward(history) {
		if w.inDoubt() && w.draft.updates() {
			doubtful = append(doubtful, w)
		}
	}
	// One line in the record proves only one of the writes that sent it: the likeliest.
	slices.SortStableFunc(doubtful, func(a, b *sentWrite) int { return likelierFirst(a.Write, b.Write) })
	for _, w := range doubtful {
		if !w.evidenceIn(read, history).showsAll() {
			continue
		}
		w.settledNow = true
		p.say("Write %s is settled as done: %s holds what was sent. Do not repeat it.", w.ID, w.Subject())
		if err := p.settle(ctx, w.Write, Done, "a read found what was sent"); err != nil {
			return err
		}
	}
	for _, w := range doubtful {
		if w.State == Done {
			continue
		}
		if err := p.weighUnproven(ctx, w, w.evidenceIn(read, history), read); err != nil {
			return err
		}
	}
	return nil
}

func (p *progress) weighUnproven(ctx context.Context, w *sentWrite, shown evidence, read reading) error {
	const partEvidence = "a read found part of what was sent"
	absent := shown.showsNone() && !w.mayHoldLines(read)
	inPart := shown.kept > 0 && shown.missing > 0
	switch {
	case w.State == Refused && inPart && w.settledBy != byPerson:
		p.say("Write %s was closed as refused, but %s now holds part of what it sent, so it is open again. Do not repeat it: %s.", w.ID, w.Subject(), howToSettle(w.ID))
		return p.keepOpen(ctx, w.Write, partEvidence)
	case w.State == Refused:
	case absent && w.waitLeft(p.readAt) > 0:
		p.stillUnknown(w.Write)
	case absent:
		if w.State == Unknown {
			p.say("Write %s is settled as refused: %s holds none of what was sent. To try again, preview it again.", w.ID, w.Subject())
		}
		return p.settle(ctx, w.Write, Refused, "a read found none of what was sent")
	case w.State == Unknown:
		p.say("This read does not show whether write %s ran, so its outcome is still unknown. Do not repeat it: read the whole record, or %s.", w.ID, howToSettle(w.ID))
	}
	if inPart && w.State.isOpen() {
		return p.keepOpen(ctx, w.Write, partEvidence)
	}
	return nil
}

// mayHoldLines reports whether a sublist that was not read before has a line
// like the write's. Another write may explain it, but cannot rule this one out.
func (w *sentWrite) mayHoldLines(read reading) bool {
	return slices.ContainsFunc(w.draft.data.keys(), func(name string) bool {
		return w.before.find(name) == nil && w.onlyAppends(name) && w.evidenceOf(name, read).kept > 0
	})
}

// evidenceIn weighs a read for one write, less what the record's other writes explain.
func (w *sentWrite) evidenceIn(read reading, history []*sentWrite) (total evidence) {
	at := slices.Index(history, w)
	earlier, later := history[:at], history[at+1:]
	for _, name := range w.draft.data.keys() {
		shown := w.evidenceOf(name, w.withoutOthersLines(read, name, earlier, later))
		if slices.ContainsFunc(later, func(other *sentWrite) bool { return other.obscures(w, name, shown, read) }) {
			continue
		}
		total.kept += shown.kept
		total.missing += shown.missing
		total.unread += shown.unread
	}
	return total
}

func (w *sentWrite) evidenceOf(name string, read reading) evidence {
	field := w.draft.data.without(func(other string) bool { return other != name })
	return tally(compareRecord(w.draft, field, w.before, read))
}

// obscures reports whether this write explains what a read shows of a field that an earlier one sent too.
func (w *sentWrite) obscures(earlier *sentWrite, name string, shown evidence, read reading) bool {
	switch {
	case w.State == Refused || w.draft.data.get(name) == nil || w.onlyAppends(name):
		return false
	case !shown.showsAll():
		return true
	}
	// The earlier value is there. If this write sent another, the earlier one committed last.
	return w.State == Done && !earlier.onlyAppends(name) && w.evidenceOf(name, read).missing == 0
}

// addedLines returns the lines that a write adds to a sublist.
func (d *draft) addedLines(name string) []*node {
	lines, _ := d.data.get(name).lines()
	return slices.DeleteFunc(slices.Clone(lines), func(line *node) bool {
		return !line.is('{') || d.updates() && lineKey(line) != ""
	})
}

func (w *sentWrite) onlyAppends(name string) bool {
	lines, _ := w.draft.data.get(name).lines()
	return len(lines) > 0 && len(w.draft.addedLines(name)) == len(lines)
}

// withoutOthersLines returns a read less the lines of a sublist that other writes
// made, apart from those that this write already knew of.
func (w *sentWrite) withoutOthersLines(read reading, name string, earlier, later []*sentWrite) reading {
	got, isList := read.field(name).lines()
	if !isList || len(w.draft.addedLines(name)) == 0 {
		return read
	}
	old, wasRead := w.before.find(name).lines()
	var known, perhapsKnown, others []*node
	for _, other := range earlier {
		if wasRead && other.endedBefore(w.Time) {
			known = append(known, other.madeLines(name)...)
		} else {
			perhapsKnown = append(perhapsKnown, other.madeLines(name)...)
		}
	}
	for _, other := range later {
		others = append(others, other.madeLines(name)...)
	}
	unexplained, _ := takeLines(old, known)
	_, unknown := takeLines(unexplained, perhapsKnown)
	// The record's lines from before stay, so the others' lines are sought among the rest.
	added, _ := takeLines(got, old)
	rest, _ := takeLines(added, append(others, unknown...))
	taken := map[*node]bool{}
	for _, line := range added {
		taken[line] = true
	}
	for _, line := range rest {
		taken[line] = false
	}
	remaining := slices.DeleteFunc(slices.Clone(got), func(line *node) bool { return taken[line] })
	spelling := cmp.Or(read.data.spelling(name), name)
	read.data = read.data.without(func(other string) bool { return other == spelling })
	read.data.set(spelling, &node{kind: '[', items: remaining})
	return read
}

// madeLines returns the lines that a write is known to have added to a sublist.
func (w *sentWrite) madeLines(name string) []*node {
	if w.State != Done || w.settledBy == byUnattended {
		return nil
	}
	return w.draft.addedLines(name)
}

// takeLines takes one line from a pool for each that is wanted. It returns the rest of the pool, and what it lacked.
func takeLines(pool, wanted []*node) (rest, lacking []*node) {
	pairs := newPairing(contentsOf(allAsStored(wanted)), contentsOf(pool), make([]bool, len(pool)))
	pairs.matchWhole()
	for at, line := range pool {
		if !pairs.taken[at] {
			rest = append(rest, line)
		}
	}
	for i, line := range wanted {
		if pairs.partner[i] < 0 {
			lacking = append(lacking, line)
		}
	}
	return rest, lacking
}
