package guess

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"

	"nsx/internal/table"
)

// IsCurrencyCode reports whether a word is an ISO 4217 code in capitals.
func IsCurrencyCode(word string) bool {
	if len(word) != len("USD") || word != strings.ToUpper(word) {
		return false
	}
	_, err := currency.ParseISO(word)
	// The library's list is older than these.
	return err == nil || isAmong(word, "VES MRU SLE ZWG XCG")
}

// CurrencyInName returns the EUR of "Amount (EUR)", or "".
func CurrencyInName(name string) string {
	for _, word := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if IsCurrencyCode(word) && !isAmong(word, "ALL TOP") {
			return word
		}
	}
	return ""
}

// HoldsCurrencies reports whether a column's values are currency codes or signs, whatever its name.
// A few may be others, such as BTC.
func HoldsCurrencies(c *table.Column) bool {
	if c.Kind != table.Text && c.Kind != table.ID {
		return false
	}
	const longest = 5
	isCurrency := map[string]bool{}
	for row := range c.Len() {
		text := c.Text(row)
		if _, seen := isCurrency[text]; seen || strings.Trim(text, "-") == "" {
			continue
		}
		if utf8.RuneCountInString(text) > longest {
			return false
		}
		last, _ := utf8.DecodeLastRuneInString(text)
		isCurrency[text] = IsCurrencyCode(text) || unicode.Is(unicode.Sc, last) || text == strings.ToLower(text) && IsCurrencyCode(strings.ToUpper(text))
	}
	known := 0
	for _, is := range isCurrency {
		if is {
			known++
		}
	}
	return known > 0 && 2*known >= len(isCurrency)
}

// pairing finds each amount's own currency in a file that may have several columns of either.
type pairing struct {
	t                   *table.Table
	currencies, amounts []*table.Column
	// owners has the amount that a currency's name or blank cells tie it to.
	owners map[*table.Column]*table.Column
}

func pairingOf(t *table.Table, named *table.Column) pairing {
	const most = 50
	p := pairing{t: t, owners: map[*table.Column]*table.Column{}}
	for _, c := range t.Columns {
		switch {
		case len(p.currencies) < most && (c == named || c.Kind != table.Blank && isCurrencyColumn(c) || HoldsCurrencies(c)):
			p.currencies = append(p.currencies, c)
		case len(p.amounts) < most && c.Kind == table.Number && !IsRate(c.Name):
			p.amounts = append(p.amounts, c)
		}
	}
	for _, unit := range p.currencies {
		p.owners[unit] = p.ownerOf(unit)
	}
	return p
}

func (p pairing) ownerOf(unit *table.Column) (owner *table.Column) {
	closest := 0
	for _, amount := range p.amounts {
		likeness := nameLikeness(unit.Name, amount.Name)
		if hasBlanks(unit) && covers(unit, amount) && covers(amount, unit) {
			likeness++
		}
		if likeness > closest || likeness == closest && likeness > 0 && p.distance(unit, amount) < p.distance(unit, owner) {
			owner, closest = amount, likeness
		}
	}
	return owner
}

// currencyOf returns the column with an amount's currency, or nil if it is all in one.
func (p pairing) currencyOf(amount *table.Column) *table.Column {
	var free, others []*table.Column
	for _, unit := range p.currencies {
		switch owner := p.owners[unit]; {
		case owner == amount:
			return unit
		case owner == nil:
			free = append(free, unit)
		case nameLikeness(unit.Name, amount.Name) > 0 && nameLikeness(unit.Name, amount.Name) == nameLikeness(unit.Name, owner.Name):
			return unit
		case covers(unit, amount) && !isOriginal(unit.Name) && !isConverted(amount, owner, unit):
			others = append(others, unit)
		}
	}
	if CurrencyInName(amount.Name) != "" {
		return nil
	}
	if free == nil {
		free = others
	}
	if free == nil {
		return nil
	}
	return slices.MinFunc(free, func(a, b *table.Column) int { return p.distance(a, amount) - p.distance(b, amount) })
}

// distance counts columns. Of two that are as near, the one on the side where the file puts its currencies is nearer.
func (p pairing) distance(unit, amount *table.Column) int {
	first := slices.Index(p.t.Columns, p.currencies[0])
	comeAfter := first > 0 && p.t.Columns[first-1].Kind == table.Number
	steps := slices.Index(p.t.Columns, unit) - slices.Index(p.t.Columns, amount)
	if steps > 0 != comeAfter {
		return 2*max(steps, -steps) + 1
	}
	return 2 * max(steps, -steps)
}

// nameLikeness counts the words that two names share, such as "Target", or begin alike, as compounds do.
func nameLikeness(a, b string) (likeness int) {
	const shortestStem = 5
	for _, word := range words(a) {
		stem := string([]rune(word)[:min(utf8.RuneCountInString(word), shortestStem)])
		if len(word) > 1 && !isAmong(word, "column of in de du la") && slices.ContainsFunc(words(b), func(other string) bool { return strings.HasPrefix(other, stem) }) {
			likeness += 2
		}
	}
	return likeness
}

func isOriginal(name string) bool { return hasPart(name, "foreign origin local fremd ursprung") }

func hasBlanks(c *table.Column) bool {
	for row := range c.Len() {
		if c.IsBlank(row) {
			return true
		}
	}
	return false
}

// covers reports whether a has a value wherever b has one that is not zero.
func covers(a, b *table.Column) bool {
	for row := range a.Len() {
		if a.IsBlank(row) && !b.IsBlank(row) && b.Key(row) != "0" {
			return false
		}
	}
	return true
}

// isConverted reports whether amount equals original on all rows of one currency, and on no others.
func isConverted(amount, original, unit *table.Column) bool {
	isEqual, home := map[string]bool{}, 0
	for row := range amount.Len() {
		equal := strings.TrimPrefix(amount.Key(row), "-") == strings.TrimPrefix(original.Key(row), "-")
		was, seen := isEqual[unit.Text(row)]
		if seen && was != equal {
			return false
		}
		if !seen && equal {
			home++
		}
		isEqual[unit.Text(row)] = equal
	}
	return home == 1 && len(isEqual) > 1
}
