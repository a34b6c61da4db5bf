package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// Lock runs work while no other goroutine, process or replica holds the lock of
// that name, which is spelled as a blob's. The context limits the wait. work may
// use the whole store, but do not take a lock inside [Store.Update].
//
// A holder that dies frees its lock, and so does a restart of the database. So
// before a step that must never happen twice, commit a record that it has begun.
func (s *Store) Lock(ctx context.Context, name string, work func() error) (err error) {
	path, err := s.blobPath(name + ".lock")
	if err != nil {
		return err
	}
	leave, err := s.queues.enter(ctx, "lock "+name, 1)
	if err != nil {
		return err
	}
	defer leave()

	const pause = 10 * time.Millisecond
	if s.Shared() {
		key, err := s.waitForKey(ctx, []string{Digest("lock " + name)}, pause)
		if err != nil {
			return err
		}
		defer s.postgres.session.release(key)
		return work()
	}
	if err := os.MkdirAll(filepath.Dir(path), DirMode); err != nil {
		return s.Explain("", err)
	}
	lock := flock.New(path, flock.SetPermissions(FileMode))
	if _, err := lock.TryLockContext(ctx, pause); err != nil {
		return s.Explain("", err)
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	return work()
}

// TakeSlot waits until fewer than limit hold a slot of that name, and takes one.
// Replicas count together and take turns, and a killed one frees its slots. In a
// folder, each process counts alone. release may be called more than once.
func (s *Store) TakeSlot(ctx context.Context, name string, limit int) (release func(), err error) {
	if limit < 1 {
		return nil, fmt.Errorf("%s needs at least one slot, not %d", name, limit)
	}
	leave, err := s.queues.enter(ctx, "slots "+name, limit)
	if err != nil {
		return nil, err
	}
	if !s.Shared() {
		return sync.OnceFunc(leave), nil
	}
	key, err := s.takeSharedSlot(ctx, name, limit)
	if err != nil {
		leave()
		return nil, err
	}
	// The holder does not wait for the server to hear of it.
	return sync.OnceFunc(func() {
		go func() {
			s.postgres.session.release(key)
			leave()
		}()
	}), nil
}

func (s *Store) takeSharedSlot(ctx context.Context, name string, limit int) (string, error) {
	turn := "turn " + name
	leave, err := s.queues.enter(ctx, turn, 1)
	if err != nil {
		return "", err
	}
	defer leave()

	keys := make([]string, limit)
	prefix := Digest(turn)[:16] + "/"
	for i := range keys {
		keys[i] = prefix + strconv.Itoa(i)
	}
	if key, err := s.postgres.session.try(keys, Digest(turn)); key != "" || err != nil {
		return key, err
	}
	for {
		// The server hands out the turn in order of arrival, so a busy replica cannot keep every slot.
		key, err := s.waitInTurn(ctx, turn, keys)
		if codeOf(err) != codeLockTimeout {
			return key, err
		}
	}
}

func (s *Store) waitInTurn(ctx context.Context, turn string, keys []string) (string, error) {
	db, err := s.database(ctx, turnPool)
	if err != nil {
		return "", err
	}
	tx, err := db.BeginTx(underLock(ctx, turn), nil)
	if err != nil {
		return "", err
	}
	defer tx.Rollback() //nolint:errcheck // it only held the turn
	return s.waitForKey(ctx, keys, 2*time.Millisecond)
}

// waitForKey asks for one of the keys until it has one, less often as time goes by.
func (s *Store) waitForKey(ctx context.Context, keys []string, pause time.Duration) (string, error) {
	const longestPause = 25 * time.Millisecond
	for {
		if key, err := s.postgres.session.try(keys, ""); key != "" || err != nil {
			return key, err
		}
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-time.After(pause):
			pause = min(pause+pause/4, longestPause)
		}
	}
}

// queues let a limited number of goroutines in under each name, in order of arrival.
type queues struct {
	mu     sync.Mutex
	byName map[string]*queue
}

type queue struct {
	places chan struct{}
	users  int
}

func (q *queues) enter(ctx context.Context, name string, limit int) (leave func(), err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	q.mu.Lock()
	own := q.byName[name]
	if own == nil {
		own = &queue{places: make(chan struct{}, limit)}
		q.byName[name] = own
	}
	own.users++
	q.mu.Unlock()

	forget := func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		if own.users--; own.users == 0 {
			delete(q.byName, name)
		}
	}
	select {
	case own.places <- struct{}{}:
		return func() {
			<-own.places
			forget()
		}, nil
	case <-ctx.Done():
		forget()
		return nil, ctx.Err()
	}
}
