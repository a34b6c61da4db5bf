package store

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAHardLinkIsAnOwnFile(t *testing.T) {
	s := New(t.TempDir())
	if err := WriteFile(s.Path("config.toml"), nil); err != nil {
		t.Fatal(err)
	}
	other := filepath.Join(t.TempDir(), "a.csv")
	if err := s.CheckUserFile(other); err != nil {
		t.Fatal(err)
	}
	if err := os.Link(s.Path("config.toml"), other); err != nil {
		t.Skip(err)
	}
	if s.CheckUserFile(other) == nil {
		t.Error("a hard link to the settings may be written")
	}
}
