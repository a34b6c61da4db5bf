package redact

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// fewestDigits is what the shortest personal number holds: a UK National Insurance number.
const fewestDigits = 6

// shape is a number that can be told from an id or an amount by its looks.
type shape struct {
	kind   string
	fewest int
	// needs holds characters of which a match has at least one.
	needs   string
	pattern expression
	isValid func(number []byte) bool
}

// label is what a number may be called where its looks say too little.
type label struct {
	kind   string
	fewest int
	// names are written without spaces, and match whole words: "sort code", "sortCode", "sort_code".
	names []string
}

// expression is compiled on first use: most results need few of them, and a hook starts on every call.
type expression func() *regexp.Regexp

func lazily(pattern string) expression {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	international = lazily(`\(?\+\d[\d ().-]{6,22}\d`)
	northAmerican = lazily(`(?:1[ .-])?(?:\(\d{3}\)[ -]?|\d{3}[ .-])\d{3}[ .-]\d{4}(?: ?(?:x|ext\.? ?)\d{1,5})?`)
	withTrunkZero = lazily(`(?:\(0\d{1,4}\) ?|0\d{1,4} )\d{2,8}(?: \d{2,4}){0,3}`)
	socialUS      = lazily(`\d{3}-\d{2}-\d{4}|\d{3} \d{2} \d{4}`)
	insuranceUK   = lazily(`[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z] ?\d{2} ?\d{2} ?\d{2} ?[A-D]`)
	identitySpain = lazily(`\d{8}-?[A-Z]`)
	taxBrazil     = lazily(`\d{3}\.\d{3}\.\d{3}-\d{2}`)
	paymentCard   = lazily(`[2-6]\d{3}(?:\d{9,15}|(?:[ -]\d{3,6}){2,4})`)
	iban          = lazily(`[A-Za-z]{2}\d{2}(?:[A-Za-z\d]{11,30}|(?: [A-Za-z\d]{4}){2,7}(?: [A-Za-z\d]{1,3})?)`)
	anyNumber     = lazily(`(?:\b[A-Z]{1,2}|\(?\+|\()?\d(?:(?:[ ./-]|\) ?| ?\()?\d)*(?:[A-Z]\b)?`)
	date          = lazily(`^(?:(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d)(?:$|[ T])`)
	amount        = lazily(`^\+?[\d ]+\.\d\d?$`)
	commaDecimals = lazily(`^,\d\d(?:$|[;|\s])`)
)

func isDateOrAmount(number []byte) bool { return date().Match(number) || amount().Match(number) }

// hasCommaDecimals reports whether a number opens a cell such as 1234567,89. In other text a comma may part two numbers.
func hasCommaDecimals(text []byte, number span) bool {
	opensCell := number.start == 0 && len(text) == number.end+len(",00") || number.start > 0 && strings.IndexByte(";\t", text[number.start-1]) >= 0
	return opensCell && bytes.HasPrefix(text[number.end:], []byte(",")) && commaDecimals().Match(text[number.end:min(number.end+len(",00;"), len(text))])
}

func shapes() []shape {
	const capitals, small = "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz"
	digitsBetween := func(fewest, most int) func([]byte) bool {
		return func(number []byte) bool { return fewest <= countDigits(number) && countDigits(number) <= most }
	}
	return []shape{
		{phone, 8, "+", international, isInternationalPhone},
		{phone, 10, " .-", northAmerican, digitsBetween(10, 16)},
		{phone, 10, " ", withTrunkZero, digitsBetween(10, 12)},
		{nationalID, 9, " -", socialUS, isSocialSecurityNumber},
		{nationalID, 6, "ABCD", insuranceUK, digitsBetween(6, 6)},
		{nationalID, 8, capitals, identitySpain, isSpanishID},
		{nationalID, 11, ".", taxBrazil, isCPF},
		{card, 13, "23456", paymentCard, isCard},
		{bankAccount, 10, capitals + small, iban, isIBAN},
	}
}

