package op

import (
	"context"
	"fmt"
	"path/filepath"

	"nsx/internal/audit"
	"nsx/internal/guard"
	"nsx/internal/results"
	"nsx/internal/table"
)

// Event begins an audit event of the operation's, about the data of a scope.
func (e *Env) Event(kind audit.Kind, origin results.Origin) audit.Event {
	scope := origin.Scope
	scope.Role, scope.Caller, scope.OwnRole = e.Role, e.Caller, e.OwnRole
	return audit.Event{Kind: kind, CallID: e.ID, Session: e.Session, Agent: e.Agent, Scope: scope, Tool: e.operation.Name, Claims: e.Claims.Public()}
}

// Record adds an event about work that only reads, and so goes on without it. The note is "" if it was stored.
func (e *Env) Record(ctx context.Context, event audit.Event) (note string) {
	if err := audit.New(e.Guard.Store()).Append(context.WithoutCancel(ctx), event); err != nil {
		return fmt.Sprintf("This is missing from the audit log: %v. Tell the user.", err)
	}
	return ""
}

// recordSaved leaves out the command and the title, which may hold figures. An import's title is its file's name.
func (e *Env) recordSaved(ctx context.Context, saved results.Result) (note string) {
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
	file.record = func(name string, data []byte) (note string) {
		event := e.Event(audit.Export, origin)
		event.Message, event.Sources, event.Files = name, ids, []audit.File{audit.FileOf(filepath.Base(name), data)}
		return e.Record(ctx, event)
	}
	return file
}

// Written is for a front door to call once it has put the file somewhere. It may add a note.
func (f *File) Written(name string) {
	if f.record == nil {
		return
	}
	if note := f.record(name, f.Data); note != "" {
		f.Notes = append(f.Notes, note)
	}
}
