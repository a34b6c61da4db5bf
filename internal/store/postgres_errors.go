package store

import (
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// ErrDown means that the shared database cannot be reached, or lets nobody in.
var ErrDown = errors.New("it is unavailable")

// IsDown reports whether an error comes of the shared database being out of reach.
// A change that fails so may or may not have been committed.
func IsDown(err error) bool { return errors.Is(err, ErrDown) }

// PostgreSQL's codes for an error, or for a class of them.
const (
	codeReadOnly    = "25006"
	classSignIn     = "28"
	codeNoDatabase  = "3D000"
	codeNoSchema    = "3F000"
	codeNoPrivilege = "42501"
	codeTableExists = "42P07"
	codeDiskFull    = "53100"
	codeTooMany     = "53300"
	codeLockTimeout = "55P03"
)

func codeOf(err error) string {
	if fault, ok := errors.AsType[*pgconn.PgError](err); ok {
		return fault.Code
	}
	return ""
}

func isStalePlan(err error) bool {
	fault, ok := errors.AsType[*pgconn.PgError](err)
	return ok && fault.Routine == "RevalidateCachedQuery"
}

func (p *postgres) down(cause error) *Error {
	if fault, ok := errors.AsType[*pgconn.PgError](cause); ok {
		cause = fault
	} else if fault, ok := errors.AsType[*net.OpError](cause); ok {
		cause = fault.Err
	}
	return &Error{
		Path: p.name, Cause: fmt.Errorf("%w (%w)", ErrDown, cause), hidden: p.placeHidden.Load(),
		Remedy: "try again shortly, and if it lasts have an admin check that PostgreSQL is running",
	}
}

func (p *postgres) explainConnecting(err error) error {
	explained := p.down(err)
	switch code := codeOf(err); {
	case strings.HasPrefix(code, classSignIn):
		explained.Remedy = "check the user and password in its URL, and the server's pg_hba.conf"
	case code == codeNoDatabase:
		explained.Remedy = "check its name, or create it with createdb"
	case code == codeTooMany:
		explained.Remedy = "raise the server's max_connections, of which each replica uses up to 18"
	}
	return explained
}

func (p *postgres) explain(err error) error {
	var remedy string
	switch codeOf(err) {
	case codeNoPrivilege, codeNoSchema:
		remedy = "make the URL's user the owner of the database"
	case codeTableExists:
		remedy = "give nsx a database of its own"
	case codeReadOnly:
		remedy = "name the primary server, not a standby"
	case codeDiskFull:
		remedy = "make room on the server's disk"
	case codeLockTimeout:
		remedy = "try again, and look in pg_locks for what holds it up"
	}
	if errors.Is(err, ErrNewer) {
		remedy = "upgrade nsx; the database was left as it is"
	}
	if remedy == "" {
		return err
	}
	return &Error{Path: p.name, Cause: err, Remedy: remedy, hidden: p.placeHidden.Load()}
}
