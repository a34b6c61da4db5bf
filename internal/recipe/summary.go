package recipe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"nsx/internal/table"
	"nsx/internal/workbook"
)

// summaryChars leaves room, within 2,000 characters, for the line that names the file.
const summaryChars = 1700

// summary words a run for the agent: the headline figures, then all that needs a look.
func (r *Run) summary() []string {
	const headWidth = 350
	head := []string{table.Line(r.heading(), headWidth)}
	if figures := r.figureLine(); figures != "" {
		head = append(head, table.Line(figures, headWidth))
	}
	if len(r.Book.Checks) > 0 {
		head = append(head, r.tally())
	}
	if age := r.age(); age != "" {
		head = append(head, age)
	}
	return append(head, fit(r.problems(), summaryChars-charsOf(head))...)
}

func (r *Run) heading() string {
	c := r.Book.Caption
	parts := []string{r.Book.Title, c.Entity, strings.Trim(c.Period+", "+c.State, ", "), c.Currency}
	for _, p := range r.Recipe.Parameters {
		if values := r.Given[p.Name]; len(values) > 0 && values[0] != "" && !p.IsList {
			parts = append(parts, p.Name+"="+values[0])
		}
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " | ")
}

func (r *Run) figureLine() string {
	var figures []string
	for _, f := range r.Book.Figures {
		if f.Currency == r.Book.Caption.Currency {
			f.Currency = ""
		}
		figures = append(figures, strings.TrimSpace(f.Label+" "+cmp.Or(f.Amount, "n/a")+" "+f.Currency))
	}
	return strings.Join(figures, "; ")
}

// age warns of reads that were reused, as a change made outside nsx since then is not in them.
func (r *Run) age() string {
	const noticeable = 15 * time.Minute
	oldest := time.Now()
	for _, call := range r.Calls {
		if call.Time.Before(oldest) {
			oldest = call.Time
		}
	}
	if time.Since(oldest) < noticeable {
		return ""
	}
	return fmt.Sprintf("Some of it was read %s; fresh reads it again.", humanize.Time(oldest))
}

func (r *Run) tally() string {
	counts := map[workbook.State]int{}
	for _, c := range r.Book.Checks {
		counts[c.State]++
	}
	return fmt.Sprintf("Checks: %d passed, %d failed, %d not run.", counts[workbook.Passed], counts[workbook.Failed], counts[workbook.NotRun])
}

// problems come the worst first.
func (r *Run) problems() (lines []string) {
	const mostIDs = 2
	var notRun, doubts []string
	for _, c := range r.Book.Checks {
		switch c.State {
		case workbook.Failed:
			lines = append(lines, fmt.Sprintf("FAILED: %s (%s): %s", c.Name, strings.Join(c.Results[:min(len(c.Results), mostIDs)], ", "), c.Detail))
		case workbook.NotRun:
			notRun = append(notRun, fmt.Sprintf("Not run: %s: %s", c.Name, c.Detail))
		}
	}
	said := strings.Join(lines, "")
	for _, s := range r.Book.Sheets {
		if s.Table == nil {
			lines = append(lines, fmt.Sprintf("MISSING: the sheet %s: %s", s.Name, s.Notes[0]))
			continue
		}
		for _, warning := range s.Table.Warnings() {
			if !strings.Contains(said, warning) && (!s.Result.Caption.IsTop || warning != s.Table.Status()) {
				doubts = append(doubts, s.Name+": "+warning)
				said += warning
			}
		}
	}
	return slices.Concat(lines, notRun, doubts)
}

// fit shortens the longest lines first. Only if that is not enough does it drop the last.
func fit(lines []string, chars int) []string {
	const widest, narrowest, step = 400, 100, 10
	cut := func(lines []string, width int) (short []string) {
		for _, line := range lines {
			short = append(short, table.Line(line, width))
		}
		return short
	}
	for width := widest; width >= narrowest; width -= step {
		if short := cut(lines, width); charsOf(short) <= chars {
			return short
		}
	}
	for kept := min(len(lines)-1, chars/step); kept > 0; kept-- {
		short := append(cut(lines[:kept], narrowest), fmt.Sprintf("The workbook has %d more.", len(lines)-kept))
		if charsOf(short) <= chars {
			return short
		}
	}
	return nil
}

func charsOf(lines []string) (chars int) {
	for _, line := range lines {
		chars += len("[nsx] \n") + len(line)
	}
	return chars
}
