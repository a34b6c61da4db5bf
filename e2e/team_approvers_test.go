package e2e

import (
	"net/http"
	"regexp"
	"testing"

	"nsx/internal/demo/standin"
	"nsx/internal/store"
	"nsx/internal/testkit/teamkit"
)

func TestAWaitingWriteIsForRolesThatWriteUntilItsSignInIsRevoked(t *testing.T) {
	t.Parallel()
	g := startTeam(t, "")
	data := store.New(g.env[0][len("NSX_DATA_DIR="):])
	if err := data.WriteBlob(t.Context(), "config.toml", []byte("read_only = false\nsecond_person = true\n")); err != nil {
		t.Fatal(err)
	}
	signedIn := func(entity, role int) teamkit.Browser {
		b := g.Browser()
		page, err := b.Open(g.URL + "/sign-in")
		if err == nil {
			_, err = b.SignIn(page, entity, role)
		}
		if err != nil {
			t.Fatal(err)
		}
		return b
	}
	const customer = `{"recordType":"customer","data":"{\"externalId\":\"c-1\",\"subsidiary\":{\"id\":\"1\"},\"companyName\":\"Acme\"}"}`
	cora := dialGateway(t, g.URL+"/mcp", g.connect(standin.Cora, standin.Controller))
	cora.take(step{Tool: "nsx_preview", Input: `{"tool":"ns_createRecord","input":` + customer + `}`})
	link := g.URL + regexp.MustCompile(`/writes/\w+`).FindString(cora.take(step{Tool: "ns_createRecord", Input: customer}).Saw)
	expect := func(who string, b teamkit.Browser, status int) {
		t.Helper()
		if page, err := b.Open(link); err != nil || page.Status != status {
			t.Errorf("%s got %d at %s (%v)", who, page.Status, link, err)
		}
	}
	accountant := signedIn(standin.Rosa, standin.Accountant)
	expect("an accountant", accountant, http.StatusOK)
	expect("an auditor", signedIn(standin.Rosa, standin.Auditor), http.StatusNotFound)
	g.admin("signins", "revoke", "--person", "1")
	expect("an accountant, after the revocation,", accountant, http.StatusNotFound)
}
