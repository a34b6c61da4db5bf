package reading

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

// mostNamed is how many records a clause names before it only counts them.
const mostNamed = 3

func list(names []string, plural string) string {
	if len(names) > mostNamed {
		return strconv.Itoa(len(names)) + " " + plural
	}
	return strings.Join(names, ", ")
}

// titles names one or two records, or gives "".
func titles(pick lineage.Pick) string {
	if !pick.Sure || len(pick.Records) > 2 {
		return ""
	}
	names := pick.Values(model.Title)
	for i := range names {
		names[i] = name(names[i])
	}
	return strings.Join(names, ", ")
}

// leftOut names the few records that a pick lacks, by a column, or gives "".
func leftOut(pick lineage.Pick, column string) string {
	kept := model.Names(pick.Values(column))
	lost := slices.DeleteFunc(lineage.Pick{Records: pick.All}.Values(column), kept.Has)
	if len(lost) > mostNamed {
		return ""
	}
	return table.Line(strings.Join(lost, ", "), 2*nameWidth)
}

// sayPicked names the records of a list that conditions keep to.
func (s *subject) sayPicked(list, opening string) {
	pick := s.Rows.Pick(s.Origin, list)
	if !pick.Tested || pick.Sure && len(pick.Records) == len(pick.All) {
		return
	}
	parents := pick.WithoutChildren()
	if names := titles(pick); names != "" {
		s.say(scope, opening+names+choose(list == model.Subsidiaries && len(parents) > 0, " alone, not consolidated", " only"))
	} else if lost := leftOut(pick, model.Title); lost != "" {
		s.say(scope, opening+lost+" left out")
	} else {
		s.say(scope, "filtered by "+list)
	}
	if len(parents) > 0 && pick.Sure && list != model.Subsidiaries {
		s.say(caveat, "children of "+name(model.ValueOf(parents[0], model.Title))+" left out")
	}
}

func (s *subject) saySubsidiaries() {
	pick := s.Rows.Pick(s.Origin, model.Subsidiaries)
	if len(pick.All) == 1 {
		return
	}
	s.sayPicked(model.Subsidiaries, "")
	hasElimination := func(records []model.Record) bool {
		return slices.Contains(lineage.Pick{Records: records}.Values("iselimination"), "T")
	}
	if !pick.Tested && len(pick.All) > 1 && s.Model().Kind != model.Entity && !s.isGroupedBy("subsidiary") && len(s.Evidence[model.Subsidiary].Keys) == 0 {
		s.say(detail, "all subsidiaries"+choose(hasElimination(pick.All) && !s.IsPosting(), ", intercompany too", ""))
	}
	if s.IsPosting() && len(pick.Records) > 1 && hasElimination(pick.All) && !hasElimination(pick.Records) {
		s.say(caveat, "intercompany not eliminated")
	}
}

// sayVersion names a book other than the primary, and the budget's category where there are several.
func (s *subject) sayVersion() {
	if s.Needs(model.Book) {
		switch pick := s.Rows.Pick(s.Origin, model.Books); {
		case !pick.Narrowed() || slices.Equal(pick.Values("isprimary"), []string{"T"}):
		case slices.Equal(pick.Values("isadjustmentonly"), []string{"T"}):
			s.say(caveat, "adjustment-only book, without its base book")
		default:
			s.say(caveat, cmp.Or(titles(pick), "several books")+choose(len(pick.Records) == 1, ", not the primary book", " together"))
		}
	}
	if s.Needs(model.Category) {
		s.sayPicked(model.Categories, "budget category ")
	}
}

// sayLostRows names the rows that a join or a test drops without saying so.
func (s *subject) sayLostRows() {
	for _, segment := range [...]string{model.Departments, model.Classes, model.Locations} {
		s.sayPicked(segment, segment+" ")
	}
	for _, rel := range s.Rows.Tables {
		if rel.Block != s.Relation.Block || rel == s.Relation || rel.LeftJoin != nil {
			continue
		}
		lookup := s.Rows.LookupOf(rel)
		if noun := choose(model.Find(rel.Table).Kind == model.Entity, rel.Table, lookup.By.Name); lookup.Optional && lookup.By.Relation.LeftJoin == nil {
			s.say(caveat, choose(lookup.By.Table() == model.Lines, "lines", "rows")+" with no "+noun+" left out")
		}
	}
	for _, other := range s.Rows.Unmatched(s.Origin) {
		s.say(caveat, "join drops rows with no match in "+cmp.Or(name(other.Alias.Text), "a subquery"))
	}
	for _, filter := range s.Rows.Filters(s.Origin, func(f suiteql.Field) bool { return f.Relation != nil && s.Rows.IsOptional(f) }) {
		if c := lineage.KeepsNull(lineage.Excluded(filter.X)); c != nil && !filter.Failed {
			s.say(caveat, "rows with NULL "+name(c.Name.Name)+" left out")
		}
	}
}
