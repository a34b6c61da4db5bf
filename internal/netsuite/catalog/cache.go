package catalog

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"nsx/internal/advice"
	"nsx/internal/config"
	"nsx/internal/guard"
	"nsx/internal/store"
)

var schema = store.Schema{Database: store.State, Owner: "catalog", Migrations: []string{`
	CREATE TABLE catalog_lists (
		scope   TEXT NOT NULL,
		section TEXT NOT NULL,
		subject TEXT NOT NULL,
		fetched INTEGER NOT NULL,
		doubted INTEGER NOT NULL,
		count   INTEGER NOT NULL,
		body    TEXT NOT NULL,
		PRIMARY KEY (scope, section, subject)
	);
	CREATE TABLE catalog_pages (
		scope   TEXT NOT NULL,
		query   TEXT NOT NULL,
		run     TEXT NOT NULL,
		page    INTEGER NOT NULL,
		last    INTEGER NOT NULL,
		fetched INTEGER NOT NULL,
		rows    TEXT NOT NULL,
		PRIMARY KEY (scope, query, run, page)
	);
	CREATE TABLE catalog_refusals (
		scope   TEXT NOT NULL,
		section TEXT NOT NULL,
		source  TEXT NOT NULL,
		at      INTEGER NOT NULL,
		PRIMARY KEY (scope, section, source)
	) WITHOUT ROWID`,
	`CREATE TABLE catalog_suggestions (scope TEXT NOT NULL, subject TEXT NOT NULL, PRIMARY KEY (scope, subject)) WITHOUT ROWID;
	ALTER TABLE catalog_lists ADD COLUMN search_index BLOB`,
	`ALTER TABLE catalog_lists ADD COLUMN source TEXT NOT NULL DEFAULT '';
	ALTER TABLE catalog_refusals ADD COLUMN reason TEXT NOT NULL DEFAULT ''`,
	`CREATE TABLE catalog_dates (scope TEXT PRIMARY KEY, date_order TEXT NOT NULL, changed INTEGER NOT NULL) WITHOUT ROWID`,
	`CREATE TABLE catalog_findings (scope TEXT PRIMARY KEY, at INTEGER NOT NULL, body TEXT NOT NULL)`,
}, Postgres: map[int]string{
	2: `ALTER TABLE catalog_lists ADD COLUMN rowid BIGINT GENERATED ALWAYS AS IDENTITY`,
}}

const (
	// A list is replaced by a new row, so that rowid tells which of two in one second is the later.
	dropList    = `DELETE FROM catalog_lists WHERE scope = ? AND section = ? AND subject = ?`
	putRefusal  = `INSERT INTO catalog_refusals VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (scope, section, source) DO UPDATE SET at = ?4, reason = ?5`
	putDates    = `INSERT INTO catalog_dates VALUES (?1, ?2, ?3) ON CONFLICT (scope) DO UPDATE SET date_order = ?2, changed = ?3`
	putFindings = `INSERT INTO catalog_findings VALUES (?1, ?2, ?3) ON CONFLICT (scope) DO UPDATE SET at = ?2, body = ?3`
)

// Cache is the memory of one scope. Reading it creates nothing on disk.
type Cache struct {
	store store.Tables
	// scope is shared by the people of a role. ownScope is for what is each one's preference.
	scope, ownScope string
	connector       string
	// prefix is what an aggregator puts before the connector's tools.
	prefix    string
	overrides map[string]int
	wording   advice.Wording
}

// For returns the cache of a request's scope.
func For(request *guard.Request) Cache {
	c := Of(request.Store, request.Scope)
	c.prefix, c.overrides, c.wording = request.Prefix, TTLOverrides.In(request.Settings), request.Wording
	return c
}

// Of returns the cache of a scope, with the default lifetimes.
func Of(tables store.Tables, scope config.Scope) Cache {
	return Cache{store: tables, scope: scope.SharedInRole().Key(), ownScope: scope.Key(), connector: scope.Route()}
}

// Load returns a section's list, stale or not.
func (c Cache) Load(ctx context.Context, section Section) (List, error) {
	return c.Get(ctx, Key{Section: section})
}

// Get returns one list, stale or not, and reads no other.
func (c Cache) Get(ctx context.Context, key Key) (List, error) { return c.get(ctx, key, "NULL") }

func (c Cache) get(ctx context.Context, key Key, indexColumn string) (List, error) {
	lists, err := c.lists(ctx, `SELECT section, subject, fetched, doubted, count, source, body, `+indexColumn+` FROM catalog_lists
		WHERE scope = ? AND section = ? AND subject = ?`, c.scope, key.Section, c.subject(key))
	if len(lists) == 0 {
		return List{Key: key}, err
	}
	return lists[0], err
}

// subject is what a list is stored under. A session belongs to one connector,
// so that a sandbox which was given production's account_id cannot label it.
func (c Cache) subject(key Key) string {
	if key.Section == Session {
		return c.connector
	}
	return key.Subject
}

// inventory returns every cached list without its entries.
func (c Cache) inventory(ctx context.Context) ([]List, error) {
	return c.lists(ctx, `SELECT section, subject, fetched, doubted, count, source, '', NULL FROM catalog_lists
		WHERE scope = ? AND (section <> ? OR subject = ?) ORDER BY section, subject`, c.scope, Session, c.connector)
}

