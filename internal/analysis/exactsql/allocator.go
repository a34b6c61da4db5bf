package exactsql

import (
	"errors"
	"maps"
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// SQLite's own heap limit is for the whole process, so a statement that reached
// it would make the audit log's writes fail too. This file wraps SQLite's
// allocator instead. The driver passes each connection's own libc.TLS to every
// call, which says whose budget an allocation belongs to.

var (
	// plain is SQLite's allocator, and metered what takes its place. SQLite is given
	// their addresses, which is safe only because package variables never move.
	plain, metered sqlite3.Tsqlite3_mem_methods
	isMetered      bool

	// budgets goes by the address of a connection's TLS. Allocations read it without a lock.
	budgets        atomic.Pointer[map[uintptr]*budget]
	changingBudget sync.Mutex
)

var errUnmetered = errors.New("this build of nsx cannot limit a statement's memory; please report it")

// SQLite takes an allocator only before its first use, so this cannot wait. It takes microseconds.
func init() {
	tls := libc.NewTLS()
	defer tls.Close()
	configure := func(option int32, methods *sqlite3.Tsqlite3_mem_methods) bool {
		arguments := libc.NewVaList(uintptr(unsafe.Pointer(methods)))
		defer libc.Xfree(tls, arguments)
		return sqlite3.Xsqlite3_config(tls, option, arguments) == sqlite3.SQLITE_OK
	}
	if !configure(sqlite3.SQLITE_CONFIG_GETMALLOC, &plain) {
		return
	}
	metered = plain
	metered.FxMalloc, metered.FxRealloc, metered.FxFree = toC(meteredMalloc), toC(meteredRealloc), toC(meteredFree)
	isMetered = configure(sqlite3.SQLITE_CONFIG_MALLOC, &metered)
}

// toC gives a top-level function as the translated C code holds one, and fromC undoes that.
func toC[F any](function F) uintptr { return *(*uintptr)(unsafe.Pointer(&function)) }

func fromC[F any](pointer uintptr) F { return *(*F)(unsafe.Pointer(&pointer)) }

// meter charges a driver's connection to a budget until stop is called.
func meter(conn any, b *budget) (stop func(), err error) {
	tls := reflect.ValueOf(conn).Elem().FieldByName("tls")
	if !isMetered || tls.Kind() != reflect.Pointer {
		return nil, errUnmetered
	}
	change := func(apply func(map[uintptr]*budget)) {
		changingBudget.Lock()
		defer changingBudget.Unlock()
		next := map[uintptr]*budget{}
		if current := budgets.Load(); current != nil {
			maps.Copy(next, *current)
		}
		apply(next)
		budgets.Store(&next)
	}
	address := tls.Pointer()
	change(func(all map[uintptr]*budget) { all[address] = b })
	return func() { change(func(all map[uintptr]*budget) { delete(all, address) }) }, nil
}

// budgetOf returns nil for a connection that has no limit.
func budgetOf(tls *libc.TLS) *budget {
	if all := budgets.Load(); all != nil {
		return (*all)[uintptr(unsafe.Pointer(tls))]
	}
	return nil
}

func blockSize(tls *libc.TLS, block uintptr) int {
	if block == 0 {
		return 0
	}
	return int(fromC[func(*libc.TLS, uintptr) int32](plain.FxSize)(tls, block))
}

func meteredMalloc(tls *libc.TLS, size int32) uintptr {
	b := budgetOf(tls)
	if b != nil && b.check(int(size)) != nil {
		return 0
	}
	block := fromC[func(*libc.TLS, int32) uintptr](plain.FxMalloc)(tls, size)
	if b != nil {
		b.used += blockSize(tls, block)
	}
	return block
}

func meteredRealloc(tls *libc.TLS, block uintptr, size int32) uintptr {
	realloc := fromC[func(*libc.TLS, uintptr, int32) uintptr](plain.FxRealloc)
	b := budgetOf(tls)
	if b == nil {
		return realloc(tls, block, size)
	}
	before := blockSize(tls, block)
	if int(size) > before && b.check(int(size)) != nil { // both blocks exist during the copy
		return 0
	}
	moved := realloc(tls, block, size)
	if moved != 0 {
		b.used += blockSize(tls, moved) - before
	}
	return moved
}

func meteredFree(tls *libc.TLS, block uintptr) {
	if b := budgetOf(tls); b != nil {
		b.used -= blockSize(tls, block)
	}
	fromC[func(*libc.TLS, uintptr)](plain.FxFree)(tls, block)
}
