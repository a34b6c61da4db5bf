package store_test

import (
	"database/sql"
	"testing"

	"nsx/internal/store"
)

func TestAKeptStatementCanRunInsideItselfAndHoldsNoSnapshot(t *testing.T) {
	schema := store.Schema{Database: store.State, Owner: "kept", Migrations: []string{`CREATE TABLE n (v); INSERT INTO n VALUES (1), (2), (3)`}}
	dir := t.TempDir()
	reader, writer := store.New(dir), store.New(dir)
	defer reader.Close()
	defer writer.Close()
	const above = `SELECT v FROM n WHERE v > ? ORDER BY v`
	// sumOfNext adds, for each number but the last, the one after it.
	sumOfNext := func() (sum int) {
		err := reader.Update(t.Context(), schema, func(tx *sql.Tx) error {
			rows, err := tx.Query(above, 0)
			if err != nil {
				return err
			}
			defer rows.Close()
			for rows.Next() {
				var v, next int
				if rows.Scan(&v) == nil && tx.QueryRow(above, v).Scan(&next) == nil {
					sum += next
				}
			}
			return rows.Err()
		})
		if err != nil {
			t.Fatal(err)
		}
		return sum
	}
	before := sumOfNext()
	err := writer.Update(t.Context(), schema, func(tx *sql.Tx) error {
		_, err := tx.Exec(`INSERT INTO n VALUES (4)`)
		return err
	})
	if after := sumOfNext(); err != nil || before != 5 || after != 9 {
		t.Errorf("got %d, then %d (%v)", before, after, err)
	}
}
