package catalog

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"
)

// Snapshot is all that is cached of a scope. It is kept in evidence bundles, so a field may be added but never renamed.
type Snapshot struct {
	// Taken and all other times are in Unix seconds.
	Taken     int64          `json:"taken"`
	Lists     []keptList     `json:"lists"`
	Refusals  []keptRefusal  `json:"refusals,omitempty"`
	DateOrder []keptDates    `json:"dates,omitempty"`
	Findings  []keptFindings `json:"findings,omitempty"`
}

type keptList struct {
	Section Section `json:"section"`
	Subject string  `json:"subject,omitzero"`
	Fetched int64   `json:"fetched"`
	Doubted bool    `json:"doubted,omitzero"`
	Source  string  `json:"source,omitzero"`
	// Entries has a line for each, with tabs between its cells.
	Entries string `json:"entries"`
}

type keptRefusal struct {
	Section string `json:"section"`
	Source  string `json:"source"`
	At      int64  `json:"at"`
	Reason  string `json:"reason"`
}

type keptDates struct {
	Order   string `json:"order"`
	Changed bool   `json:"changed"`
}

type keptFindings struct {
	At   int64  `json:"at"`
	Body string `json:"body"`
}

// Snapshot reads the whole cache.
func (c Cache) Snapshot(ctx context.Context) (Snapshot, error) {
	s := Snapshot{Taken: time.Now().Unix()}
	err := errors.Join(
		gather(ctx, c, &s.Lists, func(l *keptList) []any {
			return []any{&l.Section, &l.Subject, &l.Fetched, &l.Doubted, &l.Source, &l.Entries}
		},
			`SELECT section, subject, fetched, doubted, source, body FROM catalog_lists
			WHERE scope = ? AND (section <> ? OR subject = ?) ORDER BY section, subject`, c.scope, Session, c.connector),
		gather(ctx, c, &s.Refusals, func(r *keptRefusal) []any { return []any{&r.Section, &r.Source, &r.At, &r.Reason} },
			`SELECT section, source, at, reason FROM catalog_refusals WHERE scope = ? ORDER BY section, source`, c.scope),
		gather(ctx, c, &s.DateOrder, func(d *keptDates) []any { return []any{&d.Order, &d.Changed} },
			`SELECT date_order, changed FROM catalog_dates WHERE scope = ?`, c.ownScope),
		gather(ctx, c, &s.Findings, func(f *keptFindings) []any { return []any{&f.At, &f.Body} },
			`SELECT at, body FROM catalog_findings WHERE scope = ?`, c.scope))
	return s, err
}

// gather adds the rows of a query to a list.
func gather[Row any](ctx context.Context, c Cache, into *[]Row, fields func(*Row) []any, query string, args ...any) error {
	return c.each(ctx, query, args, func(rows *sql.Rows) error {
		var row Row
		err := rows.Scan(fields(&row)...)
		*into = append(*into, row)
		return err
	})
}

// Restore fills the cache from a snapshot. It moves each time forward, so that what was fresh is fresh.
func (c Cache) Restore(ctx context.Context, s Snapshot) error {
	elapsed := time.Now().Unix() - s.Taken
	return c.store.Update(ctx, schema, func(tx *sql.Tx) (err error) {
		put := func(statement string, args ...any) {
			if err == nil {
				_, err = tx.ExecContext(ctx, statement, args...)
			}
		}
		for _, l := range s.Lists {
			subject := c.subject(Key{Section: l.Section, Subject: l.Subject})
			put(dropList, c.scope, l.Section, subject)
			put(`INSERT INTO catalog_lists (scope, section, subject, fetched, doubted, count, source, body) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
				c.scope, l.Section, subject, l.Fetched+elapsed, l.Doubted, strings.Count(l.Entries, "\n"), l.Source, l.Entries)
		}
		for _, r := range s.Refusals {
			put(putRefusal, c.scope, r.Section, r.Source, r.At+elapsed, r.Reason)
		}
		for _, d := range s.DateOrder {
			put(putDates, c.ownScope, d.Order, d.Changed)
		}
		for _, f := range s.Findings {
			put(putFindings, c.scope, f.At+elapsed, f.Body)
		}
		return err
	})
}
