// Package report sums up the audit log as one self-contained HTML page.
package report

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"nsx/internal/audit"
)

// Summary is what the page tells of a stretch of the log.
type Summary struct {
	Made   time.Time
	Filter audit.Filter
	Chain  audit.Chain
	// First and Last are the times of the first and last event in the stretch.
	First, Last time.Time
	// FirstRead is the place of the first event that was read, and ReadSince its time.
	FirstRead int
	ReadSince time.Time

	Calls Counts
	// Unguarded counts the reads that went through while nsx was at fault.
	Unguarded                 int
	CharsReceived, CharsShown int
	Overrides, Settings       Listing

	// mostWrites is 0 in a report without bounds.
	mostWrites int

	days    map[time.Time]*Counts
	places  map[string]bool
	denials map[string]*Denial
	writes  []*Write
	byID    map[string]*Write
	byCall  map[[2]string]*Write
}

// Counts are calls by their decision.
type Counts struct{ Passed, Asked, Denied int }

// Total counts all the calls.
func (c Counts) Total() int { return c.Passed + c.Asked + c.Denied }

func (c *Counts) add(decision string) {
	switch decision {
	case "deny":
		c.Denied++
	case "ask":
		c.Asked++
	default:
		c.Passed++
	}
}

// Listing is the latest events of one kind, and how many there were.
type Listing struct {
	Count  int
	Latest []audit.Entry
}

const mostListed = 500

func (l *Listing) add(entry audit.Entry) {
	l.Count++
	l.Latest = append(l.Latest, entry)
	if len(l.Latest) > mostListed {
		l.Latest = l.Latest[1:]
	}
}

// Denial is how often one rule fired on denied calls.
type Denial struct {
	Rule   string
	Count  int
	Latest audit.Entry
}

// Write is one write, with all that the log says of it.
type Write struct {
	audit.Write
	// Opening is its first event: the prompt, unless it ran without one.
	Opening  audit.Entry
	State    string
	ReadBack string
	Later    []audit.Entry
	// IsCut is set if some of its values are left out.
	IsCut bool

	inStretch bool
	// mayHaveBegunUnread is set if its prompt may lie before the events that were read.
	mayHaveBegunUnread bool
	// verb is what the write does, and system where it can be checked.
	verb, system string
}

// Words are an app's, for its writes.
type Words struct {
	// System is the name by which a person knows the app.
	System string
	// Verbs say what some of its tools do to a record.
	Verbs map[string]string
}

// describe gives a write the apps' words. The log does not say whose it was, so it names every app that writes.
func (w *Write) describe(words []Words) {
	var systems []string
	for _, app := range words {
		w.verb = cmp.Or(w.verb, app.Verbs[w.Opening.Tool])
		if app.System != "" {
			systems = append(systems, app.System)
		}
	}
	w.system = cmp.Or(strings.Join(systems, " or "), "the server's records")
}

// Prompted reports whether a person was asked first.
func (w *Write) Prompted() bool { return w.Opening.Kind == audit.Before }

// Summarise checks the whole chain, and sums up the events that the filter
// picks. A write among them has its latest outcome, however late that came.
func Summarise(ctx context.Context, log audit.Reader, filter audit.Filter, kept audit.Head, words ...Words) (*Summary, error) {
	s := newSummary(filter)
	if err := s.read(ctx, log, kept, words); err != nil {
		return nil, err
	}
	return s, nil
}

func newSummary(filter audit.Filter) *Summary {
	return &Summary{
		Made: time.Now(), Filter: filter, days: map[time.Time]*Counts{}, places: map[string]bool{},
		denials: map[string]*Denial{}, byID: map[string]*Write{}, byCall: map[[2]string]*Write{},
	}
}

func (s *Summary) read(ctx context.Context, log audit.Reader, kept audit.Head, words []Words) (err error) {
	if s.Chain, err = log.Verify(ctx, kept); err != nil {
		return err
	}
	for entry, err := range log.Entries(ctx, audit.Filter{}) {
		if err != nil {
			return err
		}
		if s.FirstRead == 0 {
			s.FirstRead, s.ReadSince = int(entry.Seq), entry.Time
		}
		if s.Chain.Broken == nil && entry.Seq > s.Chain.Head.Seq {
			break // added since the check, so the head on the page does not vouch for it
		}
		picked := entry.Kind != audit.Unreadable && s.Filter.Matches(entry.Event)
		s.follow(entry, picked)
		if picked {
			s.count(entry)
		}
	}
	s.writes = slices.DeleteFunc(s.writes, func(w *Write) bool { return !w.inStretch })
	for _, w := range s.writes {
		w.describe(words)
	}
	return nil
}

