// Package search ranks the names of reports, saved searches, tables and fields
// against a few typed words. It knows finance's synonyms and forgives typos.
package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Item is something to be found.
type Item struct {
	// ID is found by being typed in full, and by its words at a lower rank.
	ID string
	// Titles are its names, of equal standing.
	Titles [2]string
	// Kind counts for less than a title.
	Kind string
	// Preferred breaks a tie.
	Preferred bool
}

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
func Rank(query string, items []Item) Result {
	query = strings.TrimSpace(query)
	ideas := parseQuery(query)
	candidates := gather(query, ideas, items)
	weights, asked := weigh(ideas, candidates, len(items))
	for i := range candidates {
		c := &candidates[i]
		for idea, value := range c.values {
			c.score += value * weights[idea] / asked
		}
		if c.score >= leastFound {
			c.score *= 1 + weightFit*c.fit
		}
	}
	candidates = nearTheBest(candidates)
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(rankOf(items[a.item]), rankOf(items[b.item])), cmp.Compare(a.item, b.item))
	})

	var result Result
	for _, c := range candidates {
		result.Hits = append(result.Hits, c.item)
	}
	for i, idea := range ideas {
		if len(candidates) > 0 && candidates[0].values[i] == 0 && !idea.minor {
			result.Unmatched = append(result.Unmatched, idea.typed)
		}
	}
	return result
}

func rankOf(item Item) int {
	if item.Preferred {
		return 0
	}
	return 1
}

// gather returns the items that have any idea that can make a hit.
func gather(query string, ideas []idea, items []Item) []candidate {
	m := newMatcher(ideas)
	onlyMinor := !slices.ContainsFunc(ideas, func(i idea) bool { return !i.minor })
	var candidates []candidate
	values := make([]float64, len(ideas))
	for at, item := range items {
		clear(values)
		fit := max(m.match(item.Titles[0], 1, values), m.match(item.Titles[1], 1, values))
		m.match(item.Kind, weightAside, values)
		m.match(strings.ToLower(item.ID), weightAside, values)
		named := strings.EqualFold(item.ID, query) || strings.EqualFold(item.Titles[0], query)
		hit := false
		for i := range values {
			if named {
				values[i], fit = 1, 2
			}
			hit = hit || values[i] > 0 && (onlyMinor || !ideas[i].minor)
		}
		if hit {
			candidates = append(candidates, candidate{item: at, values: slices.Clone(values), fit: fit})
		}
	}
	return candidates
}

// weigh makes a rare idea count for more than a common one, and returns the total weight.
func weigh(ideas []idea, candidates []candidate, items int) (weights []float64, total float64) {
	for i, idea := range ideas {
		having := 0.0
		for _, c := range candidates {
			having += c.values[i]
		}
		// The square root keeps a rare word from outweighing two common ones.
		weight := math.Sqrt(math.Log(2 + float64(items)/(1+having)))
		if idea.minor || having == 0 {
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
