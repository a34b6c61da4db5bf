package matching

import (
	"hash/maphash"
	"slices"
	"strings"
)

// mention is an item under one spelling of a reference.
type mention struct {
	at, spelling int
	strength     strength
	// series is the letters before the number.
	series string
	// isAlone is set if a number is the whole of a reference, or follows a word for cheque.
	// A number that isShort is cited only by one that is alone.
	isAlone, isShort bool
	// isRepadded is set for a number with other zeros than the reference has. It may be a longer one, cut short.
	isRepadded bool
}

// index finds the references of one list in the texts of the other.
type index struct {
	// spellings numbers each way to write a reference, by a hash that spares the memory of the words.
	spellings map[uint64]int
	seed      maphash.Seed
	// owners have a spelling as their reference, and citers in their text.
	owners, citers []mention
	series         map[string]bool
	mostRuns       int
}

const (
	fewestDigits = 3
	// mostRuns is the longest reference that is looked for.
	mostRuns = 10
)

// newIndex makes room for some references, most of which have three spellings.
func newIndex(references int) *index {
	room := 3 * references
	return &index{spellings: make(map[uint64]int, room), owners: make([]mention, 0, room), citers: make([]mention, 0, references), seed: maphash.MakeSeed(), series: map[string]bool{}}
}

func (x *index) own(text string, owner mention) {
	hash := maphash.String(x.seed, text)
	owner.spelling, owner.isShort = x.spellings[hash], len(text) < fewestDigits
	if owner.spelling == 0 {
		owner.spelling = len(x.spellings) + 1
		x.spellings[hash] = owner.spelling
	}
	x.owners = append(x.owners, owner)
}

// addReference lists BP-0471 as BP0471, BP471 and 471.
func (x *index) addReference(at int, runs []run) {
	if len(runs) == 0 || len(runs) > mostRuns {
		return
	}
	var written, bare, digits, last, series string
	for place, r := range runs {
		written, bare = written+r.text, bare+r.bare()
		if r.isNumber {
			digits, last, series = digits+r.text, r.bare(), wordBefore(runs, place)
		}
	}
	x.mostRuns = max(x.mostRuns, len(runs))
	x.series[series] = true
	whole := mention{at: at, strength: wholly, series: series}
	switch {
	case digits == "":
		whole.strength = partly // such as WIRE
	case series != "":
		whole.strength = surely
	}
	part := mention{at: at, series: series}
	for _, text := range slices.Compact([]string{written, bare}) {
		x.own(text, whole)
	}
	for _, text := range slices.Compact([]string{strings.TrimLeft(digits, "0"), last}) {
		if text != "" && text != bare {
			x.own(text, part)
		}
	}
}

// addNumbers lists the long numbers in a text, such as an invoice's or a payment run's.
func (x *index) addNumbers(at int, runs []run) {
	const yearDigits = 4
	for _, r := range runs {
		number := r.bare()
		isYear := len(number) == yearDigits && strings.HasPrefix(number, "20")
		if r.isNumber && len(number) >= yearDigits && !isYear {
			x.own(number, mention{at: at})
		}
	}
}

// search looks up every few runs of a text, joined with and without their zeros.
func (x *index) search(at int, runs []run, isReference bool) {
	var written, bare []byte
	for start := range runs {
		citer := mention{at: at}
		if runs[start].isNumber {
			citer.series = wordBefore(runs, start)
			citer.isAlone = isReference && len(runs) == 1 || isChequeWord(citer.series)
		}
		written, bare = written[:0], bare[:0]
		for _, r := range runs[start:min(start+max(x.mostRuns, 1), len(runs))] {
			written, bare = append(written, r.text...), append(bare, r.bare()...)
			citer.spelling = x.spellings[maphash.Bytes(x.seed, written)]
			citer.isRepadded = citer.spelling == 0 && len(bare) < len(written)
			if citer.isRepadded {
				citer.spelling = x.spellings[maphash.Bytes(x.seed, bare)]
			}
			if citer.spelling != 0 {
				x.citers = append(x.citers, citer)
			}
		}
	}
}

// each visits every citation, but none of a spelling that many have on both sides.
func (x *index) each(visit func(owner, citer int, how strength)) {
	const few = 4
	bySpelling := func(a, b mention) int { return a.spelling - b.spelling }
	slices.SortFunc(x.owners, bySpelling)
	slices.SortFunc(x.citers, bySpelling)
	next := func(mentions []mention, spelling int) (first, rest []mention) {
		count := 0
		for count < len(mentions) && mentions[count].spelling == spelling {
			count++
		}
		return mentions[:count], mentions[count:]
	}
	for spelling := 1; len(x.citers) > 0; spelling++ {
		var owners, citers []mention
		owners, x.owners = next(x.owners, spelling)
		citers, x.citers = next(x.citers, spelling)
		if min(len(owners), len(citers)) > few {
			continue
		}
		for _, owner := range owners {
			for _, citer := range citers {
				if how, cites := x.strengthOf(owner, citer); cites {
					visit(owner.at, citer.at, how)
				}
			}
		}
	}
}

func (x *index) strengthOf(owner, citer mention) (how strength, cites bool) {
	// PMT-471 is not BP-471.
	isOtherSeries := citer.series != "" && owner.series != "" && citer.series != owner.series && x.series[citer.series]
	switch {
	case isOtherSeries, owner.isShort && !citer.isAlone:
		return partly, false
	case citer.isAlone && owner.strength == wholly:
		return surely, true
	case citer.isRepadded:
		return partly, true
	}
	return owner.strength, true
}
