package ledger

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/table"
)

const (
	// mostCandidates is how many names a search brings, however many the account has.
	mostCandidates = 60
	// mostSearches bounds the calls that one condition costs.
	mostSearches = 12
	longestName  = 200
)

// RecordKinds are the dimensions whose values are searched for, since they are too many to cache.
func RecordKinds() []resolve.Dimension {
	return []resolve.Dimension{resolve.Customer, resolve.Vendor, resolve.Item}
}

// Found is what a search for a name gave, the likeliest first.
type Found struct {
	Matches []resolve.Match
	// IsCut is set if there may be more that fit as well.
	IsCut bool
	// Refusals name the kinds that the role cannot read.
	Refusals []string
}

// nameSearch is a search of one table for one name.
type nameSearch struct {
	kind    resolve.Dimension
	words   string
	wanted  resolve.Search
	read    *read
	records []resolve.Record
	isCut   bool
}

// Find searches some kinds of record for a name, which may be misspelt. It takes one query for each kind.
func (l *Ledger) Find(ctx context.Context, words string, kinds ...resolve.Dimension) (found Found, err error) {
	var searches []*nameSearch
	for _, kind := range kinds {
		searches = append(searches, &nameSearch{kind: kind, words: strings.TrimSpace(words)})
	}
	if err := l.search(ctx, searches); err != nil {
		return found, err
	}
	var records []resolve.Record
	for _, s := range searches {
		switch {
		case isRefused(s.read.err) && len(found.Refusals) < len(kinds)-1:
			found.Refusals = append(found.Refusals, s.read.err.Error())
		case s.read.err != nil:
			return found, s.read.err
		}
		records, found.IsCut = append(records, s.records...), found.IsCut || s.isCut
	}
	found.Matches = resolve.Rank(strings.TrimSpace(words), records)
	return found, nil
}

// search leaves each search with its records, or with the error of its read.
func (l *Ledger) search(ctx context.Context, searches []*nameSearch) error {
	for _, s := range searches {
		s.wanted = resolve.SearchFor(s.words)
		if len(s.words) > longestName || s.wanted.ID == "" && len(s.wanted.Fragments) == 0 {
			return usagef("a name needs a letter or a digit, and at most %d characters; %s is none", longestName, table.Quote(s.words, nameWidth))
		}
	}
	// Not every account offers altname, so a refused query is tried again without it.
	for _, hasAltName := range []bool{true, false} {
		for _, s := range searches {
			if s.read == nil || isRefused(s.read.err) {
				s.read = l.ask(s.query(hasAltName))
			}
		}
		if err := l.fetch(ctx); err != nil {
			return err
		}
	}
	for _, s := range searches {
		s.decode()
	}
	return nil
}

// query has NetSuite rank the names by how many fragments they have. A fragment is only letters, digits and _.
func (s *nameSearch) query(hasAltName bool) query {
	code, name := "r.entityid", "r.companyname"
	if s.kind == resolve.Item {
		code, name = "r.itemid", "r.displayname"
	} else if hasAltName {
		name = "NVL(r.companyname, r.altname)"
	}
	q := query{
		purpose: string(s.kind) + " names", tables: []string{string(s.kind)},
		from: fmt.Sprintf("(SELECT r.id, %[1]s AS code, %[2]s AS title, r.isinactive, UPPER(REPLACE(%[1]s || ' ' || %[2]s, '.', '')) AS spelling FROM %[3]s r) n",
			code, name, s.kind),
		keys:  []field{{"n.id", "id"}, {"n.code", "code"}, {"n.title", "title"}, {"n.isinactive", "isinactive"}},
		first: mostCandidates,
	}
	var tests, points []string
	for _, fragment := range s.wanted.Fragments {
		test := "n.spelling LIKE '%" + fragment + "%'"
		tests, points = append(tests, test), append(points, "CASE WHEN "+test+" THEN 1 ELSE 0 END")
	}
	if s.wanted.ID != "" {
		test := oneOf("n.id", []string{s.wanted.ID})
		tests, points = append(tests, test), append(points, "CASE WHEN "+test+" THEN 100 ELSE 0 END")
	}
	score := strings.Join(points, " + ")
	q.where, q.keys = []string{anyOf(tests...)}, append(q.keys, field{score, "fragments"})
	q.sortBy = score + " DESC, LENGTH(n.spelling), n.id"
	return q
}

