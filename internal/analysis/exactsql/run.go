package exactsql

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"nsx/internal/table"
)

const (
	maxValueBytes  = 4 << 20
	maxAnswerBytes = 256 << 20
	pageBytes      = 4096
	// spoolTable does not exist yet when a statement is checked, so none can name it.
	spoolTable = "exact_answer"
	// A database without a name is private, and so are the sorter's files. SQLite
	// keeps 16 MB of each in memory and deletes the rest when it is closed.
	dataSource = "file:?vfs=" + spillVFS + "&_dqs=0&_defensive=1&_pragma=cache_size(-16384)&_pragma=journal_mode(off)&_pragma=temp_store(file)"
)

// Run runs the statement over tables, given by the lower-case names that it calls them.
func (s *Statement) Run(ctx context.Context, tables map[string]*table.Table) (*Answer, error) {
	return newEngine(tables).answer(ctx, s)
}

// engine is one statement's private SQLite. It has a driver of its own, so
// that its functions reach no other database in the process.
type engine struct {
	driver  sqlite.Driver
	budget  *budget
	numbers *numbers
	groups  groups
	sources []*source
	denied  bool
	// compareBooleans is a field so that a test can count comparisons.
	compareBooleans func(a, b string) int
}

func newEngine(tables map[string]*table.Table) *engine {
	e := &engine{compareBooleans: compareBooleans}
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		e.sources = append(e.sources, newSource(name, tables[name]))
	}
	e.budget = newBudget(e.sources)
	e.numbers, e.groups.budget = newNumbers(e.budget), e.budget
	return e
}

func (e *engine) answer(ctx context.Context, s *Statement) (answer *Answer, err error) {
	err = e.withConnection(ctx, func(conn *sql.Conn) (err error) {
		if answer, err = e.run(ctx, conn, s); err != nil {
			return e.explain(ctx, err)
		}
		return nil
	})
	return answer, err
}

// withConnection opens the engine's database, under its budget, for as long as use runs.
func (e *engine) withConnection(ctx context.Context, use func(*sql.Conn) error) error {
	release, err := e.budget.reserve(ctx)
	if err != nil {
		return err
	}
	defer release()
	db := sql.OpenDB(e)
	defer db.Close()
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	var stop func()
	err = conn.Raw(func(raw any) (err error) {
		stop, err = startMeter(raw, e.budget)
		return err
	})
	if err != nil {
		return err
	}
	defer stop()
	return use(conn)
}

func (e *engine) Driver() driver.Driver { return &e.driver }

func (e *engine) Connect(context.Context) (driver.Conn, error) {
	err := errors.Join(registerSpillVFS(), e.numbers.register(&e.driver), e.groups.register(&e.driver),
		e.driver.RegisterCollationUtf8(booleanCollation, e.compareBooleans))
	if err != nil {
		return nil, err
	}
	return e.driver.Open(dataSource)
}

// driverConn is what the driver offers beyond database/sql.
type driverConn interface {
	sqlite.AuthorizerRegisterer
	ColumnInfo(query string) ([]sqlite.ColumnInfo, error)
}

func (e *engine) run(ctx context.Context, conn *sql.Conn, s *Statement) (*Answer, error) {
	for _, source := range e.sources {
		if err := source.create(ctx, conn); err != nil {
			return nil, err
		}
	}
	// The statement is first compiled as it was typed, for its errors, its column names and what it reads.
	var infos []sqlite.ColumnInfo
	err := conn.Raw(func(raw any) (err error) {
		c := raw.(driverConn)
		if err = c.RegisterAuthorizer(e.authorize); err == nil {
			infos, err = c.ColumnInfo(s.sql)
		}
		return errors.Join(err, c.RegisterAuthorizer(nil))
	})
	if err != nil {
		return nil, err
	}
	if err := s.checkDates(e.sources); err != nil {
		return nil, err
	}
	outputs := s.describe(infos, e.sources)
	query, probes := s.withProbes(outputs)
	indexes, err := e.chooseIndexes(ctx, conn, s, query)
	if err != nil {
		return nil, err
	}
	// The authorizer is not told of the columns that these two join on.
	if err := e.load(ctx, conn, item(s.tokens).has("USING", "NATURAL")); err != nil {
		return nil, err
	}
	if err := createIndexes(ctx, conn, indexes); err != nil {
		return nil, err
	}
	e.groups.expect(probes)
	if err := e.spool(ctx, conn, query, len(outputs)+len(probes)); err != nil {
		return nil, err
	}
	return e.collect(ctx, conn, outputs, probes)
}

