package report

import (
	_ "embed" // for the page and its style
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"nsx/internal/audit"
	"nsx/internal/table"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	style string
)

// Style returns the report's stylesheet, which the pages of a team's gateway share.
func Style() string { return style }

// WriteHTML writes the page. It has no script, and loads nothing.
func (s *Summary) WriteHTML(out io.Writer) error { return s.write(out, "page") }

// Sections returns the page below its heading, for another layout that has [Style].
func (s *Summary) Sections() (template.HTML, error) {
	var html strings.Builder
	err := s.write(&html, "sections")
	return template.HTML(html.String()), err
}

func (s *Summary) write(out io.Writer, part string) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"style":   func() template.CSS { return template.CSS(style) },
		"text":    text,
		"opening": opening,
		"name":    func(claims map[string]jsontext.Value) string { return gjson.ParseBytes(claims["name"]).Str },
		"count":   table.Count,
		"number":  func(number int) string { return humanize.Comma(int64(number)) },
		"events":  func(head audit.Head) string { return table.Count(int(head.Seq), "event") },
		"percent": func(part, whole int) int { return int(100 * int64(part) / int64(max(whole, 1))) },
		"point":   func(value float64) string { return fmt.Sprintf("%.1f", value) },
		"day":     func(moment time.Time) string { return moment.UTC().Format("2 Jan 2006") },
		"moment":  func(moment time.Time) string { return moment.UTC().Format("2 Jan 2006 15:04") },
	}).Parse(pageSource)
	if err != nil {
		return err
	}
	return page.ExecuteTemplate(out, part, s)
}

// text spells out the characters that a browser would hide or that would turn
// a line around. The template escapes the markup.
func text(logged any) string { return table.Line(fmt.Sprintf("%s", logged), 0) }

func opening(logged any) string {
	const width = 260
	return table.Line(strings.Join(strings.Fields(fmt.Sprintf("%s", logged)), " "), width)
}

// Period words the stretch of time that the page covers.
func (s *Summary) Period() string {
	const layout = "2 January 2006"
	from, to := s.First, s.Last
	if !s.Filter.Since.IsZero() {
		from = s.Filter.Since
	}
	if !s.Filter.Until.IsZero() {
		to = s.Filter.Until.Add(-time.Millisecond)
	}
	if from.IsZero() || to.IsZero() {
		return "No events"
	}
	if first, last := from.UTC().Format(layout), to.UTC().Format(layout); first != last {
		return first + " to " + last
	}
	return from.UTC().Format(layout)
}

// Title says what a write does: "Update customer 42".
func (w *Write) Title() string {
	if w.verb == "" {
		return w.Opening.Tool
	}
	return strings.TrimSpace(w.verb + " " + w.RecordType + " " + w.RecordID)
}

// Replaces reports whether any change has an old value to show.
func (w *Write) Replaces() bool {
	for _, change := range w.Changes {
		if change.Old != "" {
			return true
		}
	}
	return false
}

// WasOnlyHeld reports whether it stayed unsent only to wait for an answer, which was not a no.
func (w *Write) WasOnlyHeld() bool {
	answered := func(outcome string) bool {
		return slices.ContainsFunc(w.Later, func(e audit.Entry) bool { return e.Kind == audit.Approval && e.Outcome == outcome })
	}
	return w.State == "refused" && answered("held") && !answered("declined")
}

// Warnings returns those of the prompt.
func (w *Write) Warnings() (warnings []string) {
	for line := range strings.SplitSeq(w.Opening.Message, "\n") {
		if strings.HasPrefix(line, "Warning: ") {
			warnings = append(warnings, line)
		}
	}
	return warnings
}
