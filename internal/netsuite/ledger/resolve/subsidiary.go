package resolve

import (
	"cmp"
	"slices"
	"strings"

	"nsx/internal/netsuite/catalog"
)

// Company is one subsidiary, or a parent with all below it. Without OneWorld it is the zero value.
type Company struct {
	Name string
	// Subsidiary is the one, or the parent.
	Subsidiary   catalog.Subsidiary
	Consolidated bool
	Members      catalog.Tree
	// MembersUnknown is set if the role cannot read who is below the parent. Members then has all that it sees.
	MembersUnknown bool
	// Views are the ids under which reports offer it consolidated, and View is the first.
	View  string
	Views []string
	Notes []string
}

// group reads words for subsidiaries.
type group struct {
	tree catalog.Tree
	directory[catalog.Subsidiary]
}

func groupOf(tree catalog.Tree) group {
	return group{tree, directory[catalog.Subsidiary]{
		noun:  "subsidiary",
		items: filter(tree, func(s catalog.Subsidiary) bool { return s.Kind != catalog.Consolidated }),
		id:    func(s catalog.Subsidiary) string { return s.ID },
		names: func(s catalog.Subsidiary) []string { return []string{catalog.LastLevel(s.Name), s.Name} },
		choice: func(s catalog.Subsidiary) Choice {
			if s.Currency == "" {
				return Choice{s.ID, catalog.LastLevel(s.Name)}
			}
			return Choice{s.ID, catalog.LastLevel(s.Name) + " (" + s.Currency + ")"}
		},
	}}
}

// Subsidiary returns the company that words name. A name means that company alone, and no words the whole group.
func Subsidiary(tree catalog.Tree, words string) (Company, error) {
	if err := checkLength("subsidiary", words); err != nil {
		return Company{}, err
	}
	g := groupOf(tree)
	words = strings.TrimSpace(words)
	isWhole := isOneOf(words, "|consolidated|consol|all|all subsidiaries|all companies|all entities|total|whole group|the whole group|consolidated group|group consolidated")
	id, isMarked := cutID(words)
	if !isMarked {
		id = words
	}
	switch view, isID := tree.Find(id); {
	case len(g.items) == 0 && (isWhole || id == "1" || id == "-1"):
		return Company{}, nil
	case len(g.items) == 0:
		return Company{}, refusef("this account has no subsidiaries, so there is no %s", quote(words)).hinting("Leave the subsidiary out")
	case isWhole:
		return g.whole()
	case isID && view.Kind == catalog.Consolidated:
		return g.ofView(view), nil
	case isID:
		return g.alone(view), nil
	case id == "-1":
		return g.whole()
	}
	if named := g.named(words); named != nil {
		found, err := g.only(words, named)
		return g.alone(found), err
	}
	return g.qualified(words)
}

// qualified reads a part of a name, with words such as "consolidated" or "only" around it.
func (g group) qualified(words string) (Company, error) {
	spaced := strings.Join(strings.Fields(strings.NewReplacer("(", " ", ")", " ", ",", " ").Replace(words)), " ")
	name, isBefore := cutPrefix(spaced, "consolidated:", "consolidated ")
	name, isAfter := cutSuffix(name, " consolidated", ":consolidated", " consol", " and subsidiaries", " and its subsidiaries", " and children", " and below", " with children", " with subsidiaries")
	if isBefore || isAfter {
		parent, _, err := g.one(strings.TrimSpace(name))
		// The name that all companies share stands for the group.
		if err != nil && len(g.mentioning(name)) == len(g.items) {
			return g.whole()
		}
		return g.consolidated(parent), err
	}
	name, isAlone := cutSuffix(spaced, " only", " alone", " standalone", " stand-alone", " unconsolidated")
	if !isAlone {
		name = words
	}
	if rest, ok := cutSuffix(" "+name, " group"); ok && !isAlone {
		return g.calledGroup(words, strings.TrimSpace(rest))
	}
	found, notes, err := g.one(name)
	company := g.alone(found)
	company.Notes = notes
	return company, err
}

