package writes

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"

	"nsx/internal/guard"
	"nsx/internal/netsuite/names"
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
	if asked, ok := strings.CutPrefix(recordID, "eid:"); ok {
		externalID = cmp.Or(externalID, asked)
	}

	// Most reads concern no write, and need not wait for the disk.
	var concerned bool
	keep := func(s scopeStore) error { return s.addRead(ctx, recordKey(recordType, recordID), read) }
	err := request.Store.Update(ctx, schema, func(tx *sql.Tx) error {
		s := newScopeStore(tx, request)
		err := tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM writes WHERE scope = ? AND record_type = ? AND (record_id IN (?3, ?4) OR ?5 <> '' AND external_id = ?5))`,
			s.scope.Key(), recordType, recordID, internalID, externalID).Scan(&concerned)
		if err != nil || concerned {
			return err
		}
		return keep(s)
	})
	if err != nil || !concerned {
		return guard.Reply{}, err
	}
	read.known = recordsIn(names.Open(ctx, request), recordType, read.data)
	return weigh(ctx, request, result, func(p *progress) error {
		seen := sighting{
			recordType: recordType, externalID: externalID, recordID: internalID,
			read: &read, evidence: "a read found the record",
		}
		if err := p.found(ctx, seen); err != nil {
			return err
		}
		if err := p.weighRecord(ctx, recordType, recordID, internalID, read); err != nil {
			return err
		}
		return keep(p.scopeStore)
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

// sentWrite is a write with what it sent, and what was known of the record before it.
type sentWrite struct {
	*Write
	draft  *draft
	before *node
	// settledNow is set if this read has shown the write to be done.
	settledNow bool
}

// weighRecord settles the updates to a record that are in doubt, and reads back those that are done.
func (p *progress) weighRecord(ctx context.Context, recordType, askedID, internalID string, read reading) error {
	found, err := p.writes(ctx, `seq IN (SELECT seq FROM writes WHERE scope = ? AND record_type = ? AND record_id IN (?, ?) AND (state = 'done' OR `+inDoubtSQL+`)
		ORDER BY state = 'unknown' DESC, seq DESC LIMIT 50) ORDER BY seq`, p.scope.Key(), recordType, askedID, internalID)
	if err != nil {
		return err
	}
	history := make([]*sentWrite, len(found))
	for i, w := range found {
		d, before, err := p.sent(ctx, w)
		if err != nil {
			return err
		}
		history[i] = &sentWrite{Write: w, draft: d, before: before}
	}
	if err := p.weighUpdates(ctx, history, read); err != nil {
		return err
	}
	return p.readBack(ctx, history, read)
}

// readBack goes from the newest write back, since a field that a later write set says nothing of an earlier one.
func (p *progress) readBack(ctx context.Context, history []*sentWrite, read reading) error {
	overwritten := map[string]bool{}
	for _, w := range slices.Backward(history) {
		due := (w.ReadBack == "" || w.ReadBack == readInPart) && (w.settledNow || p.now.Sub(w.Time) < keepReads)
		if w.State == Done && due {
			data := w.draft.data.without(func(name string) bool { return overwritten[name] })
			if findings := compareRecord(w.draft, data, w.before, read); len(findings) > 0 {
				if err := p.reportReadBack(ctx, w.Write, findings, read); err != nil {
					return err
				}
			}
		}
		for _, name := range w.draft.data.keys() {
			overwritten[name] = overwritten[name] || w.State != Refused
		}
	}
	return nil
}
