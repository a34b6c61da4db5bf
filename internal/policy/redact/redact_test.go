package redact

import (
	"context"
	"encoding/base64"
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	_ "nsx/internal/testkit/seeded"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.checks", "2000") // a default, which the command line overrides
	os.Exit(m.Run())
}

func apply(t rapid.TB, rules Rules, text string) string {
	t.Helper()
	redactor, err := New(rules)
	if err != nil {
		t.Fatal(err)
	}
	redacted, err := redactor.Text(context.Background(), text)
	if err != nil {
		t.Fatal(err)
	}
	return redacted
}

// In testdata/personal.txt, «» mark what must go. All else must stay.
func TestPersonalData(t *testing.T) {
	data, err := os.ReadFile("testdata/personal.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		checkMarked(t, line)
	}
}

// checkMarked takes ‹› for a JSON number that must go.
func checkMarked(t *testing.T, marked string) {
	t.Helper()
	text := strings.NewReplacer("«", "", "»", "", "‹", "", "›", "").Replace(marked)
	want := regexp.MustCompile(`«[^»]*»`).ReplaceAllString(marked, DefaultReplacement)
	want = regexp.MustCompile(`‹[^›]*›`).ReplaceAllString(want, `"`+DefaultReplacement+`"`)
	if got := apply(t, Rules{Kinds: Kinds()}, text); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// In testdata/tables.txt, a line of == and a name opens each case.
func TestTablesAndProperties(t *testing.T) {
	data, err := os.ReadFile("testdata/tables.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range strings.Split("\n"+string(data), "\n== ")[1:] {
		name, marked, _ := strings.Cut(c, "\n")
		t.Run(name, func(t *testing.T) {
			checkMarked(t, strings.NewReplacer("→", "\t", "␍\n", "\r\n", "␍", "\r", "␂", "\ufeff").Replace(marked))
		})
	}
}

func TestTextInBase64(t *testing.T) {
	const csv, redacted = "id,ssn\r\n12345678,078051120\r\n", "id,ssn\r\n12345678,[REDACTED]\r\n"
	same := func(text string) string { return text }
	utf16 := func(text string) string { return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" }
	for _, c := range []struct {
		around string
		spell  func(string) string
		isText bool
	}{
		{`{"mimeType":"text/csv","blob":"%s"}`, same, true},
		{`{"blob":"%s","mimeType":"Text/CSV; charset=utf-16"}`, utf16, true},
		{`{"blob":"%s","mimeType":"text/plain"}`, func(text string) string { return text + "caf\xe9" }, true},
		{`{"blob":"%s"}`, same, true},
		{`{"source":{"data":"%s","media_type":"application/json"}}`, same, true},
		{`{"content":"%s","encoding":"base64"}`, same, true},
		{`["data:text/csv;base64,%s"]`, same, true},
		{`{"blob":"%s","mimeType":"application/pdf"}`, func(text string) string { return "%PDF-1.4\n" + text }, false},
		{`{"blob":"%s","mimeType":"application/zip"}`, func(text string) string { return "PK\x03\x04\n" + text }, false},
	} {
		wrap := func(text string) string {
			return fmt.Sprintf(c.around, base64.StdEncoding.EncodeToString([]byte(c.spell(text))))
		}
		want := wrap(csv)
		if c.isText {
			want = wrap(redacted)
		}
		if got := apply(t, Rules{Kinds: Kinds()}, wrap(csv)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestTextWithNothingPersonalKeepsItsBytes(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"ssn", "id", "x", ",", ";", "|", "  ", "\t", "\n", "\r", `"`, "'", `\`, "-", "é", "\xff", "[", "]", "{", "}", ":", "<tr>", "<td>",
		`{"rows":[[`, `{"blob":"`, `{"rich_text":[`, `{"plain_text":"x"}`, "id,ssn\n", "ssn  id\n"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 30).Draw(t, "pieces"), "")
		if got := apply(t, Rules{Kinds: Kinds()}, text); got != text {
			t.Fatalf("%q became %q", text, got)
		}
	})
}

func TestRules(t *testing.T) {
	emails, pay := Rules{Kinds: []string{email}}, Rules{Fields: []string{"pay"}}
	for _, c := range []struct {
		rules      Rules
		text, want string
	}{
		{emails, `{"n": 1.10, "id":12345678901234567890,"s":"caf\u00e9","e":"kim\u0040example.com"}`, `{"n": 1.10, "id":12345678901234567890,"s":"caf\u00e9","e":"[REDACTED]"}`},
		{emails, `{"a@example.com":1,"b@example.com":2}`, `{"[REDACTED]":1,"[REDACTED] 2":2}`},
		{emails, `"line\nkim@example.com"`, `"line\n[REDACTED]"`},
		{emails, `{"cut":"kim\u0040example.com and`, `{"cut":"[REDACTED] and`},
		{emails, `call +44 20 7946 0958`, `call +44 20 7946 0958`},
		{Rules{Kinds: Kinds()}, `{"phone":4155550100,"total":4155550100}`, `{"phone":"[REDACTED]","total":4155550100}`},

		{Rules{Kinds: Kinds(), Patterns: []string{`Kim,Lee`}}, "ssn,first,last\n078051120,Kim,Lee", "ssn,first,last\n[REDACTED],[REDACTED]"},

		{pay, `[{"a":{"PAY":{"base":1}},"payee":"pay: 5"}]`, `[{"a":{"PAY":"[REDACTED]"},"payee":"pay: 5"}]`},
		{pay, `{"body":"{\"p\\u0061y\":5,\"n\":1.50}"}`, `{"body":"{\"p\\u0061y\":\"[REDACTED]\",\"n\":1.50}"}`},
		{pay, "Error: {\"pay\":1}\n{\"pay\":2} [", "Error: {\"pay\":\"[REDACTED]\"}\n{\"pay\":\"[REDACTED]\"} ["},
		{pay, `{"a":1,"pay":{"base":90000,"bon`, `{"a":1,"pay":"[REDACTED]"`},

		{Rules{Patterns: []string{`secret.*`}, Replacement: new(`"$0\`)}, `{"a":"my secret","b":2}`, `{"a":"my \"$0\\","b":2}`},
		{Rules{Patterns: []string{`\d{9}`}}, `[123456789, 1.0]`, `["[REDACTED]", 1.0]`},
		{Rules{Patterns: []string{`"token":\s*"[^"]*"`}}, `{"token": "abc","b":"c"}`, `{"token": "[REDACTED]","b":"c"}`},
		{Rules{Patterns: []string{`x*`, `ab`, `bc`}, Replacement: new("")}, `1abc2`, `12`},
		{Rules{Patterns: []string{`all`}, Replacement: new("")}, `all`, ``},
	} {
		if got := apply(t, c.rules, c.text); got != c.want {
			t.Errorf("%s\ngot  %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestTooManyLayersAreRefused(t *testing.T) {
	text := `["kim@example.com"]`
	for range maxLayers + 1 {
		text = `["` + strings.NewReplacer(`\`, `\u005c`, `"`, `\u0022`).Replace(text) + `"]`
	}
	redactor, _ := New(Rules{Kinds: Kinds()})
	if _, err := redactor.Text(t.Context(), text); err == nil {
		t.Error("text that was not read to the bottom passed")
	}
}

const address = "kim@example.com"

func anyJSON(depth int) *rapid.Generator[string] {
	asString := func(text string) string { return string(quote([]byte(text))) }
	prose := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{" " + address + " ", `"`, `\`, "{", `["`, `{"a":`, "]", "\n", "é", "7", ","}), 0, 4),
		func(parts []string) string { return asString(strings.Join(parts, "")) })
	leaves := rapid.OneOf(prose, rapid.SampledFrom([]string{"1.10", "-0", "1e400", "null", `"k\u0069m\u0040example.com"`}))
	if depth == 0 {
		return leaves
	}
	inner := anyJSON(depth - 1)
	return rapid.OneOf(leaves, rapid.Map(inner, asString), rapid.Custom(func(t *rapid.T) string {
		return fmt.Sprintf(`[%s, {%s: %s}]`, inner.Draw(t, "item"), prose.Draw(t, "key"), inner.Draw(t, "value"))
	}))
}

func TestJSONStaysJSONAndLosesEveryAddress(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := "[" + anyJSON(4).Draw(t, "text") + "]"
		got := apply(t, Rules{Kinds: Kinds()}, text)
		if err := json.Unmarshal([]byte(got), new(jsontext.Value)); err != nil {
			t.Fatalf("%s: %v", got, err)
		}
		if strings.Contains(got, "example.com") || strings.Count(got, "1.10") != strings.Count(text, "1.10") {
			t.Fatalf("%s became %s", text, got)
		}
		if !strings.Contains(text, "example.com") && got != text {
			t.Fatalf("%s, which holds no address, became %s", text, got)
		}
	})
}

// BenchmarkPersonalData shows the same speed at each size, also for text made to slow a search down.
func BenchmarkPersonalData(b *testing.B) {
	for _, kind := range [][2]string{
		{"rows", `{"id":100231,"date":"2026-03-04","customer":"Customer 17 Ltd","email":"kim@example.com","phone":"415-555-0100","total":18250.75},`},
		{"prose", "Call Kim on 415-555-0100 about invoice INV-2026-0042 of 4 March, or write to kim@example.com today. "},
		{"at-signs", "a%40"}, {"digits", "4111 "}, {"brackets", `[{"`},
		{"csv", "\nid,name,phone,total\n100231,Kim Lee,4155550100,18250.75"}, {"open-quotes", "\nid,ssn,a\nprose\nx\",\""},
		{"lines", "Notes on the close, in prose; nothing more\n"}, {"nested-rows", `{"rows":[[`}, {"tags", "<tr><td>ssn"},
	} {
		for _, size := range []int{1 << 17, 1 << 20} {
			text := "[" + strings.Repeat(kind[1], size/len(kind[1])) + "0]"
			b.Run(fmt.Sprintf("%s/%dKB", kind[0], size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					apply(b, Rules{Kinds: Kinds()}, text)
				}
			})
		}
	}
}
