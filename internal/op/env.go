package op

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nsx/internal/advice"
	"nsx/internal/guard"
	"nsx/internal/results"
	"nsx/internal/run"
	"nsx/internal/table"
)

// Env is who asks, and what an operation may use to answer.
type Env struct {
	// Call has no tool. Its connector is the one that was named, if any.
	guard.Call
	Guard *guard.Guard
	Shell *Shell
	// ImportDir is the one folder whose files a tool may read, or "".
	ImportDir string
	// UploadURL is the page at which the caller can save a file as a result, or "".
	UploadURL string
	// Inputs, if set, keeps each file that is read.
	Inputs *Inputs
	// Connect returns the way to a connector, or nil if only the agent can call it.
	Connect func(connector string) (*run.Runner, error)
	// Operations are all that the program has, for one that runs others.
	Operations Set
	// Today, if set, stands in for the clock where words such as "last month" are read.
	Today time.Time

	operation Operation
	request   any
	fetcher   *run.Fetcher
	lastSaved string
}

// Now returns [Env.Today], or else the time.
func (e *Env) Now() time.Time {
	if e.Today.IsZero() {
		return time.Now()
	}
	return e.Today
}

// Results returns the caller's saved results.
func (e *Env) Results() *results.Store {
	request, _ := e.Guard.NewRequest(e.Call) // results can be read under broken settings
	return request.Results()
}

// Save keeps a table under a new id, with the command that makes it again.
func (e *Env) Save(ctx context.Context, origin results.Origin, t *table.Table) (results.Result, error) {
	return e.SaveDraft(ctx, results.Draft{Origin: origin, Table: t})
}

// SaveDraft is [Env.Save] for a draft that has more than its table.
func (e *Env) SaveDraft(ctx context.Context, draft results.Draft) (results.Result, error) {
	draft.Origin.Session, draft.Origin.Command = e.Session, e.operation.wholeCommand(e.request)
	draft.Origin.Asked = advice.For(e.operation.Name, e.request)
	saved, err := e.Results().Save(ctx, draft)
	e.lastSaved = saved.ID
	if err != nil {
		return saved, err
	}
	notes, err := e.recordSaved(ctx, saved)
	draft.Table.Notes = append(draft.Table.Notes, notes...)
	return saved, err
}

// Restate has [Env.Save] record another request than the one that came, such as one with its input read.
func (e *Env) Restate(request any) { e.request = request }

// Shell is what a command has and a tool lacks: this machine's files, and perhaps a person.
type Shell struct {
	Stdin io.Reader
	// AtTerminal is set if a person is typing. User is their name on this machine.
	AtTerminal bool
	User       func() string
	// Confirm gets a person's yes to a change that loosens the guard.
	Confirm func(change string) error
	// Approve turns an Ask into a Pass or a Deny, at the terminal or through `nsx approve`.
	Approve func(ctx context.Context, call guard.Call, asked guard.Decision) guard.Decision
	// Warn tells of something that is no part of the answer.
	Warn func(note string)
}

// ErrTooLarge is the error for a file that is seen to be past its limit.
var ErrTooLarge = errors.New("the file is too large")

// Read returns a file, or standard input for "-". It stops one byte past the limit.
func (s *Shell) Read(name string, limit int) ([]byte, error) {
	from, err := s.open(name)
	if err != nil {
		return nil, err
	}
	defer from.Close()
	if file, isFile := from.(*os.File); isFile {
		if info, err := file.Stat(); err == nil && info.Size() > int64(limit) {
			return nil, ErrTooLarge
		}
	}
	return io.ReadAll(io.LimitReader(from, int64(limit)+1))
}

// ReadText is [Shell.Read] for text, which an editor may have saved with a byte order mark.
func (s *Shell) ReadText(name string, limit int) (string, error) {
	from, err := s.open(name)
	if err != nil {
		return "", err
	}
	defer from.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(from, unicode.BOMOverride(transform.Nop)), int64(limit)+1))
	return string(text), err
}

func (s *Shell) open(name string) (io.ReadCloser, error) {
	switch {
	case s == nil:
		return nil, errors.New("a tool cannot read a file or standard input")
	case name == "-":
		return io.NopCloser(s.Stdin), nil
	}
	return os.Open(name)
}
