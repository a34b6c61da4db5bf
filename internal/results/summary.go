package results

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"nsx/internal/advice"
	"nsx/internal/table"
)

// Summary is a saved table as an agent is told of it.
type Summary struct {
	Result Result
	// Table holds only the latest page's rows if the result's join is deferred.
	Table *table.Table
	// Outline, if set, tells more than statistics and first rows would, and takes their place.
	// It marks the rows that the table's scoped doubts are about.
	Outline *table.Table
	// Legend, if set, tells how to read the columns.
	Legend string
	// Reading, if set, is the line that says what the table's totals measure.
	Reading string
	// IsTop is set if the table is partial only because its query asked for the first rows of a ranking.
	IsTop bool
	// Said are the table's doubts that the agent was told before the call.
	Said []string
	// Warned are the hazards among them.
	Warned  []table.Hazard
	Wording advice.Wording
}

const (
	// summaryRoom leaves space under 1,500 characters for the words on a next page.
	summaryRoom = 1350
	outlineRoom = 2600
	// leastRoom is kept for columns and rows, however much else there is to say.
	leastRoom = 400
	// warningWidth and the counts after it bound what a wide or hostile table can make nsx say.
	warningWidth = 320
	mostWarnings = 4
	mostRefusals = 3
)

func (s Summary) size() string {
	return table.Count(s.Result.Rows, "row") + " × " + table.Count(s.Result.Columns, "col")
}

// savedAs opens a summary. It names a file only if the reader can open it.
func savedAs(size string, result Result) string {
	if result.File == "" {
		return fmt.Sprintf("[nsx] %s saved (id %s)\n", size, result.ID)
	}
	return fmt.Sprintf("[nsx] %s saved → %s (id %s)\n", size, result.File, result.ID)
}

// ForCommand returns what stands in for a result that an operation is to read.
func (s Summary) ForCommand() string {
	text := fmt.Sprintf("%s saved (id %s) for the command that asked for this call.", table.Count(s.Result.Rows, "row"), s.Result.ID)
	if s.Result.Completeness == table.Partial {
		text += " That id is partial."
	}
	return text
}

// Line returns the one line that goes beside a result small enough to stay inline.
func (s Summary) Line() string {
	parts := []string{fmt.Sprintf("%s saved (id %s).", s.size(), s.Result.ID)}
	if legend := s.legend(); legend != "" {
		parts = append(parts, legend)
	}
	return strings.Join(slices.Concat(parts, s.doubts(mostWarnings*warningWidth), s.refusals(s.unwarnedTotals(), mostRefusals), s.renamedIDs(), []string{s.status()}), " ")
}

// unwarnedTotals leaves out the columns whose own figures a warning has already said to be wrong.
func (s Summary) unwarnedTotals() map[*table.Column]total {
	totals := s.totals()
	for c := range totals {
		spoiled := slices.DeleteFunc(slices.Clone(c.Meaning.Checks), func(check table.Check) bool { return !check.Spoiled })
		if len(spoiled) > 0 && !slices.ContainsFunc(spoiled, func(check table.Check) bool { return !slices.Contains(s.Warned, check.Hazard) }) {
			delete(totals, c)
		}
	}
	return totals
}

func (s Summary) legend() string { return strings.TrimSpace(s.Result.Covers.String() + " " + s.Legend) }

// Full returns what stands in for a large result. It ends with how complete
// the result is, so that the words on a next page can follow.
func (s Summary) Full() string {
	totals := s.totals()
	head := savedAs(s.size(), s.Result)
	if s.Reading != "" {
		head += "[nsx] " + s.Reading + "\n"
	}
	if s.Outline != nil {
		s.Table = s.Table.Unscoped()
		return head + s.outline() + s.foot(totals, outlineRoom)
	}
	foot := s.foot(totals, summaryRoom-leastRoom-chars(head))
	return head + s.body(totals, summaryRoom-chars(head)-chars(foot)) + foot
}

// foot returns the lines under the rows. Where they would not fit, fewer
// refusals are spelled out, and the warnings share what room is left.
func (s Summary) foot(totals map[*table.Column]total, room int) string {
	const prefix = "[nsx] "
	for spelled := mostRefusals; ; spelled-- {
		closing := append(s.refusals(totals, spelled), s.commands(), s.status())
		doubts := s.doubts(room - chars(strings.Join(closing, "\n"+prefix)) - mostWarnings*len("\n"+prefix))
		if foot := prefix + strings.Join(append(doubts, closing...), "\n"+prefix); chars(foot) <= room || spelled == 1 {
			return foot
		}
	}
}

func chars(text string) int { return utf8.RuneCountInString(text) }

func (s Summary) status() string {
	status := table.Line(s.Table.Status(), 2*warningWidth)
	if s.IsTop {
		status = "The query asked for its top " + table.Count(s.Result.Rows, "row") + ", and a total or count of this result covers no others."
	}
	if s.Result.Pages > 1 {
		return fmt.Sprintf("This id joins %d pages. %s", s.Result.Pages, status)
	}
	return status
}

// doubts shares the room among the warnings, but leaves each enough to name its fault.
func (s Summary) doubts(room int) []string {
	const leastWidth = 72
	doubts := slices.DeleteFunc(s.Table.Warnings(), func(warning string) bool { return warning == s.Table.Status() || slices.Contains(s.Said, warning) })
	for i, doubt := range doubts {
		doubts[i] = table.Line(doubt, min(max(room/len(doubts), leastWidth), warningWidth))
	}
	if len(doubts) <= mostWarnings {
		return doubts
	}
	return append(doubts[:mostWarnings], fmt.Sprintf("The result's schema has %s.", table.Count(len(doubts)-mostWarnings, "more warning")))
}

