package statement

import (
	"fmt"
	"strings"
)

// describe words a posting as a bank would: in capitals, cut short, and with what is left of its number.
func (b *bank) describe(p Posting) (text, reference string) {
	series, number, _ := strings.Cut(p.Number, "-")
	if p.isCheque() {
		number = strings.TrimLeft(number, "0")
		return "CHECK " + number, number
	}
	name := p.Memo
	if party := b.company.Entity(p.Line.Entity); party != nil {
		name = party.Name
	}
	letters := []rune(strings.ToUpper(name))
	name = strings.TrimSpace(string(letters[:min(len(letters), 12+b.IntN(20))]))
	way := b.oneOf("ACH DEBIT", "WIRE OUT", "ONLINE PMT")
	if p.Line.Base > 0 {
		way = b.oneOf("ACH CREDIT", "WIRE IN", "CREDIT")
	}
	if b.chance(15) {
		name = ""
	}
	last := len(number) - 1
	cited := b.oneOf(
		p.Number, p.Number, "", "",
		strings.ToLower(series)+" "+number,
		"REF"+series+number,
		"/"+strings.TrimLeft(number, "0")+"/",
		series+"-"+number[:last],
		series+"-"+strings.ReplaceAll(number, "0", "O"),
		series+number[:last-1]+number[last:]+number[last-1:last],
	)
	if b.chance(40) {
		reference = fmt.Sprintf("%09d", b.IntN(1e9))
	}
	return strings.Join(strings.Fields(way+" "+name+" "+cited), " "), reference
}
