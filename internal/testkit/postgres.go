package testkit

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// ServerVariable names the PostgreSQL server that tests may fill, by a URL.
const ServerVariable = "NSX_TEST_DATABASE_URL"

// Database returns the URL of an empty PostgreSQL store, which is dropped after
// the test. Without a server the test is skipped, or fails as it does in [Tool].
func Database(t testing.TB) string {
	t.Helper()
	server := os.Getenv(ServerVariable)
	if server == "" {
		skipOrFail(t, "this needs PostgreSQL; set "+ServerVariable+" to the URL that `deploy/postgres.sh start DIR PORT` prints")
	}
	address, drop, err := NewSchema(server)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := drop(); err != nil {
			t.Error(err)
		}
	})
	return address
}

// NewSchema makes a schema, which is far quicker than a database, and returns a URL that leads to it.
func NewSchema(server string) (address string, drop func() error, err error) {
	parsed, err := url.Parse(server)
	if err != nil {
		return "", nil, err
	}
	name := "test_" + strings.ToLower(rand.Text())
	query := parsed.Query()
	query.Set("search_path", name)
	query.Set("connect_timeout", "30") // a machine that runs tests is busy
	parsed.RawQuery = query.Encode()
	drop = func() error { return execute(server, "DROP SCHEMA "+name+" CASCADE") }
	return parsed.String(), drop, execute(server, "CREATE SCHEMA "+name)
}

func execute(server, statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, server)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}
