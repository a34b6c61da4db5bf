package evidence

import (
	"archive/zip"
	"bytes"
	"errors"
	"strings"
	"testing"
)

// archiveOf stores ten bytes under each header, whatever size that states.
func archiveOf(t *testing.T, headers ...zip.FileHeader) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, header := range headers {
		header.CompressedSize64 = 10
		out, err := archive.CreateRaw(&header)
		if err == nil {
			_, err = out.Write(make([]byte, 10))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

func TestUnpackingIsBounded(t *testing.T) {
	sized := func(name string, size uint64) zip.FileHeader {
		return zip.FileHeader{Name: name, UncompressedSize64: size}
	}
	for name, c := range map[string]struct {
		headers []zip.FileHeader
		want    error
	}{
		"within the limit":       {[]zip.FileHeader{sized("a", 10)}, nil},
		"too large together":     {[]zip.FileHeader{sized("a", MaxBytes), sized("b", 10)}, ErrTooLarge},
		"sizes that wrap around": {[]zip.FileHeader{sized("a", 1<<63), sized("b", 1<<63)}, ErrTooLarge},
		"too many files":         {make([]zip.FileHeader, maxFiles+1), ErrTooLarge},
		"longer than it states":  {[]zip.FileHeader{sized("a", 3)}, zip.ErrFormat},
	} {
		if _, err := unpack(archiveOf(t, c.headers...)); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
	// A viewer might show one of the two, and nsx check the other.
	if _, err := unpack(archiveOf(t, sized("a", 10), sized("a", 10))); err == nil || !strings.Contains(err.Error(), "two files") {
		t.Errorf("a repeated name gave %v", err)
	}
}
