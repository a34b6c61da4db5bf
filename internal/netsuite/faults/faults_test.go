package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func httpError(status int, detail, code string) string {
	inner := fmt.Sprintf(`{"title":"Status text","status":%d,"o:errorDetails":[{"detail":%q,"o:errorCode":%q}]}`, status, detail, code)
	return fmt.Sprintf(`{"success":false,"error":%q}`, fmt.Sprintf("HTTP %d: %s", status, inner))
}

// forms wraps a message in every envelope that the connector is known to use.
func forms(message string) []string {
	quoted := strconv.Quote(message)
	return []string{message, quoted, `{"error":` + quoted + `}`, `{"success":false,"error":` + quoted + `}`, `{"success":false,"message":` + quoted + `}`}
}

func TestEveryKnownTextGetsItsStepInEveryForm(t *testing.T) {
	const suiteQL = "Error executing SuiteQL query: "
	for _, test := range []struct {
		message string
		class   Class
		advice  string
	}{
		{"Concurrent request limit exceeded. Request blocked.", RateLimit, ""},
		{"CONCURRENCY_LIMIT_EXCEEDED", RateLimit, ""},
		{"HTTP 429", RateLimit, ""},
		{"The connector's server is rate-limiting requests. You can try again.", RateLimit, ""},
		{"We couldn't reach the MCP server", Unreachable, "/mcp"},
		{"INVALID_LOGIN", Auth, "/mcp"},
		{"invalid_token", Auth, "/mcp"},
		{"Permission Violation: You need  the 'Lists -> Subsidiaries' permission to access this page.", Permission, `"Lists -> Subsidiaries"`},
		{"INSUFFICIENT_PERMISSION", Permission, "Do not retry"},
		{suiteQL + "Failed to parse SQL [SELECT a FORM b]: syntax error, state:1 near: FORM(1,10, token code:0)", Syntax, `"FORM", at line 1, column 10`},
		{suiteQL + "Invalid or unsupported search", Unsupported, "not its alias"},
		{suiteQL + "Search error occurred: Unknown identifier 'amt'. Available identifiers are: {timeout=x}", BadField, `"amt"`},
		{suiteQL + "Field 'amt' for record 'vendor' was not found.", BadField, `"vendor"`},
		{"An unexpected SuiteScript error has occurred", Unexpected, "column"},
		{suiteQL + "Search error occurred: Record 'subsidiary' was not found.", HiddenTable, `"subsidiary"`},
		{"Unable to determine record type for saved search id 429", SearchType, "`type`"},
		{"Record type 'VendBill' does not exist", RecordType, "vendorbill"},
		{"Record does not exist.", NotFound, "Check the id"},
		{"Invalid dateFrom: Value is required.", BadArgument, `"dateFrom"`},
		{"Please enter value(s) for: Subsidiary.", BadValue, `"Subsidiary"`},
		{"Invalid Field Value Too Many Requests for the following field: entity", BadValue, `"entity"`},
		{"This entity already exists.", Duplicate, "externalId"},
		{"Invalid language. REST web services currently only support English.", Language, "admin"},
		{"Failed to retrieve metadata for invoice endpoint: /x", Metadata, "anyway"},
		{"SSS_USAGE_LIMIT_EXCEEDED", TooHeavy, "Narrow"},
		{"The host you are trying to connect to has exceeded the maximum allowed response time", TooHeavy, "Narrow"},
		{"SSS_REQUEST_TIME_EXCEEDED", TooHeavy, "Narrow"},
		{suiteQL + `Parse of date/time "2026-03-31" failed with date format "dd/MM/yy" in time zone Europe/London`, BadDate, `"dd/MM/yy", and it does not fit. In SuiteQL, give each date with its format, as in TO_DATE(`},
		{"This record has been locked by a user defined workflow.", Locked, "SuiteQL can still read it"},
		{suiteQL + "Field 'amount' for record 'transactionLine' was not found. Reason: NOT_EXPOSED - Not available", NotExposed, `"amount" to SuiteQL, so fresh metadata will not help`},
		{"Your session has expired. Please log in again.", Auth, "/mcp"},
		{"Your login session has timed out.", Auth, "/mcp"},
		{"The access token expired", Auth, "/mcp"},
		{"Your connection to NetSuite has expired. Please reconnect.", Auth, "/mcp"},
		{"The sign-in for netsuite is no longer valid", Auth, "/mcp"},
		{"You have been logged out.", Auth, "/mcp"},
		{"not signed in to NetSuite (a renewal got no answer); connect again to sign in", Auth, "sign in again"},
		{`cannot use the database "nsx" at db:5432: it is unavailable (i/o timeout); try again shortly`, NoDatabase, "again shortly"},
		{"Authentication required", Auth, "/mcp"},
		{"Tool execution failed", Opaque, "numbers"},
		{"Error: the moon is in the wrong house", Unknown, "not an empty result"},
	} {
		for _, form := range forms(test.message) {
			fault, found := Find(form, nil)
			if !found || fault.Class != test.class || !strings.Contains(fault.Advice(), test.advice) {
				t.Errorf("%s\ngives %v %q: %s", form, found, fault.Class, fault.Advice())
			}
		}
	}
}

