// Package seeded makes the property tests of a package that imports it draw the
// same cases on every run. With -rapid.seed=0 they draw new ones.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // declares the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
