package guard

import (
	"bytes"
	"fmt"
	"time"

	"nsx/internal/audit"
)

// Reply is the guard's answer after a call.
type Reply struct {
	// Replacement is shown in place of the result's text blocks, unless it is nil.
	Replacement []string
	// Notes are shown beside the result.
	Notes []string
	Next  []Next

	// Redacted is the result as the policies left it, or nil if they changed
	// nothing. If it is set, no part of the original may be shown or kept: its
	// Blocks (an error's text too), Structured and Media take their place, and
	// Replacement, which is then never nil, applies to it.
	Redacted *Result
	// Withheld is set if a policy refused the result or could not check it.
	// Redacted then holds only the reason.
	Withheld bool

	// Outcome, Message, Rows and ResultID are audited.
	Outcome  string
	Message  string
	Rows     *int
	ResultID string
	// Write names the write that the result ended, if it ended one.
	Write *audit.Write
}

// Step is the kind of a follow-up.
type Step int

// The follow-ups that an app can ask for.
const (
	Retry Step = iota + 1
	NextPage
	Refresh
	ReadBack
	LookUp
)

// Next is a follow-up call. A hook words it for the agent; the gateway runs it.
type Next struct {
	Step  Step
	Call  Call
	Delay time.Duration
	// Why opens the sentence: "For the next page".
	Why string
}

// Doing says what happens now, for a reader who waits.
func (n Next) Doing() string {
	doing := fmt.Sprintf("%s: calling %s", n.Why, n.Call.Name())
	if n.Delay > 0 {
		doing += fmt.Sprintf(" in %v", n.Delay)
	}
	return doing
}

// Words returns the follow-up as an instruction to the agent that made the
// call after. It spells out only the arguments that differ.
func (n Next) Words(after Call) string {
	action := fmt.Sprintf("call %s with %s", n.Call.Name(), n.Call.Input)
	if n.Call.Name() == after.Name() {
		action = "repeat the call"
		if changed := changedArgs(after, n.Call); len(changed) > 0 {
			action += " with " + string(changed.JSON())
		}
	}
	if n.Delay > 0 {
		action = fmt.Sprintf("wait %g s, then %s", n.Delay.Seconds(), action)
	}
	return fmt.Sprintf("%s: %s.", n.Why, action)
}

func changedArgs(before, after Call) Args {
	was, _ := before.Args() // unreadable arguments count as none
	now, _ := after.Args()
	changed := Args{}
	for name, value := range now {
		if !bytes.Equal(value, was[name]) {
			changed[name] = value
		}
	}
	return changed
}

// Worded returns the reply with its follow-ups added to the last thing it
// says, for a front door that leaves them to the agent.
func (r Reply) Worded(after Call) Reply {
	for _, next := range r.Next {
		switch words := next.Words(after); {
		case len(r.Notes) > 0:
			r.Notes[len(r.Notes)-1] += " " + words
		case len(r.Replacement) > 0:
			r.Replacement[len(r.Replacement)-1] += "\n" + Say(words)
		default:
			r.Notes = []string{words}
		}
	}
	r.Next = nil
	return r
}
