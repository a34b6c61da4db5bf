package writes

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"nsx/internal/advice"
	"nsx/internal/audit"
	"nsx/internal/guard"
	"nsx/internal/netsuite/names"
	"nsx/internal/store"
	"nsx/internal/table"
)

// visible limits a query to the request's scope. A person at the machine who
// names no connector sees every scope.
func visible(request *guard.Request) (condition string, key string) {
	if request.Connector == "" && request.Caller == "" {
		return `? = ''`, ""
	}
	if request.Role == "" && request.Caller == "" {
		// The person at the machine also answers for what went through a gateway, under any role or caller.
		return withinScopeSQL, request.Scope.Key()
	}
	return `scope = ?`, request.Scope.Key()
}

// List returns the writes in a state, or in any for "": unknown ones first,
// then those that were only asked, and the newest first within a state.
func List(ctx context.Context, request *guard.Request, state State) ([]*Write, error) {
	if !request.Store.Exist() {
		return nil, nil
	}
	db, err := request.Store.Open(ctx, schema)
	if err != nil {
		return nil, err
	}
	where, key := visible(request)
	args := []any{key}
	if state != "" {
		where, args = where+` AND state = ?`, append(args, state)
	}
	list, err := selectWrites(ctx, db, where+` ORDER BY CASE state WHEN 'unknown' THEN 0 WHEN 'asked' THEN 1 WHEN 'done' THEN 2 ELSE 3 END, seq DESC`, args...)
	return list, request.Store.Explain(store.State, err)
}

// ParseState reads the name of a state.
func ParseState(text string) (State, error) {
	switch state := State(strings.ToLower(strings.TrimSpace(text))); state {
	case "", Unknown, Asked, Done, Refused:
		return state, nil
	}
	return "", fmt.Errorf("%s is not a state; use unknown, asked, done or refused", quote(text, nameWidth))
}

func (s scopeStore) find(ctx context.Context, request *guard.Request, id string) (*Write, error) {
	where, key := visible(request)
	found, err := s.writes(ctx, where+` AND id = ?`, key, strings.ToLower(strings.TrimSpace(id)))
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("there is no write %s; `nsx writes` lists them", quote(id, nameWidth))
	}
	if err != nil {
		return nil, err
	}
	return found[0], nil
}

// Show returns a write with every value that it sent.
func Show(ctx context.Context, request *guard.Request, id string) (w *Write, changes []audit.Change, err error) {
	var p plan
	err = request.Store.Update(ctx, schema, func(tx *sql.Tx) error {
		s := newScopeStore(tx, request)
		if w, err = s.find(ctx, request, id); err != nil {
			return err
		}
		p.draft, p.before, err = s.sent(ctx, w)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	ofWrite := *request
	ofWrite.Scope = w.Scope
	p.directory, p.changes = names.Open(ctx, &ofWrite), p.draft.changes(p.before)
	p.labelChanges()
	return w, exported(p.changes), p.directory.Err()
}

// Settlement is someone's word on how an open write ended.
type Settlement struct {
	ID string
	// State is done or refused.
	State State
	// RecordID and Note may be empty.
	RecordID, Note string
	// AtTerminal is false where an agent may have given the word.
	AtTerminal bool
	By         string
}

// Settle closes an open write by hand. A person may also correct one that was closed without a terminal.
func Settle(ctx context.Context, request *guard.Request, word Settlement) (w *Write, notes []string, err error) {
	reply, err := advance(ctx, request, func(p *progress) error {
		w, err = p.find(ctx, request, word.ID)
		if err != nil {
			return err
		}
		corrects := word.AtTerminal && w.settledBy == byUnattended
		if !w.State.isOpen() && !corrects {
			return fmt.Errorf("write %s is already %s; only one that is unknown or asked can be settled", w.ID, w.State)
		}
		if w.seenInPart && word.State == Refused && !word.AtTerminal {
			return fmt.Errorf("a read has shown part of write %s, so only a person at a terminal can call it refused; read the whole record, or ask the user", w.ID)
		}
		return p.settleByHand(ctx, w, word)
	})
	return w, reply.Notes, err
}

func (p *progress) settleByHand(ctx context.Context, w *Write, word Settlement) error {
	switch {
	case word.State == Done:
		w.RecordID = cmp.Or(w.RecordID, strings.TrimSpace(word.RecordID))
	case isCreate(w.Tool):
		w.RecordID = ""
	}
	evidence := "settled by hand"
	if word.Note != "" {
		evidence += ": " + word.Note
	}
	var by settler
	switch {
	case !word.AtTerminal:
		by = byUnattended
		evidence += " (without a terminal)"
		p.say("This was recorded as settled without a terminal, so the prompt for a like write still opens with a warning.")
	case word.State == Refused && w.lost && w.waitLeft(p.now) > 0:
		p.say("NetSuite may still commit this write in the next %s, so the prompt for a like write opens with a warning.", minutes(w.waitLeft(p.now)))
	default:
		by = byPerson
	}
	p.by = word.By
	return p.settleBy(ctx, w, word.State, evidence, by)
}

// NextStep says how an open write can be closed, and is empty for any other.
func (w *Write) NextStep() string {
	if !w.State.isOpen() {
		return ""
	}
	return strings.TrimSpace(fmt.Sprintf("%s `nsx writes settle %s done` (or `refused`) closes it by hand.", w.wayToSettle(), w.ID))
}

// Brief returns the line of a session's briefing on writes whose outcome is
// unknown, or "". It also drops the copies of records that have expired.
func Brief(ctx context.Context, request *guard.Request) (string, error) {
	unknown, err := List(ctx, request, Unknown)
	if err == nil && request.Store.Exist() {
		err = request.Store.Update(ctx, schema, func(tx *sql.Tx) error { return newScopeStore(tx, request).expire(ctx) })
		err = errors.Join(err, names.Expire(ctx, request))
	}
	if len(unknown) == 0 {
		return "", err
	}
	const most = 3
	var cited []string
	for _, w := range unknown {
		name := w.ID + " " + w.Subject()
		if w.ExternalID != "" {
			name += " externalId " + quote(w.ExternalID, nameWidth)
		}
		cited = append(cited, name)
	}
	way := "look each record up first; " + request.Wording.Of(advice.Suggest("writes")) + " gives the calls"
	return fmt.Sprintf("%s with an unknown outcome (%s). Never retry blindly: %s.", table.Count(len(unknown), "write"), listed(cited, "; ", most), way), err
}
