package catalog

import (
	"strings"

	"nsx/internal/netsuite/search"
)

// Search returns the entries that answer some words, best first, and the words
// that the best lacks. Without words it returns every entry.
func (l List) Search(words string) (hits []Entry, unmatched []string) {
	entries := l.Entries()
	if strings.TrimSpace(words) == "" {
		return entries, nil
	}
	items := make([]search.Item, len(entries))
	for i, entry := range entries {
		items[i] = l.Section.item(entry)
	}
	result := search.Rank(words, items)
	for _, hit := range result.Hits {
		hits = append(hits, entries[hit])
	}
	return hits, result.Unmatched
}

func (s Section) item(entry Entry) search.Item {
	item := search.Item{ID: entry.ID, Titles: [2]string{entry.Name}, Kind: entry.Type}
	switch s {
	case Reports:
		// NetSuite's own statements have negative ids; an account's copies share their titles.
		item.Preferred = strings.HasPrefix(entry.ID, "-")
	case Tables, RecordTypes, Fields, RecordFields:
		item.Titles[1], item.Kind = entry.ID, entry.Type+" "+entry.Detail
	}
	return item
}
