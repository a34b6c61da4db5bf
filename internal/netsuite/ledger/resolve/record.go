package resolve

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/table"
	"nsx/internal/table/nearest"
)

// Record is a customer, a vendor or an item. There are too many to cache, so a search brings those that may be meant.
type Record struct {
	Kind Dimension
	// Code is its number or item code, which many accounts set to the name.
	ID, Code, Name string
	Inactive       bool
}

// Label is the name, with the code if that adds anything.
func (r Record) Label() string {
	if strings.Contains(key(r.Name), key(r.Code)) {
		return r.Name
	}
	if strings.Contains(key(r.Code), key(r.Name)) {
		return r.Code
	}
	return r.Code + " " + r.Name
}

// Fit is how well a record answers some words.
type Fit string

// Alike is the same name but for a legal form, a mark such as "(old)" or one slip.
const (
	Exact    Fit = "exact"
	Alike    Fit = "nearly the same"
	Partial  Fit = "has the words"
	Misspelt Fit = "similar"
)

// Match is a record that some words may mean.
type Match struct {
	Record
	Fit   Fit
	score float64
}

// Search is what to ask the account for, to find a name.
type Search struct {
	// ID is set if the words can be an internal id.
	ID string
	// Fragments are upper-case letters and digits, with _ for any one character. The more of them a name has, the likelier it is.
	Fragments []string
}

