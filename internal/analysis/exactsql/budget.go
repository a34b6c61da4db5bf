package exactsql

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"nsx/internal/table"
)

const (
	// A statement may use baseMemory, and so many times the size of its tables.
	baseMemory   = 160 << 20
	memoryFactor = 3
	// spillFactor is how many times its memory a statement may have in temporary files.
	spillFactor = 4
	// sharedMemory is for all the statements that a process runs at once.
	sharedMemory = 1 << 30

	// What Go needs to keep a cell beside its text, a slice, and a wide figure in its three maps.
	cellBytes   = 4
	sliceBytes  = 24
	ticketBytes = 200
)

var reserved = sync.OnceValue(func() *semaphore.Weighted { return semaphore.NewWeighted(sharedMemory) })

// budget is the memory of one statement: what SQLite allocates for it, what
// the exact functions keep, and its answer.
type budget struct {
	limit int
	// used alone is touched by other goroutines, when their connections free a cached page.
	used                atomic.Int64
	spillLimit, spilled int64
	// refusal is set once something did not fit.
	refusal error
}

// newBudget lets the limit grow with the tables, so that it stops what multiplies rows and not what reads many.
func newBudget(sources []*source) *budget {
	const rowBytes = 64 // to follow a row into the answer
	size := 0
	for _, s := range sources {
		size += s.table.Len() * rowBytes
		for _, c := range s.table.Columns {
			for row := range c.Len() {
				size += len(c.Text(row)) + cellBytes
			}
		}
	}
	limit := min(baseMemory+memoryFactor*size, sharedMemory)
	return &budget{limit: limit, spillLimit: spillFactor * int64(limit)}
}

// reserve waits until the whole limit is free, so that no statement fails for what another uses.
func (b *budget) reserve(ctx context.Context) (release func(), err error) {
	if !reserved().TryAcquire(int64(b.limit)) && reserved().Acquire(ctx, int64(b.limit)) != nil {
		return nil, fmt.Errorf("the statement did not start, because others held the %d MB of memory that all share; run it again", sharedMemory>>20)
	}
	return func() { reserved().Release(int64(b.limit)) }, nil
}

func (b *budget) add(bytes int) { b.used.Add(int64(bytes)) }

// check refuses bytes that do not fit.
func (b *budget) check(bytes int) error {
	if bytes > 0 && b.used.Load()+int64(bytes) > int64(b.limit) {
		return b.refuse(int64(b.limit), "memory")
	}
	return nil
}

// spend counts bytes that stay in use until the statement ends.
func (b *budget) spend(bytes int) error {
	err := b.check(bytes)
	b.add(bytes)
	return err
}

// spill counts bytes of temporary files.
func (b *budget) spill(bytes int64) error {
	b.spilled += bytes
	if b.spilled > b.spillLimit {
		return b.refuse(b.spillLimit, "temporary files")
	}
	return nil
}

func (b *budget) refuse(limit int64, what string) error {
	b.refusal = fmt.Errorf("a statement that needs more than %d MB of %s is %w; check each join's condition, select fewer rows or columns, "+
		"or save part of the work under an id and query that", limit>>20, what, table.ErrTooLarge)
	return b.refusal
}
