package oracle

import (
	"database/sql/driver"
	"errors"
	"slices"

	"github.com/quagmt/udecimal"
	"modernc.org/sqlite"
)

// Prefix opens the SQLite name of every function here, so that none hides one of SQLite's own.
const Prefix = "ora_"

// Function is a scalar function.
type Function struct {
	Name string
	// Least and Most bound the number of arguments.
	Least, Most int
	// Result is Null where it depends on the arguments.
	Result Kind
	// TakesNull is set if a NULL argument need not make the result NULL.
	TakesNull bool
	Eval      func(*Args) any
}

// Functions lists Oracle's scalar functions, and its operators under names
// that start with "op_".
func Functions() []Function {
	return slices.Concat(numberFunctions(), textFunctions(), dateFunctions())
}

// Register adds functions to a driver, along with an exact SUM and AVG.
func Register(d *sqlite.Driver, functions []Function, dates DateFormat) error {
	var errs []error
	for _, f := range functions {
		errs = append(errs, d.RegisterDeterministicScalarFunction(Prefix+f.Name, -1, f.caller(dates)))
	}
	for name, average := range map[string]bool{"sum": false, "avg": true} {
		errs = append(errs, d.RegisterFunction(Prefix+name, &sqlite.FunctionImpl{
			NArgs: 1, Deterministic: true,
			MakeAggregate: func(sqlite.FunctionContext) (sqlite.AggregateFunction, error) {
				return &total{average: average, dates: dates}, nil
			},
		}))
	}
	return errors.Join(errs...)
}

func (f Function) caller(dates DateFormat) func(*sqlite.FunctionContext, []driver.Value) (driver.Value, error) {
	return func(_ *sqlite.FunctionContext, values []driver.Value) (driver.Value, error) {
		if !f.TakesNull && slices.ContainsFunc(values, func(v driver.Value) bool { return v == nil }) {
			return nil, nil
		}
		args := Args{values: values, dates: dates}
		result := f.Eval(&args)
		return Value(result), args.err
	}
}

// total is SUM or AVG, over a group or a window.
type total struct {
	average bool
	dates   DateFormat
	sum     udecimal.Decimal
	count   int64
}

func (t *total) Step(_ *sqlite.FunctionContext, row []driver.Value) error { return t.add(row, 1) }

func (t *total) WindowInverse(_ *sqlite.FunctionContext, row []driver.Value) error {
	return t.add(row, -1)
}

func (t *total) add(row []driver.Value, sign int64) error {
	if row[0] == nil {
		return nil
	}
	args := Args{values: row, dates: t.dates}
	number := args.Number(0)
	if sign < 0 {
		number = number.Neg()
	}
	t.sum, t.count = t.sum.Add(number), t.count+sign
	return args.err
}

func (t *total) WindowValue(*sqlite.FunctionContext) (driver.Value, error) {
	switch {
	case t.count == 0:
		return nil, nil
	case t.average:
		mean, err := t.sum.Div64(uint64(t.count))
		return Value(mean), err
	}
	return Value(t.sum), nil
}

func (*total) Final(*sqlite.FunctionContext) {}
