// Package results saves what calls return under short ids, and finds it again:
// an index in the state database, and files that the store keeps as blobs. It also joins
// pages, expires old results, and words a result for an agent. It knows no app.
package results

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/advice"
	"nsx/internal/config"
	"nsx/internal/store"
	"nsx/internal/table"
)

// Origin says where a result came from: a call, a file, or other results.
type Origin struct {
	Scope     config.Scope   `json:"scope,omitzero"`
	Session   string         `json:"session,omitzero"`
	Tool      string         `json:"tool,omitzero"`
	Arguments jsontext.Value `json:"arguments,omitzero"`
	// Title says in a line what the rows are. It is untrusted text.
	Title string `json:"title,omitzero"`
	// Covers is set for a report, whose rows do not say whose figures they are.
	Covers Covers `json:"covers,omitzero"`
	// Command made a derived or imported table, and Sources are the ids that it read.
	Command string   `json:"command,omitzero"`
	Sources []string `json:"sources,omitzero"`
	// Asked is the command as data, so that it can be run again. Results of release 0.1.0 lack it.
	Asked advice.Suggestion `json:"asked,omitzero"`
	// Caption and Outline are set by an operation that knows how its rows should be laid out.
	Caption Caption `json:"caption,omitzero"`
	Outline []Line  `json:"outline,omitzero"`
	// Totals and Proofs go under the rows of a result that has a caption.
	Totals []Total  `json:"totals,omitzero"`
	Proofs []string `json:"proofs,omitzero"`
}

// Result is what the index knows of a saved result.
type Result struct {
	ID string `json:"id"`
	Origin
	Time time.Time `json:"time"`
	// Millisecond is within that second, to tell a read just before a write from one just after.
	Millisecond int `json:"millisecond,omitzero"`
	// File holds the payload as it came, the payloads of joined pages one to a
	// line, or a derived table as JSON. It is "" if there is none that the caller can open.
	File   string `json:"file"`
	Bytes  int    `json:"bytes"`
	Hashes Hashes `json:"hashes,omitzero"`

	// IsTable is false for a payload that was only saved raw.
	IsTable      bool               `json:"is_table"`
	Rows         int                `json:"rows"`
	Columns      int                `json:"columns"`
	Completeness table.Completeness `json:"completeness,omitzero"`
	Missing      string             `json:"missing,omitzero"`
	Doubts       []string           `json:"doubts,omitzero"`
	// Warnings are all that [table.Table.Warnings] said when it was saved.
	Warnings []string `json:"warnings,omitzero"`

	// Stale says which write may have changed it, if one has been made since it was read.
	Stale string `json:"-"`

	// Page places the call's own rows, and Pages counts those joined so far.
	Page  Page `json:"page,omitzero"`
	Pages int  `json:"pages,omitzero"`
	// Link is a hash of a page with all those before it.
	Link string `json:"link,omitzero"`
	// Deferred is set if the pages are joined whenever the result is read, and so it has no table of its own. It is [PageDraft.Context].
	Deferred jsontext.Value `json:"deferred,omitzero"`

	// fileName is File as the index holds it: without its folder, which can move.
	fileName string
	// later says which id has more of its pages, if one has.
	later string
	// run is the id of the first result that this one's pages began with.
	run string
}

func (r Result) isDeferred() bool { return len(r.Deferred) > 0 }

// Store is one caller's saved results. Any number of processes may use it at once.
type Store struct {
	store  *store.Store
	caller string
	// settings say how long results are kept.
	settings *config.File
	// Role is set for a person who signed in under it. What one role has read is hidden from their
	// other roles, which the server or a policy may show less. Only their imports serve every role.
	Role string
	// OnSave, if set, hears of each result that is saved.
	OnSave func(Result)
	// Rejoin is needed to load a result whose join was deferred.
	Rejoin  Rejoin
	changes Changes
}

// Open returns the results of a gateway caller, or with "" those of this
// machine's user. No caller can see another's. It touches nothing yet.
// Without settings nothing expires, since the default might delete what unreadable settings keep.
func Open(s *store.Store, caller string, settings *config.File) *Store {
	return &Store{store: s, caller: caller, settings: settings}
}

// Errors that callers may want to tell apart.
var (
	ErrNotFound = errors.New("no saved result")
	ErrNotTable = errors.New("not a table")
)

// ExpiredError is the error for an id whose rows have been deleted.
type ExpiredError struct{ Result Result }

func (e *ExpiredError) Error() string {
	const width = 4000
	r := e.Result
	text := fmt.Sprintf("result %s of %s has expired (results_retention_days)", r.ID, r.Time.Local().Format(time.DateOnly))
	switch {
	case r.Command != "" && len(r.Sources) > 0:
		return fmt.Sprintf("%s; fetch %s again, then repeat: %s", text, strings.Join(r.Sources, " and "), table.Line(r.Command, width))
	case r.Command != "":
		return fmt.Sprintf("%s; to make it again, repeat: %s", text, table.Line(r.Command, width))
	case r.Pages > 1:
		text += fmt.Sprintf("; it joined %d pages", r.Pages)
	}
	return fmt.Sprintf("%s; to fetch it again, call %s on %s with %s", text,
		table.Cell(r.Tool, width), table.Cell(r.Scope.Connector, width), table.Line(string(r.Arguments), width))
}

const (
	idPrefix = "r_"
	idBytes  = 3
)

// IsID reports whether text has the form of a result's id, such as r_7f3a2c.
func IsID(text string) bool {
	digits, ok := strings.CutPrefix(text, idPrefix)
	return ok && len(digits) == 2*idBytes && strings.Trim(digits, "0123456789abcdef") == ""
}
