package resolve

import (
	"slices"
	"strings"

	"nsx/internal/netsuite/catalog"
)

// OneAccount returns the account to post to. Unlike [Accounts], it takes only a
// number or a whole name, never a class or a part, and leaves out subaccounts.
// A name that is given beside the words must agree with them.
func OneAccount(accounts catalog.Chart, words, name string) (catalog.Account, error) {
	if err := checkLength("account", words, name); err != nil {
		return catalog.Account{}, err
	}
	c := chartOf(accounts)
	found := c.numbered(words)
	if id, isID := cutID(words); isID && found == nil {
		found = c.withID(id)
	}
	if found == nil {
		found = c.named(words)
	}
	if found == nil {
		found = c.numbered(unformatted(words))
	}
	if number, rest, isBoth := c.cutNumber(words); isBoth && found == nil {
		found, name = c.numbered(number), rest
	}
	account, err := c.only(words, found)
	if err != nil || name == "" || c.goesBy(account, name) {
		return account, err
	}
	return account, refusef("account %s is not called %s", quote(account.Label()), quote(name)).hinting("Correct the number or the name")
}

// unformatted reads a number that a spreadsheet has shown as an amount: 6410.0 or 6,410.
func unformatted(words string) string {
	const groupDigits = 3
	whole, _ := cutSuffix(words, ".0", ".00")
	groups := strings.FieldsFunc(whole, func(r rune) bool { return strings.ContainsRune(",. ", r) })
	for at, group := range groups {
		if !isDigits(group) || at > 0 && len(group) != groupDigits {
			return words
		}
	}
	return strings.Join(groups, "")
}

// cutNumber reads "6410 - Rent" and "Rent (6410)".
func (c chart) cutNumber(words string) (number, name string, ok bool) {
	parts := strings.FieldsFunc(words, func(r rune) bool { return strings.ContainsRune(" ()[]:·|", r) })
	if len(parts) < 2 {
		return "", "", false
	}
	if last := len(parts) - 1; c.numbered(parts[0]) == nil {
		return parts[last], strings.Join(parts[:last], " "), c.numbered(parts[last]) != nil
	}
	return parts[0], strings.Join(parts[1:], " "), true
}

// goesBy allows a shorter or a longer name, unless that is another account's.
func (c chart) goesBy(account catalog.Account, name string) bool {
	if named := c.named(name); named != nil {
		return slices.ContainsFunc(named, func(a catalog.Account) bool { return a.ID == account.ID })
	}
	return hasAllWords(fold(account.FullName), fold(name)) || hasAllWords(fold(name), fold(account.Name))
}

// OneSegment returns the department, class or location to post to.
func OneSegment(segments catalog.Segments, dimension Dimension, words string) (catalog.Segment, error) {
	if err := checkLength(string(dimension), words); err != nil {
		return catalog.Segment{}, err
	}
	d := segmentsOf(segments, dimension)
	if _, isID := cutID(words); isID {
		return d.only(words, d.matches(words))
	}
	// A bare number may be the company's own code, which is not the internal id.
	if found := d.named(words); found != nil {
		return d.only(words, found)
	}
	return d.only(words, d.mentioning(words))
}
