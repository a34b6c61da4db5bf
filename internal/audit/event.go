// Package audit keeps the append-only, hash-chained log of guarded calls.
package audit

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/config"
)

// Kind says what an event records.
type Kind string

// A call has one event before it and, if it ran, one after. CallID joins them.
const (
	Before   Kind = "before"
	After    Kind = "after"
	Settings Kind = "settings"
	// Approval comes between the two if the gateway had to ask a person.
	Approval Kind = "approval"
	// Sent records that an approved write is leaving the gateway. Until an event after, its outcome is unknown.
	Sent Kind = "sent"
	// Policy records a change to the policies in force.
	Policy Kind = "policy"
	// Settled records how an open write ended, once a look-up or a person has told.
	Settled Kind = "settled"
	// ReadBack records how a record compared with what was written to it.
	ReadBack Kind = "read-back"
	// Import records a file that was saved as a result, and Derived a result that nsx computed.
	Import  Kind = "import"
	Derived Kind = "derived"
	// Export records a file that was made of results.
	Export Kind = "export"
	// Run records a run of a recipe, with the files that it gave.
	Run Kind = "run"
	// SignIn records that a person signed in to a team's gateway, or that their sign-in ended or was revoked.
	SignIn Kind = "sign-in"
	// Unreadable is never stored. It stands for a row that holds no event.
	Unreadable Kind = "unreadable"
)

// Event is one entry of the log. It is stored as JSON, so a field may be added
// but never renamed.
type Event struct {
	Time    time.Time    `json:"time"`
	Kind    Kind         `json:"kind"`
	CallID  string       `json:"call_id,omitzero"`
	Session string       `json:"session,omitzero"`
	Agent   string       `json:"agent,omitzero"`
	Scope   config.Scope `json:"scope"`
	Tool    string       `json:"tool,omitzero"`
	// Claims are the caller's, where the gateway verified them.
	Claims map[string]jsontext.Value `json:"claims,omitempty"`
	// Arguments are as sent, or as they would have been had the call not been denied.
	Arguments jsontext.Value `json:"arguments,omitzero"`

	Decision  string   `json:"decision,omitzero"`
	Rules     []string `json:"rules,omitempty"`
	Overrides []string `json:"overrides,omitempty"`
	// Message is the reason for a denial or a prompt, or the text of an error.
	Message string `json:"message,omitzero"`
	// By is who answered a prompt, or closed a write by hand.
	By string `json:"by,omitzero"`

	Outcome    string `json:"outcome,omitzero"`
	Rows       *int   `json:"rows,omitzero"`
	DurationMS int64  `json:"duration_ms,omitzero"`
	ResultID   string `json:"result_id,omitzero"`
	// CharsReceived less CharsShown is the context that nsx saved.
	CharsReceived int `json:"chars_received,omitzero"`
	CharsShown    int `json:"chars_shown,omitzero"`

	// Saved has each result that was saved, and Sources the ids of those that were read.
	Saved   []Saved  `json:"saved,omitempty"`
	Sources []string `json:"sources,omitempty"`
	Files   []File   `json:"files,omitempty"`

	Write *Write `json:"write,omitzero"`
}

// Write joins the events of one write, from its prompt to its read-back.
type Write struct {
	ID         string `json:"id"`
	RecordType string `json:"record_type,omitzero"`
	RecordID   string `json:"record_id,omitzero"`
	ExternalID string `json:"external_id,omitzero"`
	// Changes are recorded in the event that asks for approval.
	Changes []Change `json:"changes,omitempty"`
}

// Change is one value that a write sends. Old is empty unless it replaces another.
type Change struct {
	Field string `json:"field"`
	Old   string `json:"old,omitzero"`
	New   string `json:"new"`
	Note  string `json:"note,omitzero"`
}

// Entry is an event with its place in the chain.
type Entry struct {
	Seq  int64  `json:"seq"`
	Hash string `json:"hash"`
	Event
}
