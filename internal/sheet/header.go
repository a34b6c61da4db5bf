package sheet

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nsx/internal/table"
)

// headerSearchRows is how far down a file its header may be.
const headerSearchRows = 100

// valueWidth is the room that a message gives to a value from the file.
const valueWidth = 40

// body is a file's table: names, and the rows of data under them.
type body struct {
	// names has an entry for every column of the file; "" marks one that is not used.
	names []string
	rows  []row
	// header is the first row of names, and above what came before it.
	header row
	above  []row
	// titles has the title of each row's section, by the row's number, where sections have them.
	titles    map[int]string
	delimited bool
	// hasBalances is set once rows have been left out as balances.
	hasBalances   bool
	notes, doubts []string
}

func findBody(found grid, options Options) (body, error) {
	var sections []section
	if !options.NoHeader && options.HeaderRow == 0 {
		sections = findSections(found.rows)
	}
	if len(sections) > 1 {
		return joinSections(found, sections)
	}
	at, err := headerIndex(found.rows, options)
	// Details of the account may be as wide as the table, but no movements stand under them.
	if len(sections) == 1 && (err != nil || at != sections[0].header-1) && !slices.ContainsFunc(found.rows[max(at, 0):max(sections[0].header, at, 0)], row.isMovement) {
		at, err = sections[0].header, nil
	}
	if err != nil {
		return body{}, err
	}
	return bodyUnder(found, at, options)
}

// bodyUnder takes the rows after the header, whose place is -1 if there is none.
func bodyUnder(found grid, at int, options Options) (body, error) {
	b := body{rows: found.rows[at+1:], notes: found.notes, delimited: found.delimited}
	if at >= 0 {
		b.header, b.above = found.rows[at], found.rows[:at]
		b.rows = slices.DeleteFunc(b.rows, func(r row) bool { return slices.Equal(r.cells, b.header.cells) || r.isRule() })
	}
	if at > 0 {
		b.notef("The header is row %d; what is above it is left out.", b.header.number)
	}
	isLost := func(r row) bool { return r.filled() >= b.header.filled() && r.isMovement() }
	if lost := slices.IndexFunc(b.above, isLost); lost >= 0 && options.HeaderRow == 0 {
		b.doubtf("Row %d, above the header, has a date and an amount, and is left out.", b.above[lost].number)
	}
	if err := b.dropUnitsRow(b.header, options); err != nil {
		return body{}, err
	}
	b.dropFooter(b.header)
	err := b.name(b.header, found.delimited && at >= 0)
	return b, err
}

// doubtf says what the reader must be told for as long as the table lives.
func (b *body) doubtf(format string, args ...any) {
	b.doubts = append(b.doubts, fmt.Sprintf(format, args...))
}

func (b *body) notef(format string, args ...any) {
	b.notes = append(b.notes, fmt.Sprintf(format, args...))
}

// headerIndex returns the header's place among the rows, or -1 for none.
func headerIndex(rows []row, options Options) (int, error) {
	if options.NoHeader {
		return -1, nil
	}
	if options.HeaderRow > 0 {
		at := slices.IndexFunc(rows, func(r row) bool { return r.number == options.HeaderRow })
		if at < 0 {
			return 0, fmt.Errorf("row %d is empty; give --header-row the row with the column names", options.HeaderRow)
		}
		return at, nil
	}
	rows = rows[:min(len(rows), headerSearchRows)]
	widest := 0
	for _, r := range rows {
		widest = max(widest, r.filled())
	}
	isWide := func(r row) bool { return 2*r.filled() > widest }
	first := slices.IndexFunc(rows, isWide)
	if at := lastHeading(rows, first, isWide); at >= 0 {
		return at, nil
	}
	if first+1 < len(rows) && headsPeriods(rows[first], rows[first+1]) {
		return first, nil
	}
	return 0, fmt.Errorf("row %d holds values, not column names; point to the names with --header-row, or use --no-header", rows[first].number)
}

