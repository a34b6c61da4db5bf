package ledger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/faults"
	"nsx/internal/table"
)

// Source makes reads on an account. Its error ends the work, and reaches the caller unchanged.
type Source interface {
	// Fetch makes one batch of calls, and gives a reply for each.
	Fetch(ctx context.Context, calls []Call) ([]Reply, error)
}

// Call is a query or, if SQL is "", a report.
type Call struct {
	// For says in a few words what it is for.
	For    string
	SQL    string
	Report ReportRun
	// Closed is set if it reads closed periods only, so that its reply stays good for longer.
	Closed bool
}

// ReportRun holds the arguments of a report. Those that are "" are left out.
type ReportRun struct{ ID, From, To, Subsidiary, Book string }

// Reply is a call's rows, with all their pages, or its fault. A report's rows are flattened.
type Reply struct {
	Rows     *table.Table
	ResultID string
	Time     time.Time
	Fault    *faults.Fault
}

// read is a query or a report that a view wants. [Ledger.fetch] fills it in.
type read struct {
	call  Call
	query query
	// replies has one for each piece that the query was split into.
	replies []Reply
	err     error
}

// RefusedError means that the role may not make a read, or that the account cannot run it.
type RefusedError struct{ Reason string }

func (e *RefusedError) Error() string { return e.Reason }

// StaleError is an error that a fresher list in the catalog may cure.
type StaleError struct {
	Section catalog.Section
	error
}

func (e *StaleError) Unwrap() error { return e.error }

// unlisted is the error for an id in a read's rows that a list lacks. If the list is no older than the rows, the role cannot list it.
func (r *read) unlisted(list catalog.List, id string) error {
	refusal := &RefusedError{fmt.Sprintf("The ledger has postings to id %s, which is not among the %s that this role can list.", table.Line(id, nameWidth), list.Noun())}
	if list.Fetched.Before(r.replies[0].Time.Truncate(time.Second)) {
		return &StaleError{list.Section, errors.New(refusal.Reason)}
	}
	return refusal
}

// ask adds a query to the next batch. Views that ask the same thing share one read.
func (l *Ledger) ask(q query) *read {
	r := l.add(&read{call: q.call(), query: q})
	for _, name := range q.tables {
		if _, listed := l.Tables.Find(name); l.Tables.Fresh() && !listed {
			r.err = &RefusedError{catalog.CannotRead(name, "")}
		}
	}
	return r
}

func (l *Ledger) add(r *read) *read {
	same := Call{SQL: r.call.SQL, Report: r.call.Report}
	if earlier := l.reads[same]; earlier != nil {
		return earlier
	}
	l.reads[same] = r
	l.pending = append(l.pending, r)
	return r
}

// mostHalvings allows a query 16 pieces.
const mostHalvings = 4

// piece is all or a part of a read.
type piece struct {
	of       *read
	query    query
	call     Call
	halvings int
}

// fetch makes the reads that were asked for, in one batch. A query that is too
// heavy or comes back cut is asked again in halves.
func (l *Ledger) fetch(ctx context.Context) error {
	if l.stopped != nil {
		return l.stopped
	}
	l.askMerged()
	var pieces []piece
	for _, r := range l.pending {
		pieces = append(pieces, piece{of: r, query: r.query, call: r.call})
	}
	l.pending = nil
	for {
		pieces = slices.DeleteFunc(pieces, func(p piece) bool { return p.of.err != nil })
		if len(pieces) == 0 {
			return nil
		}
		calls := make([]Call, len(pieces))
		for i, p := range pieces {
			calls[i] = p.call
		}
		replies, err := l.source.Fetch(ctx, calls)
		if err != nil {
			l.stopped = err
			return err
		}
		var halves []piece
		for i, p := range pieces {
			halves = append(halves, p.take(replies[i])...)
		}
		pieces = halves
	}
}

// take keeps a reply, or returns the halves to ask for in its place.
func (p piece) take(reply Reply) (halves []piece) {
	fault := p.faultOf(reply)
	if fault == nil {
		p.of.replies = append(p.of.replies, reply)
		return nil
	}
	if (fault.Class == faults.TooHeavy || fault.Class == faults.TooLarge) && p.halvings < mostHalvings {
		for _, half := range p.query.halves() {
			halves = append(halves, piece{of: p.of, query: half, call: half.call(), halvings: p.halvings + 1})
		}
	}
	if halves == nil {
		p.of.err = errorOf(p.call, *fault)
	}
	return halves
}

func (p piece) faultOf(reply Reply) *faults.Fault {
	if reply.Fault != nil {
		return reply.Fault
	}
	isCut := reply.Rows.Completeness == table.Partial || reply.Rows.Completeness == table.Unknown
	if isCut && (p.query.first == 0 || reply.Rows.Len() < p.query.first) {
		return &faults.Fault{Class: faults.TooLarge, Message: "not all rows came: " + reply.Rows.Missing}
	}
	return nil
}

func errorOf(call Call, fault faults.Fault) error {
	const width = 300
	switch fault.Class {
	case faults.HiddenTable:
		return &RefusedError{catalog.CannotRead(table.Line(fault.Subject, nameWidth), "")}
	case faults.Permission, faults.NotExposed, faults.BadField, faults.Syntax, faults.Unsupported, faults.Unexpected:
		return &RefusedError{fmt.Sprintf("NetSuite refused the %s: %s", call.For, table.Line(fault.Message, width))}
	case faults.TooHeavy, faults.TooLarge:
		return fmt.Errorf("the %s could not be read in full (%s); ask for fewer periods, accounts or groupings", call.For, table.Line(fault.Message, width))
	case faults.Unknown:
		return fmt.Errorf("the %s could not be read: %s", call.For, table.Line(fault.Message, width))
	}
	return fmt.Errorf("the %s could not be read: %s. %s", call.For, table.Line(fault.Message, width), fault.Advice())
}

func isRefused(err error) bool {
	_, refused := errors.AsType[*RefusedError](err)
	return refused
}
