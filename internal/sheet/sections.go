package sheet

import (
	"fmt"
	"slices"
	"strings"

	"nsx/internal/sheet/bank"
	"nsx/internal/table"
)

// sectionColumn is added to hold the title that each row stood under.
const sectionColumn = "Section"

// section is a row of names over dated amounts. A statement may have several, with different columns.
type section struct {
	// title, header and end are places among the file's rows. Without a title, that is the header's.
	title, header, end int
	movements          int
	// names and amounts are in lower case. The latter are the columns that held the first row's amounts.
	names, amounts []string
}

// isMovement reports whether a row has a date and an amount, and is no balance.
func (r row) isMovement() bool {
	return slices.ContainsFunc(r.cells, isDay) && slices.ContainsFunc(r.cells, isFigure) &&
		!slices.ContainsFunc(r.cells, func(c cell) bool { return bank.ReadLabel(c.text).IsPlain })
}

func isFigure(c cell) bool {
	_, ok := parseAmount(c)
	return ok && !isDay(c)
}

// sectionUnder reports whether a row of labels names both a date and an amount of a movement.
func sectionUnder(header, movement row) (s section, ok bool) {
	namesDate := false
	for i, c := range header.cells {
		if c.text == "" {
			continue
		}
		if isPlaceholder(c.text) {
			return s, false
		}
		s.names = append(s.names, strings.ToLower(c.text))
		namesDate = namesDate || isDay(movement.at(i))
		if isFigure(movement.at(i)) {
			s.amounts = append(s.amounts, strings.ToLower(c.text))
		}
	}
	return s, namesDate && s.amounts != nil
}

func findSections(rows []row) (sections []section) {
	labels := -1
	for i, r := range rows {
		if r.filled() > 1 && r.allLabels() {
			// Under a header, a narrower row of labels gives units or a title.
			if labels < 0 || labels < i-1 || r.filled() >= rows[labels].filled() {
				labels = i
			}
			continue
		}
		if labels < 0 || !r.isMovement() {
			continue
		}
		if s, ok := sectionUnder(rows[labels], r); ok {
			s.title, s.header = labels, labels
			if labels > 0 && rows[labels-1].distinct() == 1 && rows[labels-1].at(0).text != "" && rows[labels-1].allLabels() {
				s.title--
			}
			// Without a gap, a title or familiar names, it is a row whose date and amount are words.
			isApart := s.title < s.header || labels == 0 || rows[labels].number > rows[labels-1].number+1
			if len(sections) == 0 || isApart || shared(s.names, sections[len(sections)-1].names) > 0 {
				sections = append(sections, s)
			}
		}
		labels = -1
	}
	for i := range sections {
		s := &sections[i]
		s.end = len(rows)
		if i+1 < len(sections) {
			s.end = sections[i+1].title
		}
		for _, r := range rows[s.header+1 : min(s.end, s.header+headerSearchRows)] {
			if r.isMovement() {
				s.movements++
			}
		}
	}
	return sections
}

func shared(a, b []string) (count int) {
	for _, name := range a {
		if slices.Contains(b, name) {
			count++
		}
	}
	return count
}

// isPartOf tells more movements from a summary of the account, which has one row and other columns.
func (s section) isPartOf(main section) bool {
	common := shared(s.names, main.names)
	return s.movements > 1 || common > 0 && (2*common > len(s.names) || shared(s.amounts, main.amounts) > 0 && common > 1)
}

// joinSections reads the sections as one table, whose columns are those of all of them.
func joinSections(found grid, sections []section) (body, error) {
	main := slices.MaxFunc(sections, func(a, b section) int {
		return (a.movements-b.movements)*table.MaxColumns + len(a.names) - len(b.names)
	})
	joined := body{notes: found.notes, delimited: found.delimited}
	var titles, headers []string
	var parts []body
	for _, s := range sections {
		header := found.rows[s.header]
		if s.header != main.header && !s.isPartOf(main) {
			if parts != nil {
				joined.doubtf("The table from row %d on has other columns, and is left out; --header-row %[1]d reads it.", header.number)
			}
			continue
		}
		part, err := bodyUnder(grid{rows: found.rows[s.header:s.end], delimited: found.delimited}, 0, Options{})
		if err != nil {
			return body{}, err
		}
		if parts == nil {
			joined.header, joined.above = header, found.rows[:s.header]
		}
		if shared(s.amounts, main.names) == 0 {
			joined.doubts = table.AppendNew(joined.doubts, "The sections of the file name their amounts differently, so no one column has them all.")
		}
		if s.title < s.header {
			titles = append(titles, found.rows[s.title].at(0).text)
		}
		parts, headers = append(parts, part), append(headers, fmt.Sprint(header.number))
	}
	if err := joined.take(parts); err != nil {
		return body{}, err
	}
	const listed = 10
	if len(parts) > 1 && slices.ContainsFunc(parts, func(part body) bool { return !slices.Equal(part.names, parts[0].names) }) {
		joined.notef("The sections under the headers in row %s are read as one table.", table.List(headers, listed))
	}
	if len(joined.above) > 0 {
		joined.notef("The header is row %d; what is above it is left out.", joined.header.number)
	}
	if len(titles) == len(parts) && slices.ContainsFunc(titles, func(title string) bool { return title != titles[0] }) {
		joined.addTitles(parts, titles)
	}
	return joined, nil
}

// take adds the rows of the parts, with each cell under its name.
func (b *body) take(parts []body) error {
	type key struct {
		name string
		use  int
	}
	places := map[key]int{}
	var merged grid
	for _, part := range parts {
		uses, placeOf := map[string]int{}, make([]int, len(part.names))
		for i, name := range part.names {
			lower := strings.ToLower(name)
			uses[lower]++
			place, known := places[key{lower, uses[lower]}]
			if !known {
				place = len(b.names)
				places[key{lower, uses[lower]}] = place
				b.names = append(b.names, name)
			}
			placeOf[i] = place
		}
		for _, r := range part.rows {
			moved := row{number: r.number, width: b.header.width}
			for i, c := range r.cells {
				moved.set(placeOf[i], c)
			}
			if err := merged.add(moved); err != nil {
				return err
			}
		}
		b.notes = append(b.notes, part.notes...)
	}
	b.rows = merged.rows
	return nil
}

func (b *body) addTitles(parts []body, titles []string) {
	b.titles = map[int]string{}
	for i, part := range parts {
		for _, r := range part.rows {
			b.titles[r.number] = titles[i]
		}
	}
}
