package exactsql

import (
	"database/sql/driver"
	"errors"
	"slices"
	"strconv"

	"github.com/quagmt/udecimal"
	"modernc.org/sqlite"
)

// literalFunction reads a number that is too wide for SQLite's parser.
const literalFunction = "exact_number"

// operatorFunction returns the function that takes an operator's place, or "".
func operatorFunction(operator string) string {
	switch operator {
	case "+":
		return "exact_add"
	case "-":
		return "exact_subtract"
	case "*":
		return "exact_multiply"
	case "/":
		return "exact_divide"
	}
	return ""
}

// register gives a driver the exact functions. They replace SQLite's own of
// the same name on this driver's connections, and on no other.
func (n *numbers) register(d *sqlite.Driver) error {
	scalar := func(name string, arguments int32, f func([]driver.Value) (driver.Value, error)) error {
		return d.RegisterDeterministicScalarFunction(name, arguments, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
			if !slices.Contains(args, nil) {
				return f(args)
			}
			if name == operatorFunction("+") || name == operatorFunction("-") {
				n.voided = n.voided || args[0] != nil || args[1] != nil
			}
			return nil, nil
		})
	}
	aggregate := func(name string, finish func(*total) (driver.Value, error)) error {
		return d.RegisterFunction(name, &sqlite.FunctionImpl{
			NArgs: 1, Deterministic: true,
			MakeAggregate: func(sqlite.FunctionContext) (sqlite.AggregateFunction, error) {
				return &total{numbers: n, finish: finish}, nil
			},
		})
	}
	return errors.Join(
		scalar(operatorFunction("+"), 2, n.operator(udecimal.Decimal.Add)),
		scalar(operatorFunction("-"), 2, n.operator(udecimal.Decimal.Sub)),
		scalar(operatorFunction("*"), 2, n.operator(udecimal.Decimal.Mul)),
		scalar(operatorFunction("/"), 2, n.divide),
		scalar(literalFunction, 1, func(args []driver.Value) (driver.Value, error) { return n.round(append(args, int64(maxPlaces))) }),
		scalar("round", -1, n.round),
		aggregate("sum", (*total).asSum),
		aggregate("total", func(t *total) (driver.Value, error) { return n.encode(t.sum) }),
		aggregate("avg", (*total).asAverage),
	)
}

func (n *numbers) operands(args []driver.Value) (left, right udecimal.Decimal, err error) {
	if left, err = n.decode(args[0]); err == nil {
		right, err = n.decode(args[1])
	}
	return left, right, err
}

func (n *numbers) operator(apply func(left, right udecimal.Decimal) udecimal.Decimal) func([]driver.Value) (driver.Value, error) {
	return func(args []driver.Value) (driver.Value, error) {
		left, right, err := n.operands(args)
		if err != nil {
			return nil, err
		}
		return n.result(apply(left, right), isInteger(args[0]) && isInteger(args[1]))
	}
}

// divide keeps SQLite's rules: NULL for a zero divisor, and no fraction between integers.
func (n *numbers) divide(args []driver.Value) (driver.Value, error) {
	left, right, err := n.operands(args)
	if err != nil || right.IsZero() {
		return nil, err
	}
	if isInteger(args[0]) && isInteger(args[1]) {
		return n.result(left.MustDiv(right).Trunc(0), true)
	}
	return n.encode(quotient(left, right))
}

// quotient keeps up to 15 digits, and at least 4 places. The divisor is not zero.
func quotient(dividend, divisor udecimal.Decimal) udecimal.Decimal {
	exact := dividend.MustDiv(divisor)
	wholeDigits := len(exact.Abs().Trunc(0).String())
	return exact.RoundHAZ(uint8(max(safeDigits-wholeDigits, 4)))
}

func (n *numbers) round(args []driver.Value) (driver.Value, error) {
	if len(args) == 1 {
		args = append(args, int64(0))
	}
	if len(args) != 2 {
		return nil, errors.New("ROUND takes a number and how many places to keep")
	}
	figure, places, err := n.operands(args)
	if err != nil {
		return nil, err
	}
	return n.encode(figure.RoundHAZ(uint8(min(max(places.InexactFloat64(), 0), maxPlaces))))
}

// result keeps integers integers for as long as they fit.
func (n *numbers) result(figure udecimal.Decimal, integer bool) (driver.Value, error) {
	if integer {
		if whole, err := figure.Int64(); err == nil {
			return whole, nil
		}
	}
	return n.encode(figure)
}

func isInteger(value driver.Value) bool {
	switch value := value.(type) {
	case int64:
		return true
	case string:
		_, err := strconv.ParseInt(value, 10, 64)
		return err == nil
	}
	return false
}

// total is SUM, TOTAL or AVG, as an aggregate or over a window.
type total struct {
	numbers   *numbers
	finish    func(*total) (driver.Value, error)
	sum       udecimal.Decimal
	count     int64
	fractions bool
}

func (t *total) Step(_ *sqlite.FunctionContext, args []driver.Value) error {
	return t.change(args[0], udecimal.Decimal.Add, 1)
}

func (t *total) WindowInverse(_ *sqlite.FunctionContext, args []driver.Value) error {
	return t.change(args[0], udecimal.Decimal.Sub, -1)
}

func (t *total) change(value driver.Value, apply func(sum, figure udecimal.Decimal) udecimal.Decimal, rows int64) error {
	if value == nil {
		return nil
	}
	figure, err := t.numbers.decode(value)
	t.sum, t.count, t.fractions = apply(t.sum, figure), t.count+rows, t.fractions || !isInteger(value)
	return err
}

func (t *total) WindowValue(*sqlite.FunctionContext) (driver.Value, error) { return t.finish(t) }

func (t *total) Final(*sqlite.FunctionContext) {}

func (t *total) asSum() (driver.Value, error) {
	if t.count == 0 {
		return nil, nil
	}
	return t.numbers.result(t.sum, !t.fractions)
}

func (t *total) asAverage() (driver.Value, error) {
	if t.count == 0 {
		return nil, nil
	}
	return t.numbers.encode(quotient(t.sum, udecimal.MustFromInt64(t.count, 0)))
}
