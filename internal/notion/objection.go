package notion

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"nsx/internal/sqltoken"
)

// construct is a kind of thing that the guard denies.
type construct struct {
	// rule is audited, so it never changes.
	rule string
	noun string
}

var (
	write           = construct{"notion-write", "a write"}
	schemaChange    = construct{"notion-schema-change", "a schema change"}
	export          = construct{"notion-export", "an export"}
	secondStatement = construct{"notion-second-statement", "a second statement"}
	fileFunction    = construct{"notion-file-function", "a file or extension function"}
	otherStatement  = construct{"notion-not-select", "a statement other than SELECT"}
	malformed       = construct{"notion-syntax", "SQL that SQLite cannot parse"}
	trashing        = construct{"notion-trash", "a request to trash the data source"}
	uninspectable   = construct{"notion-uninspectable", "something that cannot be inspected"}
)

// objection is why a call is denied.
type objection struct {
	construct
	detail string
}

func (o *objection) Error() string { return fmt.Sprintf("%s (%s)", o.noun, o.detail) }

func (c construct) because(format string, args ...any) *objection {
	return &objection{c, fmt.Sprintf(format, args...)}
}

// constructOf says what a statement that opens with this keyword does, in
// SQLite or in the dialects that a server might one day run.
func constructOf(keyword token) construct {
	switch {
	case keyword.Is("insert", "update", "delete", "replace", "truncate", "merge", "upsert"):
		return write
	case keyword.Is("create", "drop", "alter", "rename", "reindex", "grant", "revoke"):
		return schemaChange
	case keyword.Is("into", "copy", "export", "unload", "attach", "vacuum"):
		return export
	}
	return otherStatement
}

// objectAt objects to a token, and says where in the SQL it stands.
func objectAt(kind construct, sql string, t token) *objection {
	before := sql[:t.Offset]
	line := strings.Count(before, "\n") + 1
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	what := fmt.Sprintf("%.30q", t.Text)
	switch t.Kind {
	case sqltoken.Word:
		what = strings.Trim(fmt.Sprintf("%.30q", strings.ToUpper(t.Text)), `"`)
	case sqltoken.Unclosed:
		what = "an unclosed quote"
	}
	return kind.because("%s at line %d, column %d", what, line, column)
}
