package catalog

import (
	"context"
	"strings"

	"nsx/internal/netsuite/search"
)

// Matches are the entries that answer some words.
type Matches struct {
	// Best are the first few, and Count says how many there are in all.
	Best  []Entry
	Count int
	// Unmatched are the words of the query that the best hit lacks.
	Unmatched []string
}

// Searchable is [Cache.Get] for a list that is about to be searched. The
// subsidiaries and the books include those that only their tables gave.
func (c Cache) Searchable(ctx context.Context, key Key) (List, error) {
	list, err := c.get(ctx, key, "search_index")
	details, joined := key.Section.Details()
	if err != nil || !joined {
		return list, err
	}
	entries, err := c.joinedEntries(ctx, key.Section)
	if err != nil || len(entries) == list.Count {
		return list, err
	}
	if !list.Cached() {
		list, err = c.Load(ctx, details)
	}
	return List{Key: key, Fetched: list.Fetched, Stale: list.Stale, Count: len(entries), body: encode(entries)}, err
}

func (c Cache) joinedEntries(ctx context.Context, section Section) (entries []Entry, err error) {
	if section == Books {
		books, err := c.Books(ctx)
		for _, book := range books {
			entries = append(entries, Entry{ID: book.ID, Name: book.Name})
		}
		return entries, err
	}
	tree, err := c.Subsidiaries(ctx)
	for _, s := range tree {
		entries = append(entries, Entry{ID: s.ID, Name: s.Name})
	}
	return entries, err
}

// Search returns at most so many of the entries that answer some words. Without words, all do.
func (l List) Search(words string, most int) Matches {
	if strings.TrimSpace(words) == "" {
		return Matches{Best: l.Entries()[:min(most, l.Count)], Count: l.Count}
	}
	if l.Section == Accounts {
		return l.searchAccounts(words, most)
	}
	return l.rank(words, most)
}

func (l List) rank(words string, most int) Matches {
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
