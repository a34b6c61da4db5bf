package sequences_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"nsx/internal/guard"
	"nsx/internal/netsuite"
	"nsx/internal/netsuite/tool"
	"nsx/internal/netsuite/writes"
	"nsx/internal/testkit/storetest"
)

const connectorName = "netsuite"

// world is nsx, the account and the people around them, on a clock of its own.
type world struct {
	t       *testing.T
	guard   *guard.Guard
	account *account
	doors   []door
	// seen counts events over the whole run.
	seen                         map[string]int
	sequencesRun, amounts, calls int
	listed                       map[string]bool

	// The rest is the current sequence's.
	random   *rand.Rand
	trace    []string
	intents  []*intent
	attempts []*attempt
}

// door is the hooks or the gateway.
type door interface {
	// write makes a call that has been previewed, and plays the person who is asked.
	write(try *attempt)
	read(name string, input jsontext.Value) (payload string)
}

func newWorld(t *testing.T, seen map[string]int) *world {
	s := storetest.New(t)
	t.Cleanup(func() { s.Close() })
	w := &world{t: t, guard: guard.New(s, netsuite.App{}), seen: seen, listed: map[string]bool{}}
	w.setReadOnly(false)
	w.account = newAccount(w)
	w.doors = []door{hooks{w}, newGatewayDoor(w)}
	return w
}

func (w *world) setReadOnly(on bool) {
	w.must(w.guard.Store().WriteBlob(context.Background(), "config.toml", fmt.Appendf(nil, "read_only = %t\n", on)))
}

func (w *world) note(format string, args ...any) {
	w.trace = append(w.trace, fmt.Sprintf(format, args...))
}

func (w *world) fail(format string, args ...any) {
	w.t.Fatalf("%s\n%s", fmt.Sprintf(format, args...), strings.Join(w.trace, "\n"))
}

func (w *world) must(err error) {
	if err != nil {
		w.fail("%v", err)
	}
}

func (w *world) request() *guard.Request {
	request, err := w.guard.NewRequest(guard.Call{Connector: connectorName})
	w.must(err)
	return request
}

func (w *world) states() map[string]writes.State {
	list, err := writes.List(w.t.Context(), w.request(), "")
	w.must(err)
	states := map[string]writes.State{}
	for _, write := range list {
		states[write.ID] = write.State
	}
	return states
}

// try previews a write and calls it, whatever the preview said.
func (w *world) try(a *attempt) {
	a.fate = w.drawFate()
	w.attempts = append(w.attempts, a)
	door := pick(w, w.doors...)
	w.note("try %s, memo %s, through %T, fate %+v", a.effect(), a.memo, door, a.fate)
	w.preview(a)
	door.write(a)
	w.claimWrite(a)
	if a.writeID == "" {
		w.seen["denied"]++
	}
}

func (w *world) preview(a *attempt) {
	name, input := a.call()
	request, err := w.guard.NewRequest(guard.Call{Connector: connectorName, Tool: name, Input: input})
	w.must(err)
	_, err = writes.Preview(w.t.Context(), request)
	w.must(err)
}

// claimWrite gives an attempt the write that nsx has listed since last time, if there is one.
func (w *world) claimWrite(a *attempt) {
	for id, state := range w.states() {
		if !w.listed[id] {
			w.listed[id], a.writeID = true, id
			w.note("  listed as %s, %s", id, state)
		}
	}
}

// lookUp makes the read that nsx advises after a lost answer, and returns the ids of the records that it shows.
func (w *world) lookUp(i *intent) []gjson.Result {
	door := pick(w, w.doors...)
	w.note("look up %s %s through %T", i.recordType(), i.amount, door)
	if !i.creates() {
		door.read(tool.GetRecord, recordArguments(i, i.document))
		return nil
	}
	query := fmt.Sprintf("SELECT id, externalid, recordtype FROM transaction WHERE externalid IN ('%s') ORDER BY id", strings.Join(i.externalIDs, "','"))
	return gjson.Get(door.read(tool.SuiteQL, guard.Args{}.WithText("sqlQuery", query).JSON()), "data.#.id").Array()
}

func (w *world) readWhole(i *intent) {
	for _, id := range w.lookUp(i) {
		pick(w, w.doors...).read(tool.GetRecord, recordArguments(i, id.String()))
	}
}

func recordArguments(i *intent, id string) jsontext.Value {
	return guard.Args{}.WithText("recordType", i.recordType()).WithText("recordId", id).JSON()
}