// FreshCounts returns the length of each section's list that is fresh. It makes one query, and reads no entries.
func (c Cache) FreshCounts(ctx context.Context, sections ...Section) (map[Section]int, error) {
	args := []any{c.scope}
	for _, section := range sections {
		args = append(args, section)
	}
	lists, err := c.lists(ctx, `SELECT section, subject, fetched, doubted, count, source, '', NULL FROM catalog_lists
		WHERE scope = ? AND subject = '' AND section IN (`+store.List("?", len(sections))+`)`, args...)
	counts := map[Section]int{}
	for _, list := range lists {
		if list.Fresh() {
			counts[list.Section] = list.Count
		}
	}
	return counts, err
}

func (c Cache) lists(ctx context.Context, query string, args ...any) ([]List, error) {
	var lists []List
	err := c.each(ctx, query, args, func(rows *sql.Rows) error {
		var list List
		var fetched int64
		if err := rows.Scan(&list.Section, &list.Subject, &fetched, &list.Stale, &list.Count, &list.source, &list.body, (*[]byte)(&list.index)); err != nil {
			return err
		}
		if list.Section == Session {
			list.Subject = ""
		}
		list.Fetched = time.Unix(fetched, 0)
		list.Stale = list.Stale || c.expired(list.Section, list.Fetched)
		lists = append(lists, list)
		return nil
	})
	return lists, err
}

func (c Cache) expired(section Section, fetched time.Time) bool {
	// A list from the future was fetched under a wrong clock, and has no known age.
	age := time.Since(fetched)
	return age < -day || age >= time.Duration(section.Days(c.overrides))*day
}

func (c Cache) each(ctx context.Context, query string, args []any, visit func(*sql.Rows) error) error {
	if !c.store.Exist() {
		return nil
	}
	db, err := c.store.Open(ctx, schema)
	if err != nil {
		return err
	}
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return c.store.Explain(store.State, err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return c.store.Explain(store.State, rows.Err())
}

// Rejection is why an answer did not replace a list.
type Rejection struct {
	Reason string
	// Shrinks is set if the answer was sound, but far shorter than the list.
	Shrinks bool
}

func (r *Rejection) Error() string { return r.Reason }

func rejectf(format string, args ...any) error {
	return &Rejection{Reason: fmt.Sprintf(format, args...)}
}

// replace stores a complete answer, unless it would empty or halve the list:
// a changed role or a hiccup of the connector looks just like that.
func (c Cache) replace(ctx context.Context, source Source, entries []Entry) error {
	key := source.Key
	list := List{Key: key, Count: len(entries), body: encode(entries)}
	index := []byte(list.newIndex())
	return c.store.Update(ctx, schema, func(tx *sql.Tx) error {
		var had int
		err := tx.QueryRowContext(ctx, `SELECT count FROM catalog_lists WHERE scope = ? AND section = ? AND subject = ?`,
			c.scope, key.Section, c.subject(key)).Scan(&had)
		switch {
		case err != nil && !errors.Is(err, sql.ErrNoRows):
			return err
		case had > 0 && len(entries)*2 <= had:
			return &Rejection{Reason: fmt.Sprintf("it would shrink the list from %d to %d", had, len(entries)), Shrinks: true}
		case len(entries) == 0 && key.Section.about().neverEmpty:
			return rejectf("it is empty, and every account has some")
		}
		err = store.ExecAll(ctx, tx, store.SQL(dropList, c.scope, key.Section, c.subject(key)), store.SQL(`INSERT INTO catalog_lists VALUES (?, ?, ?, ?, 0, ?, ?, ?, ?)`,
			c.scope, key.Section, c.subject(key), time.Now().Unix(), list.Count, list.body, index, source.own.name))
		if err != nil {
			return err
		}
		return c.forgetRefusals(ctx, tx, source)
	})
}

// Doubt marks a list stale, and reports whether it had been fresh.
func (c Cache) Doubt(ctx context.Context, key Key) (bool, error) {
	list, err := c.Get(ctx, key)
	if err != nil || !list.Fresh() {
		return false, err
	}
	return true, c.store.Update(ctx, schema, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `UPDATE catalog_lists SET doubted = 1 WHERE scope = ? AND section = ? AND subject = ?`,
			c.scope, key.Section, c.subject(key))
		return err
	})
}

// Clear forgets what a key names, and returns how many lists that was. A key
// without a subject takes its whole section, and the zero key takes everything.
func (c Cache) Clear(ctx context.Context, key Key) (cleared int64, err error) {
	if !c.store.Exist() {
		return 0, nil
	}
	err = c.store.Update(ctx, schema, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM catalog_refusals WHERE scope = ? AND ? IN ('', section)`, c.scope, key.Section); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM catalog_suggestions WHERE scope = ? AND ? IN ('', ?)`, c.scope, key.Section, Fields); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM catalog_dates WHERE scope = ? AND ? = ''`, c.ownScope, key.Section); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM catalog_findings WHERE scope = ? AND ? = ''`, c.scope, key.Section); err != nil {
			return err
		}
		deleted, err := tx.ExecContext(ctx, `DELETE FROM catalog_lists WHERE scope = ? AND ? IN ('', section) AND ? IN ('', subject)`,
			c.scope, key.Section, key.Subject)
		if err == nil {
			cleared, err = deleted.RowsAffected()
		}
		return err
	})
	return cleared, err
}
