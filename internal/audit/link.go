package audit

import "context"

// Link is an event that can be checked apart from its log, since it comes with the hash of the one before.
type Link struct {
	Seq      int64  `json:"seq"`
	Previous string `json:"previous"`
	Hash     string `json:"hash"`
	// Event is the stored JSON as text, so that no reader respells what was hashed.
	Event string `json:"event"`
}

// Head returns the head of the chain at this event.
func (l Link) Head() Head { return Head{Seq: l.Seq, Hash: l.Hash} }

// Holds reports whether the event matches its hash.
func (l Link) Holds() bool {
	return Head{Seq: l.Seq - 1, Hash: l.Previous}.next([]byte(l.Event)) == l.Head()
}

// Entry reads the event.
func (l Link) Entry() Entry { return row{Head: l.Head(), body: []byte(l.Event)}.entry() }

// LinksBack visits the events from the latest back, until visit returns false.
func (r Reader) LinksBack(ctx context.Context, visit func(Link) bool) error {
	var later *Link
	err := r.scan(ctx, newestFirst, func(stored row) bool {
		if later != nil {
			later.Previous = stored.Hash
			if !visit(*later) {
				later = nil
				return false
			}
		}
		later = &Link{Seq: stored.Seq, Hash: stored.Hash, Event: string(stored.body)}
		return true
	})
	if err == nil && later != nil {
		visit(*later)
	}
	return err
}