func labels() []label {
	return []label{
		{phone, 7, strings.Fields("phone phones telephone tel mobile cell fax whatsapp phonenumber altphone homephone mobilephone officephone workphone cellphone " +
			"telefon telefono telefone telefoon telefonnummer mobil")},
		{nationalID, 6, strings.Fields("ssn sin nino bsn itin aadhaar passport socialsecurity socialsecuritynumber socialinsurance nationalinsurance nationalid passportnumber")},
		{card, 12, strings.Fields("card cardnumber creditcard ccnumber ccnum pan")},
		{bankAccount, 6, strings.Fields("iban bankaccount bankacct bankaccountnumber routing routingnumber aba sortcode bsb")},
		// A ledger's account numbers are shorter.
		{bankAccount, 8, strings.Fields("accountnumber accountno")},
	}
}

// ends reports whether the last words are one of the label's names.
func (l label) ends(words []string) bool {
	const longestName = 3
	for count := 1; count <= min(len(words), longestName); count++ {
		if slices.Contains(l.names, strings.Join(words[len(words)-count:], "")) {
			return true
		}
	}
	return false
}

func (l label) isIn(words []string) bool {
	for end := range words {
		if l.ends(words[:end+1]) {
			return true
		}
	}
	return false
}

// leads reports whether words that end with the label introduce a number: "her SSN is".
func (l label) leads(words []string) bool {
	for !l.ends(words) {
		if !endsWithAny(words, "number no nr num is was") {
			return false
		}
		words = words[:len(words)-1]
	}
	return true
}

func digitsOf(number []byte) []byte {
	return slices.DeleteFunc(bytes.Clone(number), func(c byte) bool { return !isDigit(c) })
}

// isInternationalPhone spares a signed amount, such as +12500000 or +1 250 000.00.
func isInternationalPhone(number []byte) bool {
	digits := countDigits(number)
	grouped := digits+1 < len(number)
	return digits <= 15 && (digits >= 10 || digits >= 8 && grouped) && !isDateOrAmount(number)
}

func isSocialSecurityNumber(number []byte) bool {
	digits := string(digitsOf(number))
	return len(digits) == 9 && digits[:3] != "000" && digits[:3] != "666" && digits[3:5] != "00" && digits[5:] != "0000"
}

func isSpanishID(number []byte) bool {
	const letters = "TRWAGMYFPDXBNJZSQVHLCKE"
	return number[len(number)-1] == letters[remainder(0, digitsOf(number), len(letters))]
}

func isCPF(number []byte) bool {
	digits := digitsOf(number)
	for _, length := range []int{9, 10} {
		sum := 0
		for i, digit := range digits[:length] {
			sum += int(digit-'0') * (length + 1 - i)
		}
		if sum*10%11%10 != int(digits[length]-'0') {
			return false
		}
	}
	return true
}

// isCard checks the length that goes with the first digits, and the Luhn sum.
func isCard(number []byte) bool {
	digits := digitsOf(number)
	if len(digits) < 13 {
		return false
	}
	lengths := []int{16}
	switch prefix := string(digits[:2]); {
	case prefix < "22", "28" <= prefix && prefix < "30":
		return false
	case prefix[0] == '3':
		lengths = []int{14, 15, 16}
	case prefix[0] == '4', prefix[0] == '6':
		lengths = []int{13, 16, 19}
	}
	sum := 0
	for i, digit := range slices.Backward(digits) {
		value := int(digit - '0')
		if (len(digits)-i)%2 == 0 {
			value = value*2/10 + value*2%10
		}
		sum += value
	}
	return slices.Contains(lengths, len(digits)) && sum%10 == 0
}

func isIBAN(number []byte) bool {
	const shortest, prefix = 15, 4
	compact := bytes.ToUpper(bytes.ReplaceAll(number, []byte(" "), nil))
	// One hexadecimal id in 97 would pass the sum, and no country that such letters spell has so long a number.
	isHexID := len(compact) == 32 && len(bytes.Trim(compact, "0123456789ABCDEF")) == 0
	return len(compact) >= shortest && !isHexID && remainder(remainder(0, compact[prefix:], 97), compact[:prefix], 97) == 1
}

// remainder continues a long division by more digits. A letter counts as 10 to 35.
func remainder(carried int, digits []byte, divisor int) int {
	for _, c := range digits {
		if isDigit(c) {
			carried = (carried*10 + int(c-'0')) % divisor
		} else {
			carried = (carried*100 + int(c-'A') + 10) % divisor
		}
	}
	return carried
}
