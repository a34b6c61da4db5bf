package recipe

import "testing"

func TestAValueInSQLStaysAValue(t *testing.T) {
	for _, c := range []struct{ sql, value, want string }{
		{sql: "name = '$a'", value: "O'Neil", want: "name = 'O''Neil'"},
		{sql: "name = 'it''s $a'", value: "x", want: "name = 'it''s x'"},
		{sql: "n -$a", value: "-1", want: "n -(-1)"},
		{sql: "memo = '$$5' AND n = ${a}", value: "2", want: "memo = '$5' AND n = 2"},
		{sql: "/* -- */ name = '$a'", value: "x", want: "/* -- */ name = 'x'"},
		// These are refused.
		{sql: "n = $a", value: "1 OR 1=1"},
		{sql: "-- don't\nn = $a", value: "1 OR 1=1"},
		{sql: "/* don't */ n = $a", value: "1 OR 1=1"},
		{sql: `"it's" = $a`, value: "1 OR 1=1"},
	} {
		got, err := expand(c.sql, true, func(reference) (value, error) { return value{text: c.value}, nil })
		if (err != nil) != (c.want == "") || err == nil && got != c.want {
			t.Errorf("%q with %q gave %q, %v", c.sql, c.value, got, err)
		}
	}
}
