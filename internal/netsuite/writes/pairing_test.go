package writes

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"nsx/internal/netsuite/tool"
)

func sublistOf(lines []string) *node {
	record, _ := parse(`{"line":{"items":[` + strings.Join(lines, ",") + `]}}`)
	return record
}

// faultsOf lists the paths that a read-back would report.
func faultsOf(name string, sent, old, got []string) (paths []string) {
	var before *node
	if old != nil {
		before = sublistOf(old)
	}
	for _, f := range compareRecord(&draft{tool: name}, sublistOf(sent), before, reading{data: sublistOf(got)}) {
		if f.verdict != kept {
			paths = append(paths, f.path)
		}
	}
	return paths
}

// journalLines returns lines as they are sent, and as a record gives them back.
func journalLines(count int) (sent, got []string) {
	for i := range count {
		sent = append(sent, fmt.Sprintf(`{"account":%d,"debit":"%d.50","credit":0,"memo":"m%d"}`, i%7+1, i/2, i))
		got = append(got, fmt.Sprintf(`{"line":%d,"account":{"id":"%d","refName":"A"},"debit":%d.5,"memo":"m%d"}`, i, i%7+1, i/2, i))
	}
	return sent, got
}

func TestLinesPairInAnyOrder(t *testing.T) {
	line := rapid.Custom(func(t *rapid.T) string {
		fields := []string{fmt.Sprintf(`"account":{"id":"%d"},"debit":%d`, rapid.IntRange(1, 3).Draw(t, "account"), rapid.IntRange(1, 3).Draw(t, "debit"))}
		for _, name := range []string{"memo", "department", "class"} {
			if rapid.Bool().Draw(t, name) {
				fields = append(fields, fmt.Sprintf(`%q:%d`, name, rapid.IntRange(1, 2).Draw(t, "value")))
			}
		}
		return "{" + strings.Join(fields, ",") + "}"
	})
	rapid.Check(t, func(t *rapid.T) {
		sent, old := rapid.SliceOfN(line, 1, 30).Draw(t, "sent"), rapid.SliceOfN(line, 1, 10).Draw(t, "old")
		if faults := faultsOf(tool.CreateRecord, sent, nil, rapid.Permutation(sent).Draw(t, "created")); faults != nil {
			t.Fatalf("a create differs at %q", faults)
		}
		if faults := faultsOf(tool.UpdateRecord, sent, old, rapid.Permutation(slices.Concat(old, sent)).Draw(t, "updated")); faults != nil {
			t.Fatalf("an update differs at %q", faults)
		}
		if faultsOf(tool.UpdateRecord, sent, old, rapid.Permutation(slices.Concat(old, sent[1:])).Draw(t, "short")) == nil {
			t.Fatal("a lost line went unnoticed")
		}
	})
}

func TestOneChangedValueAmongAThousandReversedLines(t *testing.T) {
	sent, got := journalLines(1000)
	got[400] = strings.Replace(got[400], "200.5", "999", 1)
	got = slices.Delete(got, 700, 701)
	slices.Reverse(got)
	if faults := faultsOf(tool.CreateRecord, sent, nil, got); !slices.Equal(faults, []string{"line[401].debit", "line[701]"}) {
		t.Errorf("the faults are %q", faults)
	}
}

func TestLinesPairByTheirDocumentOrOrderLine(t *testing.T) {
	got := []string{`{"doc":{"id":"502"},"line":0,"apply":true,"amount":7}`, `{"doc":{"id":"501"},"line":0,"apply":true,"amount":20}`}
	for sent, want := range map[string]string{
		`{"doc":{"id":501},"line":0,"apply":true,"amount":20}`: "",
		`{"doc":"501","apply":true,"amount":7}`:                "line[1].amount",
		`{"doc":{"id":"503"},"apply":true,"amount":20}`:        "line[1]",
		`{"doc":{"id":"503"},"apply":false}`:                   "",
		`{"orderLine":2,"amount":20}`:                          "",
	} {
		for _, name := range []string{tool.TransformRecord, tool.UpdateRecord} {
			if faults := strings.Join(faultsOf(name, []string{sent}, nil, got), " "); faults != want {
				t.Errorf("%s of %s: %q, want %q", name, sent, faults, want)
			}
		}
	}
}

func BenchmarkReadBackOfReversedLines(b *testing.B) {
	for _, count := range []int{250, 1000, 4000} {
		sentLines, gotLines := journalLines(count)
		slices.Reverse(gotLines)
		sent, got := sublistOf(sentLines), sublistOf(gotLines)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				compareRecord(&draft{tool: tool.CreateRecord}, sent, nil, reading{data: got})
			}
		})
	}
}
