package writes

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"strings"

	"nsx/internal/audit"
	"nsx/internal/guard"
	"nsx/internal/netsuite/tool"
	"nsx/internal/table"
)

// How a record compared with what was sent.
const (
	readMatches = "matches"
	readDiffers = "differs"
	readInPart  = "partly checked"
)

// SeeRecord takes in an answer of ns_getRecord. It settles open writes to the
// record, compares it with finished ones, and keeps its values for a preview.
func SeeRecord(ctx context.Context, request *guard.Request, result guard.Result) (guard.Reply, error) {
	args, _ := request.Args() // unreadable arguments name no record
	recordType, recordID := strings.ToLower(args.Text("recordType")), strings.TrimSpace(args.Text("recordId"))
	read := reading{data: recordIn(result), fields: args.Text("fields")}
	internalID := cmp.Or(read.data.get("id").word(), recordID)
	if !read.data.is('{') || internalID != recordID && !strings.HasPrefix(recordID, "eid:") || args.Has("fields") && args["fields"].Kind() != '"' {
		return guard.Reply{}, nil
	}
	externalID := read.data.get("externalId").word()

	// Most reads concern no write, and need not wait for the disk.
	var concerned bool
	keep := func(b book) error { return b.addRead(ctx, recordKey(recordType, recordID), read) }
	err := request.Store.Update(ctx, schema, func(tx *sql.Tx) error {
		b := newBook(tx, request)
		err := tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM writes WHERE scope = ? AND record_type = ? AND (record_id = ? OR ?4 <> '' AND external_id = ?4))`,
			b.scope.Key(), recordType, recordID, externalID).Scan(&concerned)
		if err != nil || concerned {
			return err
		}
		return keep(b)
	})
	if err != nil || !concerned {
		return guard.Reply{}, err
	}
	return advance(ctx, request, func(p *progress) error {
		if err := p.found(ctx, recordType, externalID, internalID, "a read found the record", internalID != recordID); err != nil {
			return err
		}
		if err := p.weighRecord(ctx, recordType, recordID, read); err != nil {
			return err
		}
		return keep(p.book)
	})
}

// recordIn returns the record in an answer, with or without its envelope.
func recordIn(result guard.Result) *node {
	if result.Truncated || len(result.Blocks) != 1 || len(result.Blocks[0]) > MaxInputBytes {
		return nil
	}
	answer, _ := parse(result.Blocks[0]) // an answer that is not JSON holds no record
	if answer.get("success") == nil && answer.get("id") != nil {
		return answer
	}
	return answer.get("data")
}

// weighRecord goes from the newest write back, since a field that a later write
// set says nothing of an earlier one.
func (p *progress) weighRecord(ctx context.Context, recordType, recordID string, read reading) error {
	writes, err := p.writes(ctx, `scope = ? AND record_type = ? AND record_id = ? AND state <> 'refused' ORDER BY seq DESC LIMIT 50`, p.scope.Key(), recordType, recordID)
	if err != nil {
		return err
	}
	overwritten := map[string]bool{}
	for _, w := range writes {
		d, before, err := p.sent(ctx, w)
		if err != nil {
			return err
		}
		data := d.data.without(func(name string) bool { return overwritten[name] })
		findings := compareRecord(d, data, before, read)
		justSettled := w.State.isOpen()
		if justSettled {
			if err := p.weighUpdate(ctx, w, findings, len(data.names) < len(d.data.keys())); err != nil {
				return err
			}
		}
		due := (w.ReadBack == "" || w.ReadBack == readInPart) && (justSettled || p.now.Sub(w.Time) < keepReads)
		if w.State == Done && due && len(findings) > 0 {
			if err := p.reportReadBack(ctx, w, findings, read); err != nil {
				return err
			}
		}
		for _, name := range d.data.keys() {
			overwritten[name] = overwritten[name] || w.State != Refused
		}
	}
	return nil
}

// weighUpdate settles an open update if the record holds all of it, or none.
func (p *progress) weighUpdate(ctx context.Context, w *Write, findings []finding, obscured bool) error {
	var count [unread + 1]int
	for _, f := range findings {
		if !f.idle || f.verdict == unread {
			count[f.verdict]++
		}
	}
	missing := count[changed] + count[dropped]
	switch {
	case obscured || count[unread] > 0 || (missing > 0) == (count[kept] > 0):
		if w.State == Unknown {
			p.say("This read does not show whether write %s ran, so its outcome is still unknown. Do not repeat it: read the whole record, or %s.", w.ID, howToSettle(w.ID))
		}
		return nil
	case missing == 0:
		p.say("Write %s is settled as done: %s holds what was sent. Do not repeat it.", w.ID, w.Subject())
		return p.settle(ctx, w, Done, "a read found what was sent")
	case w.State == Unknown:
		p.say("Write %s is settled as refused: %s holds none of what was sent. To try again, preview it again.", w.ID, w.Subject())
	}
	return p.settle(ctx, w, Refused, "a read found none of what was sent")
}

// A read-back longer than this names each field once. That must fit the 10,000
// characters that a host shows of a note.
const mostDetailed, mostNamed = 2000, 8000

// condensed names the fields that differ, counting those of a sublist over its lines.
func condensed(findings []finding) string {
	lineNumber := regexp.MustCompile(`\[\d+\]`)
	var phrases []string
	counts := map[string]int{}
	for _, f := range findings {
		if verb := map[verdict]string{changed: " was changed", dropped: " was dropped"}[f.verdict]; verb != "" {
			phrase := lineNumber.ReplaceAllString(f.path, "[…]") + verb
			if counts[phrase]++; counts[phrase] == 1 {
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
		text = condensed(findings)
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
