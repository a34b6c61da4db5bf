package nearest

import "testing"

func TestFold(t *testing.T) {
	for text, want := range map[string]string{"ACME Ltd.": "acme ltd.", "Überweisung": "uberweisung", "İşlem Tutarı": "islem tutari", "Ποσός": "ποσοσ", "ＡＢＣ": "abc", "입금": "입금"} {
		if got := Fold(text); got != want {
			t.Errorf("%s folds to %q, want %q", text, got, want)
		}
	}
}
