package writes

import (
	"slices"
	"time"

	"nsx/internal/audit"
	"nsx/internal/config"
)

// State is how far a write is known to have got.
type State string

// The states. Unknown and Asked are open; a look-up or a person closes them.
const (
	Unknown State = "unknown"
	Asked   State = "asked"
	Done    State = "done"
	Refused State = "refused"
)

// Label returns the state as people read it.
func (s State) Label() string {
	if s == Asked {
		return "asked, no outcome seen"
	}
	return string(s)
}

func (s State) isOpen() bool { return s == Unknown || s == Asked }

// Write is one write that reached a prompt, or NetSuite.
type Write struct {
	ID         string
	Time       time.Time
	Scope      config.Scope
	Tool       string
	RecordType string
	RecordID   string
	ExternalID string
	State      State
	// ReadBack is how the record compared with what was sent, or "" until it is read.
	ReadBack string
	// Note says how the state is known.
	Note string

	callID, fingerprint, content, likeness string
	appends                                bool
	// answered is set once the call has ended.
	answered bool
	// lost is set if the call was sent and no outcome came of it, or has come yet.
	lost bool
	// lastHeard is how long after Time the call left or, once it has ended, ended.
	lastHeard time.Duration
	settledBy settler
	// seenInPart is set once a read has shown what may be this write's work, without proving it.
	seenInPart bool
}

// settler says whose word closed a write, where that bears on its retry.
type settler string

const (
	// byPerson is a person at a terminal, once no late commit could come. It alone ends all doubt.
	byPerson settler = "person"
	// byUnattended is a command with no terminal, which an agent may have run.
	byUnattended settler = "no terminal"
)

// lateCommitWindow is how long after its answer was lost a write may still
// commit. NetSuite has been seen to do so 20 s after it reported a time-out.
const lateCommitWindow = 5 * time.Minute

// waitLeft is how long after a moment the write may still commit. From zero down, "not there" means refused.
func (w *Write) waitLeft(at time.Time) time.Duration {
	return w.Time.Add(w.lastHeard + lateCommitWindow).Sub(at)
}

// inDoubt reports whether a read could still show the write to be done: it is
// open, or was closed as refused without an answer of its own that said so.
func (w *Write) inDoubt() bool {
	return w.State.isOpen() || w.State == Refused && (w.lost || !w.answered)
}

// inDoubtSQL is [Write.inDoubt] as a condition.
const inDoubtSQL = `(state IN ('unknown', 'asked') OR state = 'refused' AND (lost = 1 OR answered = 0))`

// endedBefore reports whether the write's own answer had come by a moment.
func (w *Write) endedBefore(moment time.Time) bool {
	return w.answered && !w.lost && !w.Time.Add(w.lastHeard).After(moment)
}

// likelihood ranks writes by how sure it is that they ran.
func (w *Write) likelihood() int {
	signs := []bool{w.State == Asked, w.lost, w.State == Unknown, w.State == Done, w.State == Done && w.answered && !w.lost}
	for rank, holds := range slices.Backward(signs) {
		if holds {
			return rank + 1
		}
	}
	return 0
}

func likelierFirst(a, b *Write) int { return b.likelihood() - a.likelihood() }

// Subject words what the write is about: "customer 42".
func (w *Write) Subject() string { return subject(w.Tool, w.RecordType, w.RecordID) }

func (w *Write) audited() *audit.Write {
	return &audit.Write{ID: w.ID, RecordType: w.RecordType, RecordID: w.RecordID, ExternalID: w.ExternalID}
}
