package writes

import (
	"cmp"
	"context"
	"database/sql"
	"strings"

	"nsx/internal/guard"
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
