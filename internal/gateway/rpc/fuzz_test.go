package rpc_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/tidwall/gjson"

	"nsx/internal/gateway/rpc"
	"nsx/internal/rawjson"
)

// FuzzMessage checks that two other parsers read what is accepted as the gateway
// does. encoding/json ignores case and takes the last of a repeated key; gjson takes the first.
func FuzzMessage(f *testing.F) {
	for _, seed := range []string{
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a","arguments":{"k":[{"x":1.10}]}}}`,
		`{"id":"a","method":"ping","Method":"tools/call"}`,
		`{"id":1,"method":"tools/call","params":{"name":"a","NAME":"b"}}`,
		`{"id":1,"method":"tools/call","params":{"name":"a","arguments":{"k":1,"\u212a":2}}}`,
		"{\"id\":1,\r\n\"result\":{\"a\":\"\\ud800\"}}",
		`[{"method":"a"}]`, `{"method":"a"}{}`, `{"id":`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		message, err := rpc.ParseStrict(bytes.Clone(data))
		if err != nil {
			if refusal := rpc.Refusal(message, err).Raw; !json.Valid(refusal) {
				t.Fatalf("the refusal is not JSON: %s", refusal)
			}
			return
		}
		sent := message.With("id", []byte(`"x"`)).Raw
		if bytes.ContainsAny(message.Raw, "\r\n") || !json.Valid(sent) {
			t.Fatalf("not one line of JSON: %q", sent)
		}
		var other struct {
			Method string
			Params struct {
				Name      string
				Arguments struct{ K json.RawMessage }
			}
		}
		_ = json.Unmarshal(sent, &other) // members of another type stay empty
		if other.Method != message.Method || (gjson.GetBytes(sent, "method").Str == rpc.CallTool) != (message.Method == rpc.CallTool) {
			t.Fatalf("the method of %s is read as %q and %q", sent, message.Method, other.Method)
		}
		params := rawjson.Members(message.Params)
		if rpc.Unambiguous(params, "name", "arguments") != nil {
			return
		}
		if other.Params.Name != params.Text("name") {
			t.Fatalf("the tool of %s is read as %q and %q", sent, params.Text("name"), other.Params.Name)
		}
		arguments := rawjson.Members(params.Get("arguments"))
		if rpc.UnambiguousThroughout(params.Get("arguments")) == nil && rpc.Unambiguous(arguments, "k") == nil && !bytes.Equal(other.Params.Arguments.K, arguments.Get("k")) {
			t.Fatalf("an argument of %s is read as %s and %s", sent, arguments.Get("k"), other.Params.Arguments.K)
		}
	})
}
