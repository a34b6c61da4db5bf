// Package oracle gives SQLite the values and functions of Oracle SQL, on which
// SuiteQL is built.
//
// A number is an integer or a float that stands for the decimal it prints as;
// all arithmetic is done on that decimal. Text is never empty, as Oracle takes
// the empty string for NULL. A date is a blob that sorts in order of time.
package oracle

import (
	"cmp"
	"database/sql/driver"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/quagmt/udecimal"
)

// Kind is the type of an expression.
type Kind int

// Null is the kind of the NULL literal, which fits anywhere.
const (
	Null Kind = iota
	Number
	Text
	Date
)

func (k Kind) String() string { return [...]string{"NULL", "NUMBER", "CHAR", "DATE"}[k] }

// epoch shifts Unix times so that none is negative.
const epoch = 1 << 40

// Value returns a Go value as SQLite holds it. The zero time and the empty string are NULL.
func Value(value any) driver.Value {
	switch v := value.(type) {
	case int:
		return int64(v)
	case string:
		if v == "" {
			return nil
		}
	case time.Time:
		if v.IsZero() {
			return nil
		}
		return binary.BigEndian.AppendUint64(nil, uint64(v.Unix()+epoch))
	case udecimal.Decimal:
		number, _ := strconv.ParseFloat(v.String(), 64) // a decimal always prints as a number
		if number == math.Trunc(number) && math.Abs(number) < 1<<53 {
			return int64(number)
		}
		return number
	}
	return value
}

func timeOf(date []byte) time.Time {
	return time.Unix(int64(binary.BigEndian.Uint64(date))-epoch, 0).UTC()
}

// Args are the arguments of a call. Reading one converts it as Oracle does;
// the first conversion that fails becomes the call's error.
type Args struct {
	values []driver.Value
	dates  DateFormat
	err    error
}

// Fail makes the call fail. It returns NULL, for the function to return.
func (a *Args) Fail(format string, args ...any) any {
	a.err = cmp.Or(a.err, fmt.Errorf(format, args...))
	return nil
}

// Has reports whether an argument was given.
func (a *Args) Has(i int) bool { return i < len(a.values) }

// Value returns an argument as it is.
func (a *Args) Value(i int) driver.Value { return a.values[i] }

func (a *Args) isDate(i int) bool {
	_, is := a.values[i].([]byte)
	return is
}

// Number returns an argument as a decimal.
func (a *Args) Number(i int) udecimal.Decimal {
	switch v := a.values[i].(type) {
	case int64:
		return udecimal.MustFromInt64(v, 0)
	case float64:
		if cents := math.Round(v * 100); cents/100 == v && math.Abs(cents) < 1e15 {
			return udecimal.MustFromInt64(int64(cents), 2)
		}
		if number, err := udecimal.NewFromFloat64(v); err == nil {
			return number
		}
		if number, err := udecimal.Parse(strconv.FormatFloat(v, 'f', maxDecimals, 64)); err == nil {
			return number
		}
	case string:
		if number, err := udecimal.Parse(withLeadingZero(strings.TrimSpace(v))); err == nil {
			return number
		}
	}
	a.Fail("invalid number: '%v'", a.dates.Show(a.values[i]))
	return udecimal.Zero
}

// maxDecimals is the most that a udecimal holds.
const maxDecimals = 19

func withLeadingZero(number string) string {
	if digits := strings.TrimPrefix(number, "-"); strings.HasPrefix(digits, ".") {
		return strings.Replace(number, ".", "0.", 1)
	}
	return number
}

// Int returns an argument without its fraction.
func (a *Args) Int(i int) int {
	whole, err := a.Number(i).Int64()
	if err != nil || max(whole, -whole) > math.MaxInt32 {
		a.Fail("argument '%v' is out of range", a.values[i])
		return 0
	}
	return int(whole)
}

func (a *Args) intOr(i, absent int) int {
	if !a.Has(i) {
		return absent
	}
	return a.Int(i)
}

// Text returns an argument as text, which is empty for NULL.
func (a *Args) Text(i int) string {
	switch v := a.dates.Show(a.values[i]).(type) {
	case nil:
		return ""
	case string:
		return v
	}
	text := a.Number(i).String()
	if strings.HasPrefix(strings.TrimPrefix(text, "-"), "0.") {
		return strings.Replace(text, "0.", ".", 1)
	}
	return text
}

func (a *Args) textOr(i int, absent string) string {
	if !a.Has(i) {
		return absent
	}
	return a.Text(i)
}

// Date returns an argument as a time. Text must be in the user's date format.
func (a *Args) Date(i int) time.Time {
	if date, ok := a.values[i].([]byte); ok {
		return timeOf(date)
	}
	date, err := a.dates.parse(a.Text(i))
	if err != nil {
		a.Fail("'%s' is not a date in this user's format, %s", a.Text(i), a.dates.Name)
	}
	return date
}
