package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/journals"
	"nsx/internal/netsuite/ledger"
	"nsx/internal/netsuite/writes"
	"nsx/internal/op"
	"nsx/internal/run"
)

// journalsTask is one run of a sheet against an account.
type journalsTask struct {
	env     *op.Env
	account *guard.Request
	file    string
	asNew   []int
	notes   []string

	facts    ledger.Facts
	journals []journals.Journal
	// inFlight are earlier writes from a sheet that are not in the books, and may yet be.
	inFlight []*writes.Write
	// sent counts the journals that this run has posted, and faults has what went wrong in it.
	sent   int
	faults []string
}

// badRowsError keeps the whole sheet from being sent.
type badRowsError struct{ problems journals.Problems }

func (*badRowsError) Error() string { return "the sheet has bad rows" }

func badRows(problems journals.Problems) error {
	if problems == nil {
		return nil
	}
	return &badRowsError{problems}
}

func (t *journalsTask) run(ctx context.Context, read *journals.Sheet, isPreview bool) (op.Answer, error) {
	if err := t.resolve(ctx, read); err != nil {
		return nil, err
	}
	standings, err := t.compare(ctx)
	if err != nil {
		return nil, err
	}
	missing := standings.In(journals.Missing)
	if len(missing) == 0 || t.inFlight != nil {
		return t.tie(ctx, standings)
	}
	if err := badRows(journals.CheckPeriods(missing.Journals(), t.facts.Calendar)); err != nil {
		return nil, err
	}
	batch := t.batch(ctx, standings)
	denials, err := t.preview(ctx, missing, batch)
	switch {
	case err != nil:
		return nil, err
	case isPreview:
		return t.previewAnswer(standings, denials), op.FailedIf(denials != nil)
	case denials != nil:
		return nil, badRows(denials)
	}
	return t.send(ctx, missing, batch)
}

// resolve reads the lists again before it blames the sheet, unless they are new.
func (t *journalsTask) resolve(ctx context.Context, read *journals.Sheet) error {
	const newFor = 15 * time.Minute
	for isSecondTry := false; ; isSecondTry = true {
		books, err := OpenLedger(ctx, t.env, t.account, false, read.Sections()...)
		if err != nil {
			return err
		}
		var problems journals.Problems
		t.facts = books.Facts
		t.journals, problems = read.Resolve(t.facts)
		if problems == nil || isSecondTry || time.Since(t.facts.Chart.Fetched) < newFor {
			return badRows(problems)
		}
		for _, section := range read.Sections() {
			if _, err := catalog.For(t.account).Doubt(ctx, catalog.Key{Section: section}); err != nil {
				return err
			}
		}
	}
}

// compare reads what the books have of the sheet. Writes whose answers were lost are looked up beside it, which settles them.
func (t *journalsTask) compare(ctx context.Context) (journals.Standings, error) {
	began := time.Now()
	unknown, err := writes.UnknownCreates(ctx, t.account, journals.IDOpening)
	if err != nil {
		return nil, err
	}
	heard, _, err := writes.LastChange(ctx, t.account)
	if err != nil {
		return nil, err
	}
	need := func(what, query string) run.Need {
		return run.Need{Call: connectorCall(ledger.Call{SQL: query}), For: what, NotBefore: heard}
	}
	needs := []run.Need{need("journals already posted", journals.PostedQuery(t.journals, t.facts))}
	if len(unknown) > 0 {
		var ids []string
		for _, w := range unknown {
			ids = append(ids, w.ExternalID)
		}
		needs = append(needs, need("journals whose answers were lost", journals.LookUpQuery(ids)))
	}
	fetched, err := t.env.Fetch(ctx, t.account, needs...)
	if err != nil {
		return nil, err
	}
	posted, err := t.posted(ctx, fetched[0])
	if err != nil {
		return nil, fmt.Errorf("nsx cannot tell which of the journals are posted, and sends none without that: %w", err)
	}
	readAt := slices.MinFunc([]time.Time{began, fetched[0].Time}, time.Time.Compare)
	t.inFlight = nil
	for _, w := range unknown {
		isThere := slices.ContainsFunc(posted, func(p *journals.Posted) bool { return p.ExternalID == w.ExternalID })
		if !isThere && w.MayCommit(readAt) {
			t.inFlight = append(t.inFlight, w)
		}
	}
	return journals.Compare(t.journals, posted, t.asNew), nil
}

