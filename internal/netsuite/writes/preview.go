package writes

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"nsx/internal/audit"
	"nsx/internal/guard"
	"nsx/internal/store"
	"nsx/internal/table"
)

// previewLife is how long a preview lets its call through to the prompt.
const previewLife = 15 * time.Minute

// Previewed is what a preview shows.
type Previewed struct {
	Changes []audit.Change
	Notes   []string
	// Denied is set if the call would not reach a prompt. A note says why.
	Denied bool
	// Reason is that note without its opening.
	Reason string
}

// Preview tells what a write would do, and records that it was shown. A second
// preview of the same input renews the first.
func Preview(ctx context.Context, request *guard.Request) (Previewed, error) {
	noteReported(ctx, request)
	p, err := makePlan(ctx, request)
	if err != nil {
		return Previewed{}, err
	}
	previewed := Previewed{Changes: exported(p.changes), Denied: p.denial != nil}
	if p.readable {
		previewed.Notes = append([]string{p.heading(request.Scope)}, p.remarks(time.Now())...)
		err = request.Store.Update(ctx, schema, func(tx *sql.Tx) error { return newScopeStore(tx, request).addPreview(ctx, p) })
	}
	for _, warning := range p.warnings {
		previewed.Notes = append(previewed.Notes, "Warning: "+warning.text)
	}
	next := fmt.Sprintf("Previewed; nothing was sent. Call %s with this same input within 15 minutes, and the user is asked to approve it. The preview is good for one call.", plainTool(request.Name()))
	if previewed.Denied {
		next = "This call would be denied: " + p.denial.reason
		previewed.Reason = p.denial.reason
	}
	previewed.Notes = append(previewed.Notes, next)
	return previewed, err
}

// Check decides on a write: a prompt if it is sound and was previewed, else a
// denial. By the time it asks, the preview is spent and the write is on the disk.
func Check(ctx context.Context, request *guard.Request) (guard.Decision, error) {
	if refusal := checkCaller(request); refusal != nil {
		return refusal.decision(), nil
	}
	noteReported(ctx, request)
	p, err := makePlan(ctx, request)
	if err != nil {
		return guard.Decision{}, err
	}
	if p.denial != nil {
		return p.denial.decision(), nil
	}
	var w *Write
	err = request.Store.UpdateDurably(ctx, schema, func(tx *sql.Tx) (err error) {
		s := newScopeStore(tx, request)
		if p.denial, err = s.spendPreview(ctx, p, request.Call); p.denial != nil || err != nil {
			return err
		}
		w, err = s.addWrite(ctx, request, p)
		return err
	})
	if err != nil {
		return guard.Decision{}, err
	}
	if p.denial != nil {
		return p.denial.decision(), nil
	}
	decision := guard.Decision{Verdict: guard.Ask, Reason: p.prompt(request.Scope, w.ID, w.Time), Write: w.audited()}
	decision.Write.Changes, decision.Replaces = exported(p.changes), replaced(p.changes)
	for _, warning := range p.warnings {
		decision.Rules = append(decision.Rules, warning.rule)
	}
	return decision, nil
}

func (s scopeStore) addPreview(ctx context.Context, p *plan) error {
	if err := s.expire(ctx); err != nil {
		return err
	}
	if _, err := s.tx.ExecContext(ctx, `DELETE FROM write_previews WHERE scope = ? AND fingerprint = ?`, previewKey(s.scope), p.fingerprint()); err != nil {
		return err
	}
	_, err := s.tx.ExecContext(ctx, `INSERT INTO write_previews (scope, fingerprint, caller, connector, tool, record, at, spent, input) VALUES (?, ?, ?, ?, ?, ?, ?, 0, ?)`,
		previewKey(s.scope), p.fingerprint(), s.scope.Caller, s.scope.Connector+" ("+s.scope.ShownEnvironment()+")",
		p.tool, recordKey(p.recordType, p.shown.recordID), s.now.UnixMilli(), p.shownInput)
	return err
}

// spendPreview uses up the preview of a draft, or says why there is none to use.
func (s scopeStore) spendPreview(ctx context.Context, p *plan, call guard.Call) (*denial, error) {
	const clockSlack = time.Minute // a clock that was set back further must not prolong a preview
	for _, key := range previewKeys(s.scope) {
		spent, err := s.changeOne(ctx, `UPDATE write_previews SET spent = 1 WHERE scope = ? AND fingerprint = ? AND spent = 0 AND at BETWEEN ? AND ?`,
			key, p.fingerprint(), s.now.Add(-previewLife).UnixMilli(), s.now.Add(clockSlack).UnixMilli())
		if err == nil && spent && key != previewKey(s.scope) {
			err = store.ExecAll(ctx, s.tx,
				store.SQL(`DELETE FROM write_previews WHERE scope = ? AND fingerprint = ?`, previewKey(s.scope), p.fingerprint()),
				store.SQL(`UPDATE write_previews SET scope = ? WHERE scope = ? AND fingerprint = ?`, previewKey(s.scope), key, p.fingerprint()))
		}
		if err != nil || spent {
			return nil, err
		}
	}
	return s.explainNoPreview(ctx, p, call)
}

