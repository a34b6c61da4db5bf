package results

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/sourcegraph/conc/pool"

	"nsx/internal/store"
	"nsx/internal/table"
)

// Draft is a result to be saved. It needs a table, a payload, or both.
type Draft struct {
	Origin Origin
	Table  *table.Table
	// Raw is the payload as it came. Without one, the table's JSON takes its place.
	Raw string
	// IsCut is set for a payload with no table that lost its end on the way here.
	IsCut bool
	// IsImport is set for the caller's own file. AsWritten may have that before it was read as a table, for [Store.AsWritten].
	IsImport  bool
	AsWritten []byte
}

// Save keeps a result under a new id.
func (s *Store) Save(ctx context.Context, draft Draft) (Result, error) {
	return s.save(ctx, draft, placing{since: time.Now().Unix()})
}

func (s *Store) save(ctx context.Context, draft Draft, place placing) (Result, error) {
	s.expireNowAndThen(ctx)
	saving := &saving{Store: s, draft: draft, place: place}
	var err error
	if saving.isSmall() {
		err = s.transact(ctx, saving.reserve, saving.writeFiles, saving.publish)
	} else if err = s.transact(ctx, saving.reserve); err == nil {
		// Other processes would wait for a transaction that stayed open this long.
		if err = saving.writeFiles(ctx, nil); err == nil {
			err = s.transact(ctx, saving.publish)
		}
	}
	if err != nil {
		return Result{}, err
	}
	if s.OnSave != nil {
		s.OnSave(saving.result)
	}
	return saving.result, nil
}

// transact runs steps in one transaction. Unlike [store.Store.Update] it lets
// replicas save side by side, since a save changes only rows that are its own.
func (s *Store) transact(ctx context.Context, steps ...func(context.Context, *sql.Tx) error) error {
	db, err := s.store.Open(ctx, schema())
	if err != nil {
		return err
	}
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return s.store.Explain(store.State, err)
	}
	defer tx.Rollback() //nolint:errcheck // does nothing after a commit
	for _, step := range steps {
		if err := step(ctx, tx); err != nil {
			return s.store.Explain(store.State, err)
		}
	}
	return s.store.Explain(store.State, tx.Commit())
}

// saving is a draft on its way to being a result.
type saving struct {
	*Store
	draft  Draft
	place  placing
	result Result
}

func (s *saving) isSmall() bool {
	const mostBytes, mostCells = 64 << 10, 4000
	t := s.draft.Table
	return len(s.draft.Raw)+len(s.draft.AsWritten) <= mostBytes && (t == nil || t.Len()*len(t.Columns) <= mostCells)
}

// mostIDTries finds a free id until nine in ten are taken.
const mostIDTries = 200

// reserve takes an id that no result has, be it expired or another caller's.
func (s *saving) reserve(ctx context.Context, tx *sql.Tx) error {
	origin, role := s.draft.Origin, s.Role
	if s.draft.IsImport {
		role = ""
	}
	for range mostIDTries {
		var random [idBytes]byte
		rand.Read(random[:])
		id := idPrefix + hex.EncodeToString(random[:])
		inserted, err := tx.ExecContext(ctx, `
			INSERT INTO results (id, state, caller, role, connector, session, since, series, run, detail)
			VALUES (?, 'draft', ?, ?, ?, ?, ?, ?, ?, '{}') ON CONFLICT (id) DO NOTHING`,
			id, s.caller, role, origin.Scope.Connector, origin.Session, s.place.since, s.place.series, s.place.run(id))
		if err != nil {
			return err
		}
		if count, err := inserted.RowsAffected(); err != nil || count > 0 {
			s.result = s.describe(id, s.draft, s.place)
			return err
		}
	}
	return errors.New("nearly all 16 million result ids are taken, as each stays reserved for a year after it expires; start a new data folder or database")
}

// publish makes the result one that can be found.
func (s *saving) publish(ctx context.Context, tx *sql.Tx) error {
	if previous := s.place.previous; previous != nil {
		withoutLayout := entry{Result: previous.Result, state: previous.state}
		if err := withoutLayout.write(ctx, tx); err != nil {
			return err
		}
	}
	return entry{Result: s.result, Layout: s.place.layout, state: "saved"}.write(ctx, tx)
}

// run returns the id of the run that the result id belongs to.
func (p placing) run(id string) string {
	if p.previous == nil {
		return id
	}
	return p.previous.run
}

func (s *Store) describe(id string, draft Draft, place placing) Result {
	now := time.Now().UTC()
	result := Result{
		ID: id, Origin: draft.Origin, Time: now.Truncate(time.Second), Millisecond: now.Nanosecond() / 1e6,
		fileName: id + payloadEnding(draft.Raw), Bytes: len(draft.Raw),
		Page: place.page, Pages: len(place.pages), Deferred: place.deferred, run: place.run(id),
	}
	if draft.IsCut {
		result.Warnings = []string{"The result is partial: its text was cut short, and how much is missing is unknown."}
	}
	if t := draft.Table; t != nil {
		result.IsTable, result.Rows, result.Columns = true, t.Len(), len(t.Columns)
		result.Completeness, result.Missing, result.Doubts, result.Warnings = t.Completeness, t.Missing, t.Doubts, t.Warnings()
		if draft.Raw == "" {
			result.fileName = id + jsonFile
		}
	}
	switch {
	case result.isDeferred():
		result.fileName, result.Rows, result.Columns = "", Cover(place.pages).Rows, len(place.layout.Columns)
	case result.Pages > 1 && s.showsFiles():
		result.fileName = id + pagesFile
	case result.Pages > 1:
		result.fileName = ""
	}
	result.File = s.shownFile(result)
	return result
}

// writeFiles sets the result's hashes. Outside a transaction it writes the files side by side.
func (s *saving) writeFiles(ctx context.Context, tx *sql.Tx) error {
	id, t, hashes := s.result.ID, s.draft.Table, &s.result.Hashes
	files := pool.New().WithErrors().WithFirstError()
	var err error
	add := func(hash *string, name string, content func(io.Writer) error) {
		write := func() (err error) {
			*hash, err = s.writeFile(ctx, tx, name, content)
			return err
		}
		if tx == nil {
			files.Go(write)
		} else if err == nil {
			err = write()
		}
	}
	if t != nil && s.draft.Raw == "" {
		add(&hashes.Payload, id+jsonFile, t.WriteJSON)
	} else {
		add(&hashes.Payload, id+payloadEnding(s.draft.Raw), func(w io.Writer) error {
			_, err := io.WriteString(w, s.draft.Raw)
			return err
		})
	}
	if t != nil && !s.result.isDeferred() {
		add(&hashes.Table, id+tableFile, t.Encode)
	}
	if s.draft.AsWritten != nil {
		add(&hashes.AsWritten, id+asWrittenFile, func(w io.Writer) error {
			_, err := w.Write(s.draft.AsWritten)
			return err
		})
	}
	if s.result.fileName == id+pagesFile {
		add(&hashes.Pages, id+pagesFile, payloadLines(s.place.pages))
	}
	if err := errors.Join(err, files.Wait()); err != nil {
		_ = s.removeFiles(ctx, tx, id) // what stays goes with its draft
		return fmt.Errorf("cannot save the result: %w", err)
	}
	if s.place.previous != nil {
		s.result.Link = link(s.place.previous.Result, s.result)
	} else if s.result.Pages > 0 {
		s.result.Link = link(Result{}, s.result)
	}
	if s.result.fileName == "" {
		hashes.Pages = s.result.Link
	}
	return nil
}
