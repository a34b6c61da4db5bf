package exactsql

import (
	"errors"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// SQLite's own heap limit is for the whole process, so a statement that reached
// it would make the audit log's writes fail too. This file wraps SQLite's
// allocator instead. The driver passes each connection's own libc.TLS to every
// call, which says whose budget a new block belongs to. The block then carries
// that in a header, because connections share one cache and free each other's pages.

// headerBytes is the room for a meter's id, or 0, in front of each block.
const headerBytes = 8

var (
	// plain is SQLite's allocator, and metered what takes its place. SQLite is given
	// their addresses, which is safe only because package variables never move.
	plain, metered sqlite3.Tsqlite3_mem_methods
	isMetered      bool

	// meters has one for each statement that is running. Allocations read it without a lock.
	meters         atomic.Pointer[[]meter]
	changingMeters sync.Mutex
	lastMeterID    atomic.Uint64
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
	metered.FxMalloc, metered.FxRealloc = toC(meteredMalloc), toC(meteredRealloc)
	metered.FxFree, metered.FxSize = toC(meteredFree), toC(meteredSize)
	isMetered = configure(sqlite3.SQLITE_CONFIG_MALLOC, &metered)
}

// toC gives a top-level function as the translated C code holds one, and fromC undoes that.
func toC[F any](function F) uintptr { return *(*uintptr)(unsafe.Pointer(&function)) }

func fromC[F any](pointer uintptr) F { return *(*F)(unsafe.Pointer(&pointer)) }

// meter ties a connection to a budget. The zero value is that of a connection with no limit.
type meter struct {
	// id is never used again, since a block can outlive its statement.
	id     uint64
	tls    *libc.TLS
	budget *budget
}

// startMeter charges a driver's connection to a budget until stop is called.
func startMeter(conn any, b *budget) (stop func(), err error) {
	field := reflect.ValueOf(conn).Elem().FieldByName("tls")
	if !isMetered || !field.IsValid() || field.Type() != reflect.TypeFor[*libc.TLS]() {
		return nil, errUnmetered
	}
	m := meter{lastMeterID.Add(1), (*libc.TLS)(field.UnsafePointer()), b}
	changeMeters(func(all []meter) []meter { return append(all, m) })
	return func() {
		changeMeters(func(all []meter) []meter { return slices.DeleteFunc(all, func(other meter) bool { return other == m }) })
	}, nil
}

func changeMeters(change func([]meter) []meter) {
	changingMeters.Lock()
	defer changingMeters.Unlock()
	meters.Store(new(change(slices.Clone(runningMeters()))))
}

func runningMeters() []meter {
	if all := meters.Load(); all != nil {
		return *all
	}
	return nil
}

func meterOf(tls *libc.TLS) meter {
	for _, m := range runningMeters() {
		if m.tls == tls {
			return m
		}
	}
	return meter{}
}

// payerOf returns the budget that a block is charged to, or nil.
func payerOf(block uintptr) *budget {
	for _, m := range runningMeters() {
		if m.id == *fromC[*uint64](block - headerBytes) {
			return m.budget
		}
	}
	return nil
}

func (m meter) allows(size int32) bool { return m.budget == nil || m.budget.check(int(size)) == nil }

// charge makes a block of what SQLite's allocator returned.
func (m meter) charge(tls *libc.TLS, allocated uintptr) (block uintptr) {
	if allocated == 0 {
		return 0
	}
	*fromC[*uint64](allocated) = m.id
	block = allocated + headerBytes
	if m.budget != nil {
		m.budget.add(int(meteredSize(tls, block)))
	}
	return block
}

func meteredSize(tls *libc.TLS, block uintptr) int32 {
	if block == 0 {
		return 0
	}
	return fromC[func(*libc.TLS, uintptr) int32](plain.FxSize)(tls, block-headerBytes) - headerBytes
}

func meteredMalloc(tls *libc.TLS, size int32) uintptr {
	m := meterOf(tls)
	if !m.allows(size) {
		return 0
	}
	return m.charge(tls, fromC[func(*libc.TLS, int32) uintptr](plain.FxMalloc)(tls, size+headerBytes))
}

func meteredRealloc(tls *libc.TLS, block uintptr, size int32) uintptr {
	m, payer, before := meterOf(tls), payerOf(block), meteredSize(tls, block)
	if size > before && !m.allows(size) { // both blocks exist during the copy
		return 0
	}
	moved := fromC[func(*libc.TLS, uintptr, int32) uintptr](plain.FxRealloc)(tls, block-headerBytes, size+headerBytes)
	if moved != 0 && payer != nil {
		payer.add(-int(before))
	}
	return m.charge(tls, moved)
}

func meteredFree(tls *libc.TLS, block uintptr) {
	if payer := payerOf(block); payer != nil {
		payer.add(-int(meteredSize(tls, block)))
	}
	fromC[func(*libc.TLS, uintptr)](plain.FxFree)(tls, block-headerBytes)
}