func (s *Summary) count(entry audit.Entry) {
	s.First, s.Last = cmp.Or(s.First, entry.Time), entry.Time
	s.CharsReceived += entry.CharsReceived
	s.CharsShown += entry.CharsShown
	if entry.Kind == audit.Settings {
		s.Settings.add(entry)
	}
	if len(entry.Overrides) > 0 {
		s.Overrides.add(entry)
	}
	if entry.Kind != audit.Before {
		return
	}
	s.places[entry.Scope.Connector+" ("+entry.Scope.ShownEnvironment()+")"] = true
	day := entry.Time.UTC().Truncate(24 * time.Hour)
	if s.days[day] == nil {
		s.days[day] = &Counts{}
	}
	s.days[day].add(entry.Decision)
	s.Calls.add(entry.Decision)
	if entry.Decision != "deny" {
		if slices.Contains(entry.Rules, "unchecked") {
			s.Unguarded++
		}
		return
	}
	rules := slices.Compact(slices.Sorted(slices.Values(entry.Rules)))
	if len(rules) == 0 {
		rules = []string{"(no rule named)"}
	}
	for _, rule := range rules {
		if s.denials[rule] == nil {
			s.denials[rule] = &Denial{Rule: rule}
		}
		s.denials[rule].Count++
		s.denials[rule].Latest = entry
	}
}

// follow adds an event to the write that it is about.
func (s *Summary) follow(entry audit.Entry, picked bool) {
	call := [2]string{entry.Session, entry.CallID}
	if w := s.byCall[call]; w != nil && entry.Kind == audit.Approval {
		w.Later = append(w.Later, entry)
	}
	if entry.Write == nil {
		return
	}
	w := s.byID[entry.Write.ID]
	if w == nil {
		w = &Write{Write: *entry.Write, Opening: entry, State: "asked"}
		s.writes, s.byID[w.ID], s.byCall[call] = append(s.writes, w), w, w
		if s.mostWrites > 0 {
			w.shorten()
			w.mayHaveBegunUnread = s.Skipped() && (entry.Kind != audit.After || entry.Time.Sub(s.ReadSince) < time.Hour)
		}
	}
	w.inStretch = w.inStretch || picked
	w.RecordID = cmp.Or(entry.Write.RecordID, w.RecordID)
	switch entry.Kind {
	case audit.Before:
		return
	case audit.ReadBack:
		w.ReadBack = entry.Outcome
	case audit.Settled:
		w.State = entry.Outcome
	default:
		// A look-up that found the record outweighs an answer that was lost.
		if w.State != "done" {
			w.State = entry.Outcome
		}
	}
	entry.Arguments = nil
	w.Later = append(w.Later, entry)
}

// Places lists the connectors that were called, each with its environment.
func (s *Summary) Places() string { return strings.Join(slices.Sorted(maps.Keys(s.places)), ", ") }

// Denials lists the rules, the most frequent first.
func (s *Summary) Denials() []*Denial {
	return slices.SortedFunc(maps.Values(s.denials), func(a, b *Denial) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.Rule, b.Rule))
	})
}

// Writes lists the writes in the order they were made.
func (s *Summary) Writes() []*Write { return s.writes }

// WritesIn counts the writes in one state.
func (s *Summary) WritesIn(state string) (count int) {
	for _, w := range s.writes {
		if w.State == state {
			count++
		}
	}
	return count
}

// Concern is why a write needs a person's attention, or "".
func (w *Write) Concern() string {
	switch {
	case w.State == "unknown":
		return "The outcome is unknown. Check in " + w.system + " whether it was committed."
	case !w.Prompted() && w.State == "done" && !w.mayHaveBegunUnread:
		return "It ran without the approval that nsx asks for."
	case w.ReadBack == "differs":
		return "The record differs from what was approved."
	}
	return ""
}

// Concerns lists the writes that need attention.
func (s *Summary) Concerns() []*Write { return concerning(s.Listed()) }

func concerning(writes []*Write) []*Write {
	return slices.DeleteFunc(slices.Clone(writes), func(w *Write) bool { return w.Concern() == "" })
}

// CharsSaved is the context that summaries spared the agent, less what nsx's notes added.
func (s *Summary) CharsSaved() int { return max(s.CharsReceived-s.CharsShown, 0) }
