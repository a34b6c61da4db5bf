package catalog

import (
	"strings"

	"nsx/internal/netsuite/search"
)

// Matches are the entries that answer some words.
type Matches struct {
	// Best are the first few, and Count says how many there are in all.
	Best  []Entry
	Count int
	// Unmatched are the words that the first lacks.
	Unmatched []string
}

// Search returns at most so many of the entries that answer some words. Without words, all do.
func (l List) Search(words string, most int) Matches {
	if strings.TrimSpace(words) == "" {
		return Matches{Best: l.Entries()[:min(most, l.Count)], Count: l.Count}
	}
	index := l.index
	if !index.Covers(l.Count) {
		index = l.newIndex()
	}
	result := index.Rank(words)
	matches := Matches{Count: len(result.Hits), Unmatched: result.Unmatched}
	lines := strings.Split(l.body, "\n")
	for _, hit := range result.Hits[:min(most, len(result.Hits))] {
		matches.Best = append(matches.Best, decode(lines[hit]))
	}
	return matches
}

func (l List) newIndex() search.Index {
	items := make([]search.Item, 0, l.Count)
	for _, entry := range l.Entries() {
		items = append(items, l.Section.item(entry))
	}
	return search.NewIndex(items)
}

func (s Section) item(entry Entry) search.Item {
	item := search.Item{ID: entry.ID, Titles: [2]string{entry.Name}, Kind: entry.Type}
	switch s {
	case Reports:
		// NetSuite's own statements have negative ids; an account's copies share their titles.
		item.Preferred = strings.HasPrefix(entry.ID, "-")
	case Accounts:
		account := AccountOf(entry)
		item.ID, item.Titles[1] = account.Number, account.FullName
		item.Kind = strings.Join([]string{entry.Type, account.Type.Title(), string(account.Type.Category())}, " ")
		item.Preferred = !account.Inactive
	case Departments, Classes, Locations:
		segment := SegmentOf(entry)
		item.Titles[1], item.Preferred = segment.FullName, !segment.Inactive
	case Tables, RecordTypes, Fields, RecordFields:
		item.Titles[1], item.Kind = entry.ID, entry.Type+" "+entry.Detail
	}
	return item
}