// spool runs the query into a table of bounded size. The driver can interrupt a
// statement only before its first row, and this one has none.
func (e *engine) spool(ctx context.Context, conn *sql.Conn, query string, width int) error {
	columns := make([]string, width)
	for i := range columns {
		columns[i] = fmt.Sprintf("c%d", i)
	}
	_, err := conn.ExecContext(ctx, fmt.Sprintf("PRAGMA temp.page_size = %d; PRAGMA temp.max_page_count = %d; CREATE TEMP TABLE %s (%s, CHECK (rowid <= %d))",
		pageBytes, maxAnswerBytes/pageBytes, spoolTable, strings.Join(columns, ", "), table.MaxRows))
	if err != nil {
		return err
	}
	_, err = sqlite.Limit(conn, sqlite3.SQLITE_LIMIT_LENGTH, maxValueBytes)
	if err = errors.Join(err, conn.Raw(func(raw any) error { return raw.(driverConn).RegisterAuthorizer(e.authorize) })); err != nil {
		return err
	}
	_, err = conn.ExecContext(ctx, "INSERT INTO "+spoolTable+" "+query)
	return err
}

func (e *engine) load(ctx context.Context, conn *sql.Conn, everything bool) error {
	if _, err := conn.ExecContext(ctx, "BEGIN"); err != nil {
		return err
	}
	for _, source := range e.sources {
		if err := source.load(ctx, conn, e.numbers, everything); err != nil {
			return err
		}
	}
	_, err := conn.ExecContext(ctx, "COMMIT")
	return err
}

// authorize lets a statement read the sources and compute, and notes what it reads.
func (e *engine) authorize(action sqlite.AuthorizerActionCode, first, second, _, _ string) sqlite.AuthorizerReturnCode {
	allowed := action == sqlite.AuthSelect || action == sqlite.AuthRecursive
	switch action {
	case sqlite.AuthInsert:
		allowed = first == spoolTable
	case sqlite.AuthFunction:
		allowed = !slices.Contains([]string{"load_extension", "zeroblob", "randomblob"}, strings.ToLower(second))
	case sqlite.AuthRead:
		name := strings.ToLower(first)
		allowed = !strings.HasPrefix(name, "pragma_") && !strings.HasPrefix(name, "sqlite_") && name != "dbstat"
		for _, source := range e.sources {
			if column := strings.ToLower(second); source.name == name && source.columns[column] != nil {
				source.read[column] = true
			}
		}
	}
	if !allowed {
		e.denied = true
		return sqlite.AuthorizerDeny
	}
	return sqlite.AuthorizerOK
}

// explain words SQLite's error for someone who has never seen its codes.
func (e *engine) explain(ctx context.Context, err error) error {
	failure, fromSQLite := errors.AsType[*sqlite.Error](err)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case e.denied:
		return errNotRead
	case e.budget.refusal != nil && len(e.numbers.tickets)*ticketBytes > e.budget.limit/2:
		return fmt.Errorf("too many figures have more than 15 digits for %d MB of memory; round them with ROUND(x, 2)", e.budget.limit>>20)
	case e.budget.refusal != nil:
		return e.budget.refusal
	case !fromSQLite:
		return err
	case failure.Code() == sqlite3.SQLITE_TOOBIG:
		return errors.New("the statement makes a value or a row larger than 4 MB; return rows in place of one long text")
	case failure.Code() == sqlite3.SQLITE_CONSTRAINT_CHECK:
		return table.CheckSize(table.MaxRows+1, 0)
	case failure.Code() == sqlite3.SQLITE_FULL:
		return fmt.Errorf("an answer of more than 256 MB, or than the disk has free, is %w; select less, or check each join's condition", table.ErrTooLarge)
	}
	message := strings.TrimSuffix(strings.TrimPrefix(failure.Error(), "SQL logic error: "), fmt.Sprintf(" (%d)", failure.Code()))
	if name, ok := strings.CutPrefix(message, "no such column: "); ok && len(e.sources) > 0 {
		return e.explainColumn(name)
	}
	if name, ok := strings.CutPrefix(message, "no such table: "); ok {
		return fmt.Errorf("no table %s; a table here is a saved result's id, such as r_7f3a2c", table.Quote(name, 60))
	}
	return fmt.Errorf("SQLite says: %s", table.Line(message, 300))
}

func (e *engine) explainColumn(written string) error {
	written, _, quoted := strings.Cut(written, " - should this be")
	written = strings.Trim(written, `"`)
	var columns []*table.Column
	for _, source := range e.sources {
		for _, c := range source.table.Columns {
			if !slices.ContainsFunc(columns, func(other *table.Column) bool { return other.Name == c.Name }) {
				columns = append(columns, c)
			}
		}
	}
	near, err := table.New(columns...).Column(written[strings.LastIndex(written, ".")+1:])
	switch {
	case err == nil:
		return fmt.Errorf("no column %s there; check its table, and write it as %s", table.Quote(written, 60), table.Quote(near.Name, 60))
	case quoted:
		return fmt.Errorf("%w. Text goes in single quotes", err)
	}
	return err
}
