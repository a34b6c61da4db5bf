package op

import (
	"context"
	"fmt"
	"path/filepath"

	"nsx/internal/audit"
	"nsx/internal/guard"
	"nsx/internal/results"
	"nsx/internal/store"
	"nsx/internal/table"
)

// Event begins an audit event of the operation's, about the data of a scope.
func (e *Env) Event(kind audit.Kind, origin results.Origin) audit.Event {
	scope := origin.Scope
	scope.Role, scope.Caller, scope.OwnRole = e.Role, e.Caller, e.OwnRole
	return audit.Event{Kind: kind, CallID: e.ID, Session: e.Session, Agent: e.Agent, Scope: scope, Tool: e.operation.Name, Claims: e.Claims.Public()}
}

// Record adds an event about work that only reads, and so goes on without it, with a note.
// It fails only if a team's database is down: that log has everything that was handed over.
func (e *Env) Record(ctx context.Context, event audit.Event) (notes []string, err error) {
	switch err := audit.New(e.Guard.Store()).Append(context.WithoutCancel(ctx), event); {
	case store.IsDown(err):
		return nil, fmt.Errorf("the audit log could not record this: %w", err)
	case err != nil:
		return []string{fmt.Sprintf("This is missing from the audit log: %v. Tell the user.", err)}, nil
	}
	return nil, nil
}

// recordSaved leaves out the command and the title, which may hold figures. An import's title is its file's name.
func (e *Env) recordSaved(ctx context.Context, saved results.Result) (notes []string, err error) {
	event := e.Event(audit.Derived, saved.Origin)
	if saved.Scope.Connector == "" && len(saved.Sources) == 0 {
		event.Kind, event.Message = audit.Import, saved.Title
	}
	event.ResultID, event.Rows, event.Sources = saved.ID, &saved.Rows, saved.Sources
	event.Saved = []audit.Saved{guard.Audited(saved)}
	return e.Record(ctx, event)
}

// Audited returns a file that shows some results, and that the audit log records once it is written.
func (e *Env) Audited(ctx context.Context, file File, shown ...results.Result) File {
	var origin results.Origin
	var ids []string
	for _, result := range shown {
		if origin.Scope.Connector == "" {
			origin = result.Origin
		}
		ids = table.AppendNew(ids, result.ID)
	}
	file.record = func(name string, data []byte) (notes []string, err error) {
		event := e.Event(audit.Export, origin)
		event.Message, event.Sources, event.Files = name, ids, []audit.File{audit.FileOf(filepath.Base(name), data)}
		return e.Record(ctx, event)
	}
	return file
}

// Written is for a front door to call once it has put the file somewhere. It may add a note.
// A door that can still keep the file back calls it first, and does so if it fails.
func (f *File) Written(name string) error {
	if f.record == nil {
		return nil
	}
	notes, err := f.record(name, f.Data)
	f.Notes = append(f.Notes, notes...)
	return err
}