// lastHeading finds the row of names. Titles and export details come before it:
// they are narrower, or an empty row parts them from it.
func lastHeading(rows []row, first int, isWide func(row) bool) int {
	heading, names := -1, 0
	const longestPreamble = 20
	for i := first; i < min(len(rows), first+longestPreamble); i++ {
		r := rows[i]
		afterGap := i > first && r.number > rows[i-1].number+1
		// In a table that is all text, a row after an empty one is only more data.
		leadsValues := i+1 < len(rows) && !rows[i+1].allLabels()
		switch {
		case !isWide(r) || !r.allLabels():
			if heading >= 0 && r.filled() >= names && !isPair(r) {
				return heading
			}
		case i == first, leadsValues && (r.distinct() > names || afterGap && r.distinct() == names):
			heading = i
		}
		names = max(names, r.distinct())
	}
	return heading
}

// isPair reports whether a row may be a detail such as "Account, 12345".
func isPair(r row) bool { return r.filled() <= 2 && !isValue(r.at(0)) }

// headsPeriods reports whether a row names columns by years or dates, as a budget does.
func headsPeriods(header, next row) bool {
	for i, c := range header.cells {
		year, err := strconv.Atoi(c.text)
		isYear := err == nil && year >= 1990 && year <= 2100
		if isValue(c) && (i == 0 || !isYear && !isDate(c.text) || isDate(next.at(i).text)) {
			return false
		}
	}
	return true
}

// dropUnitsRow leaves out a second row of labels over columns of values.
func (b *body) dropUnitsRow(header row, options Options) error {
	if len(b.rows) < 2 || options.NoHeader || !b.rows[0].allLabels() {
		return nil
	}
	second, overValues, values := b.rows[0], 0, 0
	looksLikeUnits := true
	for i := range header.cells {
		if text := second.at(i).text; isValue(b.rows[1].at(i)) {
			values++
			if text != "" && !isPlaceholder(text) {
				overValues++
				looksLikeUnits = looksLikeUnits && (isCurrency(text) || strings.ContainsAny(text[:1], "([%"))
			}
		}
	}
	switch {
	case overValues > 0 && looksLikeUnits:
		b.rows = b.rows[1:]
		b.notef("Row %d gives units and is left out.", second.number)
	case overValues > 0 && overValues == values && second.filled() >= header.filled() && options.HeaderRow == 0:
		return fmt.Errorf("rows %d and %d both look like column names; pick one with --header-row", header.number, second.number)
	}
	return nil
}

// dropFooter leaves out closing lines of prose, such as "End of statement".
func (b *body) dropFooter(header row) {
	end := len(b.rows)
	for end > 1 && b.rows[end-1].filled() == 1 && b.rows[end-1].at(0).text != "" && b.rows[end-1].allLabels() && !balanceLabel(b.rows[end-1]).IsPlain {
		end--
	}
	if end == len(b.rows) || header.filled() < 2 {
		return
	}
	// Under a column of text, a lone label may be a row whose other cells are blank.
	if last := b.rows[end-1]; isValue(last.at(0)) || b.rows[end].number > last.number+1 {
		b.notef("The text from row %d on, %s, is left out.", b.rows[end].number, table.Quote(b.rows[end].at(0).text, valueWidth))
		b.rows = b.rows[:end]
	}
}

// name names every column that has a name or a value.
func (b *body) name(header row, widthIsFixed bool) error {
	for _, c := range header.cells {
		b.names = append(b.names, strings.Join(strings.Fields(c.text), " "))
	}
	for _, r := range b.rows {
		for i, c := range r.cells {
			if c.text == "" || i < len(b.names) && b.names[i] != "" {
				continue
			}
			if widthIsFixed && i >= header.width {
				return fmt.Errorf("row %d has %d cells but the header, row %d, has %d; put quotes round a value that holds the separator, or use --delimiter or --header-row",
					r.number, r.width, header.number, header.width)
			}
			b.names = append(b.names, make([]string, max(i+1-len(b.names), 0))...)
			b.names[i] = fmt.Sprint("column ", i+1)
		}
	}
	return nil
}

func (r row) filled() (count int) {
	for _, c := range r.cells {
		if c.text != "" {
			count++
		}
	}
	return count
}

func (r row) distinct() int {
	seen := map[string]bool{"": true}
	for _, c := range r.cells {
		seen[c.text] = true
	}
	return len(seen) - 1
}

func (r row) allLabels() bool { return !slices.ContainsFunc(r.cells, isValue) }

func isValue(c cell) bool {
	_, isAmount := parseAmount(c)
	return isAmount || isDate(c.text) || c.text != "" && strings.Trim(c.text, "0123456789") == ""
}
