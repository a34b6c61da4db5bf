package ops

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/audit"
	"nsx/internal/guard"
	"nsx/internal/netsuite"
	"nsx/internal/netsuite/tool"
	"nsx/internal/netsuite/writes"
	"nsx/internal/table"
)

// PreviewRequest is a write that the caller means to make.
type PreviewRequest struct {
	Tool string `json:"tool" jsonschema:"The tool that will be called, such as ns_createRecord"`
	// Input is the call's arguments: an object, or a string that holds one.
	Input jsontext.Value `json:"input" jsonschema:"The arguments, exactly as the call will have them"`
}

// Preview shows what a write would change, and records that it was shown. If
// the call would be denied, a note says why.
func (o Ops) Preview(ctx context.Context, asked PreviewRequest) (changes *table.Table, denied bool, err error) {
	account, note, err := o.Account(ctx)
	if err != nil {
		return nil, false, err
	}
	if account.Connector == "" {
		return nil, false, errors.New("a preview holds for one connector, and nsx has seen none yet; add --connector NAME, where NAME is the MCP server in the tool's full name, mcp__NAME__ns_createRecord")
	}
	call := account.Call
	call.Tool, call.Input = strings.TrimSpace(asked.Tool), asked.Input
	if text, err := jsontext.AppendUnquote(nil, asked.Input); err == nil {
		call.Input = text
	}
	request, verdict, err := o.Guard.Rehearse(ctx, call)
	if err != nil {
		return nil, false, err
	}
	if err := checkPreviewed(request); err != nil {
		return nil, false, err
	}
	previewed := writes.Previewed{Denied: true, Notes: []string{"This call would be denied: " + verdict.Reason}}
	if verdict.Verdict != guard.Deny {
		if previewed, err = writes.Preview(ctx, request); err != nil {
			return nil, false, err
		}
	}
	changes = changesTable(previewed.Changes)
	addNotes(changes, note)
	addNotes(changes, verdict.Notes...)
	addNotes(changes, previewed.Notes...)
	return changes, previewed.Denied, nil
}

func checkPreviewed(request *guard.Request) error {
	if request.Tool == "" {
		return fmt.Errorf("name the tool to preview, such as %s", tool.CreateRecord)
	}
	if !netsuite.IsWrite(request) {
		return fmt.Errorf("%s only reads, so it needs no preview; call it", table.Line(request.Tool, 60))
	}
	for _, name := range []string{tool.CreateRecord, tool.UpdateRecord} {
		if request.Tool != name && strings.EqualFold(request.Tool, name) {
			return fmt.Errorf("tool names are case-sensitive; preview %s", name)
		}
	}
	return nil
}

func addNotes(t *table.Table, notes ...string) {
	for _, note := range notes {
		if note != "" {
			t.Notes = append(t.Notes, note)
		}
	}
}

func changesTable(changes []audit.Change) *table.Table {
	rows := make([][]string, len(changes))
	for i, change := range changes {
		rows[i] = []string{change.Field, change.Old, change.New, change.Note}
	}
	return table.OfText([]string{"field", "old", "new", "note"}, rows...)
}

// named returns a request for the connector that the caller named. With none,
// it stands for all, so that no open write is overlooked.
func (o Ops) named() (*guard.Request, error) {
	return guard.NewRequest(o.Store, guard.Call{Session: o.Session, Connector: o.Connector, Role: o.Role, Caller: o.Caller, NoShell: o.NoShell})
}

// WritesRequest picks the writes to list.
type WritesRequest struct {
	// State is empty for all.
	State writes.State `json:"state,omitzero"`
}

// Writes lists writes by state, unknown ones first.
func (o Ops) Writes(ctx context.Context, asked WritesRequest) (*table.Table, error) {
	request, err := o.named()
	if err != nil {
		return nil, err
	}
	list, err := writes.List(ctx, request, asked.State)
	if err != nil {
		return nil, err
	}
	const mostAdvised = 10
	t := writesTable(list...)
	var unknown, waiting int
	for _, w := range list {
		switch w.State {
		case writes.Asked:
			waiting++
		case writes.Unknown:
			if unknown++; unknown <= mostAdvised {
				addNotes(t, fmt.Sprintf("NetSuite may have committed %s, so never retry it blindly. %s", w.ID, w.NextStep()))
			}
		}
	}
	if waiting > 0 {
		addNotes(t, "A write with no outcome seen was most likely declined, which the host does not report. A look-up five minutes later, or `nsx writes settle ID refused`, closes it.")
	}
	return t, nil
}

func writesTable(list ...*writes.Write) *table.Table {
	rows := make([][]string, len(list))
	for i, w := range list {
		rows[i] = []string{
			w.ID, w.State.Label(), w.Time.Format(time.RFC3339), w.Scope.Connector, w.Scope.Environment,
			w.Tool, w.RecordType, w.RecordID, w.ExternalID, w.ReadBack, w.Note,
		}
	}
	return table.OfText(strings.Fields("id state time connector environment tool record_type record_id external_id read_back note"), rows...)
}

// ShowWrite returns every value that a write sent.
func (o Ops) ShowWrite(ctx context.Context, id string) (*table.Table, error) {
	request, err := o.named()
	if err != nil {
		return nil, err
	}
	w, changes, err := writes.Show(ctx, request, id)
	if err != nil {
		return nil, err
	}
	t := changesTable(changes)
	addNotes(t, fmt.Sprintf("Write %s (%s) through %s, %s, at %s: %s.", w.ID, w.Subject(), table.Quote(w.Scope.Connector, 60),
		w.Scope.ShownEnvironment(), w.Time.Format(time.RFC3339), w.State.Label()), w.Note, w.NextStep())
	return t, nil
}

// SettleRequest is a person's word on how an open write ended.
type SettleRequest struct {
	ID string `json:"id"`
	// State is done or refused.
	State    writes.State `json:"state"`
	RecordID string       `json:"record_id,omitzero"`
	Note     string       `json:"note,omitzero"`
	// AtTerminal and By are known to the front door, and never taken from the caller.
	AtTerminal bool   `json:"-"`
	By         string `json:"-"`
}

// Settle closes an open write, audits that, and returns the write.
func (o Ops) Settle(ctx context.Context, asked SettleRequest) (*table.Table, error) {
	request, err := o.named()
	if err != nil {
		return nil, err
	}
	w, notes, err := writes.Settle(ctx, request, writes.Settlement(asked))
	if err != nil {
		return nil, err
	}
	t := writesTable(w)
	addNotes(t, notes...)
	return t, nil
}
