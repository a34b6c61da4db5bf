package oracle

import (
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/quagmt/udecimal"
)

func numberFunctions() []Function {
	unary := func(name string, eval func(udecimal.Decimal) udecimal.Decimal) Function {
		return Function{Name: name, Least: 1, Most: 1, Result: Number, Eval: func(a *Args) any { return eval(a.Number(0)) }}
	}
	binary := func(name string, eval func(*Args) any) Function {
		return Function{Name: name, Least: 2, Most: 2, Result: Number, Eval: eval}
	}
	return []Function{
		binary("op_add", add),
		binary("op_subtract", subtract),
		binary("op_multiply", func(a *Args) any { return a.Number(0).Mul(a.Number(1)) }),
		binary("op_divide", divide),
		binary("mod", mod),
		binary("power", func(a *Args) any {
			return a.real(math.Pow(a.Number(0).InexactFloat64(), a.Number(1).InexactFloat64()))
		}),
		unary("op_negate", udecimal.Decimal.Neg),
		unary("abs", udecimal.Decimal.Abs),
		unary("ceil", udecimal.Decimal.Ceil),
		unary("floor", udecimal.Decimal.Floor),
		unary("to_number", func(d udecimal.Decimal) udecimal.Decimal { return d }),
		{Name: "sign", Least: 1, Most: 1, Result: Number, Eval: func(a *Args) any { return a.Number(0).Sign() }},
		{Name: "sqrt", Least: 1, Most: 1, Result: Number, Eval: func(a *Args) any { return a.real(math.Sqrt(a.Number(0).InexactFloat64())) }},
		{Name: "round", Least: 1, Most: 2, Result: Number, Eval: func(a *Args) any { return shorten(a, udecimal.Decimal.RoundHAZ) }},
		{Name: "trunc", Least: 1, Most: 2, Eval: func(a *Args) any {
			if a.isDate(0) {
				return truncateDate(a)
			}
			return shorten(a, udecimal.Decimal.Trunc)
		}},
	}
}

// real keeps the digits of a float that can be trusted.
func (a *Args) real(number float64) any {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return a.Fail("numeric overflow or argument out of range")
	}
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64)
	return number
}

func add(a *Args) any {
	switch {
	case a.isDate(0):
		return addDays(a, a.Date(0), a.Number(1))
	case a.isDate(1):
		return addDays(a, a.Date(1), a.Number(0))
	}
	return a.Number(0).Add(a.Number(1))
}

func subtract(a *Args) any {
	switch {
	case a.isDate(0) && a.isDate(1):
		return float64(a.Date(0).Unix()-a.Date(1).Unix()) / secondsADay
	case a.isDate(0):
		return addDays(a, a.Date(0), a.Number(1).Neg())
	}
	return a.Number(0).Sub(a.Number(1))
}

func divide(a *Args) any {
	quotient, err := a.Number(0).Div(a.Number(1))
	if err != nil {
		return a.Fail("divisor is equal to zero")
	}
	return quotient
}

func mod(a *Args) any {
	rest, err := a.Number(0).Mod(a.Number(1))
	if err != nil { // Oracle's MOD(n, 0) is n
		return a.Number(0)
	}
	return rest
}

// shorten rounds or cuts a number to so many decimals, or to tens and hundreds if that is negative.
func shorten(a *Args, to func(udecimal.Decimal, uint8) udecimal.Decimal) any {
	number, decimals := a.Number(0), a.intOr(1, 0)
	if decimals >= 0 {
		return to(number, uint8(min(decimals, maxDecimals)))
	}
	unit := udecimal.MustFromInt64(1, uint8(min(-decimals, maxDecimals)))
	return to(number.Mul(unit), 0).MustDiv(unit)
}

// formatNumber is TO_CHAR for models made of FM, 9, 0, a point and commas between thousands.
func formatNumber(a *Args) any {
	model, compact := strings.CutPrefix(strings.ToUpper(a.Text(1)), "FM")
	wholeModel, fractionModel, hasPoint := strings.Cut(model, ".")
	if strings.Trim(wholeModel, "90,") != "" || strings.Trim(fractionModel, "90") != "" || len(fractionModel) > maxDecimals {
		return a.Fail("the number format '%s' is not supported", a.Text(1))
	}
	number := a.Number(0).RoundHAZ(uint8(len(fractionModel)))
	whole, fraction, _ := strings.Cut(number.Abs().StringFixed(uint8(len(fractionModel))), ".")
	if size, err := number.Abs().Int64(); err == nil && strings.Contains(wholeModel, ",") {
		whole = humanize.Comma(size)
	}
	if whole == "0" && hasPoint {
		whole = ""
	}
	if len(whole) > len(wholeModel) {
		return strings.Repeat("#", len(model)+1)
	}
	if zero := strings.Index(wholeModel, "0"); zero >= 0 && zero < len(wholeModel)-len(whole) {
		whole = strings.ReplaceAll(wholeModel[zero:len(wholeModel)-len(whole)], "9", "0") + whole
	}
	if compact {
		kept := strings.LastIndex(fractionModel, "0") + 1
		fraction = fraction[:kept] + strings.TrimRight(fraction[kept:], "0")
	}
	text := whole
	if hasPoint {
		text += "." + fraction
	}
	if number.IsNeg() {
		text = "-" + text
	}
	if compact {
		return text
	}
	return strings.Repeat(" ", len(model)+1-len(text)) + text
}
