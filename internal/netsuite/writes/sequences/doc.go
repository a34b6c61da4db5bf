// Package sequences has only tests. They drive random mixes of writes, faults and answers
// against the sample company, through the hooks and through the gateway, and
// hold the books to what a person approved.
package sequences
