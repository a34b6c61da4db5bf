package rawjson

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	_ "nsx/internal/testkit/seeded"
)

func TestSoleTextAgreesWithTheDecoder(t *testing.T) {
	pieces := []string{"a", " ", "é", "😀", `\"`, `\\`, `\n`, `\/`, `\u00e9`, `\ud83d\ude00`, `\u0000`, strings.Repeat("x", 4090)}
	faults := []string{`"`, `\`, "\n", `\x`, `\u12`, `\u+123`, `\ud83d`, `\ude00`, "\xff", "\xc3"}
	frames := []string{`[{"type":"text","text":"…"}]`, ` [ { "text": "…", "type": "text" } ] `, `[{"text":"…"}]`, `[{"type":"text","text":"…"},{}]`, `[{"type":"text","text":"…"}]]`}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "text")
		if len(text) > 0 && rapid.Bool().Draw(t, "isBroken") {
			text[rapid.IntRange(0, len(text)-1).Draw(t, "at")] = rapid.SampledFrom(faults).Draw(t, "fault")
		}
		raw := []byte(strings.Replace(rapid.SampledFrom(frames).Draw(t, "frame"), "…", strings.Join(text, ""), 1))
		var blocks []map[string]string
		isSole := json.Unmarshal(raw, &blocks) == nil && len(blocks) == 1 && blocks[0]["type"] == "text"
		if got, ok := SoleText(raw); ok != isSole || ok && got != blocks[0]["text"] {
			t.Fatalf("%q gave %q, %v", raw, got, ok)
		}
	})
}
