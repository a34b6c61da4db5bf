package approval

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/guard"
)

// Question is a call that needs a person's yes.
type Question struct {
	Connector string         `json:"connector"`
	Role      string         `json:"role,omitzero"`
	Caller    string         `json:"caller,omitzero"`
	Tool      string         `json:"tool"`
	Arguments jsontext.Value `json:"arguments,omitzero"`
	// Person and OwnRole are set if the caller signed in as themselves, and so has pages.
	Person  guard.Person `json:"person,omitzero"`
	OwnRole bool         `json:"own_role,omitzero"`
	// Asked and Parts are kept only for those pages. Parts are the reasons of a batch's calls.
	Asked time.Time `json:"asked,omitzero"`
	Parts []string  `json:"parts,omitempty"`
	// Reason is the guard's account of what the call would do.
	Reason string `json:"reason"`
	// WriteID is set if the reason shows the values of a write, in place of its arguments.
	WriteID string `json:"write_id,omitzero"`
	// Session and CallID join the answer to the call in the audit log.
	Session string `json:"session,omitzero"`
	CallID  string `json:"call_id,omitzero"`
	// Terms name where the call goes, each warning in the reason and each value that it replaces.
	// A yes does not cover one that was not shown.
	Terms []string `json:"-"`
}

// Words returns the question for a person. Nothing is cut, and nothing in it can steer a terminal.
func (q Question) Words() string {
	words := fmt.Sprintf("%s\n\nCall: %q on %q", q.Reason, q.Tool, q.Connector)
	if q.WriteID == "" {
		arguments := q.Arguments.Clone()
		_ = arguments.Compact(guard.Lenient()) // absent arguments stay absent
		words += fmt.Sprintf("\nArguments: %s", arguments)
	}
	if q.Caller != "" {
		words += fmt.Sprintf("\nCaller: %q", q.Caller)
	}
	if q.Person.Name != "" {
		words += fmt.Sprintf(" (%q)", q.Person.Name)
	}
	var visible strings.Builder
	for _, r := range words {
		if r == '\n' || unicode.IsGraphic(r) {
			visible.WriteRune(r)
		} else {
			fmt.Fprintf(&visible, `\u%04x`, r)
		}
	}
	return visible.String()
}

// digest is equal for two tries of one call, in whatever order their keys come.
func (q Question) digest() string {
	arguments := q.Arguments.Clone()
	_ = arguments.Format(jsontext.ReorderRawObjects(true)) // what cannot be tidied must match as written
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %s", q.Connector, q.Role, q.Caller, q.Tool, arguments)))
}

func (q Question) call() guard.Call {
	return guard.Call{
		ID: q.CallID, Session: q.Session, Connector: q.Connector, Tool: q.Tool,
		Role: q.Role, Caller: q.Caller, Person: q.Person, OwnRole: q.OwnRole,
	}
}

func (q Question) storedTerms() string { return strings.Join(q.Terms, " ") }