func TestHTTPErrors(t *testing.T) {
	for _, test := range []struct {
		payload    string
		class      Class
		mayHaveRun bool
	}{
		{httpError(429, "Slow down.", "X"), RateLimit, false},
		{strings.Replace(httpError(429, "Slow down.", "X"), "HTTP 429: ", "", 1), RateLimit, false},
		{httpError(401, "Who?", "X"), Auth, false},
		{httpError(403, "No.", "X"), Permission, false},
		{httpError(404, "Record type 'x' does not exist.", "NONEXISTENT_ID"), RecordType, false},
		{httpError(404, "The id 401 is unknown.", "NONEXISTENT_ID"), NotFound, false},
		{httpError(400, "Something odd.", "USER_ERROR"), BadValue, false},
		{httpError(500, "Something odd.", "UNEXPECTED_ERROR"), Unknown, true},
		{httpError(504, "", ""), TooHeavy, true},
		{`{"success":false,"error":"HTTP 500: {}","message":"Failed to retrieve metadata for item endpoint: /x"}`, Metadata, false},
	} {
		if fault, _ := Find(test.payload, nil); fault.Class != test.class || fault.MayHaveRun() != test.mayHaveRun {
			t.Errorf("%s\ngives %+v", test.payload, fault)
		}
	}
}

func TestAnEchoNeverDecidesTheClass(t *testing.T) {
	for _, bait := range []string{"id = 429", "memo = 'HTTP 429: Too Many Requests'", "1 = 1 -- INVALID_LOGIN, timed out", "memo = 'Record ''x'' was not found'"} {
		query := "SELECT id\n  FROM transaction WHERE " + bait
		for message, want := range map[string]Class{
			"Failed to parse SQL [" + query + "]: syntax error, state:0 near: 429(1,5, token code:0)":        Syntax,
			"Error in " + query + ": Unknown identifier 'x'":                                                 BadField,
			"Error near …WHERE " + bait:                                                                      Unknown,
			"Error in " + query + ": Too Many Requests":                                                      RateLimit,
			"Error loading saved search with params {\"q\":\"" + bait + "\"}. Error: Record does not exist.": NotFound,
		} {
			for _, form := range forms(message) {
				if got := Classify(form, []string{query}).Class; got != want {
					t.Errorf("%s\nis %q, want %q", form, got, want)
				}
			}
		}
	}
}

func TestSamples(t *testing.T) {
	want := map[string]Class{"error_http_rate_limit.json": RateLimit, "error_saved_search.json": SearchType, "error_suiteql.json": HiddenTable}
	paths, _ := filepath.Glob("../../../testdata/netsuite/*.json")
	for _, path := range paths {
		payload, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if fault, _ := Find(string(payload), nil); fault.Class != want[filepath.Base(path)] {
			t.Errorf("%s is %q", path, fault.Class)
		}
		delete(want, filepath.Base(path))
	}
	if len(want) > 0 {
		t.Errorf("not seen: %v", want)
	}
}

func TestDataThatMentionsAnErrorIsNone(t *testing.T) {
	for _, payload := range []string{
		`{"success":true,"error":null,"data":{"error":"Too Many Requests"}}`,
		`{"data":[{"memo":"HTTP 429"}],"error":""}`,
		`[{"error":"a column of that name"}]`,
		`All fine.`,
	} {
		if fault, found := Find(payload, nil); found {
			t.Errorf("%s gives %+v", payload, fault)
		}
	}
}

func FuzzClassify(f *testing.F) {
	f.Add(httpError(400, "Invalid Field Value 'a' for the following field: b", "X"), "SELECT 'a'")
	f.Add("Failed to parse SQL [x]: near: y(1,2", "x")
	f.Fuzz(func(t *testing.T, text, sent string) {
		Find(text, []string{sent})
		if advice := Classify(text, []string{sent}).Advice(); advice == "" || strings.Contains(advice, "\n") || strings.Contains(advice, "[nsx]") {
			t.Errorf("the advice is %q", advice)
		}
	})
}