func (s *nameSearch) decode() {
	var scores []int
	for row := range s.read.records {
		code := row.text("code")
		s.records = append(s.records, resolve.Record{
			Kind: s.kind, ID: row.text("id"), Code: code, Name: cmp.Or(row.text("title"), code),
			Inactive: slices.Contains([]string{"T", "true"}, row.text("isinactive")),
		})
		scores = append(scores, row.count("fragments"))
	}
	s.isCut = len(scores) >= mostCandidates && slices.Min(scores) == slices.Max(scores)
}

// named resolves a condition on what the catalog does not list. Customers, vendors or items take one batch of searches.
func (l *Ledger) named(ctx context.Context, c resolve.Condition) (resolve.Filter, error) {
	if values := fixedValues(c.Dimension); values != nil {
		return resolve.Among(values, c)
	}
	if c.Dimension == resolve.Document {
		return l.numbered(ctx, c)
	}
	searches := map[string]*nameSearch{}
	var batch []*nameSearch
	for _, value := range c.Values {
		for _, words := range resolve.Readings(value) {
			if searches[words] == nil && !c.IsBlank(words) && !resolve.IsID(words) {
				searches[words] = &nameSearch{kind: c.Dimension, words: words}
				batch = append(batch, searches[words])
			}
		}
	}
	if len(batch) > mostSearches {
		return resolve.Filter{}, usagef("where looks up at most %d names; give more as in \"id 12, id 34\"", mostSearches-1)
	}
	marked := l.askMarked(c)
	if err := l.search(ctx, batch); err != nil {
		return resolve.Filter{}, err
	}
	isName := func(words string) bool {
		return searches[words] != nil && resolve.IsName(resolve.Rank(words, searches[words].records))
	}
	return c.Filter(isName, func(words string) (resolve.Value, error) {
		s := searches[words]
		if s == nil {
			return marked.pick(words)
		}
		if s.read.err != nil {
			return resolve.Value{}, fmt.Errorf("%w; give the %s by its internal id, as in \"id 12\"", s.read.err, c.Dimension)
		}
		return resolve.Pick(c.Dimension, words, resolve.Rank(words, s.records), s.isCut)
	})
}

// markedIDs are the values of a condition that are written as ids. One query names them all.
type markedIDs struct{ nameSearch }

func (l *Ledger) askMarked(c resolve.Condition) *markedIDs {
	var ids []string
	for _, value := range c.Values {
		for _, words := range resolve.Readings(value) {
			if resolve.IsID(words) {
				ids = append(ids, resolve.SearchFor(words).ID)
			}
		}
	}
	marked := &markedIDs{nameSearch{kind: c.Dimension}}
	if ids != nil {
		q := marked.query(false)
		q.keys, q.where, q.first, q.sortBy = q.keys[:len(q.keys)-1], []string{oneOf("n.id", ids)}, 0, "n.id"
		marked.read = l.ask(q)
	}
	return marked
}

// pick takes an id on trust if the role cannot read its table.
func (m *markedIDs) pick(words string) (resolve.Value, error) {
	id := resolve.SearchFor(words).ID
	switch {
	case isRefused(m.read.err):
		return resolve.Value{Name: "id " + id, IDs: []string{id}}, nil
	case m.read.err != nil:
		return resolve.Value{}, m.read.err
	case m.records == nil:
		m.decode()
	}
	return resolve.Pick(m.kind, words, resolve.Rank(words, m.records), false)
}
