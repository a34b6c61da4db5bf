package store

import (
	"context"
	"errors"
	"os"
)

// ErrDamaged means that SQLite's own check of a database found a fault.
var ErrDamaged = errors.New("it is damaged")

// Check proves that the folder can be written and that its databases are sound. It changes nothing.
func (s *Store) Check(ctx context.Context) error {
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
