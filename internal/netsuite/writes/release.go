package writes

import (
	"context"
	"slices"

	"nsx/internal/audit"
	"nsx/internal/config"
	"nsx/internal/guard"
)

// Release checks a write again once the person has said yes. Unless it denies
// it, the write is unknown on the disk from now until its answer comes, so that
// it is not lost if nsx dies meanwhile.
func Release(ctx context.Context, request *guard.Request) (guard.Decision, error) {
	approved, err := makePlan(ctx, request)
	if err != nil {
		return guard.Decision{}, err
	}
	refusal := approved.denial
	if refusal == nil {
		_, err = advance(ctx, request, func(p *progress) (err error) {
			refusal, err = p.markSent(ctx, approved.fingerprint())
			return err
		})
	}
	if err != nil || refusal == nil {
		return guard.Decision{}, err
	}
	return refusal.decision(), nil
}

func (p *progress) markSent(ctx context.Context, fingerprint string) (*denial, error) {
	spent := deny("approval-used", "no prompt waits for this call, so its approval has been used. Make sure that the earlier call did not go through. To send it again, %s.", howToPreview(p.call))
	w, err := p.unanswered(ctx, fingerprint)
	if err != nil || w == nil {
		return spent, err
	}
	if accountKey(w.Scope) != accountKey(p.scope) {
		return deny("changed-since-approval", "the connector's environment or account was changed after the prompt, which named the old one. Tell the user."), nil
	}
	marked, err := p.changeOne(ctx, `UPDATE writes SET state = 'unknown', lost = 1, last_heard = ? - at, settled_by = '', note = ? WHERE id = ? AND answered = 0 AND lost = 0`,
		p.now.UnixMilli(), "sent, and no answer has come", w.ID)
	if err != nil || !marked {
		return spent, err
	}
	p.audit(audit.Sent, w, string(Unknown), "")
	return nil, nil
}

// unanswered returns the write that this call was asked about, or nil. Settings may have changed its scope since.
func (p *progress) unanswered(ctx context.Context, fingerprint string) (*Write, error) {
	found, err := p.writes(ctx, `answered = 0 AND call_id = ? AND fingerprint = ? ORDER BY seq DESC`, p.call.ID, fingerprint)
	at := slices.IndexFunc(found, func(w *Write) bool {
		return config.SameConnector(w.Scope.Connector, p.scope.Connector) && w.Scope.Caller == p.scope.Caller
	})
	if at < 0 {
		return nil, err
	}
	return found[at], nil
}

// accountKey is a scope's key less its role and caller. The key of each scope of the account begins with it.
func accountKey(scope config.Scope) string {
	scope.Role, scope.Caller = "", ""
	return scope.Key()
}
