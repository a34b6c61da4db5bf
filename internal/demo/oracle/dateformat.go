package oracle

import (
	"database/sql/driver"
	"strings"
	"time"
)

// DateFormat is how the account's user reads and types dates.
type DateFormat struct {
	// Name is as in NetSuite's preferences, such as M/D/YYYY, and Layout the same for package time.
	Name, Layout string
}

// Show returns a value as the connector shows it: a date becomes text and loses its time.
func (f DateFormat) Show(value driver.Value) any {
	if date, ok := value.([]byte); ok {
		return timeOf(date).Format(f.Layout)
	}
	return value
}

// parse takes what Oracle takes: leading zeros are optional, and YY also reads a year in full.
func (f DateFormat) parse(text string) (time.Time, error) {
	layout := strings.ReplaceAll(strings.ReplaceAll(f.Layout, "01", "1"), "02", "2")
	date, err := time.Parse(layout, text)
	if err != nil && !strings.Contains(layout, "2006") {
		return time.Parse(strings.Replace(layout, "06", "2006", 1), text)
	}
	return date, err
}
