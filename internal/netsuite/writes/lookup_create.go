package writes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/guard"
)

// SeeQuery settles the creates whose record a query shows, and those that it looked up by externalId in vain.
func SeeQuery(ctx context.Context, request *guard.Request, result guard.Result) (guard.Reply, error) {
	args, _ := request.Args() // unreadable arguments are no look-up
	query := args.Text("sqlQuery")
	if !mayShowExternalIDs(query) || result.Truncated || len(result.Blocks) != 1 || len(result.Blocks[0]) > MaxInputBytes {
		return guard.Reply{}, nil
	}
	db, err := request.Store.Open(ctx, schema)
	if err != nil {
		return guard.Reply{}, err
	}
	waiting, err := selectWrites(ctx, db, `seq IN (SELECT min(seq) FROM writes
		WHERE scope = ? AND external_id <> '' AND (`+inDoubtSQL+` OR state = 'done' AND record_id = '')
		GROUP BY record_type, external_id) ORDER BY seq`, request.Scope.Key())
	if err != nil || len(waiting) == 0 {
		return guard.Reply{}, err
	}
	asked, ok := readLookUp(query)
	if !ok {
		return guard.Reply{}, nil
	}
	page, _ := parse(result.Blocks[0]) // an answer that is not JSON has no rows
	rows, ok := cmp.Or(page.get("data"), page.get("items")).lines()
	if !ok {
		return guard.Reply{}, nil
	}
	index, _ := args.Int("pageIndex")
	asked.narrowed = asked.narrowed || index != 0 || !isWhole(page, len(rows))

	shown := asked.records(rows)
	waiting = slices.DeleteFunc(waiting, func(w *Write) bool {
		inTable := asked.table == w.RecordType || asked.table == sharedTable(w.RecordType)
		return !inTable || shown[w.ExternalID] == nil && !slices.Contains(asked.ids, w.ExternalID)
	})
	if len(waiting) == 0 {
		return guard.Reply{}, nil
	}
	return weigh(ctx, request, result, func(p *progress) error {
		for _, w := range waiting {
			if err := p.weighRows(ctx, w, asked, shown); err != nil {
				return err
			}
		}
		return nil
	})
}

// isWhole reports whether a page holds every row of its query.
func isWhole(page *node, rows int) bool {
	if page.get("hasNextPage").is('t') || page.get("hasMore").is('t') {
		return false
	}
	if total := page.get("totalResults"); total != nil {
		return total.word() == fmt.Sprint(rows)
	}
	return rows == 0
}

func (p *progress) weighRows(ctx context.Context, w *Write, asked lookUp, shown map[string][]recordRow) error {
	for _, row := range shown[w.ExternalID] {
		if row.recordType == "" || strings.EqualFold(row.recordType, w.RecordType) {
			return p.found(ctx, sighting{recordType: w.RecordType, externalID: w.ExternalID, recordID: row.id, evidence: "a look-up found the record", readBack: true})
		}
	}
	absent := !asked.narrowed && shown[w.ExternalID] == nil
	for externalID := range shown {
		// A row that was not asked for may be this one, masked by a policy.
		absent = absent && slices.Contains(asked.ids, externalID)
	}
	tries, err := p.tries(ctx, w.RecordType, w.ExternalID)
	if err != nil {
		return err
	}
	for _, try := range tries {
		switch {
		case !try.State.isOpen():
		case !absent && try.State == Unknown:
			p.say("This look-up is partial or narrowed, so the outcome of write %s is still unknown. %s", try.ID, try.wayToSettle())
		case !absent:
		case try.waitLeft(p.readAt) > 0:
			p.stillUnknown(try)
		default:
			p.say("Write %s is settled as refused: NetSuite has no %s with that externalId. To try again, preview the same input, and keep the externalId %s.",
				try.ID, try.Subject(), quote(try.ExternalID, valueWidth))
			if err := p.settle(ctx, try, Refused, "a look-up found no such record"); err != nil {
				return err
			}
		}
	}
	return nil
}

