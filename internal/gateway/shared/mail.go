package shared

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"time"

	"nsx/internal/gateway/rpc"
	"nsx/internal/store"
)

const (
	// collectEvery is how often a replica that awaits any message looks for one.
	collectEvery = 50 * time.Millisecond
	// mailLifetime is how long a message waits for someone to listen.
	mailLifetime = 30 * time.Second
)

// ErrNobodyListens means that a message had no addressee in this process, and that there is no other.
var ErrNobodyListens = errors.New("nobody waits for this message")

// Mail takes a message to the replica that waits for it, such as the answer to a
// form that another replica has open. A message is delivered at most once.
type Mail struct {
	store *store.Store

	mu         sync.Mutex
	listeners  map[string]*listener
	collecting bool
}

type listener struct{ hear func(rpc.Message) }

// NewMail returns mail that leaves the process only if the store is shared.
func NewMail(s *store.Store) *Mail { return &Mail{store: s, listeners: map[string]*listener{}} }

// Listen has hear, which must not block, get the messages for an address until stop is called.
func (m *Mail) Listen(address string, hear func(rpc.Message)) (stop func()) {
	address, own := store.Digest(address), &listener{hear}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.listeners[address] = own
	if m.store.Shared() && !m.collecting {
		m.collecting = true
		go m.collectWhileAwaited()
	}
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.listeners[address] == own {
			delete(m.listeners, address)
		}
	}
}

func (m *Mail) listenerAt(address string) *listener {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.listeners[address]
}

// Post delivers a message at once if its addressee is in this process.
func (m *Mail) Post(ctx context.Context, address string, message rpc.Message) error {
	address = store.Digest(address)
	if to := m.listenerAt(address); to != nil {
		to.hear(message)
		return nil
	}
	if !m.store.Shared() {
		return ErrNobodyListens
	}
	return m.store.Update(ctx, schema, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM gateway_mail WHERE expires < ?`, time.Now().UnixMilli()); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO gateway_mail (address, message, expires) VALUES (?, ?, ?)`,
			address, message.Raw, time.Now().Add(mailLifetime).UnixMilli())
		return err
	})
}

func (m *Mail) collectWhileAwaited() {
	for pause := collectEvery; ; {
		time.Sleep(pause)
		m.mu.Lock()
		awaited := len(m.listeners) > 0
		m.collecting = awaited
		m.mu.Unlock()
		if !awaited {
			return
		}
		pause = collectEvery
		// Requests report a database that is down. What was posted is still there once it is back.
		if m.collect() != nil {
			pause = time.Second
		}
	}
}

func (m *Mail) collect() error {
	ctx, cancel := context.WithTimeout(context.Background(), mailLifetime)
	defer cancel()
	db, err := m.store.Open(ctx, schema)
	if err != nil {
		return err
	}
	turns, err := m.due(ctx, db)
	if err != nil {
		return err
	}
	for _, turn := range turns {
		var address string
		var raw []byte
		var expires int64
		err := db.QueryRowContext(ctx, `DELETE FROM gateway_mail WHERE turn = ? RETURNING address, message, expires`, turn).Scan(&address, &raw, &expires)
		if errors.Is(err, sql.ErrNoRows) {
			continue // another replica was quicker
		}
		if err != nil {
			return err
		}
		message, err := rpc.Parse(raw)
		if to := m.listenerAt(address); to != nil && err == nil && expires >= time.Now().UnixMilli() {
			to.hear(message)
		}
	}
	return nil
}

// due lists, in the order of posting, the messages that are for this process or have expired.
func (m *Mail) due(ctx context.Context, db *sql.DB) (turns []int64, err error) {
	rows, err := db.QueryContext(ctx, `SELECT turn, address, expires FROM gateway_mail ORDER BY turn`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var turn, expires int64
		var address string
		if err := rows.Scan(&turn, &address, &expires); err != nil {
			return nil, err
		}
		if m.listenerAt(address) != nil || expires < time.Now().UnixMilli() {
			turns = append(turns, turn)
		}
	}
	return turns, rows.Err()
}
