package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"slices"
	"sync"
)

// lockSession holds all of a process's advisory locks on one connection outside
// the pools. So a holder can use every pool, and a killed process frees them all.
type lockSession struct {
	server *postgres

	mu   sync.Mutex
	conn *postgresConn
	// held has the keys that this process holds. The server would grant it any of them again.
	held []string
}

const (
	// takeFirstFree takes nothing while another process holds the turn, ?2, or waits for it.
	takeFirstFree = `SELECT key FROM unnest(string_to_array(?1, ' ')) AS key
		WHERE CASE WHEN ?2 = '' OR pg_try_advisory_xact_lock_shared(hashtextextended(current_schema() || ?2, 0))
			THEN pg_try_advisory_lock(hashtextextended(current_schema() || key, 0)) END LIMIT 1`
	takeAgain = `SELECT pg_try_advisory_lock(hashtextextended(current_schema() || ?, 0))`
	giveBack  = `SELECT pg_advisory_unlock(hashtextextended(current_schema() || ?, 0))`
)

// try takes the first of the keys that is free, and returns it, or "" if none is.
func (l *lockSession) try(keys []string, turn string) (taken string, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()

	var wanted []byte
	for _, key := range keys {
		if !slices.Contains(l.held, key) {
			wanted = append(append(wanted, ' '), key...)
		}
	}
	if wanted == nil {
		return "", nil
	}
	for range 2 {
		if err = l.connect(); err != nil {
			return "", err
		}
		if taken, err = l.ask(takeFirstFree, string(wanted[1:]), turn); !errors.Is(err, driver.ErrBadConn) {
			break
		}
	}
	if taken != "" {
		l.held = append(l.held, taken)
	}
	return taken, err
}

func (l *lockSession) release(key string) {
	l.mu.Lock()
	defer l.mu.Unlock()

	l.held = slices.DeleteFunc(l.held, func(held string) bool { return held == key })
	if l.conn != nil {
		_, _ = l.ask(giveBack, key) // a failure ends the session, which frees the lock too
	}
}

// connect also takes back what the last session held, so that work which outlived it still counts.
func (l *lockSession) connect() (err error) {
	if l.conn != nil {
		return nil
	}
	if l.conn, err = l.server.connect(context.Background()); err != nil {
		return err
	}
	for _, key := range l.held {
		if _, err := l.ask(takeAgain, key); err != nil {
			return err
		}
	}
	return nil
}

// ask takes no caller's context, since cancelling a statement would end the session and with it everyone's locks.
func (l *lockSession) ask(query string, values ...string) (string, error) {
	var args []driver.NamedValue
	for i, value := range values {
		args = append(args, driver.NamedValue{Ordinal: i + 1, Value: value})
	}
	rows, err := l.conn.QueryContext(context.Background(), query, args)
	if err != nil {
		l.conn.Close()
		l.conn = nil
		return "", err
	}
	row := make([]driver.Value, 1)
	if err := rows.Next(row); errors.Is(err, io.EOF) {
		return "", nil
	}
	answer, _ := row[0].(string)
	return answer, nil
}

func (l *lockSession) close() error {
	l.mu.Lock()
	defer l.mu.Unlock()

	conn := l.conn
	l.conn, l.held = nil, nil
	if conn == nil {
		return nil
	}
	return conn.Close()
}
