package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
)

// SubsidiaryKind tells the entities that trade from those that only report.
type SubsidiaryKind string

// A consolidated view has a negative id, and no postings of its own.
const (
	Operating    SubsidiaryKind = "subsidiary"
	Elimination  SubsidiaryKind = "elimination"
	Consolidated SubsidiaryKind = "consolidated"
)

// Subsidiary is a subsidiary or a consolidated view of several.
type Subsidiary struct {
	ID, Name string
	Kind     SubsidiaryKind
	// KindBasis is Inferred if only the name says whether it is an elimination subsidiary.
	KindBasis Basis
	// Currency is the base currency as the account names it, which need not be an ISO code.
	Currency      string
	CurrencyBasis Basis
	// CurrencyID and Parent are "" if the role cannot read the subsidiary table.
	CurrencyID string
	Parent     string
	// Consolidates is the id of the subsidiary that a consolidated view is named after, or "".
	Consolidates string
	// Country is an ISO code such as GB, or "".
	Country  string
	Inactive bool
}

// Tree is the subsidiaries and their consolidated views. Without OneWorld it is empty.
type Tree []Subsidiary

// Subsidiaries returns those that the connector lists, then any others that the subsidiary table has.
func (c Cache) Subsidiaries(ctx context.Context) (Tree, error) {
	listed, err := c.Load(ctx, Subsidiaries)
	if err != nil {
		return nil, err
	}
	bases, err := c.Load(ctx, BaseCurrencies)
	details := bases.byID()
	var tree Tree
	for _, entry := range listed.Entries() {
		tree = append(tree, subsidiaryOf(entry.ID, entry.Name, details[entry.ID]))
		delete(details, entry.ID)
	}
	for _, detail := range bases.Entries() {
		_, unlisted := details[detail.ID]
		// Without OneWorld, lines may still name a subsidiary 1.
		if name := detail.attribute("name"); unlisted && (name != "" || listed.Count == 0 && bases.Count > 1) {
			tree = append(tree, subsidiaryOf(detail.ID, name, detail))
		}
	}
	tree.linkViews()
	return tree, err
}

func subsidiaryOf(id, name string, detail Entry) Subsidiary {
	s := Subsidiary{
		ID: id, Name: name, Kind: Operating, KindBasis: Known, Parent: detail.Detail, Inactive: detail.Is(Inactive),
		Currency: detail.Name, CurrencyID: detail.attribute("currency"), CurrencyBasis: Known, Country: detail.attribute("country"),
	}
	switch {
	case strings.HasPrefix(id, "-"):
		s.Kind = Consolidated
	case detail.Is(elimination):
		s.Kind = Elimination
	case detail.IsNot(elimination):
	case namesElimination(name):
		s.Kind, s.KindBasis = Elimination, Inferred
	default:
		s.KindBasis = Inferred
	}
	if s.Currency == "" {
		s.CurrencyBasis = Unknown
	} else if detail.Is(inferred) {
		s.CurrencyBasis = Inferred
	}
	return s
}

// linkViews gives each view the currency of the subsidiary that it is named after.
func (t Tree) linkViews() {
	byName := map[string]Subsidiary{}
	for _, s := range t {
		if s.Kind != Consolidated {
			byName[LastLevel(s.Name)] = s
			byName[s.Name] = s
		}
	}
	for i, view := range t {
		name := strings.TrimSuffix(view.Name, " (Consolidated)")
		parent := cmp.Or(byName[name], byName[LastLevel(name)])
		if view.Kind != Consolidated || parent.ID == "" {
			continue
		}
		t[i].Consolidates = parent.ID
		if parent.Currency != "" {
			t[i].Currency, t[i].CurrencyID, t[i].CurrencyBasis = parent.Currency, parent.CurrencyID, Inferred
		}
	}
}

// namesElimination reports whether a name is that of an elimination subsidiary.
// "Elim - Group" and "EMEA Eliminations" are; "Pest Elimination Services Ltd",
// where the word describes a trade, is not.
func namesElimination(name string) bool {
	// In "Acme Elimination - Americas", what follows the dash describes no trade.
	for phrase := range strings.FieldsFuncSeq(strings.ToLower(LastLevel(name)), func(r rune) bool { return strings.ContainsRune("-–(,", r) }) {
		words := wordsOf(phrase)
		for at, word := range words {
			word = strings.TrimLeft(word, "xz") // such prefixes sort it last
			rest := slices.DeleteFunc(slices.Clone(words[at+1:]), isEntityWord)
			standsAlone := len(rest) == 0 || at == 0 && !slices.Contains(rest, "services")
			if word == "elimination" && standsAlone || slices.Contains([]string{"elim", "elims", "eliminations"}, word) {
				return true
			}
		}
	}
	return false
}

// isEntityWord reports whether a word says nothing of a trade. Short ones are regions, currencies and legal forms.
func isEntityWord(word string) bool {
	const longestCode = 4
	return len(word) <= longestCode || slices.Contains([]string{"subsidiary", "entity", "company", "group", "limited"}, word)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Find returns the subsidiary or view with an id.
func (t Tree) Find(id string) (Subsidiary, bool) {
	at := slices.IndexFunc(t, func(s Subsidiary) bool { return s.ID == id })
	if at < 0 {
		return Subsidiary{}, false
	}
	return t[at], true
}

// Under returns a subsidiary and all below it, elimination and inactive ones too: what its consolidated figure sums.
func (t Tree) Under(id string) Tree {
	return subtree(t, id, func(s Subsidiary) (string, string) { return s.ID, s.Parent })
}

// ViewsOf returns the consolidated views of a parent. There can be several.
func (t Tree) ViewsOf(id string) Tree {
	return slices.DeleteFunc(slices.Clone(t), func(s Subsidiary) bool { return s.Kind != Consolidated || s.Consolidates != id })
}

// parseBaseCurrencies gives an entry for each subsidiary, named after its currency.
func parseBaseCurrencies(rows []row) ([]Entry, error) {
	var entries []Entry
	for _, row := range rows {
		entry := row.entry(row["currency_name"].Str, []Flag{elimination, Inactive}, "name", "currency", "country")
		entry.Detail = row.text("parent")
		entries = append(entries, entry)
	}
	return entries, nil
}

// inferBaseCurrencies takes the currency that a subsidiary posts in at a rate
// of 1. A stray document at par is outvoted; a close vote leaves it unknown.
func inferBaseCurrencies(rows []row) ([]Entry, error) {
	const leastPercent = 95
	lines := map[string]int64{}
	for _, row := range rows {
		if !row["line_count"].Exists() {
			return nil, errShape
		}
		lines[row.text("subsidiary")] += row["line_count"].Int()
	}
	var entries []Entry
	for _, row := range rows {
		id := row.text("subsidiary")
		if id != "" && row["line_count"].Int()*100 >= lines[id]*leastPercent {
			entry := Entry{ID: id, Name: row["currency_name"].Str}
			entry.set(inferred, true)
			entries = append(entries, entry)
		}
	}
	return entries, nil
}