// calledGroup reads "UK group" as consolidated, unless a company has "Group" in its name.
func (g group) calledGroup(words, rest string) (Company, error) {
	company, err := Subsidiary(g.tree, strings.TrimSpace(strings.TrimPrefix(rest, "the")+" consolidated"))
	rivals := g.mentioning(strings.TrimPrefix(words, "the "))
	switch {
	case rivals == nil:
		return company, err
	case err != nil || !company.Consolidated:
		found, err := g.only(words, rivals)
		return g.alone(found), err
	}
	whole := Choice{company.Subsidiary.ID + " consolidated", company.Name}
	return Company{}, ambiguous("subsidiary", words, append([]Choice{whole}, g.choices(rivals)...)...)
}

// one finds a single subsidiary by its id, its name, a part of that, or its country.
func (g group) one(words string) (found catalog.Subsidiary, notes []string, err error) {
	matches := g.matches(words)
	if matches == nil {
		words, _ = cutPrefix(words, "the ", "subsidiary ")
		words, _ = cutSuffix(words, " company", " subsidiary", " entity")
		matches = g.matches(words)
	}
	if matches == nil && isOneOf(words, "parent|root|top") {
		matches = g.roots()
	}
	if matches == nil {
		matches, notes = g.inCountry(words)
	}
	// "UK" does not mean "UK Eliminations".
	if trading := filter(matches, func(s catalog.Subsidiary) bool { return s.Kind != catalog.Elimination }); len(trading) == 1 {
		matches = trading
	}
	if matches == nil {
		return found, nil, g.unknown(words).hinting(`Name one company, or ask for "consolidated", which by and where can split`)
	}
	found, err = g.only(words, matches)
	return found, notes, err
}

func (g group) roots() []catalog.Subsidiary {
	return filter(g.items, func(s catalog.Subsidiary) bool { return g.withID(s.Parent) == nil })
}

func (g group) knowsParents() bool {
	return len(g.items) == 1 || slices.ContainsFunc(g.items, func(s catalog.Subsidiary) bool { return s.Parent != "" })
}

func (g group) whole() (Company, error) {
	roots := g.roots()
	if len(roots) == 1 {
		return g.consolidated(roots[0]), nil
	}
	views := filter(g.tree, func(s catalog.Subsidiary) bool { return s.Kind == catalog.Consolidated })
	if len(views) == 1 {
		return g.ofView(views[0]), nil
	}
	failure := refusef("this role does not see one parent of all subsidiaries")
	failure.Choices = g.choices(slices.Concat(views, roots))
	return Company{}, failure
}

func (group) alone(s catalog.Subsidiary) Company {
	return Company{Name: cmp.Or(catalog.LastLevel(s.Name), "subsidiary "+s.ID), Subsidiary: s, Members: catalog.Tree{s}}
}

func (g group) consolidated(parent catalog.Subsidiary) Company {
	company := g.alone(parent)
	if g.knowsParents() {
		company.Members = g.tree.Under(parent.ID)
	} else {
		company.Members, company.MembersUnknown = g.items, true
	}
	if len(company.Members) < 2 {
		return g.alone(parent)
	}
	company.Name += " (Consolidated)"
	company.Consolidated = true
	for _, view := range g.tree.ViewsOf(parent.ID) {
		company.View = cmp.Or(company.View, view.ID)
		company.Views = append(company.Views, view.ID)
	}
	return company
}

func (g group) ofView(view catalog.Subsidiary) Company {
	company := Company{Name: view.Name, Subsidiary: view, Consolidated: true, Members: g.items, MembersUnknown: true}
	if parent, ok := g.tree.Find(view.Consolidates); ok {
		company = g.consolidated(parent)
	}
	if company.Consolidated {
		company.View, company.Views = view.ID, []string{view.ID}
	}
	return company
}
