package ops

import (
	"context"
	"fmt"
	"strings"
	"time"

	"nsx/internal/audit"
	"nsx/internal/netsuite/writes"
	"nsx/internal/op"
	"nsx/internal/table"
)

const noWritesTool = "the gateway looks up a write itself, and only a person settles one"

func init() {
	declared.Add(op.Operation{
		Name: "writes", Summary: "List writes by state, those with an unknown outcome first",
		Help:     "It lists those of every connector, or with --connector of one.",
		ReadOnly: true, NoTool: noWritesTool, Func: op.Do(listWrites),
	}, op.Operation{
		Name: "writes show", Args: "ID", Summary: "Show every value of one write, uncut",
		ReadOnly: true, NoTool: noWritesTool, Func: op.Do(showWrite),
	}, op.Operation{
		Name: "writes settle", Args: "ID done|refused:state", Summary: "Close a write whose outcome you have checked in NetSuite",
		Help:    "Without a terminal that is recorded as such, and the prompt for a like write still opens with a warning.",
		Example: `  nsx writes settle w_4be1a0 done --record-id 9318 --note "seen in the journal list"`,
		NoTool:  noWritesTool, Func: op.Do(settle),
	})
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

type writesRequest struct {
	State string `json:"state,omitzero" help:"only writes that are unknown, asked, done or refused"`
}

// listWrites takes no connector for all of them, so that no open write is overlooked.
func listWrites(ctx context.Context, env *op.Env, asked writesRequest) (op.Answer, error) {
	state, err := writes.ParseState(asked.State)
	if err != nil {
		return nil, op.Usage(err)
	}
	request, err := env.Guard.NewRequest(env.Call)
	if err != nil {
		return nil, err
	}
	list, err := writes.List(ctx, request, state)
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
			unknown++
			if unknown <= mostAdvised {
				addNotes(t, fmt.Sprintf("NetSuite may have committed %s, so never retry it blindly. %s", w.ID, w.NextStep()))
			}
		}
	}
	if waiting > 0 {
		addNotes(t, "A write with no outcome seen was most likely declined, which the host does not report. A look-up five minutes later, or `nsx writes settle ID refused`, closes it.")
	}
	return op.Table{Table: t}, nil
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

type writeRequest struct {
	ID string `json:"id" help:"a write, such as w_4be1a0"`
}

func showWrite(ctx context.Context, env *op.Env, asked writeRequest) (op.Answer, error) {
	request, err := env.Guard.NewRequest(env.Call)
	if err != nil {
		return nil, err
	}
	w, changes, err := writes.Show(ctx, request, asked.ID)
	if err != nil {
		return nil, err
	}
	t := changesTable(changes)
	addNotes(t, fmt.Sprintf("Write %s (%s) through %s, %s, at %s: %s.", w.ID, w.Subject(), table.Quote(w.Scope.Connector, 60),
		w.Scope.ShownEnvironment(), w.Time.Format(time.RFC3339), w.State.Label()), w.Note, w.NextStep())
	return op.Within(t, table.Bounds{}), nil
}

type settleRequest struct {
	writeRequest
	State    string `json:"state" help:"done or refused"`
	RecordID string `json:"record_id,omitzero" help:"the internal id of the record that a create made"`
	Note     string `json:"note,omitzero" help:"how you know, for the audit log"`
}

func settle(ctx context.Context, env *op.Env, asked settleRequest) (op.Answer, error) {
	state, _ := writes.ParseState(asked.State) // anything else is refused next
	if state != writes.Done && state != writes.Refused {
		return nil, op.Usagef("a write is settled as done or refused, not %q", asked.State)
	}
	request, err := env.Guard.NewRequest(env.Call)
	if err != nil {
		return nil, err
	}
	w, notes, err := writes.Settle(ctx, request, writes.Settlement{
		ID: asked.ID, State: state, RecordID: asked.RecordID, Note: asked.Note, AtTerminal: env.Shell.AtTerminal, By: env.Shell.User(),
	})
	if err != nil {
		return nil, err
	}
	t := writesTable(w)
	addNotes(t, notes...)
	return op.Table{Table: t}, nil
}
