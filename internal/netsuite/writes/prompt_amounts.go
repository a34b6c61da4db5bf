package writes

import (
	"cmp"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

// lineAmount is a line's amount in one column of a prompt's table.
type lineAmount struct {
	// now and was are nil where they are not known.
	now, was *udecimal.Decimal
	words    string
	// computed is set if nsx multiplied the quantity by the rate.
	computed bool
}

// amountIn works out a line's debit, credit or amount from what is sent and what was read.
func (p *plan) amountIn(line promptLine, column string) lineAmount {
	sent, isSent := line.change(column)
	amount := lineAmount{was: new(udecimal.Zero)}
	if line.edits {
		amount.was = knownAmount(within(line.old, column))
	}
	switch {
	case isUnapplied(line.new):
		amount.now, amount.words = new(udecimal.Zero), "not applied"
	case isSent:
		amount.now, amount.words = knownAmount(sent.new), p.transition(sent)
	case column == "amount" && (line.new.find("quantity") != nil || line.new.find("rate") != nil):
		return p.extend(line, amount)
	case line.old != nil && amount.was != nil:
		amount.now = amount.was
		if amount.now.Sign() != 0 {
			amount.words = p.currency.amount(*amount.now)
		}
	case isSide(column) && (!line.edits || line.new.find("debit") != nil || line.new.find("credit") != nil):
		amount.now = new(udecimal.Zero)
	case line.edits:
		amount.words = "(not read)"
	case lineKey(line.new) == "doc":
		return p.wholeOpenAmount(line, amount)
	default:
		amount.words = "set by NetSuite"
	}
	return amount
}

// knownAmount counts a blank as zero. It is nil for a value that was not read or is no amount.
func knownAmount(n *node) *udecimal.Decimal {
	if amount, ok := amountOf(n); ok && n != nil {
		return &amount
	}
	return nil
}

// extend multiplies a line's quantity by its rate, where the write leaves that to NetSuite.
func (p *plan) extend(line promptLine, amount lineAmount) lineAmount {
	quantity, hasQuantity := cmp.Or(line.new.find("quantity"), line.old.find("quantity")).number()
	rate, hasRate := cmp.Or(line.new.find("rate"), line.base.find("rate")).number()
	amount.words = "set by NetSuite"
	// A product with more decimals would be cut.
	if hasQuantity && hasRate && quantity.Prec()+rate.Prec() <= table.MaxDecimals {
		amount.now = new(quantity.Mul(rate))
		amount.words, amount.computed = p.currency.amount(*amount.now)+"*", true
	}
	if line.old != nil && amount.was != nil {
		amount.words = p.currency.amount(*amount.was) + " → " + amount.words
	}
	return amount
}

func (p *plan) wholeOpenAmount(line promptLine, amount lineAmount) lineAmount {
	ref, _ := p.refIn("doc", line.new.get("doc"))
	document, _ := p.directory.Find(ref)
	amount.words = "all that is open"
	if open, known := magnitude(document.Open); known {
		amount.now, amount.words = &open, "all that is open, "+p.currency.amount(open)
	}
	return amount
}

// magnitude reads a document's amount, which a query gives with the sign of its main line.
func magnitude(text string) (udecimal.Decimal, bool) {
	amount, ok := (&node{kind: '"', text: text}).number()
	return amount.Abs(), ok
}

// total adds up one column of some lines.
type total struct {
	now, was           udecimal.Decimal
	unknown            int
	edits, wasNotKnown bool
}

func totalOf(lines []promptLine, column int) *total {
	t := &total{}
	for _, line := range lines {
		amount := line.amounts[column]
		t.edits = t.edits || line.edits
		t.wasNotKnown = t.wasNotKnown || amount.was == nil
		if amount.now == nil {
			t.unknown++
			continue
		}
		t.now = t.now.Add(*amount.now)
		if amount.was != nil {
			t.was = t.was.Add(*amount.was)
		}
	}
	return t
}

func (t *total) words(in currency) string {
	if t.unknown > 0 && t.now.Sign() == 0 {
		return "not known"
	}
	var text strings.Builder
	if t.edits && !t.wasNotKnown && !t.was.Equal(t.now) {
		text.WriteString(in.amount(t.was) + " → ")
	}
	text.WriteString(in.amount(t.now))
	if t.unknown > 0 {
		text.WriteString(" plus " + table.Count(t.unknown, "line") + " of unknown amount")
	}
	return text.String()
}
