package guard

import (
	"context"
	"testing"

	"nsx/internal/store"
)

// anticipating notes a call's input ahead, and gives what it finds after as the message.
type anticipating struct{ policyOnly }

func (anticipating) Claim(context.Context, *Request) Claim { return FailOpen }

func (anticipating) Anticipate(_ context.Context, request *Request) any {
	if request.Tool == "faulty" {
		panic("a bug")
	}
	return string(request.Input)
}

func (anticipating) After(_ context.Context, request *Request, _ Result) (Reply, error) {
	found, _ := request.Anticipated().(string)
	return Reply{Outcome: "read", Message: found}, nil
}

func TestWhatIsAnticipatedServesOnlyItsOwnCall(t *testing.T) {
	data := store.New(t.TempDir())
	defer data.Close()
	g := New(data, anticipating{})
	plain := Call{ID: "1", Connector: "erp", Tool: "query", Input: []byte(`{"page":0}`)}
	call := g.Anticipate(t.Context(), plain)
	retry, faulty := call, call
	retry.ID, faulty.Tool = "2", "faulty"
	for name, c := range map[string]struct {
		call Call
		want string
	}{
		"the call":        {call, `{"page":0}`},
		"not anticipated": {plain, ""},
		"its next page":   {call.With(Args{}.WithInt("page", 1)), ""},
		"its retry":       {retry, ""},
		"after a panic":   {g.Anticipate(t.Context(), faulty), ""},
	} {
		if reply := g.After(t.Context(), c.call, Result{Blocks: []string{"rows"}}); reply.Outcome != "read" || reply.Message != c.want {
			t.Errorf("%s: got %+v, want %q", name, reply, c.want)
		}
	}
}