func (s scopeStore) explainNoPreview(ctx context.Context, p *plan, call guard.Call) (*denial, error) {
	var scope, connector string
	var spent bool
	err := s.tx.QueryRowContext(ctx, `SELECT scope, connector, spent FROM write_previews WHERE fingerprint = ? AND caller = ? ORDER BY scope = ? DESC, at DESC`,
		p.fingerprint(), s.scope.Caller, previewKey(s.scope)).Scan(&scope, &connector, &spent)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return s.explainMismatch(ctx, p.shown, call)
	case err != nil:
		return nil, err
	case !slices.Contains(previewKeys(s.scope), scope):
		return deny("preview-scope", "this input was previewed for another scope, %s, and a preview holds only for its own connector, environment and role. Connectors share one only if their account_id and environment are confirmed. If this connector is the right one, %s.",
			quote(connector, nameWidth), howToPreview(call)), nil
	case spent:
		return deny("preview-used", "the preview of this input has already been used, and a preview is good for one call. Make sure that the earlier call did not go through. To send it again, %s.", howToPreview(call)), nil
	}
	return deny("preview-expired", "the preview of this input has expired: it lasts 15 minutes. To preview it again, %s.", howToPreview(call)), nil
}

// explainMismatch compares a call that has no preview with the nearest that waits.
func (s scopeStore) explainMismatch(ctx context.Context, d *draft, call guard.Call) (*denial, error) {
	const candidates = 20
	waiting, err := collect(ctx, s.tx, func(rows *sql.Rows) (*draft, error) {
		var name, input string
		err := rows.Scan(&name, &input)
		previewed, _ := readDraft(name, []byte(input)) // only readable drafts are stored
		return previewed, err
	}, `SELECT tool, input FROM write_previews WHERE scope = ? AND spent = 0 AND at >= ? ORDER BY tool = ? DESC, record = ? DESC, rowid DESC LIMIT ?`,
		previewKey(s.scope), s.now.Add(-previewLife).UnixMilli(), d.tool, recordKey(d.recordType, d.recordID), candidates)
	if err != nil || len(waiting) == 0 {
		return deny("no-preview", "a write must be previewed first. To do so, %s. Then repeat this call unchanged.", howToPreview(call)), err
	}
	nearest := []string{fmt.Sprintf("the tool was %s and is now %s", plain(waiting[0].tool), plain(d.tool))}
	for i, previewed := range waiting {
		if found := differences(nil, "", previewed.args, d.args); previewed.tool == d.tool && (i == 0 || len(found) < len(nearest)) {
			nearest = found
		}
	}
	if len(nearest) == 0 {
		nearest = []string{"a value that a policy masks"}
	}
	return deny("preview-differs", "a write must be previewed first, and this call differs from the nearest preview: %s. Send the input that was previewed, or preview this one: %s.",
		listed(nearest, "; ", mostListed/2), howToPreview(call)), nil
}

func differences(found []string, path string, was, now *node) []string {
	switch {
	case was.is('{') && now.is('{'):
		for _, name := range now.names {
			found = differences(found, member(path, name), was.get(name), now.get(name))
		}
		for _, name := range was.names {
			if now.get(name) == nil {
				found = differences(found, member(path, name), was.get(name), nil)
			}
		}
	case was.is('[') && now.is('['):
		if len(was.items) != len(now.items) {
			found = append(found, fmt.Sprintf("%s had %s and now has %d", path, table.Count(len(was.items), "line"), len(now.items)))
		}
		for i := range min(len(was.items), len(now.items)) {
			found = differences(found, item(path, i), was.items[i], now.items[i])
		}
	case was == nil:
		found = append(found, fmt.Sprintf("%s was not previewed and is %s", path, now.show()))
	case now == nil:
		found = append(found, fmt.Sprintf("%s was %s and is now left out", path, was.show()))
	case was.kind != now.kind || was.text != now.text:
		found = append(found, fmt.Sprintf("%s was %s and is now %s", path, was.show(), now.show()))
	}
	return found
}
