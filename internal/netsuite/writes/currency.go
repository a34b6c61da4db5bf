package writes

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/quagmt/udecimal"
	iso "golang.org/x/text/currency"

	"nsx/internal/netsuite/names"
	"nsx/internal/table"
)

// currency is what a write's amounts are in. The zero currency is not known.
type currency struct {
	// label is a code such as GBP, or the account's name for the currency.
	label string
	// basis says where the label comes from, if the write leaves the choice to NetSuite.
	basis string
}

// amount words an amount in full: 48,250.00 USD.
func (c currency) amount(value udecimal.Decimal) string {
	text := table.WithThousands(table.WithDecimals(value.String(), c.decimals()))
	return strings.TrimSpace(text + " " + c.name())
}

// decimals is how many an amount shows at least: none for yen, and two for a currency without a known code.
func (c currency) decimals() int {
	unit, err := iso.ParseISO(c.label)
	if err != nil {
		return 2
	}
	decimals, _ := iso.Standard.Rounding(unit)
	return decimals
}

// name quotes a label that could pass for part of an amount.
func (c currency) name() string {
	const longest = 24
	if len(c.label) > longest || strings.Contains(c.label, "  ") || strings.ContainsFunc(c.label, func(r rune) bool { return r > unicode.MaxASCII || r != ' ' && !unicode.IsLetter(r) }) {
		return quote(c.label, longest)
	}
	return c.label
}

// isAmount reports whether a standard field holds money in the record's currency.
func isAmount(field string) bool {
	field = strings.ToLower(field)
	endsIn := func(suffix string) bool { return strings.HasSuffix(field, suffix) }
	return !strings.HasPrefix(field, "cust") && (slices.ContainsFunc([]string{"amount", "amt", "total", "cost", "price", "balance"}, endsIn) ||
		slices.Contains([]string{"debit", "credit", "rate", "payment", "creditlimit", "disc", "due"}, field))
}

// findCurrency goes by the write, then by the record that it concerns, then by NetSuite's default.
func (p *plan) findCurrency() currency {
	data := p.shown.data
	if sent := data.find("currency"); !sent.isBlank() {
		label := p.directory.CurrencyLabel(sent.id(), "")
		if sent.id() == "" {
			label = p.directory.CurrencyLabel("", sent.get("refName").word())
		}
		return currency{label: label}
	}
	if only := p.directory.OnlyCurrency(); only != "" && p.data != nil {
		return currency{label: only}
	}
	if record, ok := p.shown.existing(); ok {
		return currency{label: p.directory.CurrencyOf(record.ref())}
	}
	for _, c := range p.changes {
		if ref, ok := p.refIn(c.field, c.new); ok && c.field == "doc" && p.directory.CurrencyOf(ref) != "" {
			return currency{p.directory.CurrencyOf(ref), "that of the documents that it applies to"}
		}
	}
	if party, ok := p.party(); ok {
		return currency{p.directory.CurrencyOf(party), fmt.Sprintf("the %s's primary currency", party.Kind)}
	}
	if ref, ok := p.refIn("subsidiary", data.find("subsidiary")); ok {
		return currency{p.directory.CurrencyOf(ref), "the subsidiary's base currency"}
	}
	if p.data == nil {
		return currency{}
	}
	return currency{p.directory.BaseCurrency(), "the account's base currency"}
}

// party returns the vendor or customer that the write makes a document out to.
func (p *plan) party() (names.Ref, bool) {
	for _, field := range []string{"entity", "customer", "vendor"} {
		if ref, ok := p.refIn(field, p.shown.data.find(field)); ok {
			return ref, true
		}
	}
	return names.Ref{}, false
}

func (p *plan) hasAmounts() bool {
	return slices.ContainsFunc(p.changes, func(c change) bool {
		_, isNumber := c.new.numberText()
		return isNumber && isAmount(c.field)
	})
}

// currencyRemark says how far the currency beside the amounts can be relied on.
func (p *plan) currencyRemark() string {
	switch {
	case !p.hasAmounts() || p.data == nil:
		return ""
	case p.currency.label == "":
		return "The currency of the amounts has not been read."
	case p.currency.basis != "":
		return fmt.Sprintf("No currency is sent. %s is %s.", p.currency.name(), p.currency.basis)
	}
	return ""
}
