package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// DatabaseVariable names the environment variable that stands for --database.
// It may hold a password, so no program that nsx starts inherits it.
const DatabaseVariable = "NSX_DATABASE_URL"

// Two more pools, beside those of [State] and [Audit].
const (
	blobPool Database = "blobs"
	turnPool Database = "turns"
)

// poolSize is the most connections of a pool. Work that holds one never needs a
// second of the same pool, as in a folder, where each database has only one.
func poolSize(name Database) int {
	switch name {
	case State:
		return 8
	case blobPool:
		return 4
	}
	return 2
}

const (
	connectTimeout = 3 * time.Second
	// patience is how long a statement runs before the server is asked whether it is still there.
	patience = 2 * time.Second
	// retryAfter is how long calls fail at once, after the server did not answer in time.
	retryAfter = time.Second
)

// sessionSettings make the server free the locks of a replica that has vanished
// or hangs, and keep each commit through a crash whatever the server's default.
const sessionSettings = `SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
	SET idle_in_transaction_session_timeout = '30s'; SET lock_timeout = '40s';
	SET default_transaction_isolation = 'read committed';
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`

// postgres is the server that holds a shared store. It is a [driver.Connector].
type postgres struct {
	// name says which database it is, without the password.
	name    string
	pgx     driver.Connector
	silence atomic.Pointer[silence]
	probing atomic.Pointer[probe]
	session lockSession
	// answered is when a statement last succeeded, on any connection.
	answered atomic.Pointer[time.Time]
	// placeHidden is the store's.
	placeHidden *atomic.Bool
}

// answersLately tells a server that is busy, and slow to take a new connection, from one that has gone.
func (p *postgres) answersLately() bool {
	last := p.answered.Load()
	return last != nil && time.Since(*last) < patience
}

// silence is a recent attempt to connect that ran out of time.
type silence struct {
	err   error
	until time.Time
}

func newPostgres(address string) (*postgres, error) {
	config, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "nsx")
	config.RuntimeParams["client_encoding"] = "UTF8"
	neverPing := func(context.Context, stdlib.ShouldPingParams) bool { return false } // postgresConn does, where it must
	p := &postgres{
		name: fmt.Sprintf("the database %q at %s", cmp.Or(config.Database, config.User), net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port)))),
		pgx:  stdlib.GetConnector(*config, stdlib.OptionShouldPing(neverPing)),
	}
	p.session.server = p
	return p, nil
}

// parseAddress never repeats the address, in which a mistyped password may be anywhere.
func parseAddress(address string) (*pgx.ConnConfig, error) {
	const form = "write postgres://USER:PASSWORD@HOST:5432/DATABASE, with any @ / ? # % or space in a name or password percent-encoded"
	scheme, rest, _ := strings.Cut(address, "://")
	// With any other @, part of a password would pass for the host or the database, which errors name.
	signIn, _, hasUser := strings.Cut(rest, "@")
	isAmbiguous := strings.Count(rest, "@") > 1 || strings.Contains(rest, "#") || hasUser && strings.ContainsAny(signIn, "/?")
	if _, err := url.Parse(address); err != nil || scheme != "postgres" && scheme != "postgresql" || isAmbiguous {
		return nil, errors.New("the database's URL cannot be read; " + form)
	}
	config, err := pgx.ParseConfig(address)
	if err == nil {
		return config, nil
	}
	if fault, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		fault.ConnString = ""
		_, reason, _ := strings.Cut(fault.Error(), ": ")
		return nil, fmt.Errorf("the database's URL cannot be used: %s; %s", reason, form)
	}
	return nil, errors.New("the database's URL cannot be used; " + form)
}

func (p *postgres) Driver() driver.Driver { return p.pgx.Driver() }

func (p *postgres) Connect(ctx context.Context) (driver.Conn, error) { return p.connect(ctx) }

func (p *postgres) connect(ctx context.Context) (*postgresConn, error) {
	if last := p.silence.Load(); last != nil && time.Now().Before(last.until) {
		return nil, last.err
	}
	opened, err := p.pgx.Connect(ctx)
	if err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		explained := p.explainConnecting(err)
		if timedOut := errors.Is(err, context.DeadlineExceeded) || pgconn.Timeout(err); timedOut && !p.answersLately() {
			p.silence.Store(&silence{err: explained, until: time.Now().Add(retryAfter)})
		}
		return nil, explained
	}
	conn := &postgresConn{server: p, conn: opened.(*stdlib.Conn), statements: map[string]*pgconn.StatementDescription{}, lastUsed: time.Now()}
	if encoding := conn.conn.Conn().PgConn().ParameterStatus("server_encoding"); encoding != "UTF8" && encoding != "SQL_ASCII" {
		err = &Error{Path: p.name, Cause: fmt.Errorf("its encoding is %s", encoding), Remedy: "create one with ENCODING 'UTF8'"}
	} else {
		err = conn.script(ctx, sessionSettings)
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// probe is one attempt to connect, shared by all the statements that are waiting.
type probe struct {
	done chan struct{}
	err  error
}

// isSilent returns the reason if no other statement gets an answer, and nor does a new connection.
func (p *postgres) isSilent() error {
	if p.answersLately() {
		return nil
	}
	own := &probe{done: make(chan struct{})}
	for !p.probing.CompareAndSwap(nil, own) {
		if running := p.probing.Load(); running != nil {
			<-running.done
			return running.err
		}
	}
	defer close(own.done)
	defer p.probing.Store(nil)
	conn, err := p.connect(context.Background())
	if err == nil {
		conn.Close()
	} else if _, answered := errors.AsType[*pgconn.PgError](err); !answered && !p.answersLately() {
		own.err = err
	}
	return own.err
}

// watch returns a context that ends if the server falls silent before stop is
// called. A fixed time limit could not tell that from a large result.
func (p *postgres) watch(ctx context.Context) (watched context.Context, stop func()) {
	watched, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(patience, func() {
		for watched.Err() == nil {
			if err := p.isSilent(); err != nil {
				cancel(err)
			}
			select {
			case <-watched.Done():
			case <-time.After(patience):
			}
		}
	})
	return watched, func() {
		timer.Stop()
		cancel(nil)
	}
}

func (p *postgres) pool(name Database) *sql.DB {
	db := sql.OpenDB(p)
	db.SetMaxOpenConns(poolSize(name))
	db.SetMaxIdleConns(poolSize(name))
	return db
}

// lockKey is SQL for the advisory lock of a name. Locks belong to a whole
// database, so the key includes the schema, of which each may hold a store.
func lockKey(name string) string {
	return "hashtextextended(current_schema() || '" + Digest(name) + "', 0)"
}

type (
	lockOfTransaction struct{}
	flushedLater      struct{}
)

// FlushedLater returns a context whose transactions, [Store.UpdateDurably] excepted, do not wait for
// a shared database's disk. The next commit that does wait makes them last too, so use it where one follows.
func FlushedLater(ctx context.Context) context.Context {
	return context.WithValue(ctx, flushedLater{}, true)
}

// underLock makes a transaction that begins with the context take the lock of a name, in the same round trip.
func underLock(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, lockOfTransaction{}, name)
}
