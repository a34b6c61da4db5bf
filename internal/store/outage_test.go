package store_test

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"nsx/internal/store"
	"nsx/internal/testkit"
	"nsx/internal/testkit/storetest"
)

// uses are all the ways in which a store reaches its database.
func uses(ctx context.Context, s *store.Store) map[string]func() error {
	return map[string]func() error{
		"ping":   func() error { return s.Ping(ctx) },
		"update": func() error { return count(ctx, s) },
		"blob":   func() error { return s.WriteBlob(ctx, "b", []byte("content")) },
		"lock":   func() error { return s.Lock(ctx, "l", func() error { return nil }) },
		"slot": func() error {
			release, err := s.TakeSlot(ctx, "s", 2)
			if err == nil {
				release()
			}
			return err
		},
		"statement": func() error {
			db, err := s.Open(ctx, notes)
			if err != nil {
				return err
			}
			return db.QueryRowContext(ctx, `INSERT INTO tags VALUES ('t') ON CONFLICT (name) DO UPDATE SET name = 't' RETURNING name`).Scan(new(string))
		},
	}
}

// useAll makes enough calls at once to fill the pools, and wants each to work, or each to find the database down.
func useAll(t *testing.T, s *store.Store, wantDown bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var group errgroup.Group
	for name, use := range uses(ctx, s) {
		for range 20 {
			group.Go(func() error {
				if err := use(); wantDown && !store.IsDown(err) || !wantDown && err != nil {
					return fmt.Errorf("%s: %w", name, err)
				}
				return nil
			})
		}
	}
	check(t, group.Wait())
}

func TestAnOutageFailsEveryUseAndThenLeavesNoTrace(t *testing.T) {
	t.Parallel()
	cluster := testkit.StartCluster(t)
	s := storetest.At(t, cluster.URL)
	useAll(t, s, false)
	_, err := s.TakeSlot(t.Context(), "kept", 1)
	check(t, err)

	cluster.Restart()
	useAll(t, s, false)
	if _, err := storetest.At(t, cluster.URL).TakeSlot(briefly(t), "kept", 1); err == nil {
		t.Error("a slot that was held over a restart was given out again")
	}

	cluster.Crash()
	useAll(t, s, true)
	late := storetest.At(t, cluster.URL)
	useAll(t, late, true)

	cluster.Start()
	if got := column[int](t, s, trail, `SELECT count(*) FROM trail`); got[0] != 40 {
		t.Errorf("%d of 40 acknowledged changes outlasted the crash", got[0])
	}
	useAll(t, s, false)
	useAll(t, late, false)
}

// muting relays connections to a server, and drops all that they carry while muted is set.
// While full is set, a new connection gets no answer.
func muting(t *testing.T, server string, muted, full *atomic.Bool) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { listener.Close() })
	relay := func(to, from net.Conn) {
		defer to.Close()
		for buffer := make([]byte, 1<<16); ; {
			size, err := from.Read(buffer)
			if err != nil {
				return
			}
			if !muted.Load() {
				_, _ = to.Write(buffer[:size]) // the other direction notices a failure
			}
		}
	}
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			if full.Load() {
				context.AfterFunc(t.Context(), func() { near.Close() })
				continue
			}
			far, err := net.Dial("tcp", server)
			if err != nil {
				near.Close()
				continue
			}
			go relay(near, far)
			go relay(far, near)
		}
	}()
	return listener.Addr().String()
}

func TestAServerThatFallsSilentCountsAsDown(t *testing.T) {
	t.Parallel()
	address, err := url.Parse(testkit.Database(t))
	check(t, err)
	var muted atomic.Bool
	address.Host = muting(t, address.Host, &muted, new(atomic.Bool))
	s := storetest.At(t, strings.Replace(address.String(), "connect_timeout=30", "connect_timeout=3", 1))
	useAll(t, s, false)

	muted.Store(true)
	useAll(t, s, true)

	muted.Store(false)
	for s.Ping(t.Context()) != nil {
		time.Sleep(100 * time.Millisecond)
	}
	useAll(t, s, false)
}

func TestAServerThatIsOnlySlowToConnectIsNotDown(t *testing.T) {
	t.Parallel()
	address, err := url.Parse(testkit.Database(t))
	check(t, err)
	var full atomic.Bool
	address.Host = muting(t, address.Host, new(atomic.Bool), &full)
	s := storetest.At(t, strings.Replace(address.String(), "connect_timeout=30", "connect_timeout=3", 1))
	slow, err := s.Open(t.Context(), notes)
	check(t, err)
	quick, err := s.Open(t.Context(), trail)
	check(t, err)

	full.Store(true)
	done := make(chan error, 1)
	go func() { done <- slow.QueryRowContext(t.Context(), `SELECT 1 FROM pg_sleep(6)`).Scan(new(int)) }()
	for ; len(done) == 0; time.Sleep(50 * time.Millisecond) {
		check(t, quick.QueryRowContext(t.Context(), `SELECT 1`).Scan(new(int)))
	}
	check(t, <-done)
}

func TestNoErrorShowsAPassword(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	closed := listener.Addr().String()
	check(t, listener.Close())
	for _, address := range []string{
		"postgres://u:hunter2@HOST/db", "postgres://u@HOST/db?password=hunter2", "postgres://u:hunter2@HOST/db?sslmode=odd",
		"postgres://u@HOST/db?password=hunter2&connect_timeout=x", "postgres://u:hunter2%zz@HOST/db", "postgres://u:1/hunter2@HOST/db",
		"postgres://u:1?hunter2@HOST/db", "postgres://u:1#hunter2@HOST/db", "postgres://u:a@hunter2@HOST/db", "postgres://u:hunter2",
		"mysql://u:hunter2@HOST/db", "host=HOST password=hunter2", "u:hunter2@HOST",
	} {
		s, err := store.NewShared(t.TempDir(), strings.Replace(address, "HOST", closed, 1))
		if err == nil {
			err = s.Ping(t.Context())
		}
		if err == nil || strings.Contains(fmt.Sprintf("%+v", err), "hunter2") {
			t.Errorf("%s gave %v", address, err)
		}
	}
}
