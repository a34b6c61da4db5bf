package audit

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"nsx/internal/store"
	_ "nsx/internal/testkit/seeded"
)

type failer interface {
	Helper()
	Fatal(args ...any)
}

func check(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const logged = 12

// closedLog returns the file of a log with some events, and its head.
func closedLog(t *testing.T) ([]byte, Head) {
	t.Helper()
	s := store.New(t.TempDir())
	for i := range logged {
		check(t, New(s).Append(t.Context(), Event{Kind: Before, Decision: "deny", Tool: fmt.Sprint("tool", i), Message: "café\n\x00"}))
	}
	chain, err := New(s).Reader().Verify(t.Context(), Head{})
	check(t, err)
	if chain.Broken != nil || chain.Head.Seq != logged {
		t.Fatalf("a fresh log: %+v", chain)
	}
	check(t, s.Close())
	file, err := os.ReadFile(s.Path(string(store.Audit)))
	check(t, err)
	return file, chain.Head
}

func tampered(t failer, path string, file []byte, statements string) Reader {
	t.Helper()
	check(t, os.WriteFile(path, file, 0o600))
	db, err := sql.Open("sqlite", path+"?_synchronous=OFF")
	check(t, err)
	_, err = db.Exec(statements)
	check(t, err)
	check(t, db.Close())
	return Copy(path)
}

func TestVerifyNamesTheFirstEventThatWasTouched(t *testing.T) {
	file, head := closedLog(t)
	const shift = `UPDATE events SET seq = -seq WHERE seq >= @n; UPDATE events SET seq = %d - seq WHERE seq < 0;`
	changes := []string{
		`UPDATE events SET event = replace(event, 'deny', 'pass') WHERE seq IN (@n, @m)`,
		`UPDATE events SET event = event || ' ' WHERE seq = @n`,
		`UPDATE events SET hash = '' WHERE seq = @n`,
		`DELETE FROM events WHERE seq IN (@n, @m)`,
		`DELETE FROM events WHERE seq >= @n`,
		`DELETE FROM events WHERE seq = @n;` + fmt.Sprintf(shift, -1),
		fmt.Sprintf(shift, 1) + `INSERT INTO events SELECT @n, event, hash FROM events WHERE seq = @m + 1`,
		`UPDATE events SET seq = 0 WHERE seq = @n; UPDATE events SET seq = @n WHERE seq = @m; UPDATE events SET seq = @m WHERE seq = 0`,
	}
	dir, runs := t.TempDir(), 0
	rapid.Check(t, func(r *rapid.T) {
		n := rapid.IntRange(1, logged-1).Draw(r, "n")
		m := rapid.IntRange(n+1, logged).Draw(r, "m")
		change := strings.NewReplacer("@n", fmt.Sprint(n), "@m", fmt.Sprint(m)).Replace(rapid.SampledFrom(changes).Draw(r, "change"))
		runs++
		chain, err := tampered(r, filepath.Join(dir, fmt.Sprint(runs)), file, change).Verify(t.Context(), head)
		if err != nil || chain.Broken == nil || chain.Broken.Seq != int64(n) {
			r.Fatalf("after %s: %+v, %v", change, chain.Broken, err)
		}
	})
}

func TestOnlyAKeptHeadShowsARewrittenLog(t *testing.T) {
	file, head := closedLog(t)
	forged := Head{}.next([]byte(`{}`))
	log := tampered(t, filepath.Join(t.TempDir(), "copy"), file, fmt.Sprintf(`DELETE FROM events; INSERT INTO events VALUES (1, '{}', '%s')`, forged.Hash))
	for kept, holds := range map[Head]bool{{}: true, forged: true, {Hash: forged.Hash}: true, head: false, {Hash: head.Hash}: false, {1, head.Hash}: false, {2, forged.Hash}: false} {
		if chain, err := log.Verify(t.Context(), kept); err != nil || (chain.Broken == nil) != holds {
			t.Errorf("with the head %q: %+v, %v", kept, chain.Broken, err)
		}
	}
}

func TestADamagedRowIsShownAndNeverFilteredOut(t *testing.T) {
	file, _ := closedLog(t)
	log := tampered(t, filepath.Join(t.TempDir(), "copy"), file, `UPDATE events SET event = '' WHERE seq = 3; INSERT INTO events VALUES (0, 'x', '')`)
	var lines strings.Builder
	count, err := log.WriteLines(t.Context(), &lines, Filter{Tool: "tool5"})
	if err != nil || count != 3 || strings.Count(lines.String(), `"kind":"unreadable"`) != 2 {
		t.Errorf("%d lines, %v:\n%s", count, err, &lines)
	}
	if chain, _ := log.Verify(t.Context(), Head{}); chain.Broken == nil || chain.Broken.Problem != "event 0 was inserted" {
		t.Errorf("%+v", chain.Broken)
	}
}

func TestVerifyReadsACopyBesideWhichNothingCanBeWritten(t *testing.T) {
	file, head := closedLog(t)
	// Permissions do not bind root, but no name can be longer than this one's.
	path := filepath.Join(t.TempDir(), strings.Repeat("a", 255))
	if err := os.WriteFile(path, file, 0o400); err != nil {
		t.Skip(err)
	}
	if chain, err := Copy(path).Verify(t.Context(), head); err != nil || chain.Broken != nil {
		t.Fatalf("%+v, %v", chain.Broken, err)
	}
}

func TestSpans(t *testing.T) {
	now := time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"2026-12":                   "2026-12-01 00:00:00 2027-01-01 00:00:00",
		" 2026-2-3 ":                "2026-02-03 00:00:00 2026-02-04 00:00:00",
		"2026-12-31 17:00":          "2026-12-31 17:00:00 2026-12-31 17:01:00",
		"2026-12-31T17:00:05+01:00": "2026-12-31 16:00:05 2026-12-31 16:00:06",
		"7D":                        "2026-12-18 12:00:00 2026-12-18 12:00:00",
		"90m":                       "2026-12-25 10:30:00 2026-12-25 10:30:00",
	} {
		start, end, err := ParseSpan(text, now)
		if got := start.UTC().Format(time.DateTime) + " " + end.UTC().Format(time.DateTime); err != nil || got != want {
			t.Errorf("%q: %s, %v", text, got, err)
		}
	}
	for _, text := range []string{"3/4/2026", "2026-02-30", "-1h", "soon"} {
		if _, _, err := ParseSpan(text, now); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
