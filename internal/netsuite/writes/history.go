package writes

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// recently is how far back a write is compared with earlier ones that are settled.
const recently = 7 * 24 * time.Hour

// consultHistory keeps a write from being made twice.
func (p *plan) consultHistory(ctx context.Context, s scopeStore) error {
	earlier, err := s.earlierWrites(ctx, p)
	if err != nil {
		return err
	}
	made := map[string]bool{}
	for _, w := range earlier {
		made[w.ExternalID] = made[w.ExternalID] || w.State == Done
	}
	content, likeness, appending := p.content(), p.likeness(), p.updates() && appendsLines(p.changes)
	var doubt *warning
	for _, w := range earlier {
		// A person's own check ends the doubt, and so does another try that made the record.
		cleared := w.State == Refused && (w.settledBy == byPerson || w.ExternalID != "" && made[w.ExternalID])
		alike := w.likeness == likeness
		// A write that no look-up found may yet commit, so its retry keeps the id too.
		retried := w.State == Unknown && alike || w.State == Refused && w.lost && !made[w.ExternalID] && w.content == content
		// Nobody can settle another's write, so that one only warns.
		own := s.isOwn(w)
		switch {
		case own && p.creates() && retried && w.ExternalID != "" && w.ExternalID != p.shown.externalID:
			p.refuse(deny("retry-external-id", "this looks like the record of write %s, whose answer was lost, under another externalId, so it could make a duplicate. A retry keeps the externalId %s. %s",
				w.ID, quote(w.ExternalID, valueWidth), w.wayToSettle()))
		case own && appending && w.State == Unknown && w.appends:
			p.refuse(deny("retry-appends", "write %s appended lines to this record and its outcome is unknown, so this one could double them. %s If that cannot tell, %s.",
				w.ID, w.wayToSettle(), howToSettle(w.ID)))
		case cleared, doubt != nil:
		case appending && w.appends:
			doubt, err = p.repeatedLines(ctx, s, w, alike)
			if err != nil {
				return err
			}
		default:
			doubt = p.resemblance(s, w, alike)
		}
	}
	if doubt == nil && p.creates() {
		doubt, err = p.reworded(ctx, s)
	}
	if doubt != nil {
		p.warnings = slices.Insert(p.warnings, 0, *doubt)
	}
	return err
}

// sameAccountAndTypeSQL selects an account's writes (?1) of one record type (?2).
const sameAccountAndTypeSQL = withinScopeSQL + ` AND record_type = ?2`

// earlierWrites returns the writes that a plan could repeat, those whose answer was lost first.
// They are anyone's, under any role: a retry may come through another client, and two people may do one job.
func (s scopeStore) earlierWrites(ctx context.Context, p *plan) ([]*Write, error) {
	account := accountKey(s.scope)
	return s.writes(ctx, sameAccountAndTypeSQL+`
		AND (state = 'done' OR `+inDoubtSQL+`) AND (state = 'unknown' OR settled_by = ?3 OR at > ?4)
		AND (likeness = ?5 OR ?6 <> '' AND external_id = ?6 OR ?7 <> '' AND record_id = ?7)
		ORDER BY state = 'unknown' DESC, lost DESC, seq DESC LIMIT 100`,
		account, p.recordType, byUnattended, s.now.Add(-recently).UnixMilli(), p.likeness(), p.shown.externalID, p.shown.recordID)
}

// repeatedLines warns if an update could append what an earlier one did.
func (p *plan) repeatedLines(ctx context.Context, s scopeStore, w *Write, alike bool) (*warning, error) {
	if !alike && (w.State == Done || !w.lost) {
		earlier, _, err := s.sent(ctx, w)
		if err != nil || !sharesAddedLine(earlier, p.shown) {
			return nil, err
		}
	}
	return &warning{"repeated-write", fmt.Sprintf("this repeats %s. If that one ran, this appends its lines again.", s.cite(w))}, nil
}

func sharesAddedLine(a, b *draft) bool {
	essence := func(sublist string, line *node) string {
		return sublist + gist(line, "memo", "description").canonical()
	}
	added := map[string]bool{}
	for _, name := range a.data.keys() {
		for _, line := range a.addedLines(name) {
			added[essence(name, line)] = true
		}
	}
	return slices.ContainsFunc(b.data.keys(), func(name string) bool {
		return slices.ContainsFunc(b.addedLines(name), func(line *node) bool { return added[essence(name, line)] })
	})
}

func (p *plan) resemblance(s scopeStore, w *Write, alike bool) *warning {
	switch sameID := p.creates() && w.ExternalID == p.externalID; {
	case sameID && !w.answered && !w.lost && w.State != Done && w.settledBy != byUnattended:
		return nil // most likely a prompt that was declined, and harmless if not
	case sameID:
		return &warning{"repeated-write", fmt.Sprintf("this externalId was already sent in %s. NetSuite refuses it if that record is there.", s.cite(w))}
	case p.creates() && alike:
		return &warning{"similar-create", fmt.Sprintf("this resembles the recent create of %s with externalId %s in %s, and may be a duplicate.", w.Subject(), quote(w.ExternalID, nameWidth), s.cite(w))}
	case alike && (!p.updates() || appendsLines(p.changes)):
		return &warning{"repeated-write", fmt.Sprintf("this repeats %s. If that one ran, this does the same again.", s.cite(w))}
	case p.updates() && (w.State == Unknown || alike && w.settledBy == byUnattended):
		return &warning{"repeated-write", fmt.Sprintf("the record may already have been changed by %s.", s.cite(w))}
	}
	return nil
}

// cite names an earlier write in a warning, with how far its state can be trusted.
func (s scopeStore) cite(w *Write) string {
	state := w.State.Label()
	switch {
	case w.settledBy == byUnattended:
		state = "closed as " + state + " without a terminal, so perhaps not by a person"
	case w.State == Refused:
		state = "closed as refused with no answer from NetSuite"
	}
	cited := fmt.Sprintf("write %s (%s, %s)", w.ID, state, ago(w.Time, s.now))
	if !s.isOwn(w) {
		return "someone else's " + cited
	}
	return cited
}

func (s scopeStore) isOwn(w *Write) bool { return w.Scope.Caller == s.scope.Caller }
