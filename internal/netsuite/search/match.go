package search

import (
	"slices"
	"strings"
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

// needle is a word that some wording needs.
type needle struct {
	stem  string
	loose bool
}

// likeness is how well a word stands for one needle.
type likeness struct {
	needle int
	value  float64
}

// matcher finds a query's ideas in texts. It compares each distinct word with
// the needles once, however many titles have it.
type matcher struct {
	ideas   []idea
	needles []needle
	// wordings[i][w] lists the needles of idea i's wording w.
	wordings [][][]int
	exact    map[string][]likeness
	loose    []int
	memo     map[string][]likeness

	// best holds each needle's likeness in the text at hand.
	best []float64
	// used marks the needles of the wordings that the text matched best.
	used  []bool
	words []string
}

func newMatcher(ideas []idea) *matcher {
	m := &matcher{ideas: ideas, exact: map[string][]likeness{}, memo: map[string][]likeness{}}
	for _, idea := range ideas {
		var wordings [][]int
		for _, wording := range idea.wordings {
			var needles []int
			for _, word := range wording.words {
				needles = append(needles, m.needle(needle{word, wording.loose}))
			}
			wordings = append(wordings, needles)
		}
		m.wordings = append(m.wordings, wordings)
	}
	m.best, m.used = make([]float64, len(m.needles)), make([]bool, len(m.needles))
	return m
}

func (m *matcher) needle(wanted needle) int {
	for _, known := range m.exact[wanted.stem] {
		if m.needles[known.needle] == wanted {
			return known.needle
		}
	}
	at := len(m.needles)
	m.needles = append(m.needles, wanted)
	m.exact[wanted.stem] = append(m.exact[wanted.stem], likeness{at, likeExact})
	if wanted.loose && classOf(rune(wanted.stem[0])) != digit {
		m.loose = append(m.loose, at)
	}
	return at
}

func (m *matcher) likenesses(word string) []likeness {
	if classOf(rune(word[0])) == digit {
		return m.exact[word]
	}
	found, seen := m.memo[word]
	if seen {
		return found
	}
	own := stem(acronym(word))
	found = slices.Clone(m.exact[own])
	for _, at := range m.loose {
		if value := resemblance(m.needles[at].stem, own); value > 0 {
			found = append(found, likeness{at, value})
		}
	}
	m.memo[word] = found
	return found
}

func resemblance(wanted, word string) float64 {
	const shortestPrefix, shortestInside, shortestSlip = 3, 4, 5
	if root(wanted) == root(word) {
		return likeRoot
	}
	count, near := slips(wanted, word)
	switch {
	case near && count == 1 && (len(word) >= shortestSlip || len(wanted) != len(word) || swapped(wanted, word)):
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

// match raises each idea's value to what the text gives it, times weight. It
// returns the share of the text's words that the ideas account for.
func (m *matcher) match(text string, weight float64, values []float64) (share float64) {
	m.words = appendWords(m.words[:0], text)
	matched := false
	for _, word := range m.words {
		for _, like := range m.likenesses(word) {
			m.best[like.needle], matched = max(m.best[like.needle], like.value), true
		}
	}
	if !matched {
		return 0
	}
	for i := range m.ideas {
		value, needles := m.bestWording(i)
		values[i] = max(values[i], value*weight)
		for _, at := range needles {
			m.used[at] = true
		}
	}
	for _, word := range m.words {
		if slices.ContainsFunc(m.likenesses(word), func(like likeness) bool { return m.used[like.needle] }) {
			share++
		}
	}
	clear(m.best)
	clear(m.used)
	return share / float64(len(m.words))
}

// bestWording prefers, of two equally good wordings, the longer.
func (m *matcher) bestWording(idea int) (best float64, chosen []int) {
	for w, needles := range m.wordings[idea] {
		weakest := float64(likeExact)
		for _, at := range needles {
			weakest = min(weakest, m.best[at])
		}
		value := weakest * m.ideas[idea].wordings[w].worth
		if value > best || value == best && value > 0 && len(needles) > len(chosen) {
			best, chosen = value, needles
		}
	}
	return best, chosen
}
