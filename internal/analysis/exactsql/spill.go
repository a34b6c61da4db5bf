package exactsql

import (
	"sync"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// What does not fit SQLite's cache spills to temporary files, whose folder may
// itself be in memory. This file wraps SQLite's file system to count their size.

const spillVFS = "exact-spill"

// SQLite keeps the address of meteredFiles, as it does that of the allocator.
var plainFiles, meteredFiles sqlite3.Tsqlite3_vfs

var registerSpillVFS = sync.OnceValue(func() error {
	tls := libc.NewTLS()
	defer tls.Close()
	name, err := libc.CString(spillVFS)
	found := sqlite3.Xsqlite3_vfs_find(tls, 0)
	if err != nil || found == 0 {
		return errUnmetered
	}
	plainFiles = *fromC[*sqlite3.Tsqlite3_vfs](found)
	meteredFiles = plainFiles
	meteredFiles.FzName, meteredFiles.FxOpen = name, toC(openSpill)
	if sqlite3.Xsqlite3_vfs_register(tls, uintptr(unsafe.Pointer(&meteredFiles)), 0) != sqlite3.SQLITE_OK {
		return errUnmetered
	}
	return nil
})

// spill takes the place of an open file's methods, which must come first in it.
type spill struct {
	methods sqlite3.Tsqlite3_io_methods
	plain   uintptr
	size    int64
}

func methodsOf(file uintptr) *uintptr { return &fromC[*sqlite3.Tsqlite3_file](file).FpMethods }

func (s *spill) plainMethods() *sqlite3.Tsqlite3_io_methods {
	return fromC[*sqlite3.Tsqlite3_io_methods](s.plain)
}

func openSpill(tls *libc.TLS, vfs, name, file uintptr, flags int32, outFlags uintptr) int32 {
	open := fromC[func(*libc.TLS, uintptr, uintptr, uintptr, int32, uintptr) int32](plainFiles.FxOpen)
	if code := open(tls, vfs, name, file, flags, outFlags); code != sqlite3.SQLITE_OK {
		return code
	}
	block := sqlite3.Xsqlite3_malloc(tls, int32(unsafe.Sizeof(spill{})))
	if block == 0 {
		return sqlite3.SQLITE_NOMEM // SQLite closes the file
	}
	s := fromC[*spill](block)
	*s = spill{plain: *methodsOf(file)}
	s.methods = *s.plainMethods()
	s.methods.FiVersion = 1 // has no mapping of files into memory
	s.methods.FxWrite, s.methods.FxClose = toC(writeSpill), toC(closeSpill)
	*methodsOf(file) = block
	return sqlite3.SQLITE_OK
}

func writeSpill(tls *libc.TLS, file, data uintptr, length int32, offset int64) int32 {
	s := fromC[*spill](*methodsOf(file))
	if b, growth := meterOf(tls).budget, offset+int64(length)-s.size; b != nil && growth > 0 {
		s.size += growth
		if b.spill(growth) != nil {
			return sqlite3.SQLITE_FULL
		}
	}
	return fromC[func(*libc.TLS, uintptr, uintptr, int32, int64) int32](s.plainMethods().FxWrite)(tls, file, data, length, offset)
}

func closeSpill(tls *libc.TLS, file uintptr) int32 {
	block := *methodsOf(file)
	s := *fromC[*spill](block)
	if b := meterOf(tls).budget; b != nil {
		b.spilled -= s.size
	}
	*methodsOf(file) = s.plain
	sqlite3.Xsqlite3_free(tls, block)
	return fromC[func(*libc.TLS, uintptr) int32](s.plainMethods().FxClose)(tls, file)
}
