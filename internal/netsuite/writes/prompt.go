package writes

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"nsx/internal/config"
	"nsx/internal/table"
)

// A prompt must fit a screen, or the person approves what has scrolled away.
const (
	promptRows  = 30
	promptChars = 3500
	rowChars    = 500
)

// heading says what a write does, and where.
func (p *plan) heading(scope config.Scope) string {
	action := "Run " + plain(p.tool) + ", which nsx does not know and treats as a write,"
	switch {
	case p.transforms():
		action = fmt.Sprintf("Create %s from %s %s", plain(p.recordType), plain(p.sourceType), plain(p.shown.sourceID))
	case p.creates():
		action = "Create " + subject(p.tool, p.recordType, "")
	case p.updates():
		action = "Update " + subject(p.tool, p.recordType, p.shown.recordID)
	}
	place := fmt.Sprintf("connector %s, environment %s", plain(scope.Connector), plain(scope.Environment))
	if scope.AccountID != "" {
		place += ", account " + plain(scope.AccountID)
	}
	return fmt.Sprintf("%s in NetSuite (%s).", action, place)
}

// remarks help to read the changes.
func (p *plan) remarks(now time.Time) []string {
	var remarks []string
	if p.balance != "" {
		remarks = append(remarks, p.balance)
	}
	if slices.ContainsFunc(p.changes, func(c change) bool { return c.new.get("id") != nil && c.new.get("refName") != nil }) {
		remarks = append(remarks, "nsx has not checked that a new refName is the name of the id beside it.")
	}
	unread := slices.ContainsFunc(p.changes, func(c change) bool { return c.replaces && c.old == nil })
	switch {
	case p.updates() && p.readAt.IsZero():
		remarks = append(remarks, "The record has not been read, so its old values are not known; ns_getRecord reads it.")
	case unread:
		remarks = append(remarks, fmt.Sprintf("Old values are as read %s. Fields marked (not read) were not in that read.", ago(p.readAt, now)))
	case p.updates():
		remarks = append(remarks, fmt.Sprintf("Old values are as read %s.", ago(p.readAt, now)))
	}
	return remarks
}

func ago(then, now time.Time) string {
	if now.Sub(then) < time.Minute {
		return "less than a minute ago"
	}
	return humanize.RelTime(then, now, "ago", "ago")
}

// prompt is what the person is asked to approve. Every line opens with words of nsx's own.
func (p *plan) prompt(scope config.Scope, id string, now time.Time) string {
	ofRepeat, others := p.sortedWarnings()
	lines := slices.Concat(ofRepeat, []string{p.heading(scope)}, others)
	rest, room := p.changes, promptChars
	for rows := 0; len(rest) > 0 && rows < promptRows && room > 0; rows++ {
		row, used := promptRow(rest)
		lines, rest, room = append(lines, "- "+row), rest[used:], room-len(row)
	}
	if len(rest) > 0 {
		lines = append(lines, fmt.Sprintf("Not shown: %s. `nsx writes show %s` lists all %s.", leftOut(rest), id, table.Count(len(p.changes), "value")))
	}
	if len(p.changes) == 0 {
		lines = append(lines, "It sends no values.")
	}
	return strings.Join(append(lines, p.remarks(now)...), "\n")
}

// promptRow words the first change, with those of the same sublist line that fit.
func promptRow(changes []change) (row string, used int) {
	first := changes[0]
	if first.line == "" {
		return first.path + ": " + first.transition(), 1
	}
	var parts []string
	label := first.line
	for size := 0; used < len(changes) && changes[used].line == first.line && size < rowChars; used++ {
		c := changes[used]
		part := strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(c.path, c.line), ".") + " " + c.transition())
		if c.effect.addsLine() && c.added == c.line {
			label = c.line + " (" + string(c.effect) + ")"
		}
		parts, size = append(parts, part), size+len(part)
	}
	return label + ": " + strings.Join(parts, ", "), used
}

func (c change) transition() string {
	text := c.new.show()
	if c.replaces {
		text = c.was((*node).show) + " → " + text
	}
	switch {
	case c.effect == clears:
		return text + " (clears the field)"
	case c.effect == noLines, c.effect.addsLine() && c.added != c.line:
		return text + " (" + string(c.effect) + ")"
	}
	return text
}

// leftOut counts what a prompt has no room for, so that nothing grave hides behind a long list.
func leftOut(changes []change) string {
	lines, cleared, added := map[string]bool{}, 0, map[string]bool{}
	for _, c := range changes {
		lines[c.line] = true
		if c.effect == clears {
			cleared++
		} else if c.effect.addsLine() {
			added[c.added] = true
		}
	}
	delete(lines, "")
	text := table.Count(len(changes), "more value")
	if len(lines) > 0 {
		text += " on " + table.Count(len(lines), "line")
	}
	if cleared > 0 {
		text += fmt.Sprintf(", %s cleared", table.Count(cleared, "field"))
	}
	if len(added) > 0 {
		text += fmt.Sprintf(", %s appended", table.Count(len(added), "line"))
	}
	return text
}
