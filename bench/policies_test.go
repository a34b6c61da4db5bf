//go:build unix

package bench

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// withPolicies returns a data folder with five policies on one server, each as
// long as a typical published one.
func withPolicies(b *testing.B, server string) string {
	rego, err := os.ReadFile(filepath.Join("testdata", "keywords.rego"))
	if err != nil {
		b.Fatal(err)
	}
	dataDir, folder := b.TempDir(), b.TempDir()
	for i := range 5 {
		// They must differ, or one compilation would serve all.
		own := bytes.Replace(rego, []byte("ingress.keywords"), fmt.Append(nil, "ingress.keywords", i), 1)
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("keywords%d.rego", i)), own, 0o600); err != nil {
			b.Fatal(err)
		}
	}
	nsx(b, dataDir, "policy", "add", folder, "--server", server).wanting("keywords4").run(b)
	return dataDir
}

func BenchmarkFivePolicies(b *testing.B) {
	call := hook(b, withPolicies(b, "netsuite"), "pre", "run-query", `{"sql":"DELETE FROM deals WHERE stage = 'lost'"}`, "")
	compare(b, call.wanting("keywords4"), node(b, ""))
}

// The baseline is the same call where there are no policies at all.
func BenchmarkCallThatNoPolicyCovers(b *testing.B) {
	call := func(dataDir string) process {
		return hook(b, dataDir, "pre", "ns_runCustomSuiteQL", typicalQuery, "").wanting("updatedInput")
	}
	compare(b, call(withPolicies(b, "crm")), call(b.TempDir()))
}

// The baseline is the same result without the policy.
func BenchmarkRedacting3000Rows(b *testing.B) {
	dataDir := b.TempDir()
	nsx(b, dataDir, "policy", "enable", "redact-pii").run(b)
	rows := string(bytes.ReplaceAll([]byte(invoices(3000)), []byte("Order "), []byte("kim@example.com, order ")))
	call := func(dataDir string) process {
		return hook(b, dataDir, "post", "ns_runCustomSuiteQL", invoiceQuery, rows)
	}
	compare(b, call(dataDir).wanting("redact-pii"), call(b.TempDir()))
}
