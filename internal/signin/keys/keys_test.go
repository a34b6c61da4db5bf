package keys

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func ringOf(t *testing.T, text string) Ring {
	t.Helper()
	ring, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return ring
}

func TestASecretOpensWithItsKeyAndPlaceAlone(t *testing.T) {
	old, next := New(), New()
	sealed := ringOf(t, old).Seal([]byte("secret"), "here")
	both := ringOf(t, "\ufeff# since March\r\n"+next+"\r\n\r\n"+old+" # before\r\n")
	if got, err := both.Open(sealed, "here"); string(got) != "secret" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := both.Open(sealed, "there"); !errors.Is(err, ErrDamaged) {
		t.Errorf("in another place, got %v", err)
	}
	for length := range sealed {
		if _, err := both.Open(sealed[:length], "here"); !errors.Is(err, ErrDamaged) {
			t.Errorf("cut to %d, got %v", length, err)
		}
	}
	if _, err := ringOf(t, old).Open(both.Seal([]byte("secret"), "here"), "here"); !errors.As(err, new(*MissingError)) {
		t.Errorf("without the first key, got %v", err)
	}
	if derived := both.Derive("a"); derived[1] != ringOf(t, old).Derive("a")[0] || derived[0] == derived[1] || derived[0] == both.Derive("b")[0] {
		t.Error("a derived key must follow from its key and purpose alone")
	}
}

func TestAnErrorSaysWhereAndShowsNoKey(t *testing.T) {
	key, file := New(), filepath.Join(t.TempDir(), "nsx.keys")
	if err := os.WriteFile(file, []byte(key+"\n"+key[:40]), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ text, fileVariable, flag, want string }{
		{want: "nsx keys new"},
		{text: "# none", want: "there is no key"},
		{text: key[1:], want: Variable + ": key 1"},
		{text: key, flag: file, want: "nsx.keys: key 2"},
		{text: key, fileVariable: file, want: "unset one"},
		{fileVariable: key, want: "in place of a file"},
		{flag: file + ".missing", want: "cannot read"},
	} {
		t.Setenv(Variable, c.text)
		t.Setenv(FileVariable, c.fileVariable)
		if _, err := Load(c.flag); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), key[10:30]) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
