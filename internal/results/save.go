package results

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/go-json-experiment/json"

	"nsx/internal/rawjson"
	"nsx/internal/store"
	"nsx/internal/table"
)

// Draft is a result to be saved. It needs a table, a payload, or both.
type Draft struct {
	Origin Origin
	Table  *table.Table
	// Raw is the payload as it came. Without one, the table's JSON takes its place.
	Raw string
}

// Save keeps a result under a new id.
func (s *Store) Save(ctx context.Context, draft Draft) (Result, error) {
	return s.save(ctx, draft, placing{since: time.Now().Unix()})
}

// placing is where a result stands among the pages of its series.
type placing struct {
	series string
	run    string
	since  int64
	page   Page
	pages  []Page
}

func (s *Store) save(ctx context.Context, draft Draft, place placing) (Result, error) {
	// A result that cannot be deleted yet is no reason to lose a new one.
	_ = s.Expire(ctx)
	id, err := s.reserve(ctx, draft.Origin, place)
	if err != nil {
		return Result{}, err
	}
	result := describe(id, draft, place)
	if result.Hashes, err = s.writeFiles(result, draft, place); err != nil {
		return Result{}, errors.Join(fmt.Errorf("cannot save the result: %w", err), s.removeFiles(id))
	}
	detail, err := json.Marshal(result, rawjson.Tolerant())
	if err != nil {
		return Result{}, err
	}
	err = s.store.Update(ctx, schema(), func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "UPDATE results SET state = 'saved', detail = ? WHERE id = ?", string(detail), id)
		return err
	})
	result.File = s.path(result.File)
	if err == nil && s.OnSave != nil {
		s.OnSave(result)
	}
	return result, err
}

// reserve takes an id that no result has, be it expired or another caller's.
func (s *Store) reserve(ctx context.Context, origin Origin, place placing) (id string, err error) {
	err = s.store.Update(ctx, schema(), func(tx *sql.Tx) error {
		for {
			var random [idBytes]byte
			rand.Read(random[:])
			id = idPrefix + hex.EncodeToString(random[:])
			inserted, err := tx.ExecContext(ctx, `
				INSERT INTO results (id, state, caller, connector, session, since, series, run, detail)
				VALUES (?, 'draft', ?, ?, ?, ?, ?, ?, '{}') ON CONFLICT (id) DO NOTHING`,
				id, s.caller, origin.Scope.Connector, origin.Session, place.since, place.series, cmp.Or(place.run, id))
			if err != nil {
				return err
			}
			if count, err := inserted.RowsAffected(); err != nil || count > 0 {
				return err
			}
		}
	})
	return id, err
}

func describe(id string, draft Draft, place placing) Result {
	now := time.Now().UTC()
	result := Result{
		ID: id, Origin: draft.Origin, Time: now.Truncate(time.Second), Millisecond: now.Nanosecond() / 1e6,
		File: id + payloadEnding(draft.Raw), Bytes: len(draft.Raw),
		Page: place.page, Pages: len(place.pages), run: cmp.Or(place.run, id),
	}
	if t := draft.Table; t != nil {
		result.IsTable, result.Rows, result.Columns = true, t.Len(), len(t.Columns)
		result.Completeness, result.Missing, result.Doubts, result.Warnings = t.Completeness, t.Missing, t.Doubts, t.Warnings()
		if draft.Raw == "" {
			result.File = id + jsonFile
		}
	}
	if result.Pages > 1 {
		result.File = result.run + pagesFile
	}
	return result
}

func (s *Store) writeFiles(result Result, draft Draft, place placing) (hashes Hashes, err error) {
	if err := os.MkdirAll(s.path(""), store.DirMode); err != nil {
		return hashes, err
	}
	name, write := result.ID+payloadEnding(draft.Raw), func(w io.Writer) error {
		_, err := io.WriteString(w, draft.Raw)
		return err
	}
	if draft.Table != nil && draft.Raw == "" {
		name, write = result.File, draft.Table.WriteJSON
	}
	if hashes.Payload, err = writeFile(s.path(name), write); err != nil || draft.Table == nil {
		return hashes, err
	}
	if result.Pages > 1 {
		lines := payloadLines(place.pages)
		hashes.Pages = fmt.Sprintf("%x", sha256.Sum256(lines))
		if err := store.WriteFile(s.path(result.File), lines); err != nil {
			return hashes, err
		}
	}
	hashes.Table, err = writeFile(s.path(result.ID+tableFile), draft.Table.Encode)
	return hashes, err
}
