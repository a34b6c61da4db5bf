package analysis

import (
	"database/sql"
	"fmt"
	"testing"

	"golang.org/x/sync/errgroup"

	"nsx/internal/table"
)

const (
	longText   = "printf('%.*c', 3000000, 'x')"
	overMemory = "more than 160 MB of memory"
)

func numbered(rows int) *table.Table {
	lines := []string{"n|memo"}
	for n := range rows {
		lines = append(lines, fmt.Sprintf("%d.25|Order %d", n, n))
	}
	return parse(lines...)
}

func TestSQLSumsAJoinThatFansOutPastWhatItCanFollow(t *testing.T) {
	got, err := ask(t.Context(), "SELECT SUM(a.n) FROM a, a AS other", numbered(1100))
	wantCells(t, got, err, "665197500.00")
	wantNote(t, got, "If a join matches a row more than once")
}

func TestSQLOverItsLimitFailsNothingElse(t *testing.T) {
	var group errgroup.Group
	for range 2 {
		group.Go(func() error {
			_, err := ask(t.Context(), "SELECT json_group_array("+longText+" || n) FROM a", numbered(300))
			wantError(t, err, overMemory)
			wantError(t, err, "check each join's condition")
			return nil
		})
	}
	group.Go(func() error {
		_, err := ask(t.Context(), "SELECT COUNT(DISTINCT a.memo || other.memo) FROM a, a AS other", numbered(300))
		return err
	})
	group.Go(func() error {
		other, err := sql.Open("sqlite", ":memory:")
		if err != nil {
			return err
		}
		defer other.Close()
		_, err = other.ExecContext(t.Context(), "SELECT length(zeroblob(170000000) || 'x')")
		return err
	})
	if err := group.Wait(); err != nil {
		t.Error(err)
	}
}
