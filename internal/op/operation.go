// Package op says what an operation is: something that a person or an agent can
// ask of nsx. Its command, its tool and its reference page all come from one
// declaration.
package op

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"nsx/internal/advice"
	"nsx/internal/run"
)

// Operation is one thing that can be asked.
type Operation struct {
	// Name is the command without "nsx": "results agg".
	Name    string
	Aliases []string
	// Args are the parameters that the command takes by position: "ID [WORDS...]".
	// Each is the parameter of that name in lower case, or the one after a colon:
	// "SECTION:what". All others are flags. A shell completes file names for one whose name has FILE in it.
	Args string
	// Flags, if not nil, are the only flags, for commands that share a request.
	Flags []string

	Summary string
	// Help follows the summary in the command's own help.
	Help    string
	Example string
	// Complete offers the shell values for the next argument.
	Complete func(ctx context.Context, env *Env, args []string) []string

	// ReadOnly is set if it changes nothing that a user keeps. Saving a result or caching a list is no change.
	ReadOnly bool
	// OnAccount is set if it is about a connector's account, for which a sample company can stand in.
	OnAccount bool
	// Tool offers it to clients of the gateway. Without one, NoTool says why.
	Tool   *Tool
	NoTool string

	Func Func
	// Together, if set, takes the place of Func for the steps of a recipe.
	Together Together
}

// Tool is an MCP tool of the gateway's own. Each costs every conversation its
// schema, so operations share one where they can.
type Tool struct {
	Name        string
	Description string
	// Selector is the argument that picks an operation, by the last word of its
	// name. Without one, the tool's operations have one request and one function.
	Selector string
	// Hints, if set, describe arguments more briefly than their help. One with no hint goes by its name.
	Hints map[string]string
}

// Func is an operation's function, with the type of its request.
type Func struct {
	defaults any
	run      func(context.Context, *Env, any) (Answer, error)
}

// Do declares a function. The fields of its request are the [Param]s. An answer
// is shown even beside an error.
func Do[Request any](run func(context.Context, *Env, Request) (Answer, error)) Func {
	var none Request
	return DoWith(none, run)
}

// DoWith is [Do] for a request that starts with some values set.
func DoWith[Request any](defaults Request, run func(context.Context, *Env, Request) (Answer, error)) Func {
	return Func{defaults: defaults, run: func(ctx context.Context, env *Env, request any) (Answer, error) {
		return run(ctx, env, *request.(*Request))
	}}
}

// NewRequest returns a pointer to a request that holds the defaults.
func (o Operation) NewRequest() any {
	request := reflect.New(reflect.TypeOf(o.Func.defaults))
	request.Elem().Set(reflect.ValueOf(o.Func.defaults))
	return request.Interface()
}

// Run answers a request that [Operation.NewRequest] made. If it needs calls that
// only the agent can make, the answer lists them.
func (o Operation) Run(ctx context.Context, env Env, request any) (Answer, error) {
	if err := checkCounts(request); err != nil {
		return nil, err
	}
	env.Call = env.Guard.Begin(env.Call)
	env.operation, env.request, env.fetcher = o, request, &run.Fetcher{Guard: env.Guard}
	answer, err := o.Func.run(ctx, &env, request)
	if pending, ok := errors.AsType[*run.PendingError](err); ok {
		return callsToMake(pending.Needs), nil
	}
	return answer, cmp.Or(err, env.fetcher.Done(ctx))
}

func checkCounts(request any) error {
	for _, param := range ParamsOf(request) {
		if count, ok := param.Value.(*int); ok && *count < 0 {
			return Usagef("the %s cannot be negative", param.Name)
		}
	}
	return nil
}

// Group is a command that only holds others, such as "results".
type Group struct{ Name, Summary string }

// Set is some operations, with the groups that their names begin with.
type Set struct {
	Groups     []Group
	Operations []Operation
}

// Add declares operations.
func (s *Set) Add(operations ...Operation) { s.Operations = append(s.Operations, operations...) }

// And returns both sets as one.
func (s Set) And(other Set) Set {
	return Set{Groups: slices.Concat(s.Groups, other.Groups), Operations: slices.Concat(s.Operations, other.Operations)}
}

// Find returns the operation of a name.
func (s Set) Find(name string) (Operation, bool) {
	at := slices.IndexFunc(s.Operations, func(o Operation) bool { return o.Name == name })
	if at < 0 {
		return Operation{}, false
	}
	return s.Operations[at], true
}

// ToolNames lists the tools of the operations, in alphabetical order.
func (s Set) ToolNames() []string {
	var names []string
	for _, operation := range s.Operations {
		if operation.Tool != nil {
			names = append(names, operation.Tool.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Ask runs the operation that a suggestion names.
func (s Set) Ask(ctx context.Context, env Env, asked advice.Suggestion) (Answer, error) {
	operation, known := s.Find(asked.Operation)
	if !known {
		return nil, Usagef("there is no operation %q", asked.Operation)
	}
	request, err := operation.Request(asked)
	if err != nil {
		return nil, err
	}
	env.Operations = s
	return operation.Run(ctx, env, request)
}

// ErrFailed goes with an answer that itself says what failed: a denial, or a check.
var ErrFailed = errors.New("the answer reports a failure")

// FailedIf returns [ErrFailed] or nil.
func FailedIf(failed bool) error {
	if failed {
		return ErrFailed
	}
	return nil
}

// UsageError is a mistake in how something was asked.
type UsageError struct{ error }

// Usagef returns a [UsageError].
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// Usage makes a [UsageError] of an error, if there is one.
func Usage(err error) error {
	if err == nil {
		return nil
	}
	return UsageError{err}
}
