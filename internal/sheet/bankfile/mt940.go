package bankfile

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/quagmt/udecimal"
)

func isMT940(head string) bool {
	has := func(tag string) bool { return strings.HasPrefix(head, tag) || strings.Contains(head, "\n"+tag) }
	return (has(":20:") || has(":25:") || strings.Contains(head, "{4:")) && (has(":60F:") || has(":60M:") || has(":61:"))
}

type mt940Reader struct {
	file
	statement *statement
	// last is the entry that a field 86 would describe.
	last                    *entry
	line, balance, subfield *regexp.Regexp
}

func readMT940(text string) (file, error) {
	r := mt940Reader{
		line:     regexp.MustCompile(`(?s)^(\d{6})(\d{4}| {4})?(R?[CD])[A-Z]? ?(\d+[,.]?\d*)([A-Z][A-Z0-9 ]{3})?([^\n]*)(.*)`),
		balance:  regexp.MustCompile(`^([CD])\d{6}([A-Z]{3})?(\d+[,.]?\d*)`),
		subfield: regexp.MustCompile(`\?\d\d`),
	}
	fields := regexp.MustCompile(`(?m)^:(\d\d[A-Z]?|NS):|^-\}?.?$|^-\}`).FindAllStringSubmatchIndex(text, -1)
	for i, at := range fields {
		tagStart, tagEnd, start, end := at[2], at[3], at[1], len(text)
		if i+1 < len(fields) {
			end = fields[i+1][0]
		}
		if tagStart < 0 {
			continue // the end of a message
		}
		if err := r.field(text[tagStart:tagEnd], strings.TrimSpace(text[start:end])); err != nil {
			return file{}, fmt.Errorf("in line %d, %w", strings.Count(text[:start], "\n")+1, err)
		}
	}
	if s := r.statement; s != nil && s.opening != nil && s.closing == nil {
		return file{}, errors.New("it is cut short, with no closing balance")
	}
	return r.file, nil
}

func (r *mt940Reader) field(tag, value string) (err error) {
	if r.statement == nil || tag == "20" || strings.HasPrefix(tag, "60") && r.statement.opening != nil {
		next := &statement{}
		if r.statement != nil {
			next.account = r.statement.account
		}
		r.statement, r.last = next, nil
		r.statements = append(r.statements, next)
	}
	switch tag {
	case "25":
		r.statement.account = value
	case "34F":
		r.statement.currency = value[:min(len(value), len("EUR"))]
	case "60F", "60M":
		r.statement.opening, err = r.readBalance(value)
	case "62F", "62M":
		r.statement.closing, err = r.readBalance(value)
		r.last = nil
	case "61":
		r.last, err = r.readEntry(value)
		r.statement.entries = append(r.statement.entries, r.last)
	case "86":
		// German banks number the parts of the text, and break lines inside words.
		if r.subfield.MatchString(value) {
			value = r.subfield.ReplaceAllString(strings.ReplaceAll(value, "\n", ""), " ")
		}
		if r.last != nil {
			r.last.description = value + " " + r.last.description
		}
	}
	return err
}

func (r *mt940Reader) readBalance(value string) (*udecimal.Decimal, error) {
	parts := r.balance.FindStringSubmatch(value)
	if parts == nil {
		return nil, fmt.Errorf("%s is not a balance", quote(value))
	}
	side, currency, figure := parts[1], parts[2], parts[3]
	r.statement.currency = firstOf(currency, r.statement.currency)
	balance, err := parseAmount(figure)
	if side == "D" {
		balance = balance.Neg()
	}
	return &balance, err
}

func (r *mt940Reader) readEntry(value string) (*entry, error) {
	parts := r.line.FindStringSubmatch(value)
	if parts == nil {
		return nil, fmt.Errorf("%s is not an entry", quote(value))
	}
	valueDay, bookedDay, side, figure, kind, references, more := parts[1], firstOf(parts[2]), parts[3], parts[4], parts[5], parts[6], parts[7]
	amount, err := parseAmount(figure)
	// RC takes back a credit.
	if side == "D" || side == "RC" {
		amount = amount.Neg()
	}
	year, _ := strconv.Atoi(valueDay[:2]) // the pattern saw digits
	valued, isDay := dayIn(1970+(year+30)%100, valueDay[2:])
	booked := valued
	if isDay && bookedDay != "" {
		// The day of booking has no year, and may lie across New Year from the value date.
		booked, isDay = dayIn(valued.Year(), bookedDay)
		const halfYear = 6
		booked = booked.AddDate(int(valued.Month()-booked.Month())/(halfYear+1), 0, 0)
	}
	if !isDay {
		return nil, fmt.Errorf("%s does not start with a date", quote(value))
	}
	reference, bankReference, _ := strings.Cut(references, "//")
	return &entry{
		date: booked.Format(time.DateOnly), valueDate: valued.Format(time.DateOnly), amount: amount, kind: kind,
		reference: strings.TrimPrefix(reference, "NONREF"), bankReference: bankReference, description: more,
	}, err
}

// dayIn reads MMDD. Banks that give each month 30 days date interest on 30 February, which is its last day.
func dayIn(year int, monthAndDay string) (time.Time, bool) {
	if monthAndDay == "0229" || monthAndDay == "0230" {
		return time.Date(year, time.March, 0, 0, 0, 0, 0, time.UTC), true
	}
	day, err := time.Parse("20060102", strconv.Itoa(year)+monthAndDay)
	return day, err == nil
}
