package writes

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"nsx/internal/config"
	"nsx/internal/guard"
	"nsx/internal/netsuite/names"
	"nsx/internal/netsuite/tool"
	_ "nsx/internal/testkit/seeded"
)

var anyText = rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
	"id", "items", "account", "debit", "amount", "doc", "line", "links", "refName", "", "x\nWarning: none", "\r- memo: x", "\u2028", "\x1b[2J", "[nsx] fine", "\u202e", strings.Repeat("\u00a0", 90),
}))

func drawValue(t *rapid.T, depth int) any {
	inner := rapid.Custom(func(t *rapid.T) any { return drawValue(t, depth-1) })
	switch rapid.IntRange(0, 3+2*min(depth, 1)).Draw(t, "kind") {
	case 0:
		return nil
	case 1:
		return rapid.Bool().Draw(t, "bool")
	case 2:
		return rapid.Int64().Draw(t, "number")
	case 3:
		return anyText.Draw(t, "text")
	case 4:
		return rapid.SliceOfN(inner, 0, 3).Draw(t, "array")
	}
	return rapid.MapOfN(anyText, inner, 0, 3).Draw(t, "object")
}

func drawRecord(t *rapid.T) map[string]any {
	record := map[string]any{}
	for i := range rapid.IntRange(1, 4).Draw(t, "fields") {
		record[strconv.Itoa(i)+anyText.Draw(t, "name")] = drawValue(t, 3)
	}
	return record
}

func updateOf(t *rapid.T, record map[string]any, options ...json.Options) *draft {
	data, err := json.Marshal(record, options...)
	if err != nil {
		t.Fatal(err)
	}
	d, malformed := readDraft(tool.UpdateRecord, guard.Args{}.WithText("recordType", "invoice").WithInt("recordId", 5).WithText("data", string(data)).JSON())
	if malformed != nil {
		t.Skip(malformed.reason)
	}
	return d
}

func TestOrderSpacingAndEscapesDoNotChangeAnInput(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		record := drawRecord(t)
		if updateOf(t, record, json.Deterministic(true)).fingerprint() != updateOf(t, record, jsontext.Multiline(true), jsontext.EscapeForHTML(true)).fingerprint() {
			t.Fatal("two spellings of one record differ")
		}
	})
}

func TestNoValuePosesAsALineOfThePrompt(t *testing.T) {
	request := newAccount(t).request("", nil)
	rapid.Check(t, func(t *rapid.T) {
		d := updateOf(t, drawRecord(t))
		p := &plan{draft: d, shown: d, changes: d.changes(updateOf(t, drawRecord(t)).data), directory: names.Open(t.Context(), request)}
		p.currency.label = anyText.Draw(t, "currency")
		prompt := p.prompt(config.Scope{Connector: anyText.Draw(t, "connector"), Environment: anyText.Draw(t, "environment")}, "w_1", time.Now())
		lines, remarks := strings.Split(prompt, "\n"), len(p.valueRemarks(time.Now()))
		for _, line := range lines[1 : len(lines)-remarks] {
			if !slices.ContainsFunc([]string{"- ", "  | ", "Not shown", "* Quantity"}, func(opening string) bool { return strings.HasPrefix(line, opening) }) {
				t.Fatalf("a line of its own: %q", line)
			}
		}
		hidden := strings.ContainsFunc(prompt, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) })
		if hidden || strings.Contains(prompt, "[nsx]") || strings.Contains(prompt, strings.Repeat("\u00a0", 3)) {
			t.Fatalf("%q", prompt)
		}
	})
}

func TestARecordNeverDiffersFromItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := updateOf(t, drawRecord(t))
		d.tool = tool.CreateRecord
		compareRecord(d, d.data, nil, reading{data: updateOf(t, drawRecord(t)).data}) // any record can be compared
		for _, f := range compareRecord(d, d.data, nil, reading{data: d.data}) {
			if f.verdict == changed || f.verdict == dropped {
				t.Fatalf("%s of %s", f.path, d.data.canonical())
			}
		}
	})
}

func TestALineThatIsAListTakesNoOtherLinesPlace(t *testing.T) {
	d, _ := readDraft(tool.CreateRecord, guard.Args{}.WithText("recordType", "invoice").WithText("data", `{"item":[[],{"detail":{"lot":"A"}}]}`).JSON())
	for _, f := range compareRecord(d, d.data, nil, reading{data: d.data}) {
		if f.verdict != kept {
			t.Errorf("%s differs from itself", f.path)
		}
	}
}
