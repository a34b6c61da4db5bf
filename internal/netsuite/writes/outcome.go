package writes

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"strconv"
	"strings"
	"time"

	"nsx/internal/audit"
	"nsx/internal/guard"
	"nsx/internal/netsuite/faults"
	"nsx/internal/netsuite/tool"
	"nsx/internal/table"
)

// progress is one transaction's changes to writes, with what to say and to audit of them.
type progress struct {
	scopeStore
	call guard.Call
	// began is when the answer, or the person's word, was in hand.
	began time.Time
	// readAt is when the read began that is being weighed, if one is.
	readAt time.Time
	// by is the person whose word is being taken, if one's is.
	by     string
	reply  guard.Reply
	events []audit.Event
}

// advance runs work in one durable transaction, and then audits what it did.
func advance(ctx context.Context, request *guard.Request, work func(*progress) error) (guard.Reply, error) {
	p := &progress{call: request.Call, began: request.Began}
	err := request.Store.UpdateDurably(ctx, schema, func(tx *sql.Tx) error {
		p.scopeStore = newScopeStore(tx, request)
		if err := work(p); err != nil || len(p.events) == 0 {
			return err
		}
		// Audited before the commit: a write must never be closed without a trace.
		return request.Audit(ctx, p.events...)
	})
	if err != nil {
		return guard.Reply{}, err
	}
	return p.reply, nil
}

func (p *progress) say(format string, args ...any) {
	p.reply.Notes = append(p.reply.Notes, fmt.Sprintf(format, args...))
}

func (p *progress) audit(kind audit.Kind, w *Write, outcome, message string) {
	p.events = append(p.events, audit.Event{
		Kind: kind, CallID: p.call.ID, Session: p.call.Session, Agent: p.call.Agent, Scope: w.Scope, Tool: w.Tool,
		Outcome: outcome, Message: message, By: p.by, Write: w.audited(),
	})
}

// settle closes a write on evidence other than its own answer.
func (p *progress) settle(ctx context.Context, w *Write, state State, evidence string) error {
	return p.settleBy(ctx, w, state, evidence, "")
}

func (p *progress) settleBy(ctx context.Context, w *Write, state State, evidence string, by settler) error {
	if state == Done && w.State != Done {
		w.committedBy(p.began)
	}
	w.State, w.Note, w.settledBy = state, evidence, by
	p.audit(audit.Settled, w, string(state), evidence)
	if state == Done && w.Tool == tool.UpdateRecord {
		if err := p.forgetReads(ctx, w); err != nil {
			return err
		}
	}
	return p.save(ctx, w)
}

// Finish closes a write by its answer. fault is the error in that, if there is
// one. No follow-up is ever a retry.
func Finish(ctx context.Context, request *guard.Request, result guard.Result, fault *faults.Fault) guard.Reply {
	sent, _ := readDraft(request.Tool, request.Sent) // it has run, however malformed
	d := sent.masked(request.Input)
	end := judge(d, result, fault)
	w := &Write{Tool: d.tool, RecordType: d.recordType, RecordID: cmp.Or(d.recordID, end.recordID), ExternalID: d.externalID, State: end.state}
	reply, err := advance(ctx, request, func(p *progress) error {
		asked, remark, err := p.askedFor(ctx, request, &plan{draft: sent, shown: d, shownInput: string(request.Input), changes: d.changes(nil)})
		if err != nil {
			return err
		}
		p.scope = asked.Scope
		if err := p.close(ctx, asked, end, remark); err != nil {
			return err
		}
		w = asked
		if result.Held {
			// Nobody has been asked yet, so the preview is still good for its one call.
			_, err = p.tx.ExecContext(ctx, `UPDATE write_previews SET spent = 0 WHERE scope = ? AND fingerprint = ?`, previewKey(p.scope), asked.fingerprint)
		}
		return err
	})
	if err != nil {
		reply.Notes = []string{fmt.Sprintf("nsx could not record the outcome of this write: %v. Tell the user.", err)}
	}
	reading := guard.Reply{Notes: reply.Notes, Next: reply.Next, Outcome: string(end.state), Message: end.cause}
	if w.ID != "" {
		reading.Write = w.audited()
	}
	reading.Notes = append(reading.Notes, w.advice(end, request.Call))
	if end.state != Refused || end.duplicate {
		reading.Next = w.followUp(request.Call)
	}
	return reading
}

// ending is what an answer says of a write.
type ending struct {
	state     State
	recordID  string
	cause     string
	fault     *faults.Fault
	duplicate bool
}

func judge(d *draft, result guard.Result, fault *faults.Fault) ending {
	switch {
	case result.Unsent:
		return ending{state: Refused, cause: "not sent: " + table.Line(result.Text(), valueWidth)}
	case result.Interrupted:
		return ending{state: Unknown, cause: "the call was interrupted"}
	case result.Unreadable != nil:
		return ending{state: Unknown, cause: "its answer could not be read"}
	case fault != nil:
		end := ending{state: Refused, fault: fault, cause: fmt.Sprintf("%s: %s", fault.Class, table.Line(fault.Message, 2*valueWidth))}
		end.duplicate = fault.Class == faults.Duplicate && d.creates()
		// A server or a script that failed on its own side may have done so after the commit.
		if fault.MayHaveRun() || fault.Status >= 500 || fault.Class == faults.TooHeavy || fault.Class == faults.Unexpected {
			end.state, end.cause = Unknown, table.Line(fault.Message, 2*valueWidth)
		}
		return end
	case !writesRecord(d.tool):
		return ending{state: Done}
	}
	for _, block := range result.Blocks {
		answer, _ := parse(block[:min(len(block), MaxInputBytes)]) // anything but JSON confirms nothing
		data := answer.get("data")
		id := cmp.Or(answer.get("recordId").word(), answer.get("id").word(), data.get("recordId").word(), data.get("id").word())
		// An id that is no number may be that of the request.
		if _, err := strconv.Atoi(id); err == nil || answer.get("success").is('t') {
			return ending{state: Done, recordID: id}
		}
	}
	return ending{state: Unknown, cause: "its answer confirms nothing"}
}

