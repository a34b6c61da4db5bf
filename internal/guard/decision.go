package guard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/audit"
)

// Verdict is what becomes of a call. There is no "allow": nsx never skips the
// user's own permission prompt.
type Verdict int

// The verdicts, mildest first.
const (
	Pass Verdict = iota
	Ask
	Deny
)

func (v Verdict) String() string { return [...]string{"pass", "ask", "deny"}[v] }

// Decision is the guard's answer before a call.
type Decision struct {
	Verdict Verdict
	// Reason goes to the agent with a denial, and to the person with a prompt.
	Reason string
	// Input replaces the call's input. It is nil if nothing changed.
	Input jsontext.Value
	// Notes tell the agent of changed arguments and of warnings.
	Notes []string
	// Rules fired, and Overrides were lifted on request. Both are audited.
	Rules     []string
	Overrides []string
	// Write names the write that a prompt is for. It is audited.
	Write *audit.Write
	// Replaces has a digest of each known value that the write would replace, by a digest of its place.
	Replaces map[string]string
	// PartReasons are the reasons of the calls that one question stands for.
	PartReasons []string
	// Prompted is set by a front door whose host has put an Ask to the person already.
	Prompted bool
	// Answer is the person's, once an Ask has become a Pass.
	Answer Answer
}

// Denied returns a denial under one rule.
func Denied(rule, reason string) Decision {
	return Decision{Verdict: Deny, Reason: reason, Rules: []string{rule}}
}

// Then adds the decision of a later check. The graver verdict holds.
func (d Decision) Then(later Decision) Decision {
	if later.Verdict > d.Verdict {
		d.Verdict, d.Reason = later.Verdict, later.Reason
	}
	if later.Input != nil {
		d.Input = later.Input
	}
	d.Write = cmp.Or(later.Write, d.Write)
	if later.Replaces != nil {
		d.Replaces = later.Replaces
	}
	d.Notes = slices.Concat(d.Notes, later.Notes)
	d.Rules = slices.Concat(d.Rules, later.Rules)
	d.Overrides = slices.Concat(d.Overrides, later.Overrides)
	return d
}

// Tag opens everything that nsx says to an agent.
const Tag = "[nsx] "

// Say returns the messages as the agent reads them: tagged, each on a new line.
func Say(messages ...string) string {
	var lines []string
	for _, message := range messages {
		if message != "" {
			lines = append(lines, Tag+strings.TrimPrefix(message, Tag))
		}
	}
	return strings.Join(lines, "\n")
}
