package resolve

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"nsx/internal/table/nearest"
)

// fold returns the words of a name without letter case, accents or punctuation: "Café B.V." is cafe, bv.
func fold(text string) []string {
	return strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune(".'’", r):
			return -1
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return r
		}
		return ' '
	}, nearest.Fold(strings.ReplaceAll(text, "&", " and "))))
}

// key is the same for two spellings of one name.
func key(text string) string { return strings.Join(fold(text), "") }

// isOneOf reports whether text spells one of the phrases, which have | between them.
func isOneOf(text, phrases string) bool {
	wanted := key(text)
	return slices.ContainsFunc(strings.Split(phrases, "|"), func(phrase string) bool { return key(phrase) == wanted })
}

func isSameWord(a, b string) bool {
	const shortestNoun = 3
	if len(a) > len(b) {
		a, b = b, a
	}
	return a == b || len(a) >= shortestNoun && !isDigits(a) && (b == a+"s" || b == a+"es" || b == strings.TrimSuffix(a, "y")+"ies")
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func hasAllWords(name, typed []string) bool {
	for _, word := range typed {
		if !slices.ContainsFunc(name, func(own string) bool { return isSameWord(own, word) }) {
			return false
		}
	}
	return len(typed) > 0
}

// cutID reads "id 12", "id:12" and "#12".
func cutID(words string) (string, bool) {
	words = strings.ToLower(strings.TrimSpace(words))
	for _, prefix := range []string{"internal id", "id", "#"} {
		if rest, ok := strings.CutPrefix(words, prefix); ok {
			id := strings.TrimLeft(rest, " :=")
			return id, isDigits(strings.TrimPrefix(id, "-"))
		}
	}
	return "", false
}

func filter[T any](items []T, wanted func(T) bool) (kept []T) {
	for _, item := range items {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// directory looks things up by their names.
type directory[T any] struct {
	noun  string
	items []T
	id    func(T) string
	// names are all that an item goes by. The first is its own, of which a part will do.
	names  func(T) []string
	choice func(T) Choice
}

func (d directory[T]) withID(id string) []T {
	return filter(d.items, func(item T) bool { return d.id(item) == id })
}

// named returns the items with just this name. The spelling decides only between those that differ in nothing else.
func (d directory[T]) named(words string) []T {
	typed, wanted := fold(words), key(words)
	for _, same := range []func(name string) bool{
		func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(words)) },
		func(name string) bool { return key(name) == wanted },
		func(name string) bool { return slices.EqualFunc(fold(name), typed, isSameWord) },
	} {
		found := filter(d.items, func(item T) bool { return wanted != "" && slices.ContainsFunc(d.names(item), same) })
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// mentioning returns the items whose own name has all the words.
func (d directory[T]) mentioning(words string) []T {
	typed := fold(words)
	return filter(d.items, func(item T) bool { return hasAllWords(fold(d.names(item)[0]), typed) })
}

// matches goes by a marked id, then by a name, a bare id and a part of a name.
func (d directory[T]) matches(words string) []T {
	if id, ok := cutID(words); ok {
		return d.withID(id)
	}
	if found := d.named(words); found != nil {
		return found
	}
	if found := d.withID(strings.TrimSpace(words)); found != nil {
		return found
	}
	return d.mentioning(words)
}

// only returns the one item that was found for some words.
func (d directory[T]) only(words string, found []T) (item T, err error) {
	switch len(found) {
	case 0:
		return item, d.unknown(words)
	case 1:
		return found[0], nil
	}
	return item, ambiguous(d.noun, words, d.choices(found)...)
}

func (d directory[T]) choices(items []T) (choices []Choice) {
	for _, item := range items {
		choices = append(choices, d.choice(item))
	}
	return choices
}

// unknown offers the nearest names, or all of a short list.
func (d directory[T]) unknown(words string) *Error {
	const mostNearest = 5
	typed := fold(words)
	near := bestFirst(d.items, func(item T) float64 { return likeness(typed, fold(d.names(item)[0])) })
	near = near[:min(len(near), mostNearest)]
	if len(near) == 0 && len(d.items) <= mostChoices {
		near = d.items
	}
	return unknown(d.noun, words, d.choices(near)...)
}

// leastLikeness is reached by a name that has about half of the typed words.
const leastLikeness = 0.35

// bestFirst returns the items that are like enough, in order of their scores.
func bestFirst[T any](items []T, score func(T) float64) (best []T) {
	type scored struct {
		item  T
		score float64
	}
	var all []scored
	for _, item := range items {
		all = append(all, scored{item, score(item)})
	}
	all = filter(all, func(s scored) bool { return s.score >= leastLikeness })
	slices.SortStableFunc(all, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	for _, s := range all {
		best = append(best, s.item)
	}
	return best
}

// likeness is 1 for the same words, and less for each slip and each word that either lacks.
func likeness(typed, name []string) float64 {
	if len(typed) == 0 || len(name) == 0 {
		return 0
	}
	const withUnmatchedWord = 0.75
	sum, most := 0.0, 1.0
	for _, word := range typed {
		var best float64
		for _, own := range name {
			best = max(best, wordLikeness(word, own))
		}
		sum += best
		if best == 0 {
			most = withUnmatchedWord
		}
	}
	const costOfExtraWord = 0.02
	byWord := min(sum/float64(len(typed)), most) - costOfExtraWord*float64(max(0, len(name)-len(typed)))
	// A slip may be a space: "North Face" for "Northface".
	if slips, ok := slipsBetween(strings.Join(typed, ""), strings.Join(name, "")); ok {
		return max(byWord, 1-costOfSlip*float64(slips))
	}
	return byWord
}

const costOfSlip = 0.15

func wordLikeness(typed, own string) float64 {
	const shortestStart, ofStart = 3, 0.6
	if isSameWord(typed, own) {
		return 1
	}
	if slips, ok := slipsBetween(typed, own); ok {
		return 1 - costOfSlip*float64(slips)
	}
	if min(len(typed), len(own)) >= shortestStart && (strings.HasPrefix(own, typed) || strings.HasPrefix(typed, own)) {
		return ofStart
	}
	return 0
}

// slipsBetween allows one slip in four letters and two in eight. A number with a slip is another number.
func slipsBetween(typed, own string) (int, bool) {
	const lettersPerSlip, mostSlips = 4, 2
	if digitsOf(typed) != digitsOf(own) {
		return 0, false
	}
	return nearest.Slips(typed, own, min(max(len(typed), len(own))/lettersPerSlip, mostSlips))
}

func digitsOf(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }), "")
}

// listed splits a list at its commas and at "or", or else at "and".
func listed(words string) []string {
	if pieces := splitAt(words, ", and ", ",", ";", "|", " or "); len(pieces) > 1 {
		return pieces
	}
	return splitAt(words, " and ", " & ", "+")
}

func splitAt(words string, separators ...string) (pieces []string) {
	for {
		before, after, found := cutAny(words, separators...)
		if piece := strings.TrimSpace(before); piece != "" {
			pieces = append(pieces, piece)
		}
		if !found {
			return pieces
		}
		words = after
	}
}

// cutAny cuts at the first of any of the separators, in any letter case.
func cutAny(text string, separators ...string) (before, after string, found bool) {
	for at := range text {
		if rest, ok := cutPrefix(text[at:], separators...); ok {
			return text[:at], rest, true
		}
	}
	return text, "", false
}

func cutPrefix(text string, prefixes ...string) (string, bool) {
	for _, prefix := range prefixes {
		if len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix) {
			return text[len(prefix):], true
		}
	}
	return text, false
}

func cutSuffix(text string, suffixes ...string) (string, bool) {
	for _, suffix := range suffixes {
		if at := len(text) - len(suffix); at >= 0 && strings.EqualFold(text[at:], suffix) {
			return text[:at], true
		}
	}
	return text, false
}

// each reads words as one name or, if nothing is called that, as a list of names.
func each[T any](words string, isName func(string) bool, one func(string) (T, error)) (found []T, err error) {
	pieces := listed(words)
	if len(pieces) < 2 || isName(words) {
		item, err := one(words)
		return []T{item}, err
	}
	for _, piece := range pieces {
		items, err := each(piece, isName, one)
		if err == nil {
			found = append(found, items...)
			continue
		}
		// The words may yet be a part of one name.
		if item, wholeErr := one(words); wholeErr == nil {
			return []T{item}, nil
		}
		return nil, err
	}
	return found, nil
}
