package cli

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	_ "nsx/internal/testkit/seeded"
)

func awkwardText() *rapid.Generator[string] {
	pieces := []string{"a", "é", "😀", "\\", `"`, "\n", "\r", "\t", "\x00", "\x1b[2J", "\x7f", "\u009b", "\u202e", "\u2066", "\u2028", "\x9b", "\xc2", "\xe2\x80"}
	return rapid.Map(rapid.SliceOf(rapid.SampledFrom(pieces)), func(drawn []string) string { return strings.Join(drawn, "") })
}

func writeInPieces(t *rapid.T, text []byte) string {
	var out bytes.Buffer
	e := &escaper{out: &out}
	for len(text) > 0 {
		size := rapid.IntRange(1, len(text)).Draw(t, "size")
		if _, err := e.Write(text[:size]); err != nil {
			t.Fatal(err)
		}
		text = text[size:]
	}
	e.flush()
	return out.String()
}

func TestNoControlCharacterPassesHoweverWritesAreCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := []byte(awkwardText().Draw(t, "text"))
		got := writeInPieces(t, text)
		bare := strings.NewReplacer("\r\n", "", "\n", "", "\t", "").Replace(got)
		isControl := func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }
		if !utf8.ValidString(got) || strings.ContainsFunc(bare, isControl) || got != string(escapeControls(text)) {
			t.Fatalf("%q became %q", text, got)
		}
	})
}

func TestEscapedJSONKeepsItsValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := strings.ToValidUTF8(awkwardText().Draw(t, "text"), "")
		encoded, _ := json.Marshal(want)
		var got string
		if err := json.Unmarshal([]byte(writeInPieces(t, encoded)), &got); err != nil || got != want {
			t.Fatalf("%q became %q: %v", want, got, err)
		}
	})
}
