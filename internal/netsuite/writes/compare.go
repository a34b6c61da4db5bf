package writes

import (
	"cmp"
	"strings"
	"time"

	"nsx/internal/table"
)

// verdict is what a read says of a value that was sent.
type verdict int

const (
	kept verdict = iota
	changed
	dropped
	unread
)

// finding is the verdict on one value.
type finding struct {
	path      string
	verdict   verdict
	sent, got *node
	// idle is set if the record held the value before, so that it proves nothing of the write.
	idle bool
}

// comparison holds what was sent against what the record now has.
type comparison struct {
	creates bool
	// showsLines is set if the read has some sublist, so that a missing one is empty.
	showsLines bool
	findings   []finding
}

func compareRecord(d *draft, data, before *node, read reading) []finding {
	c := comparison{creates: d.creates(), showsLines: read.showsLines()}
	for _, name := range data.keys() {
		c.value(member("", name), data.get(name), read.field(name), before.find(name))
	}
	return c.findings
}

// value compares one field. got and old are nil where they are not known.
func (c *comparison) value(path string, sent, got, old *node) {
	lines, isList := sent.lines()
	gotLines, gotList := got.lines()
	switch {
	case got == nil, len(lines) > 0 && !gotList && (!got.isBlank() || !c.showsLines):
		c.findings = append(c.findings, finding{path: path, verdict: unread})
	case len(lines) > 0 && !gotList:
		c.findings = append(c.findings, finding{path: path, verdict: dropped})
	case isList && len(lines) == 0 && len(gotLines) > 0 && !c.creates:
		c.findings = append(c.findings, finding{path: path, verdict: changed, sent: sent, got: got, idle: true})
	case isList:
		c.lines(path, lines, got, old)
	case sent.is('{') && !sent.isReference() && !got.isBlank():
		for _, name := range sent.names {
			c.value(member(path, name), sent.get(name), within(got, name), within(old, name))
		}
	default:
		idle := old != nil && compareValue(sent, old) == kept
		c.findings = append(c.findings, finding{path: path, verdict: compareValue(sent, got), sent: sent, got: got, idle: idle})
	}
}

// lines pairs each line that was sent with one of the record's, and compares the two.
func (c *comparison) lines(path string, sent []*node, gotList, oldList *node) {
	got, _ := gotList.lines()
	old, oldKnown := oldList.lines()
	pairs := pairLines(sent, got, old, c.creates, oldKnown)
	oldAt := indexLines(old)
	for i, line := range sent {
		at := pairs.partner[i]
		if at < 0 {
			// A record need not list a document that it does not apply to, or an order line of which it takes none.
			if !isUnapplied(line) && (line.get("orderLine") == nil || line.get("quantity").word() != "0") {
				c.findings = append(c.findings, finding{path: item(path, i), verdict: dropped})
			}
			continue
		}
		if lineKey(line) == "" {
			c.findings = append(c.findings, finding{path: item(path, i), verdict: kept})
		}
		var was *node
		if oldPlace, found := oldAt.find(line); found {
			was = old[oldPlace]
		}
		stored := asStored(line)
		if line.get("orderLine") != nil && got[at].find("orderLine") == nil {
			stored = stored.without(func(name string) bool { return name == "orderLine" })
		}
		c.value(item(path, i), stored, got[at], was)
	}
}

func isUnapplied(line *node) bool {
	return line.get("apply") != nil && truth(line.get("apply")) == "false"
}

func allAsStored(lines []*node) []*node {
	stored := make([]*node, len(lines))
	for i, line := range lines {
		stored[i] = asStored(line)
	}
	return stored
}

// asStored returns a line less what a record need not give back: its number, which
// NetSuite assigns, and the zero on the unused side of a journal line.
func asStored(line *node) *node {
	if !line.is('{') {
		return line
	}
	return line.without(func(name string) bool {
		if !isSide(name) {
			return name == "line"
		}
		amount, ok := line.get(name).number()
		return ok && amount.Sign() == 0
	})
}

// compareValue compares single values and references, however each side spells them.
func compareValue(sent, got *node) verdict {
	switch lines, isList := got.lines(); {
	case isMasked(sent) || isMasked(got):
		return unread
	case sent.isBlank() && (got.isBlank() || isList && len(lines) == 0):
		return kept
	case sent.isBlank():
		return changed
	case got.isBlank():
		return dropped
	case sent.is('{'):
		for _, name := range [...]string{"id", "externalId", "refName"} {
			if sent.get(name) != nil && (got.get(name) != nil || name == "id" && got.isScalar()) {
				return compareValue(sent.get(name), cmp.Or(got.get(name), got))
			}
		}
		return unread
	case got.is('{'):
		if compareValue(sent, got.get("id")) == kept || compareValue(sent, got.get("refName")) == kept {
			return kept
		}
		return changed
	case got.isScalar() && tidy(sent.text) == tidy(got.text), sameNumber(sent, got), truth(sent) != "" && truth(sent) == truth(got):
		return kept
	}
	return compareDates(sent.word(), got.word())
}

// tidy overlooks blanks at the ends of a text, and the kind of line break.
func tidy(text string) string { return strings.ReplaceAll(strings.TrimSpace(text), "\r\n", "\n") }

func sameNumber(a, b *node) bool {
	first, ok := a.numberText()
	second, alsoOK := b.numberText()
	return ok && alsoOK && !isCode(a) && !isCode(b) && first == second
}

// isCode reports whether digits begin with a zero or a plus, as postcodes and telephone numbers do.
func isCode(n *node) bool {
	return strings.HasPrefix(n.text, "+") || len(n.text) > 1 && n.text[0] == '0' && n.text[1] != '.'
}

func truth(n *node) string {
	switch n.text {
	case "true", "T":
		return "true"
	case "false", "F":
		return "false"
	}
	return ""
}

// compareDates is unread for 3/4/2026 against a date that it may or may not be.
func compareDates(sent, got string) verdict {
	matches := 0
	for _, order := range [...]table.DateOrder{table.DayFirst, table.MonthFirst} {
		if sameMoment(spellDate(sent, order), spellDate(got, order)) {
			matches++
		}
	}
	return [...]verdict{changed, unread, kept}[matches]
}

func spellDate(text string, order table.DateOrder) string {
	spelled, ok := table.SpellDate(text, "")
	if !ok {
		spelled, _ = table.SpellDate(text, order) // empty for what is no date
	}
	return spelled
}

// sameMoment lets a bare date equal any time of that day.
func sameMoment(a, b string) bool {
	const zoned = "2006-01-02 15:04:05Z07:00"
	first, firstErr := time.Parse(zoned, a)
	second, secondErr := time.Parse(zoned, b)
	if firstErr == nil && secondErr == nil {
		return first.Equal(second)
	}
	return a != "" && b != "" && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a))
}
