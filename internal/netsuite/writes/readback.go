package writes

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"nsx/internal/audit"
	"nsx/internal/netsuite/tool"
	"nsx/internal/table"
)

// How a record compared with what was sent.
const (
	readMatches = "matches"
	readDiffers = "differs"
	readInPart  = "partly checked"
)

// A read-back longer than this names each field once. That must fit the 10,000
// characters that a host shows of a note.
const mostDetailed, mostNamed = 2000, 8000

// condensed names the fields that differ, counting those of a sublist over its lines.
func condensed(findings []finding, read reading) string {
	lineNumber := regexp.MustCompile(`\[\d+\]`)
	var phrases []string
	counts := map[string]int{}
	for _, f := range findings {
		verb := map[verdict]string{changed: " was changed", dropped: " was dropped"}[f.verdict]
		if f.otherName(read) != "" {
			verb = " has another name"
		}
		if verb != "" {
			phrase := lineNumber.ReplaceAllString(f.path, "[…]") + verb
			counts[phrase]++
			if counts[phrase] == 1 {
				phrases = append(phrases, phrase)
			}
		}
	}
	for i, phrase := range phrases {
		if counts[phrase] > 1 {
			phrases[i] += " (" + table.Count(counts[phrase], "time") + ")"
		}
	}
	return fmt.Sprintf("the record differs from what was sent: %s. The audit log has each value.", table.Line(strings.Join(phrases, "; "), mostNamed))
}

func (p *progress) reportReadBack(ctx context.Context, w *Write, findings []finding, read reading) error {
	var faults, unchecked []string
	for _, f := range findings {
		switch f.verdict {
		case kept:
			if expected := f.otherName(read); expected != "" {
				faults = append(faults, fmt.Sprintf("%s has the id that was sent, but is named %s, not %s", f.path, f.got.get("refName").show(), quote(expected, valueWidth)))
			}
		case unread:
			unchecked = append(unchecked, f.path)
		case changed:
			faults = append(faults, fmt.Sprintf("%s was changed (sent %s, now %s)", f.path, f.sent.show(), f.got.show()))
		case dropped:
			faults = append(faults, f.path+" was dropped")
		}
	}
	previous := w.ReadBack
	var text string
	switch {
	case len(faults) > 0:
		w.ReadBack, text = readDiffers, fmt.Sprintf("the record differs from what was sent: %s.", strings.Join(faults, "; "))
	case len(unchecked) == len(findings):
		w.ReadBack, text = readInPart, "this read shows none of what was sent."
	case len(unchecked) > 0:
		w.ReadBack, text = readInPart, "no difference in the fields that were read."
	default:
		w.ReadBack, text = readMatches, "the record matches what was sent."
	}
	if w.ReadBack == readInPart && previous == readInPart && read.fields != "" {
		return nil
	}
	rest := ""
	if len(unchecked) > 0 {
		rest = fmt.Sprintf(" Not checked, since the read does not show them: %s.", listed(unchecked, ", ", mostListed))
	}
	p.audit(audit.ReadBack, w, w.ReadBack, text+rest)
	if len(text) > mostDetailed {
		text = condensed(findings, read)
	}
	if len(faults) > 0 {
		rest += " Tell the user."
	}
	if len(unchecked) > 0 && read.fields != "" {
		rest += fmt.Sprintf(" For the rest, call %s without fields.", tool.GetRecord)
	}
	p.say("Read-back of write %s (%s): %s%s", w.ID, w.Subject(), text, rest)
	return p.save(ctx, w)
}
