// Package nearest finds the name that a misspelt one most likely means.
package nearest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Name returns the first of the names at the least distance, or "". The distance
// is given both in lower case, and reports false for a name that is too far.
func Name(typed string, names []string, distance func(typed, name string) (int, bool)) string {
	typed = strings.ToLower(typed)
	best, least := "", 0
	for _, name := range names {
		if far, ok := distance(typed, strings.ToLower(name)); ok && (best == "" || far < least) {
			best, least = name, far
		}
	}
	return best
}

// Slips counts the typing mistakes between two words, and reports whether they are at most so many.
func Slips(a, b string, most int) (int, bool) {
	if len(a)-len(b) > most || len(b)-len(a) > most {
		return 0, false
	}
	count := 1
	if !Swapped(a, b) {
		count = levenshtein.ComputeDistance(a, b)
	}
	return count, count <= most
}

// Swapped reports whether two words differ only in the order of two neighbouring letters.
func Swapped(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) - 1 {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}
