package redact

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// The kinds of personal data, as policies name them.
const (
	email       = "email"
	phone       = "phone"
	nationalID  = "national_id"
	card        = "card"
	bankAccount = "bank_account"
)

// Kinds lists the kinds of personal data that a redactor can find.
func Kinds() []string { return []string{email, phone, nationalID, card, bankAccount} }

// finder finds personal data by its shape, or by a label where the shape alone
// could as well be an id or an amount.
type finder struct {
	emails bool
	shapes []shape
	labels []label
	// keys remembers what each JSON key says of its values.
	keys map[string]*keyMeaning
}

type keyMeaning struct {
	labels []label
	// isFigure is set for a key that names an id or an amount.
	isFigure bool
	// leads is set for a key that ends in a label, as words in front of a number must.
	leads bool
}

func newFinder(kinds []string) (*finder, error) {
	for _, kind := range kinds {
		if !slices.Contains(Kinds(), kind) {
			return nil, fmt.Errorf("%q is no kind of personal data; the kinds are %s", kind, strings.Join(Kinds(), ", "))
		}
	}
	return &finder{
		emails: slices.Contains(kinds, email),
		shapes: slices.DeleteFunc(shapes(), func(s shape) bool { return !slices.Contains(kinds, s.kind) }),
		labels: slices.DeleteFunc(labels(), func(l label) bool { return !slices.Contains(kinds, l.kind) }),
		keys:   map[string]*keyMeaning{},
	}, nil
}

func (f *finder) isLabel(key []byte) bool { return len(f.labels) > 0 && len(f.meaning(key).labels) > 0 }

func (f *finder) meaning(key []byte) *keyMeaning {
	const longestKey = 256 // a key is looked up again for each value under it
	key = key[max(len(key)-longestKey, 0):]
	if known := f.keys[string(key)]; known != nil {
		return known
	}
	name := words(key)
	meaning := &keyMeaning{isFigure: endsWithAny(name, "id ids tranid internalid externalid amount total balance price "+
		"revenue sales cost costs fee fees spend limit count qty quantity date timestamp at")}
	for _, label := range f.labels {
		if label.isIn(name) && (!meaning.isFigure || label.ends(name)) {
			meaning.labels = append(meaning.labels, label)
			meaning.leads = meaning.leads || label.leads(name)
		}
	}
	const mostKeys = 1 << 14 // an object may be keyed by ids
	if len(f.keys) < mostKeys {
		f.keys[string(key)] = meaning
	}
	return meaning
}

// findIn searches a part of a text by itself.
func (f *finder) findIn(text []byte, part span, key []byte) []span {
	found := f.find(text[part.start:part.end], key)
	for i, at := range found {
		found[i] = span{part.start + at.start, part.start + at.end}
	}
	return found
}

func (f *finder) find(text, key []byte) (found []span) {
	if f.emails {
		found = findEmails(text)
	}
	if len(f.shapes) == 0 {
		return found
	}
	// Expressions are slow, so they see only the stretches that are dense with digits.
	for from := 0; from < len(text); {
		stretch, digits := nextStretch(text, from)
		from = stretch.end
		if digits < fewestDigits {
			continue
		}
		meaning := f.meaning(key)
		for _, shape := range f.shapes {
			if digits >= shape.fewest && bytes.ContainsAny(text[stretch.start:stretch.end], shape.needs) {
				found = append(found, shape.find(text, stretch, meaning.isFigure)...)
			}
		}
		found = append(found, f.findLabelled(text, stretch, meaning.labels)...)
	}
	return found
}

// nextStretch returns the next run of digits with what may belong to one number
// between and around them, and how many digits it holds.
func nextStretch(text []byte, from int) (stretch span, digits int) {
	const widestGap, margin = 16, 6 // the letters of an IBAN; the prefix of an id
	first, last := len(text), len(text)
	for i := from; i < len(text) && (digits == 0 || i-last <= widestGap); i++ {
		if isDigit(text[i]) {
			first, last, digits = min(first, i), i, digits+1
		}
	}
	return span{max(first-margin, from), min(last+margin, len(text))}, digits
}

// find returns the numbers of this shape in a stretch. A match may run on into
// the next number, so it is tried again without its last group.
func (s shape) find(text []byte, stretch span, isFigure bool) (found []span) {
	for from := stretch.start; from < stretch.end; {
		match := s.pattern().FindIndex(text[from:stretch.end])
		if match == nil {
			break
		}
		at := span{from + match[0], from + match[1]}
		from = at.start + 1
		for from < at.end && isAlphanumeric(text[from-1]) && isAlphanumeric(text[from]) {
			from++
		}
		for at.end > at.start {
			number := text[at.start:at.end]
			if standsAlone(text, at) && s.isValid(number) && (!isFigure || countDigits(number) < len(number)) {
				found, from = append(found, at), at.end
				break
			}
			at.end = at.start + max(bytes.LastIndexByte(number, ' '), 0)
		}
	}
	return found
}

// standsAlone is false inside a longer token, such as INV-415-555-0100, a UUID or a decimal.
func standsAlone(text []byte, at span) bool {
	byteAt := func(i int) byte {
		if i < 0 || i >= len(text) {
			return 0
		}
		return text[i]
	}
	continues := func(next, beyond byte) bool {
		return isAlphanumeric(next) || (next == '-' || next == '_') && isAlphanumeric(beyond) || next == '.' && isDigit(beyond)
	}
	before, beforeThat := byteAt(at.start-1), byteAt(at.start-2)
	opens := !continues(before, beforeThat) && before != '$' || beforeThat == '\\' // after an escape such as \n
	return opens && !continues(byteAt(at.end), byteAt(at.end+1))
}

// findLabelled returns the numbers that their key, or the words in front, name as personal.
func (f *finder) findLabelled(text []byte, stretch span, ofKey []label) (found []span) {
	const reach = 40
	if len(ofKey) == 0 && !bytes.ContainsFunc(text[max(stretch.start-reach, 0):stretch.end], unicode.IsLetter) {
		return nil
	}
	for _, match := range anyNumber().FindAllIndex(text[stretch.start:stretch.end], -1) {
		at := span{stretch.start + match[0], stretch.start + match[1]}
		number := text[at.start:at.end]
		digits := countDigits(number)
		if digits < fewestDigits || isDateOrAmount(number) || hasCommaDecimals(text, at) {
			continue
		}
		front := words(text[max(at.start-reach, 0):at.start])
		fits := func(l label) bool { return digits >= l.fewest }
		if slices.ContainsFunc(ofKey, fits) || slices.ContainsFunc(f.labels, func(l label) bool { return fits(l) && l.leads(front) }) {
			found = append(found, at)
		}
	}
	return found
}

// words cuts a name or a phrase, camelCase too, into lower-case words.
func words(text []byte) []string {
	var spaced []byte
	for i, c := range text {
		switch {
		case !isAlphanumeric(c) || isDigit(c):
			c = ' '
		case i > 0 && unicode.IsUpper(rune(c)) && unicode.IsLower(rune(text[i-1])):
			spaced = append(spaced, ' ')
		}
		spaced = append(spaced, c)
	}
	return strings.Fields(strings.ToLower(string(spaced)))
}

func endsWithAny(name []string, endings string) bool {
	return len(name) > 0 && slices.Contains(strings.Fields(endings), name[len(name)-1])
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isAlphanumeric(c byte) bool { return isDigit(c) || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

func countDigits(text []byte) (count int) {
	for _, c := range text {
		if isDigit(c) {
			count++
		}
	}
	return count
}
