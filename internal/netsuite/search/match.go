package search

import (
	"slices"
	"strings"

	"nsx/internal/table/nearest"
)

// How well a title's word stands for a word of the query.
const (
	likeExact    = 1
	likeRoot     = 0.85
	likeOneSlip  = 0.75
	likePrefix   = 0.7
	likeTwoSlips = 0.6
	likeInside   = 0.6
)

// term is a word that some wording needs.
type term struct {
	stem  string
	loose bool
}

// likeness is how well a word stands for one term.
type likeness struct {
	term  int
	value float64
}

// matcher finds a query's concepts among words.
type matcher struct {
	concepts []concept
	terms    []term
	// wordings[i][w] lists the terms of concept i's wording w.
	wordings [][][]int
	exact    map[string][]likeness
	loose    []int
}

func newMatcher(concepts []concept) *matcher {
	m := &matcher{concepts: concepts, exact: map[string][]likeness{}}
	for _, concept := range concepts {
		var wordings [][]int
		for _, wording := range concept.wordings {
			var terms []int
			for _, word := range wording.words {
				terms = append(terms, m.term(term{stem: word, loose: wording.loose}))
			}
			wordings = append(wordings, terms)
		}
		m.wordings = append(m.wordings, wordings)
	}
	return m
}

func (m *matcher) term(wanted term) int {
	for _, known := range m.exact[wanted.stem] {
		if m.terms[known.term] == wanted {
			return known.term
		}
	}
	at := len(m.terms)
	m.terms = append(m.terms, wanted)
	m.exact[wanted.stem] = append(m.exact[wanted.stem], likeness{at, likeExact})
	if wanted.loose && classOf(rune(wanted.stem[0])) != digit {
		m.loose = append(m.loose, at)
	}
	return at
}

// likenesses returns the terms that a stem can stand for.
func (m *matcher) likenesses(stem []byte) []likeness {
	found := slices.Clip(m.exact[string(stem)])
	if classOf(rune(stem[0])) == digit {
		return found
	}
	word := string(stem)
	for _, at := range m.loose {
		if value := resemblance(m.terms[at].stem, word); value > 0 {
			found = append(found, likeness{at, value})
		}
	}
	return found
}

func resemblance(wanted, word string) float64 {
	const shortestPrefix, shortestInside, shortestSlip = 3, 4, 5
	if wanted[0] == word[0] && root(wanted) == root(word) {
		return likeRoot
	}
	count, near := slips(wanted, word)
	switch {
	case near && count == 1 && (len(word) >= shortestSlip || len(wanted) != len(word) || nearest.Swapped(wanted, word)):
		return likeOneSlip
	case len(wanted) >= shortestPrefix && strings.HasPrefix(word, wanted):
		return likePrefix
	case near && count == 2:
		return likeTwoSlips
	case len(wanted) >= shortestInside && len(word) > len(wanted)+2 && strings.Contains(word, wanted):
		return likeInside
	}
	return 0
}

// wordSet is a set of matching words. Most texts share theirs with many others,
// so each is judged once.
type wordSet struct {
	words [][]likeness
	// values holds how well the words give each concept. used counts those that help.
	values []float64
	used   int
}

// wordSets returns the wordSet of each text of the index, as a place in the list
// of wordSets. The first wordSet has no words.
func (m *matcher) wordSets(index Index) (ofText []int32, all []wordSet) {
	ofText, all = make([]int32, index.items()*textsPerItem), []wordSet{{}}
	for stem, postings := range index.stems() {
		likenesses := m.likenesses(stem)
		if likenesses == nil {
			continue
		}
		grown := map[int32]int32{}
		for text := range texts(postings) {
			was := ofText[text]
			ofText[text] = grown[was]
			if ofText[text] == 0 {
				ofText[text], grown[was] = int32(len(all)), int32(len(all))
				all = append(all, wordSet{words: append(slices.Clip(all[was].words), likenesses)})
			}
		}
	}
	best, used := make([]float64, len(m.terms)), make([]bool, len(m.terms))
	for i := range all {
		m.judge(&all[i], best, used)
		clear(best)
		clear(used)
	}
	return ofText, all
}

// judge fills in a wordSet. best and used are blank, with a place for each term.
func (m *matcher) judge(b *wordSet, best []float64, used []bool) {
	for _, word := range b.words {
		for _, like := range word {
			best[like.term] = max(best[like.term], like.value)
		}
	}
	b.values = make([]float64, len(m.concepts))
	for i := range m.concepts {
		var terms []int
		b.values[i], terms = m.bestWording(i, best)
		for _, at := range terms {
			used[at] = true
		}
	}
	for _, word := range b.words {
		if slices.ContainsFunc(word, func(like likeness) bool { return used[like.term] }) {
			b.used++
		}
	}
}

// bestWording prefers, of two equally good wordings, the longer.
func (m *matcher) bestWording(concept int, likeness []float64) (best float64, chosen []int) {
	for w, terms := range m.wordings[concept] {
		weakest := float64(likeExact)
		for _, at := range terms {
			weakest = min(weakest, likeness[at])
		}
		value := weakest * m.concepts[concept].wordings[w].worth
		if value > best || value == best && value > 0 && len(terms) > len(chosen) {
			best, chosen = value, terms
		}
	}
	return best, chosen
}
