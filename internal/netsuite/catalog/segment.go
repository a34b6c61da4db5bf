package catalog

import (
	"cmp"
	"context"
)

// Segment is a department, a class or a location.
type Segment struct {
	ID string
	// Name is its own, and FullName has its parents' before it: "Sales : EMEA".
	Name, FullName string
	Parent         string
	Inactive       bool
}

// Segments are the departments, the classes or the locations.
type Segments struct {
	List
	All []Segment
}

// Segments returns what is cached of Departments, Classes or Locations.
func (c Cache) Segments(ctx context.Context, section Section) (Segments, error) {
	list, err := c.Load(ctx, section)
	segments := Segments{List: list}
	for _, entry := range list.Entries() {
		segments.All = append(segments.All, SegmentOf(entry))
	}
	return segments, err
}

// SegmentOf reads an entry of Departments, Classes or Locations.
func SegmentOf(entry Entry) Segment {
	return Segment{
		ID: entry.ID, Name: entry.Name, FullName: cmp.Or(entry.attribute("fullname"), entry.Name),
		Parent: entry.attribute("parent"), Inactive: entry.Is(Inactive),
	}
}

// ByID returns the segment with an internal id.
func (s Segments) ByID(id string) (Segment, bool) {
	entry, ok := s.Find(id)
	return SegmentOf(entry), ok
}

// Under returns a segment and all below it.
func (s Segments) Under(id string) []Segment {
	return subtree(s.All, id, func(s Segment) (string, string) { return s.ID, s.Parent })
}

func parseSegments(rows []row) ([]Entry, error) {
	var entries []Entry
	for _, row := range rows {
		entries = append(entries, row.entry(row.text("own_name"), []Flag{Inactive}, "fullname", "parent"))
	}
	return entries, nil
}