func (t *journalsTask) posted(ctx context.Context, fetched run.Fetched) ([]*journals.Posted, error) {
	if err := fetched.Err(); err != nil {
		return nil, err
	}
	if fetched.ResultID == "" {
		return nil, errors.New("the answer had no rows that nsx can read")
	}
	_, rows, err := t.env.Results().Load(ctx, fetched.ResultID)
	if err != nil {
		return nil, err
	}
	return journals.ReadPosted(rows, t.facts)
}

func (t *journalsTask) batch(ctx context.Context, standings journals.Standings) run.Batch {
	missing := standings.In(journals.Missing)
	batch := run.Batch{Whole: t.account.Call}
	batch.Whole.Tool, batch.Whole.Prefix = writes.JournalsTool, ""
	for _, one := range missing {
		call := one.Call()
		call.Tool = t.account.Prefix + call.Tool
		batch.Calls = append(batch.Calls, call)
	}
	batch.Words = func(asked []guard.Decision) string {
		return journals.Prompt(missing, asked, writes.Place(ctx, t.account), slices.Concat(notSent(standings), t.notes))
	}
	batch.Recheck = func(ctx context.Context) error {
		now, err := t.compare(ctx)
		isSame := func(a, b journals.Standing) bool { return a.ExternalID == b.ExternalID }
		if err == nil && (t.inFlight != nil || !slices.EqualFunc(now.In(journals.Missing), missing, isSame)) {
			err = errors.New("other journals were sent while the question waited, so nothing was sent now; run this again")
		}
		return err
	}
	batch.Sent = func(at int, transcript run.Transcript) bool { return t.hear(ctx, missing[at], transcript) }
	return batch
}

// preview takes each journal through the preview that every write needs, and returns the denials.
func (t *journalsTask) preview(ctx context.Context, missing journals.Standings, batch run.Batch) (denials journals.Problems, err error) {
	for at, given := range batch.Calls {
		call := batch.Whole
		call.Tool, call.Input = given.Tool, given.Input
		request, verdict, err := t.env.Guard.Rehearse(ctx, call)
		if err != nil {
			return nil, err
		}
		previewed := writes.Previewed{Denied: true, Reason: verdict.Reason}
		if verdict.Verdict != guard.Deny {
			previewed, err = writes.Preview(ctx, request)
		}
		if err != nil {
			return nil, err
		}
		if previewed.Denied {
			denials.Add(missing[at].Rows, "%s", previewed.Reason)
		}
	}
	return denials, nil
}

func (t *journalsTask) send(ctx context.Context, missing journals.Standings, batch run.Batch) (op.Answer, error) {
	isHandedOver, err := t.env.Send(ctx, batch)
	if denied, isDenied := errors.AsType[*run.DeniedError](err); isDenied {
		return nil, badRows(journals.Problems{{Rows: missing[denied.At].Rows, Text: denied.Reason}})
	}
	if unapproved, isUnapproved := errors.AsType[*run.UnapprovedError](err); isUnapproved {
		return notesAnswer(unapproved.Reason), op.ErrFailed
	}
	if err != nil {
		return nil, err
	}
	if isHandedOver {
		return handOverAnswer(missing, batch.Calls), nil
	}
	standings, err := t.compare(ctx)
	if err != nil {
		unread := fmt.Sprintf("NetSuite confirmed %d of %d, but the sheet is not tied to the books: %v. Run this again; nothing is posted twice.", t.sent, len(missing), err)
		return notesAnswer(append(t.faults, unread)...), op.ErrFailed
	}
	return t.tie(ctx, standings)
}

// hear stops at the first journal that is not known to be posted, so that no reversal goes without its journal.
func (t *journalsTask) hear(ctx context.Context, one journals.Standing, transcript run.Transcript) (isPosted bool) {
	said := transcript.Notes
	if len(transcript.Outcomes) > 0 {
		reply := transcript.Outcomes[0].Reply
		said = slices.Concat([]string{reply.Message}, reply.Notes)
		if w := t.writeOf(ctx, reply); w != nil && w.State == writes.Done {
			t.sent++
			if w.Differs() {
				t.faults = append(t.faults, fmt.Sprintf("The record of %s differs from what write %s sent; the audit log has each value.", one.Label(), w.ID))
			}
			return true
		}
	}
	t.faults = append(t.faults, stoppedAt(one, said))
	return false
}

// writeOf returns a write as it stands after its follow-ups, or nil if that cannot be read.
func (t *journalsTask) writeOf(ctx context.Context, reply guard.Reply) *writes.Write {
	if reply.Write == nil {
		return nil
	}
	w, _, _ := writes.Show(ctx, t.account, reply.Write.ID) // the run then stops, and says what the reply did
	return w
}
