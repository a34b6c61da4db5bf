package evidence

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"nsx/internal/audit"
	"nsx/internal/op"
	"nsx/internal/results"
	"nsx/internal/run"
	"nsx/internal/workbook"
	"nsx/plugin"
)

// Job is a recipe with the values of its parameters.
type Job struct {
	Name, Text string
	Given      map[string][]string
}

// Rerun runs a job, and returns its workbook.
type Rerun func(context.Context, *op.Env, Job) (workbook.Book, error)

// Run is a job that has been run.
type Run struct {
	Job
	Began time.Time
	Calls []run.Made
	Book  workbook.Book
	// Workbook is the file that was made of Book.
	Workbook []byte
	Failed   bool
}

// origin is that of the first result that came from an account.
func (r Run) origin() results.Origin {
	for _, source := range r.Book.Sources {
		if source.Scope.Connector != "" {
			return source.Origin
		}
	}
	return results.Origin{}
}

// Event returns the run's audit event, with the hashes of its recipe and its workbook.
func (r Run) Event(env *op.Env) audit.Event {
	event := env.Event(audit.Run, r.origin())
	event.Message, event.Outcome = filepath.Base(r.Name), string(workbook.Passed)
	if r.Failed {
		event.Outcome = string(workbook.Failed)
	}
	event.Arguments, _ = json.Marshal(r.Given, json.Deterministic(true)) // text that is not UTF-8 leaves them out
	if !event.Arguments.IsValid() {
		event.Arguments = nil
	}
	for _, source := range r.Book.Sources {
		event.Sources = append(event.Sources, source.ID)
	}
	event.Files = bundle{recipeFile: []byte(r.Text), workbookFile: r.Workbook}.hashes()
	return event
}

// Sealed is a bundle whose run is in the audit log.
type Sealed struct {
	Zip  []byte
	Head audit.Head
}

// Seal makes the bundle of a run, and records the run with the hash of each file.
// It verifies the bundle first, so that one which would fail the auditor fails today.
func Seal(ctx context.Context, env *op.Env, ran Run, rerun Rerun) (Sealed, error) {
	b, err := collect(ctx, env, ran)
	if err != nil {
		return Sealed{}, err
	}
	var report Report
	report.examine(ctx, env, b, rerun)
	if len(report.Problems) > 0 {
		return Sealed{}, fmt.Errorf("it would not verify: %s; try again with --fresh", report.Problems[0])
	}
	event := ran.Event(env)
	event.Files = b.hashes()
	seal, err := audit.New(env.Guard.Store()).AppendLinked(ctx, event)
	if err != nil {
		return Sealed{}, err
	}
	if err := b.putJSON(sealFile, seal); err != nil {
		return Sealed{}, err
	}
	packed, err := b.pack(ran.Began)
	return Sealed{Zip: packed, Head: seal.Head()}, err
}

// collector gathers the files of one run.
type collector struct {
	env *op.Env
	ran Run
	bundle
	record
	// wanted has the results whose events belong in the bundle, and oldest is when the first was saved.
	wanted map[string]bool
	oldest time.Time
}

func collect(ctx context.Context, env *op.Env, ran Run) (bundle, error) {
	c := &collector{
		env: env, ran: ran, wanted: map[string]bool{}, oldest: ran.Began,
		bundle: bundle{workbookFile: ran.Workbook, recipeFile: []byte(ran.Text)},
		record: record{Format: format, Version: plugin.Version(), Recipe: ran.Name, Given: ran.Given, Began: ran.Began, Scope: ran.origin().Scope},
	}
	c.addBook()
	c.addInputs()
	for _, add := range []func(context.Context) error{c.addCalls, c.addTables, c.addAccount, c.addEvents} {
		if err := add(ctx); err != nil {
			return nil, err
		}
	}
	return c.bundle, c.putJSON(runFile, c.record)
}

func (c *collector) want(result results.Result) {
	c.wanted[result.ID] = true
	if result.Time.Before(c.oldest) {
		c.oldest = result.Time
	}
}

