package store

import (
	"context"
	"errors"
	"os"
)

// ErrDamaged means that SQLite's own check of a database found a fault.
var ErrDamaged = errors.New("it is damaged")

// Ping reports whether the shared database answers. A folder always does.
func (s *Store) Ping(ctx context.Context) error {
	if !s.Shared() {
		return nil
	}
	db, err := s.Open(ctx, blobSchema())
	if err == nil {
		_, err = db.ExecContext(ctx, `SELECT 1`)
	}
	return s.Explain(blobPool, err)
}

// Check proves that the store can be written and that a folder's databases are sound. It changes nothing.
func (s *Store) Check(ctx context.Context) error {
	if s.Shared() {
		return s.changeBlobs(ctx, nil, `DELETE FROM blobs WHERE name = ''`)
	}
	probe, err := createTemp(s.Path("probe"))
	if err == nil {
		_, err = probe.WriteString("room")
		err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
	}
	if err != nil {
		return s.Explain("", err)
	}
	for _, name := range []Database{State, Audit} {
		if !s.Exists(name) {
			continue
		}
		db, err := s.Open(ctx, Schema{Database: name, Owner: "check " + string(name)})
		if err != nil {
			return err
		}
		var verdict string
		if err = db.QueryRowContext(ctx, `PRAGMA quick_check(1)`).Scan(&verdict); err == nil && verdict != "ok" {
			err = ErrDamaged
		}
		if err != nil {
			return s.Explain(name, err)
		}
	}
	return nil
}
