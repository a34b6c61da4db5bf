// Package search ranks the names of reports, saved searches, tables and fields
// against a few typed words. It knows finance's synonyms and forgives typos.
package search

import (
	"cmp"
	"math"
	"slices"
)

// Result is the outcome of a search.
type Result struct {
	// Hits are indexes into the items, best first.
	Hits []int
	// Unmatched are the query's words that the best hit lacks.
	Unmatched []string
}

const (
	weightAside = 0.6
	weightMinor = 0.25
	// weightFit favours, among titles that say the same, the one that says least else.
	weightFit = 0.15
	// fitNamed puts an item whose id or title was typed in full above any other.
	fitNamed = 2
	// nearBest is the share of the best score that a hit must reach.
	nearBest = 0.66
	// leastFound is the share of the query that a hit must answer.
	leastFound = 0.2
)

type candidate struct {
	item   int
	values []float64
	fit    float64
	score  float64
}

// Rank returns the items that answer a query.
func (x Index) Rank(query string) Result {
	concepts := parseQuery(query)
	candidates := x.gather(query, concepts)
	weights, asked := weigh(concepts, candidates, x.items())
	for i := range candidates {
		c := &candidates[i]
		for concept, value := range c.values {
			c.score += value * weights[concept] / asked
		}
		if c.score >= leastFound {
			c.score *= 1 + weightFit*c.fit
		}
	}
	candidates = nearTheBest(candidates)
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(x.header(a.item)[rankAt], x.header(b.item)[rankAt]), cmp.Compare(a.item, b.item))
	})

	var result Result
	for _, c := range candidates {
		result.Hits = append(result.Hits, c.item)
	}
	for i, concept := range concepts {
		if len(candidates) > 0 && candidates[0].values[i] == 0 && !concept.minor {
			result.Unmatched = append(result.Unmatched, concept.typed)
		}
	}
	return result
}

// gather returns the items that have any concept that can make a hit.
func (x Index) gather(query string, concepts []concept) []candidate {
	ofText, wordSets := newMatcher(concepts).wordSets(x)
	onlyMinor := !slices.ContainsFunc(concepts, func(i concept) bool { return !i.minor })
	typed := fingerprint(query)
	candidates, spare := make([]candidate, 0, x.items()), make([]float64, x.items()*len(concepts))
	for item := range x.items() {
		own, c := x.header(item), candidate{item: item, values: spare[:len(concepts)]}
		first, second, aside := &wordSets[ofText[item*textsPerItem]], &wordSets[ofText[item*textsPerItem+1]], &wordSets[ofText[item*textsPerItem+asideText]]
		c.fit = min(max(float64(first.used)/float64(max(own[0], 1)), float64(second.used)/float64(max(own[1], 1))), 1)
		hit := false
		for i := range concepts {
			c.values[i] = max(first.values[i], second.values[i], aside.values[i]*weightAside)
			if own.isNamed(typed) {
				c.values[i], c.fit = 1, fitNamed
			}
			hit = hit || c.values[i] > 0 && (onlyMinor || !concepts[i].minor)
		}
		if hit {
			candidates, spare = append(candidates, c), spare[len(concepts):]
		}
	}
	return candidates
}

// weigh makes a rare concept count for more than a common one, and returns the total weight.
func weigh(concepts []concept, candidates []candidate, items int) (weights []float64, total float64) {
	for i, concept := range concepts {
		having := 0.0
		for _, c := range candidates {
			having += c.values[i]
		}
		// The square root keeps a rare word from outweighing two common ones.
		weight := math.Sqrt(math.Log(2 + float64(items)/(1+having)))
		if concept.minor || having == 0 {
			weight *= weightMinor
		}
		weights, total = append(weights, weight), total+weight
	}
	return weights, total
}

func nearTheBest(candidates []candidate) []candidate {
	least := leastFound
	for _, c := range candidates {
		least = max(least, c.score*nearBest)
	}
	return slices.DeleteFunc(candidates, func(c candidate) bool { return c.score < least })
}
