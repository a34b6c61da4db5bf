package matching

import "slices"

// sets joins items into disjoint sets. The right items are numbered after the left.
type sets struct {
	lefts int
	// parent leads to the lowest item of a set. It is -1 for an item that is in none.
	parent []int
}

func (m *matcher) newSets() sets {
	return sets{lefts: len(m.items[Left]), parent: slices.Repeat([]int{-1}, len(m.items[Left])+len(m.items[Right]))}
}

func (s sets) hasLeft(at int) bool  { return s.parent[at] >= 0 }
func (s sets) hasRight(at int) bool { return s.parent[s.lefts+at] >= 0 }

func (s sets) root(item int) int {
	if s.parent[item] < 0 {
		s.parent[item] = item
	}
	for s.parent[item] != item {
		s.parent[item] = s.parent[s.parent[item]]
		item = s.parent[item]
	}
	return item
}

// join needs a left item among the lines.
func (s sets) join(lines Lines) {
	for side := range lines {
		for _, at := range lines[side] {
			a, b := s.root(lines[Left][0]), s.root(side*s.lefts+at)
			s.parent[max(a, b)] = min(a, b)
		}
	}
}

func (s sets) all() (all []Lines) {
	places := make([]int, s.lefts)
	for item, parent := range s.parent {
		if parent < 0 {
			continue
		}
		if parent == item {
			places[item], all = len(all), append(all, Lines{})
		}
		set := &all[places[s.root(item)]]
		if item < s.lefts {
			set[Left] = append(set[Left], item)
		} else {
			set[Right] = append(set[Right], item-s.lefts)
		}
	}
	return all
}