// askedFor finds the prompt that a call answers. A call that had none is recorded now, and the remark says so.
func (p *progress) askedFor(ctx context.Context, request *guard.Request, ran *plan) (w *Write, remark string, err error) {
	fingerprint := ran.fingerprint()
	w, err = p.unanswered(ctx, fingerprint)
	if err != nil || w != nil {
		return w, "", err
	}
	// Failing that: a prompt for this input under another id, a second report of this call, or this call with another input.
	found, err := p.writes(ctx, `scope = ?1 AND (fingerprint = ?2 AND (answered = 0 AND lost = 0 OR ?3 <> '' AND call_id = ?3) OR ?3 <> '' AND call_id = ?3 AND answered = 0 AND tool = ?4)
		ORDER BY fingerprint = ?2 DESC, answered, call_id = ?3 DESC, seq DESC LIMIT 1`, p.scope.Key(), fingerprint, request.ID, ran.tool)
	switch {
	case err != nil:
		return nil, "", err
	case len(found) == 0:
		remark = "This write ran with no prompt from nsx."
	case found[0].fingerprint == fingerprint:
		return found[0], "", nil
	default:
		remark = fmt.Sprintf("This write ran with another input than was approved as write %s.", found[0].ID)
	}
	p.say("%s Tell the user.", remark)
	w, err = p.addWrite(ctx, request, ran)
	return w, remark, err
}

func (p *progress) close(ctx context.Context, w *Write, end ending, remark string) error {
	// A read that found the record knows better than an answer that was lost, but not than one that came.
	if w.State != Done || !w.answered && end.state != Unknown {
		w.State = end.state
		w.lost = end.state == Unknown
		w.lastHeard = p.now.Sub(w.Time)
		w.settledBy = ""
		w.Note = strings.TrimSpace(remark + " " + end.cause)
		if isCreate(w.Tool) {
			w.RecordID = "" // a read may have taken another try's record for this one's
		}
	}
	w.RecordID = cmp.Or(w.RecordID, end.recordID)
	w.answered = true
	if err := p.save(ctx, w); err != nil {
		return err
	}
	switch {
	case w.Tool == tool.UpdateRecord && end.state != Refused:
		return p.forgetReads(ctx, w)
	case end.duplicate:
		return p.found(ctx, sighting{recordType: w.RecordType, externalID: w.ExternalID, evidence: "a retry was refused as a duplicate"})
	case isCreate(w.Tool) && end.state == Done:
		return p.found(ctx, sighting{recordType: w.RecordType, externalID: w.ExternalID, recordID: w.RecordID})
	}
	return nil
}

func (w *Write) advice(end ending, call guard.Call) string {
	name := strings.TrimSpace("Write " + w.ID)
	switch {
	case end.state == Done:
		return fmt.Sprintf("%s is done: %s.", name, w.Subject())
	case end.duplicate:
		return fmt.Sprintf("%s was refused as a duplicate: the record already exists, so nothing more was created. Do not retry, and do not change the externalId.", name)
	case end.state == Refused && end.fault == nil:
		return fmt.Sprintf("%s was refused (%s), and nothing was changed. Do not try again unless the user asks.", name, end.cause)
	case end.state == Refused && end.fault.Class == faults.RateLimit:
		return fmt.Sprintf("%s was refused (rate limit), and nothing was changed. %s Each retry needs a new preview, with the same input and externalId: %s.", name, end.fault.Advice(), howToPreview(call))
	case end.state == Refused:
		return fmt.Sprintf("%s was refused with an error (%s), and nothing was changed. %s Another try needs a new preview.", name, end.fault.Class, end.fault.Advice())
	}
	if end.fault == nil {
		return w.unknownAdvice(name, end.cause, call)
	}
	advice := w.unknownAdvice(name, "the call failed", call)
	// Advice on a heavy call is about reads, which a tool that nsx does not know may well be.
	if class := end.fault.Class; class == faults.Unreachable || class == faults.HiddenHTTP || !writesRecord(w.Tool) {
		advice += " As for the error: " + end.fault.Advice()
	}
	return advice
}

func (w *Write) unknownAdvice(name, cause string, call guard.Call) string {
	opening := fmt.Sprintf("%s has an unknown outcome: %s, but NetSuite may have committed it, or may still. Never retry blindly", name, cause)
	switch {
	case w.followUp(call) == nil:
		return fmt.Sprintf("%s: look the record up, or %s.", opening, howToSettle(cmp.Or(w.ID, "ID")))
	case isCreate(w.Tool):
		return fmt.Sprintf("%s: look the record up by its externalId first, and keep the externalId %s in any retry.", opening, quote(w.ExternalID, valueWidth))
	}
	return opening + ": a repeated update appends its lines again. Read the record first."
}
