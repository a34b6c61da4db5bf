package search

import (
	_ "embed" // for the thesaurus
	"slices"
	"strings"

	"nsx/internal/table/nearest"
)

//go:embed thesaurus.txt
var thesaurusText string

// phrase is a run of stems.
type phrase []string

// sense is one line of the thesaurus.
type sense struct{ same, related []phrase }

func loadThesaurus() []sense {
	var senses []sense
	for line := range strings.Lines(thesaurusText) {
		if line[0] != '#' {
			same, related, _ := strings.Cut(line, ">")
			senses = append(senses, sense{same: phrases(same), related: phrases(related)})
		}
	}
	return senses
}

func phrases(list string) []phrase {
	var found []phrase
	for text := range strings.SplitSeq(list, ",") {
		words := strings.Fields(text)
		for i, word := range words {
			words[i] = stem(word)
		}
		if len(words) > 0 {
			found = append(found, words)
		}
	}
	return found
}

// concept is one thing that a query asks for, with the ways in which a title can say it.
type concept struct {
	typed    string
	wordings []wording
	// minor marks a word such as "summary", which orders hits but makes none.
	minor bool
}

type wording struct {
	words phrase
	worth float64
	// loose lets the words match their misspellings and longer words.
	loose bool
}

// What a wording is worth beside the query's own.
const (
	worthSynonym   = 0.92
	worthCorrected = 0.9
	worthRelated   = 0.6
	worthLost      = 0.04
	worthPart      = 0.45
)

// mostWords bounds the work that a pasted paragraph can cause.
const mostWords = 24

// parseQuery finds the concepts in what someone typed.
func parseQuery(text string) []concept {
	typed := appendWords(nil, text)
	typed = typed[:min(len(typed), mostWords)]
	senses := loadThesaurus()
	known := vocabulary(senses)
	stems, corrected := make(phrase, len(typed)), make(phrase, len(typed))
	for i, word := range typed {
		stems[i] = stem(acronym(word))
		corrected[i] = correct(nearest.Fold(word), stems[i], known)
	}

	var concepts, fillers []concept
	for at := 0; at < len(typed); {
		length := longestPhrase(senses, corrected[at:])
		found := conceptOf(senses, stems[at:at+length], corrected[at:at+length])
		found.typed = strings.Join(typed[at:at+length], " ")
		if length == 1 && isFiller(nearest.Fold(typed[at])) {
			fillers = append(fillers, found)
		} else {
			concepts = append(concepts, found)
		}
		at += length
	}
	if len(concepts) == 0 {
		return fillers
	}
	return concepts
}

// acronym folds a word, and drops the plural of one such as "POs".
func acronym(word string) string {
	if letters, ok := strings.CutSuffix(word, "s"); ok && len(letters) > 1 && letters == strings.ToUpper(letters) {
		word = letters
	}
	return nearest.Fold(word)
}

func vocabulary(senses []sense) []string {
	var words []string
	for _, sense := range senses {
		for _, phrase := range sense.same {
			words = append(words, phrase...)
		}
	}
	return words
}

// correct returns the word of the thesaurus that was probably meant, or else the stem.
func correct(folded, stem string, known []string) string {
	if slices.Contains(known, stem) || isFiller(folded) || isMinor(stem) {
		return stem
	}
	for _, word := range []string{stem, folded} {
		// Among short words, one changed letter mostly gives another word.
		const short = 4
		if near := Nearest(word, known); near != "" && (len(near) > short || nearest.Swapped(word, near)) {
			return near
		}
	}
	return stem
}

func longestPhrase(senses []sense, words phrase) int {
	longest := 1
	for _, sense := range senses {
		for _, phrase := range sense.same {
			if len(phrase) > longest && len(phrase) <= len(words) && slices.Equal(phrase, words[:len(phrase)]) {
				longest = len(phrase)
			}
		}
	}
	return longest
}

func conceptOf(senses []sense, stems, corrected phrase) concept {
	found := concept{minor: len(stems) == 1 && isMinor(corrected[0])}
	found.add(stems, 1, true)
	scale := 1.0
	if !slices.Equal(stems, corrected) {
		scale = worthCorrected
		found.add(corrected, scale, false)
	}
	for _, sense := range senses {
		if !slices.ContainsFunc(sense.same, func(p phrase) bool { return slices.Equal(p, corrected) }) {
			continue
		}
		for _, same := range sense.same {
			found.add(same, scale*worthSynonym, false)
		}
		for i, related := range sense.related {
			found.add(related, scale*(worthRelated-float64(i)*worthLost), false)
		}
	}
	found.addParts(stems)
	return found
}

// addParts lets "balancesheet" find "Balance Sheet", and "vendor bill" find "Bills".
func (i *concept) addParts(stems phrase) {
	const shortestPart = 2
	if len(stems) > 1 {
		for _, word := range stems {
			if !isMinor(word) {
				i.add(phrase{word}, worthPart*2/float64(len(stems)+1), false)
			}
		}
		return
	}
	const longestCompound = 30
	for word, cut := stems[0], shortestPart; len(word) > 2*shortestPart && len(word) <= longestCompound && cut <= len(word)-shortestPart; cut++ {
		i.add(phrase{stem(word[:cut]), word[cut:]}, worthCorrected, false)
	}
}

// add enters a phrase run together, as record types spell it, and without its
// fillers, since titles vary in them.
func (i *concept) add(words phrase, worth float64, loose bool) {
	if len(words) > 1 {
		i.add(phrase{strings.Join(words, "")}, worth, false)
		words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return inList(" and of to the vs ", word) })
		if len(words) < 2 {
			return
		}
	}
	i.wordings = append(i.wordings, wording{words: words, worth: worth, loose: loose})
}

func isFiller(word string) bool {
	return inList(" a about all an and any are as at be by can could did do does each find for from get give has have hold holds how i in is it"+
		" me much my need of on or our please pull run s see show shows that the there this to us vs versus want was we what where which who with ", word)
}

func isMinor(stem string) bool {
	return inList(" report saved search list summary detail detailed overview table field column record data last current total ", stem)
}

func inList(list, word string) bool { return strings.Contains(list, " "+word+" ") }