// SearchFor returns fragments of which some outlast a slip or two.
func SearchFor(words string) Search {
	const mostFragments, shortName = 16, 6
	if id, ok := cutID(words); ok {
		return Search{ID: id}
	}
	var search Search
	if isDigits(words) && len(words) < 12 {
		search.ID = words
	}
	// The account's spelling may have the accents or lack them.
	typed := strings.FieldsFunc(strings.ReplaceAll(strings.ToLower(words), ".", ""), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	parts := slices.Concat(core(fold(words)), core(typed))
	var whole, pieces []string
	for _, word := range parts {
		whole = table.AppendNew(whole, strings.ToUpper(word))
		pieces = table.AppendNew(pieces, triples(strings.ToUpper(word))...)
	}
	if len(whole) == 1 && len([]rune(whole[0])) <= shortName && !isDigits(whole[0]) {
		pieces = table.AppendNew(slipsOf(whole[0]), pieces...)
	}
	search.Fragments = table.AppendNew(whole[:min(len(whole), mostFragments/2)], spread(pieces, mostFragments)...)
	return search
}

func triples(word string) (all []string) {
	letters := []rune(word)
	for at := 3; at <= len(letters) && len(letters) > 3 && !isDigits(word); at++ {
		all = append(all, string(letters[at-3:at]))
	}
	return all
}

// slipsOf mends a short word in each way that would leave none of its triples whole.
func slipsOf(word string) (all []string) {
	letters := []rune(word)
	for at := 1; at < len(letters)-1 && len(letters) > 3; at++ {
		before, letter, after := string(letters[:at]), string(letters[at]), letters[at+1:]
		all = append(all,
			before+"_"+string(after),
			before+string(after[0])+letter+string(after[1:]),
			before+"_"+letter+string(after))
	}
	return all
}

// spread keeps at most so many items, evenly apart.
func spread(items []string, most int) (kept []string) {
	if len(items) <= most {
		return items
	}
	for i := range most {
		kept = append(kept, items[i*len(items)/most])
	}
	return kept
}

// core leaves out the words that do not tell one business from another.
func core(words []string) []string {
	const noise = "the and of ltd limited inc incorporated llc llp lp plc corp corporation co company gmbh ag kg bv nv sa sas sarl srl spa ab oy kk pty pte " +
		"old new duplicate dup dupe inactive dnu"
	kept := filter(words, func(word string) bool { return !slices.Contains(strings.Fields(noise), word) })
	if kept == nil {
		return words
	}
	return kept
}

// Rank returns the records that words may mean, the likeliest first.
func Rank(words string, records []Record) []Match {
	var matches []Match
	for _, record := range records {
		matches = append(matches, matchOf(words, record))
	}
	return bestFirst(matches, func(m Match) float64 { return m.score })
}

func matchOf(words string, r Record) Match {
	const ofExact, ofAlike, ofPartial, shortestToSlip = 4, 3, 2, 8
	id, isMarked := cutID(words)
	isNamed := slices.ContainsFunc([]string{r.Name, r.Code, r.Code + r.Name}, func(name string) bool { return key(name) == key(words) })
	if isMarked && r.ID == id || !isMarked && (isNamed || r.ID == words) {
		return Match{r, Exact, ofExact}
	}
	typed := core(fold(words))
	name := core(fold(catalog.LastLevel(r.Name)))
	wanted, own := strings.Join(typed, ""), strings.Join(name, "")
	score := max(likeness(typed, name), likeness(typed, core(fold(r.Label()))))
	_, isOneSlip := nearest.Slips(wanted, own, 1)
	switch {
	case isMarked:
		return Match{Record: r}
	case wanted == own, isOneSlip && len(own) >= shortestToSlip && digitsOf(wanted) == digitsOf(own):
		return Match{r, Alike, ofAlike + score/2}
	case hasAllWords(fold(r.Label()), typed):
		return Match{r, Partial, ofPartial + score/2}
	}
	return Match{r, Misspelt, score}
}

// IsName reports whether the words that gave these matches are all of one name, and so no list.
func IsName(matches []Match) bool { return len(matches) > 0 && matches[0].Fit != Misspelt }

// Pick returns the one record that words mean. isCut says that the search may have left out others as likely.
func Pick(kind Dimension, words string, matches []Match, isCut bool) (Value, error) {
	const leastSure, leastLead = 0.8, 0.1
	noun := string(kind)
	if len(matches) == 0 {
		return Value{}, unknown(noun, words)
	}
	best := matches[0]
	rivals := filter(matches, func(m Match) bool {
		switch best.Fit {
		case Exact, Alike:
			return m.Fit == Exact || m.Fit == Alike
		case Partial:
			return m.Fit == Partial
		}
		return m.score > best.score-leastLead
	})
	switch {
	case best.Fit == Misspelt && best.score < leastSure:
		return Value{}, unknown(noun, words, recordChoices(matches[:min(len(matches), 5)])...)
	case len(rivals) > 1, isCut && best.Fit != Exact && best.Fit != Alike:
		return Value{}, ambiguous(noun, words, recordChoices(rivals)...).hinting("Several, with commas between them, are added up")
	}
	value := Value{Name: best.Label(), IDs: []string{best.ID}}
	others := filter(matches[1:], func(m Match) bool { return m.Fit == Partial })
	if best.Fit != Exact {
		value.Notes = []string{fmt.Sprintf("%s was read as %s (id %s).", quote(words), quote(best.Name), best.ID)}
	} else if len(others) > 0 && key(words) == key(best.Name) {
		value.Notes = []string{fmt.Sprintf("Others with those words in their names are left out, such as %s (id %s).", quote(others[0].Name), others[0].ID)}
	}
	return value, nil
}

func recordChoices(matches []Match) (choices []Choice) {
	for _, m := range matches {
		choice := Choice{"id " + m.ID, m.Label()}
		if m.Inactive {
			choice.Meaning += " (inactive)"
		}
		choices = append(choices, choice)
	}
	return choices
}

// Readings returns the words, and each name in them if they are a list.
func Readings(words string) []string {
	readings := []string{words}
	if pieces := listed(words); len(pieces) > 1 {
		for _, piece := range pieces {
			readings = table.AppendNew(readings, Readings(piece)...)
		}
	}
	return readings
}

// IsID reports whether words are marked as an internal id: "id 12".
func IsID(words string) bool {
	_, ok := cutID(words)
	return ok
}
