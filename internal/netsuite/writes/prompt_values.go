package writes

import (
	"fmt"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/names"
	"nsx/internal/table"
)

// recordName words a record whose name is known: "6200 Advertising", or "B-17" of "Larch Ltd".
func recordName(record names.Record) string {
	const width = 80
	switch {
	case record.Party == "":
		return quote(record.Title(), width)
	case record.Title() == "":
		return "a document of " + quote(record.Party, width)
	}
	return quote(record.Title(), width) + " of " + quote(record.Party, width)
}

// sentValue words a value that is sent: a reference by its name, and an amount with its currency.
func (p *plan) sentValue(field string, value *node) string {
	if amount, ok := value.number(); ok && isAmount(field) {
		return p.currency.amount(amount)
	}
	ref, byID := p.refIn(field, value)
	if !byID && !value.isReference() {
		return value.show()
	}
	record, named := p.directory.Find(ref)
	var about []string
	if byID {
		about = append(about, "id "+plain(ref.ID))
	}
	for _, key := range value.keys() {
		// The name that the agent gives is no proof, so it is shown only as the agent's.
		if key == "refName" && !named {
			about = append(about, "sent as "+value.get(key).show())
		} else if key == "externalId" || key == "type" || key == "id" && !byID {
			about = append(about, key+" "+value.get(key).show())
		}
	}
	if named {
		return fmt.Sprintf("%s (%s)", recordName(record), strings.Join(about, ", "))
	}
	if !byID && value.get("refName") != nil {
		return strings.Join(about, ", ") + " (no id)"
	}
	return strings.Join(about, ", ") + " (name unread)"
}

// readValue words a value that the record holds. NetSuite gave its refName, so that can be shown.
func (p *plan) readValue(field string, value *node) string {
	if name := value.get("refName").word(); name != "" && value.id() != "" {
		ref, _ := p.refIn(field, value)
		if _, named := p.directory.Find(ref); !named {
			return fmt.Sprintf("%s (id %s)", recordName(names.Record{Name: name}), plain(value.id()))
		}
	}
	return p.sentValue(field, value)
}

// transition words a change: its old value, its new one, and what else it does.
func (p *plan) transition(c change) string {
	text := p.sentValue(c.field, c.new)
	if c.path == "tranDate" && p.data.find("postingPeriod") == nil {
		if periods := periodsOf(p.calendar, c.new); len(periods) == 1 {
			text += fmt.Sprintf(" (in %s)", quote(periods[0].Name, nameWidth))
		}
	}
	if c.replaces {
		text = c.was(func(old *node) string { return p.readValue(c.field, old) }) + " → " + text
	}
	switch {
	case c.effect == clears:
		return text + " (clears the field)"
	case c.effect == noLines, c.effect.addsLine() && c.added != c.line.path:
		return text + " (" + string(c.effect) + ")"
	}
	return text
}

// pickValues keeps the first changes, and after them the numbers, since any could be an amount.
func pickValues(changes []change, most int) (shown, rest []change) {
	const numbersPerValue = 5
	for _, c := range changes {
		if _, isNumber := c.new.numberText(); len(shown) < most || isNumber && len(shown) < numbersPerValue*most {
			shown = append(shown, c)
		} else {
			rest = append(rest, c)
		}
	}
	return shown, rest
}

// fieldTally counts the changes of one field that a prompt has no room for.
type fieldTally struct {
	field            string
	count, cleared   int
	total            udecimal.Decimal
	first            string
	differs, numeric bool
	// tooPrecise is set if the total lacks a number that has too many decimals.
	tooPrecise bool
}

// tallyValues says, field by field, what a prompt leaves out, so that nothing grave hides behind a long list.
func (p *plan) tallyValues(changes []change) string {
	var tallies []*fieldTally
	byField := map[string]*fieldTally{}
	for _, c := range changes {
		tally := byField[c.field]
		if tally == nil {
			tally = &fieldTally{field: c.field, first: c.new.canonical()}
			byField[c.field] = tally
			tallies = append(tallies, tally)
		}
		tally.add(p, c)
	}
	var totals, others []string
	for _, tally := range tallies {
		if tally.numeric {
			totals = append(totals, tally.words(p))
		} else {
			others = append(others, tally.words(p))
		}
	}
	return listed(append(totals, others...), ", ", max(mostListed, min(len(totals), 5*mostListed)))
}

func (t *fieldTally) add(p *plan, c change) {
	t.count++
	t.differs = t.differs || c.new.canonical() != t.first
	if c.effect == clears {
		t.cleared++
	}
	_, isReference := p.refIn(c.field, c.new)
	if _, isNumber := c.new.numberText(); !isNumber || isReference || !isAmount(c.field) && !c.new.is('0') {
		return
	}
	number, fits := c.new.number()
	t.total = t.total.Add(number)
	t.numeric = true
	t.tooPrecise = t.tooPrecise || !fits
}

func (t *fieldTally) words(p *plan) string {
	about := []string{table.Count(t.count, "value")}
	switch value, _ := parse(t.first); {
	case t.tooPrecise:
		about = append(about, fmt.Sprintf("not added up, since one has more than %d decimals", table.MaxDecimals))
	case t.numeric && isAmount(t.field):
		about = append(about, p.currency.amount(t.total)+" in all")
	case t.numeric:
		about = append(about, t.total.String()+" in all")
	case t.cleared > 0:
		about = append(about, fmt.Sprintf("%d cleared", t.cleared))
	case !t.differs && t.count > 1:
		about = append(about, "each "+p.sentValue(t.field, value))
	}
	name := "entries"
	if t.field != "" {
		name = plain(t.field)
	}
	return fmt.Sprintf("%s (%s)", name, strings.Join(about, ", "))
}
