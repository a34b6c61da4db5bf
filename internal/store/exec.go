package store

import (
	"context"
	"database/sql"
	"iter"
	"strings"
)

// Statement is a statement with its values.
type Statement struct {
	query string
	args  []any
}

// SQL returns a statement for [ExecAll].
func SQL(query string, args ...any) Statement { return Statement{query: query, args: args} }

// ExecAll runs statements in order, up to the first that fails.
func ExecAll(ctx context.Context, tx *sql.Tx, statements ...Statement) error {
	for _, statement := range statements {
		if _, err := tx.ExecContext(ctx, statement.query, statement.args...); err != nil {
			return err
		}
	}
	return nil
}

// Batches splits items for statements that take many at once, since each statement may
// cross a network. The batches come in few sizes, so that few statements are compiled.
func Batches[T any](items []T) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		const anySizeUpTo = 8
		for size := 64; len(items) > 0; items = items[size:] {
			for size > len(items) && size > anySizeUpTo {
				size /= 2
			}
			size = min(size, len(items))
			if !yield(items[:size]) {
				return
			}
		}
	}
}

// List repeats placeholders, such as "?" or "(?, ?)", with commas between.
func List(placeholders string, count int) string {
	return strings.TrimPrefix(strings.Repeat(", "+placeholders, count), ", ")
}
