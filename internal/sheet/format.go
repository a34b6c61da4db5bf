package sheet

import (
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

// significantDigits is all that a spreadsheet's number holds. Digits past it are binary noise.
const significantDigits = 15

// numberFormat is what a cell's format says about the number in it.
type numberFormat struct {
	isDate    bool
	isPercent bool
	// padTo is the width of a code such as 00317, and decimals the places always shown.
	padTo    int
	decimals int
	currency string
}

func formatOfStyle(style *excelize.Style) numberFormat {
	if style.CustomNumFmt != nil {
		return formatOfCode(*style.CustomNumFmt)
	}
	// The built-in formats of ECMA-376, by id.
	switch id := style.NumFmt; {
	case id >= 14 && id <= 22, id >= 27 && id <= 36, id >= 45 && id <= 47, id >= 50 && id <= 58:
		return numberFormat{isDate: true}
	case id == 9, id == 10:
		return numberFormat{isPercent: true}
	case slices.Contains([]int{2, 4, 7, 8, 39, 40, 43, 44}, id):
		return numberFormat{decimals: 2}
	}
	return numberFormat{}
}

func formatOfCode(code string) (format numberFormat) {
	if strings.Trim(code, "0") == "" {
		return numberFormat{padTo: len(code)}
	}
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(code)
	if len(sections) == 0 {
		return format
	}
	previous := ""
	for _, token := range sections[0].Items {
		switch token.TType {
		case nfp.TokenTypeDateTimes:
			format.isDate = true
		case nfp.TokenTypePercent:
			format.isPercent = true
		case nfp.TokenTypeZeroPlaceHolder:
			if previous == nfp.TokenTypeDecimalPoint {
				format.decimals = len(token.TValue)
			}
		}
		shown := token.TValue
		if token.TType == nfp.TokenTypeCurrencyLanguage && len(token.Parts) > 0 {
			shown = token.Parts[0].Token.TValue
		}
		shown = strings.TrimSpace(shown)
		if !format.isDate && isCurrency(shown) {
			format.currency = shown
		}
		previous = token.TType
	}
	return format
}

// spell writes a number as a CSV of the same sheet would hold it, but never rounded to the format.
func (f numberFormat) spell(number float64) string {
	suffix := f.currency
	if f.isPercent {
		number, suffix = number*100, "%"
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'e', significantDigits-1, 64), 64) // just written
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(rounded, 'f', -1, 64), ".")
	if rounded >= 0 && fraction == "" {
		whole = strings.Repeat("0", max(f.padTo-len(whole), 0)) + whole
	}
	fraction += strings.Repeat("0", max(f.decimals-len(fraction), 0))
	if fraction != "" {
		whole += "." + fraction
	}
	return whole + suffix
}
