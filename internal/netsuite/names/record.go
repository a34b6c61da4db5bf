package names

import (
	"slices"
	"strings"
	"time"
	"unicode"
)

// Record is what is known of one record. What no read showed is empty.
type Record struct {
	ID string `json:"-"`
	// Code is an account's, a party's, an item's or a document's number, or a currency's symbol.
	Code string `json:"code,omitzero"`
	Name string `json:"name,omitzero"`

	// Party is the name of whom a document is made out to.
	Party    string `json:"party,omitzero"`
	PartyID  string `json:"party_id,omitzero"`
	Currency string `json:"currency,omitzero"`
	// CurrencyID stands in for Currency where a query gave only the id.
	CurrencyID string `json:"currency_id,omitzero"`
	// Total and Open are a document's amount and its unpaid part, each with the time of its read.
	Total   string    `json:"total,omitzero"`
	TotalAt time.Time `json:"total_at,omitzero"`
	Open    string    `json:"open,omitzero"`
	OpenAt  time.Time `json:"open_at,omitzero"`

	// Summary and Inactive come from the catalog.
	Summary  bool `json:"-"`
	Inactive bool `json:"-"`
}

// Title returns the number and the name, or "" if neither is known.
func (r Record) Title() string {
	if r.Code == "" || containsWords(r.Name, r.Code) {
		return r.Name
	}
	return strings.TrimSpace(r.Code + " " + r.Name)
}

// Agrees reports whether a name could be the record's. NetSuite spells one name
// with and without its number, its parents and its type, so either may hold more words.
func (r Record) Agrees(name string) bool {
	if containsWords(r.Title(), name) {
		return true
	}
	own := leaf(r.Name)
	if r.Name == "" {
		own = r.Code
	}
	number, _, _ := strings.Cut(strings.TrimSpace(name), " ")
	otherNumber := IsID(r.Code) && IsID(number) && !containsWords(r.Title(), number)
	return own != "" && !otherNumber && containsWords(leaf(name), own)
}

// leaf drops the parents from a name such as "Marketing : Events".
func leaf(path string) string { return path[strings.LastIndex(path, " : ")+1:] }

// spellings returns the record's own names, folded.
func (r Record) spellings() []string {
	all := []string{fold(r.Name), fold(leaf(r.Name)), fold(r.Code), fold(r.Title())}
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(name string) bool { return name == "" })
}

// fold drops letter case and punctuation.
func fold(name string) string { return strings.Join(words(name), " ") }

func containsWords(whole, part string) bool {
	has := map[string]bool{}
	for _, word := range words(whole) {
		has[word] = true
	}
	return !slices.ContainsFunc(words(part), func(word string) bool { return !has[word] })
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}
