package signin

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAMissingRecordIsExplainedByTheSettingsThatFindOne(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error":"invalid_redirect_uri"}`, http.StatusBadRequest)
	}))
	defer server.Close()
	_, err := netSuiteGrant(t.Context(), Login{URL: server.URL + mcpPath + "all", Port: DefaultPort})
	if err == nil {
		t.Fatal("the grant went ahead")
	}
	for _, text := range []string{err.Error(), IntegrationRecord(DefaultPort)} {
		for _, want := range []string{"Dynamic Client Registration on", "Client Name for Dynamic Client Registration", RedirectURL(DefaultPort)} {
			if !strings.Contains(strings.Join(strings.Fields(text), " "), want) {
				t.Errorf("%q is missing from:\n%s", want, text)
			}
		}
	}
}
