package exactsql

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/quagmt/udecimal"
)

const (
	// safeDigits is how many significant digits survive a trip through a float.
	safeDigits = 15
	// maxPlaces is the most that a decimal can hold.
	maxPlaces = 19
)

// numbers carries decimals through SQLite as floats, so that it compares, sorts
// and joins them as numbers. A figure of up to 15 digits is its own float. A
// wider one gets the nearest free float as a ticket, and is looked up again
// when it comes back. Tickets are kept by magnitude, so - and abs() keep them.
type numbers struct {
	budget  *budget
	tickets map[string]float64
	figures map[float64]udecimal.Decimal
	// lastTried says where the search from a float, in one direction, ended.
	lastTried map[[2]float64]float64
	// crowded is set once two figures wanted the same float, so that their order may be lost.
	crowded bool
	// voided is set once a figure was lost by adding NULL to it.
	voided bool
}

func newNumbers(b *budget) *numbers {
	return &numbers{budget: b, tickets: map[string]float64{}, figures: map[float64]udecimal.Decimal{}, lastTried: map[[2]float64]float64{}}
}

// encode returns the float that stands for a figure.
func (n *numbers) encode(figure udecimal.Decimal) (float64, error) {
	digits := figure.Abs().String()
	magnitude, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return 0, fmt.Errorf("a figure is too large: %w", err)
	}
	if significantDigits(digits) > safeDigits {
		if magnitude, err = n.ticket(figure.Abs(), digits, magnitude); err != nil {
			return 0, err
		}
	}
	if figure.IsNeg() {
		return -magnitude, nil
	}
	return magnitude, nil
}

func (n *numbers) ticket(figure udecimal.Decimal, digits string, nearest float64) (float64, error) {
	if ticket, known := n.tickets[digits]; known {
		return ticket, nil
	}
	if err := n.budget.spend(ticketBytes + len(digits)); err != nil {
		return 0, err
	}
	ticket := nearest
	if holder, taken := n.holder(nearest); taken {
		ticket = n.freeBeside(nearest, math.Inf(figure.Cmp(holder)))
	}
	n.tickets[digits], n.figures[ticket] = ticket, figure
	return ticket, nil
}

// freeBeside returns the first free float from a taken one.
func (n *numbers) freeBeside(taken, direction float64) float64 {
	search := [2]float64{taken, direction}
	at, searched := n.lastTried[search]
	if !searched {
		at = taken
	}
	for {
		if _, wide := n.figures[at]; wide {
			n.crowded = true
		}
		at = math.Nextafter(at, direction)
		if _, taken := n.holder(at); !taken {
			n.lastTried[search] = at
			return at
		}
	}
}

// holder returns the figure that a positive float stands for, if there is one.
func (n *numbers) holder(float float64) (udecimal.Decimal, bool) {
	if figure, ok := n.figures[float]; ok {
		return figure, true
	}
	digits := strconv.FormatFloat(float, 'f', -1, 64)
	if significantDigits(digits) > safeDigits {
		return udecimal.Zero, false
	}
	figure, err := udecimal.Parse(digits)
	return figure, err == nil
}

// decode returns the figure behind a value that is not NULL.
func (n *numbers) decode(value driver.Value) (udecimal.Decimal, error) {
	switch value := value.(type) {
	case int64:
		return udecimal.NewFromInt64(value, 0)
	case float64:
		figure, ok := n.holder(math.Abs(value))
		if !ok {
			return inexact(value)
		}
		if value < 0 {
			return figure.Neg(), nil
		}
		return figure, nil
	case string:
		if figure, err := udecimal.Parse(strings.TrimSpace(value)); err == nil {
			return figure, nil
		}
		return udecimal.Zero, fmt.Errorf("%.40q is not a number, so it cannot be computed with; for dates, use julianday(a) - julianday(b) or date(a, '+30 days')", value)
	}
	return udecimal.Zero, errors.New("a blob is not a number")
}

// inexact reads a float that one of SQLite's own functions made, such as sqrt.
func inexact(float float64) (udecimal.Decimal, error) {
	wholeDigits := int(math.Floor(math.Log10(math.Abs(float)))) + 1
	figure, err := udecimal.Parse(strconv.FormatFloat(float, 'f', min(max(safeDigits-wholeDigits, 0), maxPlaces), 64))
	if err != nil {
		return udecimal.Zero, fmt.Errorf("%g is too large for a decimal", float)
	}
	return figure, nil
}

func significantDigits(digits string) int {
	digits = strings.Trim(digits, "0.")
	return len(digits) - strings.Count(digits, ".")
}
