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

func TestNetSuitesAddressesFollowFromTheConnectors(t *testing.T) {
	account, err := NetSuiteAt("https://123-SB1.suitetalk.api.netsuite.com/services/mcp/v1/suiteapp/com.netsuite.mcpstandardtools")
	must(t, err)
	page, token := account.Page("state", "verifier"), account.Client().TokenURL
	if !strings.HasPrefix(page, "https://123-sb1.app.netsuite.com/app/login/oauth2/authorize.nl?") ||
		token != "https://123-sb1.suitetalk.api.netsuite.com/services/rest/auth/oauth2/v1/token" || account.Account() != "123_SB1" {
		t.Errorf("got %s, %s and %s", page, token, account.Account())
	}
	for _, address := range []string{"http://123.suitetalk.api.netsuite.com/services/mcp/v1/all", "http://127.0.0.1:8080/mcp", "123"} {
		if _, err := NetSuiteAt(address); err == nil {
			t.Errorf("%s was taken", address)
		}
	}
}
