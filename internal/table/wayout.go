package table

import (
	"bytes"
	"slices"

	"nsx/internal/advice"
)

// WayOut is the request that settles one of a table's doubts. It stays data, since
// whoever reads a saved table may have other means than whoever made it.
type WayOut struct {
	Doubt      string            `json:"doubt"`
	Suggestion advice.Suggestion `json:"suggestion"`
}

func (w WayOut) equals(other WayOut) bool {
	return w.Doubt == other.Doubt && bytes.Equal(w.Suggestion.Request, other.Suggestion.Request)
}

// Worded returns the table for one reader, with each way out added to its doubt.
func (t *Table) Worded(wording advice.Wording) *Table {
	worded := *t
	worded.Doubts, worded.WaysOut = slices.Clone(t.Doubts), nil
	for _, way := range t.WaysOut {
		if at := slices.Index(t.Doubts, way.Doubt); at >= 0 {
			worded.Doubts[at] += " Use " + wording.Of(way.Suggestion) + "."
		}
	}
	return &worded
}