// addBook leaves out the paths of this machine.
func (c *collector) addBook() {
	c.Book = c.ran.Book
	c.Book.Sheets, c.Book.Sources = slices.Clone(c.Book.Sheets), slices.Clone(c.Book.Sources)
	for i, sheet := range c.Book.Sheets {
		said := remarks{Stale: sheet.Result.Stale}
		if sheet.Table != nil {
			said.Doubts = sheet.Table.Doubts
		}
		c.Remarks = append(c.Remarks, said)
		c.Book.Sheets[i].Table, c.Book.Sheets[i].Result.File = nil, ""
	}
	for i, source := range c.Book.Sources {
		c.want(source)
		c.Book.Sources[i].File = ""
	}
}

func (c *collector) addInputs() {
	c.Inputs = map[string]string{}
	for i, name := range slices.Sorted(maps.Keys(c.env.Inputs.Files)) {
		c.Inputs[name] = strings.ToValidUTF8(fmt.Sprintf("inputs/%d-%s", i+1, filepath.Base(name)), "_")
		c.bundle[c.Inputs[name]] = c.env.Inputs.Files[name]
	}
}

func (c *collector) addCalls(ctx context.Context) error {
	for _, made := range c.ran.Calls {
		kept := call{Made: made}
		if made.ResultID != "" {
			received, err := c.env.Results().Received(ctx, made.ResultID)
			if err != nil {
				return err
			}
			for _, r := range received {
				c.want(r.Result)
				c.bundle[payloadFile(r.ID)] = []byte(r.Payload)
				kept.Pages = append(kept.Pages, page{ID: r.ID, Arguments: r.Arguments})
			}
		}
		c.Calls = append(c.Calls, kept)
	}
	return nil
}

// addTables keeps the earlier results that the recipe or its parameters name by id.
func (c *collector) addTables(ctx context.Context) error {
	named := strings.ToLower(fmt.Sprint(c.ran.Text, c.ran.Given))
	for _, source := range c.Book.Sources {
		if !strings.Contains(named, source.ID) {
			continue
		}
		_, t, err := c.env.Results().Load(ctx, source.ID)
		if err != nil {
			return err
		}
		var encoded bytes.Buffer
		if err := t.Encode(&encoded); err != nil {
			return err
		}
		c.Tables, c.bundle[tableFile(source.ID)] = append(c.Tables, source.ID), encoded.Bytes()
	}
	return nil
}

// addAccount keeps the settings and the cached lists, which the run read without a call.
func (c *collector) addAccount(ctx context.Context) error {
	settings, err := c.env.Guard.Settings(c.env.Call)
	if err != nil {
		return err
	}
	if c.bundle[settingsFile], err = settings.Excerpt(c.Scope.Connector); err != nil {
		return err
	}
	lists, err := c.env.Guard.Snapshot(ctx, c.Scope)
	if err != nil {
		return err
	}
	return c.putJSON(listsFile, lists)
}

// addEvents keeps the events of the run's own calls and results, and nobody else's.
func (c *collector) addEvents(ctx context.Context) error {
	// A call's first event comes before its result, by as long as the call took.
	const longestCall = time.Hour
	var links []audit.Link
	calls := map[[2]string]bool{}
	err := audit.New(c.env.Guard.Store()).Reader().LinksBack(ctx, func(link audit.Link) bool {
		event := link.Entry().Event
		call := [2]string{event.Session, event.CallID}
		if c.isOfRun(event) || event.Kind == audit.Before && calls[call] {
			calls[call] = event.Kind == audit.After
			links = append(links, link)
		}
		return event.Kind == audit.Unreadable || event.Time.After(c.oldest.Add(-longestCall))
	})
	if err != nil {
		return err
	}
	var lines bytes.Buffer
	for _, link := range slices.Backward(links) {
		if err := json.MarshalWrite(&lines, link); err != nil {
			return err
		}
		lines.WriteByte('\n')
	}
	c.bundle[eventsFile] = lines.Bytes()
	return nil
}

// isOfRun reports whether an event saved one of the run's results, or ended one of its calls that failed.
func (c *collector) isOfRun(event audit.Event) bool {
	endedIt := func(made run.Made) bool {
		const slack = time.Second
		return made.Failure != "" && event.Message != "" && event.Tool == made.Tool &&
			event.Scope.Key() == c.Scope.Key() && event.Time.Sub(made.Time).Abs() < slack
	}
	return slices.ContainsFunc(event.Saved, func(saved audit.Saved) bool { return c.wanted[saved.ID] }) || slices.ContainsFunc(c.ran.Calls, endedIt)
}
