package writes

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"nsx/internal/config"
	"nsx/internal/netsuite/tool"
)

// A prompt must fit a screen, or the person approves what has scrolled away.
const (
	promptFields = 24
	promptLines  = 24
	linesChars   = 3500
)

// prompt is what the person is asked to approve. Every line opens with words of nsx's own.
func (p *plan) prompt(scope config.Scope, id string, now time.Time) string {
	ofRepeat, others := p.sortedWarnings()
	rows := slices.Concat(ofRepeat, []string{p.heading(scope)}, others, p.consequences(now), p.valueRows(id), p.valueRemarks(now))
	return strings.Join(rows, "\n")
}

func (p *plan) valueRows(writeID string) []string {
	changes := p.changes
	if p.shown.data == nil {
		changes = p.shown.unpacked().changes(nil)
	}
	if len(changes) == 0 {
		return []string{"It sends no values."}
	}
	header, onLines := splitLines(changes)
	shown, rest := pickValues(header, promptFields)
	var rows []string
	for _, c := range shown {
		rows = append(rows, "- "+c.path+": "+p.transition(c))
	}
	if len(rest) > 0 {
		rows = append(rows, fmt.Sprintf("Not shown: %s. `nsx writes show %s` lists every value.", p.tallyValues(rest), writeID))
	}
	lists := p.sublists(onLines)
	room := promptLines
	for at, list := range lists {
		most := max(room/(len(lists)-at), 1)
		rows = append(rows, p.listRows(list, most, writeID)...)
		room -= min(most, len(list.lines))
	}
	return rows
}

// unpacked opens the arguments that hold JSON in a string, and drops those that the heading gives.
func (d *draft) unpacked() *draft {
	_, headed := d.existing()
	args := d.args.without(func(name string) bool {
		inHeading := name == "recordType" || name == "recordId" || name == "actionId" && d.tool == tool.ExecuteAction
		return inHeading && headed && d.tool != tool.UploadFile && d.tool != tool.UploadFileApp
	})
	for _, name := range args.names {
		if text := args.get(name); text.is('"') {
			if inner, err := parse(text.text); err == nil && !inner.isScalar() {
				args.set(name, inner)
			}
		}
	}
	return &draft{tool: d.tool, args: args}
}

// remarks help to read a preview's changes.
func (p *plan) remarks(now time.Time) []string {
	return slices.Concat(p.consequences(now), p.valueRemarks(now), p.adviseReads())
}

func (p *plan) valueRemarks(now time.Time) []string {
	remarks := []string{p.balance, p.currencyRemark()}
	unread := slices.ContainsFunc(p.changes, func(c change) bool { return c.replaces && c.old == nil })
	switch {
	case p.updates() && p.readAt.IsZero():
		remarks = append(remarks, "The record has not been read, so its old values are not known; ns_getRecord reads it.")
	case unread:
		remarks = append(remarks, fmt.Sprintf("Old values are as read %s. Fields marked (not read) were not in that read.", ago(p.readAt, now)))
	case p.updates():
		remarks = append(remarks, fmt.Sprintf("Old values are as read %s.", ago(p.readAt, now)))
	}
	if slices.ContainsFunc(p.changes, func(c change) bool { return c.effect == mayAppend }) {
		remarks = append(remarks, "A line is appended as a new line, unless the record has a line with its key.")
	}
	return slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" })
}

func ago(then, now time.Time) string {
	if now.Sub(then) < time.Minute {
		return "less than a minute ago"
	}
	return humanize.RelTime(then, now, "ago", "ago")
}