// refusals says once what several columns have in common. Past the first few, it only names the columns.
func (s Summary) refusals(totals map[*table.Column]total, spelled int) []string {
	const named = 4
	var refusals []*table.Refusal
	for _, c := range s.Table.Columns {
		if refusal := totals[c].refusal; refusal != nil && (refusal.Hazard != table.NotAdditive || s.Table.Len() > 1) {
			refusals = append(refusals, refusal)
		}
	}
	groups := alike(refusals)
	var lines []string
	spelled = min(spelled, len(groups))
	for _, group := range groups[:spelled] {
		lines = append(lines, adviceOnAll(s.Result.ID, group, named, s.Wording))
	}
	if rest := columnsOf(slices.Concat(groups[spelled:]...)); rest != nil {
		const listed = 6
		lines = append(lines, fmt.Sprintf("The total of %s is n/a; the result's schema says why, and how to get one.", table.List(rest, listed)))
	}
	return lines
}

func columnsOf(refusals []*table.Refusal) (names []string) {
	for _, refusal := range refusals {
		names = append(names, refusal.Column)
	}
	return names
}

// renamedIDs names the columns whose alias hides that they hold ids, which a payload shows as plain numbers.
func (s Summary) renamedIDs() []string {
	const listed = 4
	var names []string
	for _, c := range s.Table.Columns {
		name := strings.ToLower(c.Name)
		if c.Kind == table.ID && strings.HasSuffix(c.Meaning.Source, ".id") && !strings.HasSuffix(name, "id") && s.Table.Len() > 1 {
			names = append(names, c.Name)
		}
	}
	if names == nil {
		return nil
	}
	return []string{fmt.Sprintf("The total of %s is n/a: those are ids, not quantities.", table.List(names, listed))}
}

func (s Summary) commands() string {
	return fmt.Sprintf("Next: %s, or schema, filter, agg, pivot, sql, export.", s.Wording.Of(advice.Suggest("results head").With("id", s.Result.ID)))
}

func (s Summary) outline() string {
	grid, rows := s.Outline.Grid(table.Bounds{Cell: 40, Columns: 16, Chars: outlineRoom, Quoted: true})
	columns := strings.TrimSuffix(table.List(s.Table.Names(), 20)+"\n"+s.legend(), "\n")
	return fmt.Sprintf("Columns: %s\nOutline, %d of the rows:\n%s", columns, rows, grid)
}

// body gives the columns most of the room, and the first rows the rest.
func (s Summary) body(totals map[*table.Column]total, room int) string {
	const shareOfRows, mostRows = 3, 5
	room = max(room, leastRoom)
	columns, label := s.withoutStatistics(), "This page's first rows:\n"
	if !s.Result.isDeferred() {
		columns, label = s.columns(totals, room-room/shareOfRows), "First rows:\n"
	}
	room -= chars(columns) + len(label)
	for shown := min(len(s.Table.Columns), 12); shown > 0 && s.Table.Len() > 0; shown-- {
		grid, _ := s.Table.Grid(table.Bounds{Rows: mostRows, Columns: shown, Cell: 18, Chars: max(room, 1), Quoted: true})
		if chars(grid) <= room {
			return columns + label + grid
		}
	}
	return columns
}

// withoutStatistics stands for the columns of pages that are not joined yet. One page's figures would pass for those of all.
func (s Summary) withoutStatistics() string {
	const listed, width = 20, 240
	return fmt.Sprintf("Columns: %s\nThe result's schema has the totals so far.\n", table.Line(table.List(s.Table.Names(), listed), width))
}

// columns describes as many columns as fit, and only names or counts the others.
func (s Summary) columns(totals map[*table.Column]total, room int) string {
	const width, reserve = 32, 30
	all := s.Table.Columns
	names := make([]string, len(all))
	rest := 0
	for i, c := range all {
		names[i] = table.Cell(c.Name, width)
		rest += chars(names[i]) + len(", ")
	}
	// No more lines than these fit.
	const shortestLine = len("  a: blank\n")
	lines := make([]string, min(len(all), room/shortestLine))
	table.New(all[:len(lines)]...).EachColumn(func(i int, c *table.Column) {
		lines[i] = fmt.Sprintf("  %s: %s\n", names[i], s.statistics(c, totals[c]))
	})
	text, described := "Columns:\n", 0
	for ; described < len(lines); described++ {
		line := lines[described]
		rest -= chars(names[described]) + len(", ")
		if chars(text)+chars(line)+min(rest+min(rest, reserve), room/3) > room {
			break
		}
		text += line
	}
	if described == len(all) {
		return text
	}
	text += "  also"
	for i, name := range names[described:] {
		if chars(text)+chars(name)+reserve > room {
			return fmt.Sprintf("%s %d more\n", text, len(all)-described-i)
		}
		text += " " + name + ","
	}
	return strings.TrimSuffix(text, ",") + "\n"
}

// RawSummary returns what stands in for a large result that is not a table.
func RawSummary(result Result, payload string, wording advice.Wording) string {
	const opening = 600
	read := wording.Of(advice.Suggest("results raw").With("id", result.ID)) + " prints it"
	if result.File != "" {
		read += "; search that or the file for what you need"
	}
	return fmt.Sprintf("%sIt is not a table. It opens: %s\n[nsx] %s.", savedAs(table.Count(chars(payload), "character"), result), table.Quote(payload, opening), read)
}
