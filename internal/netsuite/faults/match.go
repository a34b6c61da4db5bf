package faults

import (
	"regexp"
	"strings"
	"sync"
)

// sign is a wording that gives an error's class away. Its first group is the
// subject, and its second a field's table or a date's format.
type sign struct {
	class   Class
	pattern *regexp.Regexp
	// weak signs also occur beside more telling ones, and count only alone.
	weak bool
}

var signs = sync.OnceValue(func() []sign {
	strong := func(class Class, pattern string) sign {
		return sign{class, regexp.MustCompile(`(?i)` + pattern), false}
	}
	weak := func(class Class, pattern string) sign {
		return sign{class, regexp.MustCompile(`(?i)` + pattern), true}
	}
	const status = `(?:HTTP|status(?: code)?"?:?) ?`
	const signIn = `(?:session|sign[- ]?in|log[- ]?in|token|authori[sz]ation|authentication|credentials)`
	const expiredSignIn = `(?:` + signIn + `|connection)(?: (?:to|for|with) \S+)? (?:has |have |is |was )?(?:expired|been revoked|no longer valid)|expired (?:access |refresh )?` + signIn +
		`|(?:session|sign[- ]?in|log[- ]?in) (?:has )?timed out|SESSION_TIMED_OUT|invalid login attempt|(?:sign|log) ?(?:in again|back in)|(?:been|are|were) (?:signed|logged) out|re-?authenticat|re-?authori[sz]|authentication (?:is )?(?:required|failed)`
	return []sign{
		strong(RateLimit, status+`429\b|too many requests|concurrent request limit exceeded|CONCURRENCY_LIMIT_EXCEEDED|rate[- ]limit`),
		strong(Unreachable, `(?:couldn.t|could not) reach the MCP server|connection (?:closed|refused|reset)|ECONN(?:REFUSED|RESET)|(?:is )?not connected`),
		strong(NoDatabase, `cannot use the database "[^"]*" at \S+ it is unavailable`),
		strong(Auth, status+`401\b|not signed in to NetSuite|^401\b|INVALID_LOGIN|invalid_token|invalid_grant|unauthorized|`+expiredSignIn),
		strong(Permission, `Permission Violation(?:: You need +(?:the|a higher level of the) '([^']*)')?`),
		strong(Syntax, `Failed to parse SQL(?:.*near: (.{1,60}?\(\d+,\d+))?`),
		strong(Unsupported, `Invalid or unsupported search`),
		strong(NotExposed, `Field '([^']*)' for record '([^']*)' was not found\W+Reason: NOT_EXPOSED`),
		strong(NotExposed, `Unknown identifier '([^']*)'.*Reason: NOT_EXPOSED`),
		strong(BadDate, `Parse of date(?:/time)? \\?"(.*?)\\?" failed(?: with date format \\?"([^"\\]*))?`),
		strong(Locked, `locked by (?:an? |the )?(?:user[- ]defined )?workflow`),
		strong(BadField, `Unknown identifier '([^']*)'`),
		strong(BadField, `Field '([^']*)' for record '([^']*)' was not found`),
		strong(Unexpected, `An unexpected SuiteScript error has occurred`),
		strong(HiddenTable, `Record '([^']*)' was not found`),
		strong(SearchType, `Unable to determine record type for saved search`),
		strong(RecordType, `Record type '([^']*)' does not exist`),
		strong(NotFound, `Record does not exist`),
		strong(BadArgument, `Invalid (\w+): Value is required`),
		strong(BadValue, `Please enter value\(s\) for: ?([^."]*)`),
		strong(BadValue, `Invalid Field Value(?:.* for the following field: ?(\w+))?`),
		strong(Duplicate, `This (?:entity|record) already exists`),
		strong(Language, `Invalid language\. REST web services`),
		strong(Metadata, `Failed to retrieve metadata for (\w+)`),
		strong(TooLarge, `was larger than \d+ ?MB, so it was not read`),
		strong(TooHeavy, `timed out|\btime-?out\b|SSS_(?:USAGE_LIMIT|TIME_LIMIT|REQUEST_TIME)_EXCEEDED|exceeded the maximum allowed response time`),
		weak(NotExposed, `\bNOT_EXPOSED\b`),
		weak(Permission, status+`403\b|^403\b|INSUFFICIENT_PERMISSION|\bforbidden\b`),
		weak(Syntax, `syntax error|Invalid search query`),
		weak(NotFound, `NONEXISTENT_ID`),
		weak(BadValue, `INVALID_CONTENT`),
		weak(Opaque, `Tool execution failed`),
	}
})

// echoes finds where a message repeats the query or the search's parameters.
// Its one matching group is the echo.
var echoes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`Failed to parse SQL \[(.*)\]:|with params (\{.*\})\. Error:|(?:^|[^\pL\d])'([^']*)'`)
})

// match returns the class of the earliest sign that is the server's own
// wording. A message states its fault before it quotes anything.
func match(message string, sent []string) (class Class, subject, detail string) {
	message = collapse(message)
	masked := maskEchoes(message, sent)
	var best sign
	var at []int
	for _, candidate := range signs() {
		found := firstOwn(candidate, masked, sent)
		if found != nil && (at == nil || !candidate.weak && found[0] < at[0]) {
			best, at = candidate, found
		}
	}
	if at == nil {
		return Unknown, "", ""
	}
	group := func(n int) string {
		if 2*n >= len(at) || at[2*n] < 0 {
			return ""
		}
		return message[at[2*n]:at[2*n+1]]
	}
	return best.class, group(1), group(2)
}

// maskEchoes blanks echoed text and keeps every offset.
func maskEchoes(message string, sent []string) string {
	const blank = "_"
	// A short value such as a record type may equal a word of the server's own.
	const shortestEcho = 24
	for _, value := range sent {
		value = collapse(value)
		if len(value) >= shortestEcho && value != message {
			message = strings.ReplaceAll(message, value, strings.Repeat(blank, len(value)))
		}
	}
	masked := []byte(message)
	for _, found := range echoes().FindAllStringSubmatchIndex(message, -1) {
		for group := 2; group < len(found); group += 2 {
			if start, end := found[group], found[group+1]; start >= 0 {
				copy(masked[start:end], strings.Repeat(blank, end-start))
			}
		}
	}
	return string(masked)
}

// firstOwn finds a sign, passing over places where the words next to it are
// also next to it in an argument: those are parts of an echo that was cut.
func firstOwn(candidate sign, message string, sent []string) []int {
	const neighbours, mostTries = 4, 8
	for _, found := range candidate.pattern.FindAllStringSubmatchIndex(message, mostTries) {
		start, end := found[0], found[1]
		echoedLeft := start >= neighbours && wasSent(message[start-neighbours:end], sent)
		echoedRight := end+neighbours <= len(message) && wasSent(message[start:end+neighbours], sent)
		if !echoedLeft && !echoedRight {
			return found
		}
	}
	return nil
}

func wasSent(text string, sent []string) bool {
	for _, value := range sent {
		if strings.Contains(collapse(value), text) {
			return true
		}
	}
	return false
}

func collapse(text string) string { return strings.Join(strings.Fields(text), " ") }
