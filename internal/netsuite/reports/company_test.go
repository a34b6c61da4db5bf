package reports

import (
	"fmt"
	"strings"
	"testing"

	"nsx/internal/demo/connector"
	"nsx/internal/netsuite/tool"
)

func TestSampleCompanyReportsTie(t *testing.T) {
	conn := connector.New(connector.Options{})
	defer conn.Close()
	for _, id := range []int{-200, -202, 274, 286} {
		for _, subsidiary := range []int{1, 2, 3, -1} {
			input := fmt.Sprintf(`{"reportId":%d,"subsidiaryId":%d,"dateFrom":"2026-01-01","dateTo":"2026-10-31"}`, id, subsidiary)
			payload, err := conn.Call(t.Context(), tool.Report, []byte(input))
			if err != nil {
				t.Fatal(err)
			}
			report, err := Flatten(payload)
			if err != nil {
				t.Fatalf("%s: %v", input, err)
			}
			if doubts := strings.Join(report.Table.Doubts, " "); report.Table.Len() == 0 || strings.Contains(doubts, "not match") {
				t.Errorf("%s: %d rows; %s", input, report.Table.Len(), doubts)
			}
		}
	}
}
