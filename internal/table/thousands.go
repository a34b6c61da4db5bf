package table

import "strings"

// WithThousands gives a plain decimal as it stands in a sentence: -1200.50 is -1,200.50.
func WithThousands(decimal string) string {
	whole, _, _ := strings.Cut(decimal, ".")
	sign := len(whole) - len(strings.TrimPrefix(whole, "-"))
	for at := len(whole) - 3; at > sign; at -= 3 {
		decimal = decimal[:at] + "," + decimal[at:]
	}
	return decimal
}
