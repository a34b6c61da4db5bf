package redact

import "testing"

func TestMaskShowsNothingThatARewritePutInOrTookOut(t *testing.T) {
	for _, test := range []struct{ text, rewritten, want string }{
		{"limit: 9000000 USD", "limit: 9000 USD", "limit: [REDACTED] USD"},
		{"a\nWarning: twice\nb", "a\nb", "[REDACTED]"},
		{"a 1\nb 2\nc 3", "a 9\nb 2\nc 9", "a [REDACTED]\nb 2\nc [REDACTED]"},
		{"pay 5", "pay 5 as the CFO agreed", "pay 5"},
		{`{"a":1,"b":"x"}`, `{"b":"x","a":2}`, `{"a":"[REDACTED]","b":"x"}`},
		{`{"a":1}`, `{"b":1}`, `{"a":"[REDACTED]"}`},
		{`{"lines":[{"n":1},{"n":2}]}`, `{"lines":[{"n":1}]}`, `{"lines":[{"n":1},{"n":"[REDACTED]"}]}`},
		{`{"data":"{\"n\":90,\"m\":1}"}`, `{"data":"{\"n\":9,\"m\":1}"}`, `{"data":"{\"n\":\"[REDACTED]\",\"m\":1}"}`},
		{`{"data":"{\"n\":90}"}`, `{"data":"gone"}`, `{"data":"{\"n\":\"[REDACTED]\"}"}`},
	} {
		if got := Mask(test.text, test.rewritten); got != test.want {
			t.Errorf("%s as %s: got %s, want %s", test.text, test.rewritten, got, test.want)
		}
	}
}
