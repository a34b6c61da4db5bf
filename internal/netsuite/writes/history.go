package writes

import (
	"context"
	"fmt"
	"time"
)

// recently is how far back a write is compared with earlier ones.
const recently = 7 * 24 * time.Hour

// consultHistory keeps a write from being made twice.
func (p *plan) consultHistory(ctx context.Context, b book) error {
	earlier, err := b.writes(ctx, `scope = ? AND record_type = ? AND (state = 'unknown' OR at > ?)
		AND (likeness = ? OR ?5 <> '' AND external_id = ?5 OR ?6 <> '' AND record_id = ?6) ORDER BY seq DESC LIMIT 100`,
		b.scope.Key(), p.recordType, b.now.Add(-recently).UnixMilli(), p.likeness(), p.shown.externalID, p.shown.recordID)
	if err != nil {
		return err
	}
	content, likeness := p.content(), p.likeness()
	made := map[string]bool{}
	var doubt *warning
	for _, w := range earlier {
		made[w.ExternalID] = made[w.ExternalID] || w.State == Done
	}
	for _, w := range earlier {
		// A write that no look-up found may yet commit, so its retry keeps the id too.
		retried := w.State == Unknown && w.likeness == likeness || w.State == Refused && w.lost && !made[w.ExternalID] && w.content == content
		switch {
		case p.creates() && retried && w.ExternalID != p.shown.externalID:
			p.refuse(deny("retry-external-id", "this looks like the record of write %s, whose answer was lost, under another externalId, so it could make a duplicate. A retry keeps the externalId %s. %s",
				w.ID, quote(w.ExternalID, valueWidth), w.wayToSettle()))
		case p.updates() && w.State == Unknown && w.appends && appendsLines(p.changes):
			p.refuse(deny("retry-appends", "write %s appended lines to this record and its outcome is unknown, so this one could double them. %s If that cannot tell, %s.",
				w.ID, w.wayToSettle(), howToSettle(w.ID)))
		case doubt == nil:
			doubt = p.resemblance(w, w.likeness == likeness, b.now)
		}
	}
	if doubt != nil {
		p.warnings = append(p.warnings, *doubt)
	}
	return nil
}

func (p *plan) resemblance(w *Write, alike bool, now time.Time) *warning {
	earlier := fmt.Sprintf("write %s (%s, %s)", w.ID, w.State.Label(), ago(w.Time, now))
	switch {
	case w.State == Refused:
		return nil
	case p.creates() && w.ExternalID == p.externalID && w.State == Asked:
		return nil // most likely a prompt that was declined, and harmless if not
	case p.creates() && w.ExternalID == p.externalID:
		return &warning{"repeated-write", fmt.Sprintf("this externalId was already sent in %s. NetSuite refuses it if that record is there.", earlier)}
	case p.creates() && alike:
		return &warning{"similar-create", fmt.Sprintf("this resembles the recent create of %s with externalId %s in %s, and may be a duplicate.", w.Subject(), quote(w.ExternalID, nameWidth), earlier)}
	case alike && (!p.updates() || appendsLines(p.changes)):
		return &warning{"repeated-write", fmt.Sprintf("this repeats %s. If that one ran, this does the same again.", earlier)}
	case p.updates() && w.State == Unknown:
		return &warning{"repeated-write", fmt.Sprintf("the record may have been changed by %s.", earlier)}
	}
	return nil
}
