package audit

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"nsx/internal/config"
)

// Filter picks events. A field that is not set picks all.
type Filter struct {
	// Since is the first moment included, and Until the first one left out.
	Since, Until time.Time
	Connector    string
	Tool         string
	Decision     string
}

// Matches reports whether the filter picks an event. No filter hides a damaged row.
func (f Filter) Matches(event Event) bool {
	return event.Kind == Unreadable ||
		!event.Time.Before(f.Since) &&
			(f.Until.IsZero() || event.Time.Before(f.Until)) &&
			(f.Connector == "" || config.SameConnector(strings.ToLower(f.Connector), strings.ToLower(event.Scope.Connector))) &&
			(f.Tool == "" || strings.EqualFold(f.Tool, event.Tool) || strings.EqualFold(f.Tool, event.Scope.ToolPrefix+event.Tool)) &&
			(f.Decision == "" || f.Decision == event.Decision)
}

// ParseDecision reads the name of a decision as people type it.
func ParseDecision(text string) (string, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "":
		return "", nil
	case "pass", "passed":
		return "pass", nil
	case "ask", "asked":
		return "ask", nil
	case "deny", "denied":
		return "deny", nil
	}
	return "", fmt.Errorf("%q is not a decision; use pass, ask or deny", text)
}

// ParseSpan reads a month, a day, a moment or an age such as 7d, and returns
// its first moment and the first one after it. Times without a zone are UTC,
// as the log is.
func ParseSpan(text string, now time.Time) (start, end time.Time, err error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return start, end, nil
	}
	if age, ok := parseAge(strings.ToLower(text)); ok {
		return now.Add(-age), now.Add(-age), nil
	}
	if month, err := time.Parse("2006-1", text); err == nil {
		return month, month.AddDate(0, 1, 0), nil
	}
	for layout, length := range map[string]time.Duration{
		"2006-1-2": 24 * time.Hour, "2006-1-2T15:04": time.Minute, "2006-1-2T15:04:05": time.Second, time.RFC3339: time.Second,
	} {
		if moment, err := time.Parse(layout, strings.Replace(strings.ToUpper(text), " ", "T", 1)); err == nil {
			if moment.Nanosecond() != 0 {
				length = time.Millisecond
			}
			return moment, moment.Add(length), nil
		}
	}
	return start, end, fmt.Errorf("%q is not a time; write 2026-12, 2026-12-31, 2026-12-31T17:00 (all UTC) or an age such as 90m, 24h or 7d", text)
}

func parseAge(text string) (time.Duration, bool) {
	if days, ok := strings.CutSuffix(text, "d"); ok {
		count, err := strconv.ParseUint(days, 10, 16)
		return time.Duration(count) * 24 * time.Hour, err == nil
	}
	age, err := time.ParseDuration(text)
	return age, err == nil && age >= 0
}