// tries returns every create of one externalId that may have made its record, the likeliest first.
func (p *progress) tries(ctx context.Context, recordType, externalID string) ([]*Write, error) {
	tries, err := p.writes(ctx, `scope = ? AND record_type = ? AND external_id = ? AND external_id <> '' AND (state = 'done' OR `+inDoubtSQL+`) ORDER BY seq`,
		p.scope.Key(), recordType, externalID)
	slices.SortStableFunc(tries, likelierFirst)
	return tries, err
}

// sighting is evidence that the record of an externalId exists.
type sighting struct {
	recordType, externalID string
	// recordID and read are empty unless the evidence has them.
	recordID string
	read     *reading
	evidence string
	// readBack is set if the record should be read next.
	readBack bool
}

// found takes in a sighting. One try made the record, so the others did not.
func (p *progress) found(ctx context.Context, seen sighting) error {
	tries, err := p.tries(ctx, seen.recordType, seen.externalID)
	if err != nil || len(tries) == 0 {
		return err
	}
	maker, err := p.makerAmong(ctx, tries, seen.read)
	if err != nil {
		return err
	}
	if maker == nil {
		return p.askWhichTry(ctx, tries, seen)
	}
	learnt := maker.State != Done || maker.RecordID == "" && seen.recordID != ""
	maker.RecordID = cmp.Or(seen.recordID, maker.RecordID)
	if learnt {
		if err := p.settle(ctx, maker, Done, cmp.Or(seen.evidence, maker.Note)); err != nil {
			return err
		}
		p.say("Write %s is settled as done: %s is there. Do not create it again.", maker.ID, maker.Subject())
		if seen.readBack && maker.RecordID != "" {
			p.reply.Next = append(p.reply.Next, maker.followUp(p.call)...)
		}
	}
	for _, other := range tries {
		if other == maker || !other.State.isOpen() && (other.settledBy == "" || other.State != Done) {
			continue
		}
		other.RecordID = ""
		if err := p.settle(ctx, other, Refused, "write "+maker.ID+" made the record"); err != nil {
			return err
		}
	}
	return nil
}

// makerAmong returns the try that made a record. Where tries sent different
// values only the record can tell, and without a read that does, it returns nil.
func (p *progress) makerAmong(ctx context.Context, tries []*Write, read *reading) (*Write, error) {
	likeliest := tries[0]
	differs := func(w *Write) bool { return w.content != likeliest.content }
	if likeliest.State == Done && likeliest.settledBy == "" || !slices.ContainsFunc(tries, differs) {
		return likeliest, nil
	}
	if read == nil {
		return nil, nil
	}
	var closest *Write
	var fewest int
	var tied bool
	for _, try := range tries {
		d, _, err := p.sent(ctx, try)
		if err != nil {
			return nil, err
		}
		missing := tally(compareRecord(d, d.data, nil, *read)).missing
		switch {
		case closest == nil || missing < fewest:
			closest, fewest, tied = try, missing, false
		case missing == fewest && try.content != closest.content:
			tied = true
		}
	}
	if tied && read.fields != "" {
		return nil, nil
	}
	return closest, nil
}

// askWhichTry leaves no try refused while it may be the one that made a record, and asks for the read that tells.
func (p *progress) askWhichTry(ctx context.Context, tries []*Write, seen sighting) error {
	var ids []string
	for _, try := range tries {
		ids = append(ids, try.ID)
		if err := p.keepOpen(ctx, try, "the record is there, made by this write or by another with its externalId"); err != nil {
			return err
		}
	}
	p.say("The %s with externalId %s is there. Do not create it again. Only the whole record tells which of the writes %s made it.",
		plain(seen.recordType), quote(seen.externalID, valueWidth), listed(ids, ", ", mostListed))
	if seen.recordID != "" {
		p.reply.Next = append(p.reply.Next, readRecord(p.call, seen.recordType, seen.recordID, "To find out"))
	}
	return nil
}

// keepOpen notes that a read has shown part of a write, and takes back its refusal if it had one.
func (p *progress) keepOpen(ctx context.Context, w *Write, evidence string) error {
	w.seenInPart = true
	switch {
	case w.State != Refused:
		return p.save(ctx, w)
	case w.lost:
		return p.settle(ctx, w, Unknown, evidence)
	}
	return p.settle(ctx, w, Asked, evidence)
}
