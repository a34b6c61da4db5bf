package bankfile

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/quagmt/udecimal"
	"golang.org/x/text/currency"
)

func isBAI2(head string) bool {
	return strings.HasPrefix(head, "01,") && strings.Contains(head, "\n02,") && strings.Contains(head, "\n03,") &&
		(strings.Contains(head, "/\n") || strings.Contains(head, "\n49,"))
}

// baiFields are what is left to read of a record.
type baiFields []string

func (f *baiFields) next() string {
	if len(*f) == 0 {
		return ""
	}
	field := (*f)[0]
	*f = (*f)[1:]
	return strings.TrimSpace(field)
}

func (f *baiFields) skip(count int) { *f = (*f)[min(max(count, 0), len(*f)):] }

// skipAvailability passes the fields that say when funds can be used.
func (f *baiFields) skipAvailability() {
	switch f.next() {
	case "V":
		f.skip(2)
	case "S":
		f.skip(3)
	case "D":
		count, _ := strconv.Atoi(f.next()) // none given is none
		f.skip(2 * count)
	}
}

type baiReader struct {
	file
	statement     *statement
	day, currency string
	// control adds up the account's figures as they are written, as its last record does.
	control udecimal.Decimal
}

func readBAI2(text string) (file, error) {
	var r baiReader
	var record baiFields
	number, start := 0, 0
	for line := range strings.Lines(text) {
		number++
		fields := strings.Split(strings.TrimSuffix(strings.TrimSpace(line), "/"), ",")
		switch fields[0] {
		case "":
		case "88":
			record = append(record, fields[1:]...)
		default:
			if err := r.record(record); err != nil {
				return file{}, fmt.Errorf("in line %d, %w", start, err)
			}
			record, start = fields, number
		}
	}
	if record.next() != "99" {
		return file{}, errors.New("it is cut short, with no record 99")
	}
	return r.file, nil
}

func (r *baiReader) record(fields baiFields) (err error) {
	switch code := fields.next(); {
	case code == "02":
		fields.skip(3)
		r.day, err = parseDay("060102", fields.next())
		fields.skip(1)
		r.currency = firstOf(fields.next(), "USD")
	case code == "03":
		return r.account(fields)
	case r.statement == nil && (code == "16" || code == "49"):
		return errors.New("a record stands outside any account")
	case code == "16":
		return r.entry(fields)
	case code == "49":
		if stated, err := parseAmount(fields.next()); err != nil || !stated.Equal(r.control) {
			r.doubts = append(r.doubts, fmt.Sprintf("The figures of statement %d do not add up to its control total. A record may be missing.", len(r.statements)))
		}
		r.statement = nil
	}
	return err
}

func (r *baiReader) account(fields baiFields) error {
	r.statement, r.control = &statement{account: fields.next(), currency: firstOf(fields.next(), r.currency)}, udecimal.Zero
	r.statements = append(r.statements, r.statement)
	for len(fields) > 0 {
		code, figure := fields.next(), fields.next()
		fields.skip(1)
		fields.skipAvailability()
		amount, err := r.amount(figure)
		switch {
		case err != nil:
			return err
		case code == "010" && figure != "":
			r.statement.opening = &amount
		case code == "015" && figure != "":
			r.statement.closing = &amount
		}
	}
	return nil
}

func (r *baiReader) entry(fields baiFields) error {
	kind := fields.next()
	amount, err := r.amount(fields.next())
	fields.skipAvailability()
	const noMoney = 890
	switch code, _ := strconv.Atoi(kind); {
	case err != nil, code == noMoney:
		return err
	case code >= 100 && code < 400, code >= 920 && code < 960:
	case code >= 400 && code < 700, code >= 960 && code < 1000:
		amount = amount.Neg()
	default:
		return fmt.Errorf("the type %s is neither a credit nor a debit", quote(kind))
	}
	e := &entry{date: r.day, amount: amount, kind: kind, bankReference: fields.next(), reference: fields.next()}
	e.description = strings.Join(fields, ", ")
	r.statement.entries = append(r.statement.entries, e)
	return nil
}

// amount reads a figure in the currency's smallest unit.
func (r *baiReader) amount(figure string) (udecimal.Decimal, error) {
	units, err := strconv.ParseInt(firstOf(figure, "0"), 10, 64)
	if err != nil {
		return udecimal.Zero, fmt.Errorf("%s is not an amount", quote(figure))
	}
	unit, err := currency.ParseISO(r.statement.currency)
	if err != nil {
		return udecimal.Zero, fmt.Errorf("%s is not a currency", quote(r.statement.currency))
	}
	decimals, _ := currency.Standard.Rounding(unit)
	r.control = r.control.Add(udecimal.MustFromInt64(units, 0))
	return udecimal.NewFromInt64(units, uint8(decimals))
}
