package writes

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// reworded warns of a create that may do the job of one whose answer was lost in other words:
// by the other tool, on another date, or with more fields.
func (p *plan) reworded(ctx context.Context, s scopeStore) (*warning, error) {
	lost, err := s.writes(ctx, sameAccountAndTypeSQL+` AND external_id NOT IN ('', ?3)
		AND (state = 'unknown' OR state = 'refused' AND lost = 1 AND settled_by <> ?4 AND (settled_by = ?5 OR at > ?6))
		ORDER BY state = 'unknown' DESC, seq DESC LIMIT 20`,
		accountKey(s.scope), p.recordType, p.shown.externalID, byPerson, byUnattended, s.now.Add(-recently).UnixMilli())
	if err != nil || len(lost) == 0 {
		return nil, err
	}
	documents, amounts := p.shown.documents(), p.shown.amounts()
	for _, w := range lost {
		earlier, _, err := s.sent(ctx, w)
		if err != nil {
			return nil, err
		}
		for id := range earlier.documents() {
			if documents[id] {
				return &warning{"similar-create", fmt.Sprintf("this is for the same document as %s. If that one ran, this may be a duplicate.", s.cite(w))}, nil
			}
		}
		if len(amounts) > 0 && slices.Equal(amounts, earlier.amounts()) {
			return &warning{"similar-create", fmt.Sprintf("this has the same amounts as %s. If that one ran, this may be a duplicate.", s.cite(w))}, nil
		}
	}
	return nil, nil
}

// documents returns the ids of the documents that a create starts from or applies to.
func (d *draft) documents() map[string]bool {
	ids := map[string]bool{d.sourceID: true, d.data.find("createdFrom").id(): true}
	lines, _ := d.data.find("apply").lines()
	for _, line := range lines {
		if !isUnapplied(line) {
			ids[line.find("doc").id()] = true
		}
	}
	delete(ids, "")
	return ids
}

// amounts returns the amounts other than zero on a create's lines, in an order of their own.
func (d *draft) amounts() []string {
	var amounts []string
	for _, sublist := range d.data.keys() {
		lines, _ := d.data.get(sublist).lines()
		for _, line := range lines {
			for _, field := range line.keys() {
				if number, ok := line.get(field).numberText(); ok && isAmount(field) && number != "0" {
					amounts = append(amounts, strings.ToLower(field)+" "+number)
				}
			}
		}
	}
	slices.Sort(amounts)
	return amounts
}
