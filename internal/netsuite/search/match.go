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

// matcher finds a query's ideas among words.
type matcher struct {
	ideas   []idea
	needles []needle
	// wordings[i][w] lists the needles of idea i's wording w.
	wordings [][][]int
	exact    map[string][]likeness
	loose    []int
}

func newMatcher(ideas []idea) *matcher {
	m := &matcher{ideas: ideas, exact: map[string][]likeness{}}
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

// likenesses returns the needles that a stem can stand for.
func (m *matcher) likenesses(stem []byte) []likeness {
	found := slices.Clip(m.exact[string(stem)])
	if classOf(rune(stem[0])) == digit {
		return found
	}
	word := string(stem)
	for _, at := range m.loose {
		if value := resemblance(m.needles[at].stem, word); value > 0 {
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

// blend is a set of matching words. Most texts share theirs with many others,
// so each is judged once.
type blend struct {
	words [][]likeness
	// values holds how well the words give each idea. used counts those that help.
	values []float64
	used   int
}

// blends returns the blend of each text of the index, as a place in the list
// of blends. The first blend has no words.
func (m *matcher) blends(index Index) (ofText []int32, all []blend) {
	ofText, all = make([]int32, index.items()*textsPerItem), []blend{{}}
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
				all = append(all, blend{words: append(slices.Clip(all[was].words), likenesses)})
			}
		}
	}
	best, used := make([]float64, len(m.needles)), make([]bool, len(m.needles))
	for i := range all {
		m.judge(&all[i], best, used)
		clear(best)
		clear(used)
	}
	return ofText, all
}

// judge fills in a blend. best and used are blank, with a place for each needle.
func (m *matcher) judge(b *blend, best []float64, used []bool) {
	for _, word := range b.words {
		for _, like := range word {
			best[like.needle] = max(best[like.needle], like.value)
		}
	}
	b.values = make([]float64, len(m.ideas))
	for i := range m.ideas {
		var needles []int
		b.values[i], needles = m.bestWording(i, best)
		for _, at := range needles {
			used[at] = true
		}
	}
	for _, word := range b.words {
		if slices.ContainsFunc(word, func(like likeness) bool { return used[like.needle] }) {
			b.used++
		}
	}
}

// bestWording prefers, of two equally good wordings, the longer.
func (m *matcher) bestWording(idea int, likeness []float64) (best float64, chosen []int) {
	for w, needles := range m.wordings[idea] {
		weakest := float64(likeExact)
		for _, at := range needles {
			weakest = min(weakest, likeness[at])
		}
		value := weakest * m.ideas[idea].wordings[w].worth
		if value > best || value == best && value > 0 && len(needles) > len(chosen) {
			best, chosen = value, needles
		}
	}
	return best, chosen
}
