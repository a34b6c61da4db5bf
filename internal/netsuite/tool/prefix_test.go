package tool

import (
	"slices"
	"testing"
)

func TestThereAre33DistinctTools(t *testing.T) {
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(Reads(), Writes()))))
	if len(all) != 33 {
		t.Errorf("%d tools: %v", len(all), all)
	}
}

func TestEveryToolIsFoundBehindEverySeparator(t *testing.T) {
	for _, name := range slices.Concat(Reads(), Writes()) {
		for _, prefix := range []string{"", "erp-", "erp_", "erp.", "erp__", "a/b:", "dns_", "my_ns_prod-"} {
			if got := AggregatorPrefix(prefix + name); got != prefix {
				t.Errorf("%s: got %q", prefix+name, got)
			}
		}
	}
}

func TestOnlyNetSuitesToolsHaveAPrefix(t *testing.T) {
	for name, want := range map[string]string{
		"k8s_ns_list": "", "dns_getRecord": "", "route53-dns_createRecord": "", "erp-ns_getRecords": "",
		"ns_post_ns_getRecord": "", "NetSuite-ns_deleteRecord": "NetSuite-",
	} {
		if got := AggregatorPrefix(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
