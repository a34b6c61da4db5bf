package search

import (
	"encoding/binary"
	"hash/fnv"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"
)

// Item is something to be found.
type Item struct {
	// ID is found by being typed in full, and by its words at a lower rank.
	ID string
	// Titles are its names, of equal standing.
	Titles [2]string
	// Kind counts for less than a title.
	Kind string
	// Preferred breaks a tie.
	Preferred bool
}

// An item has three texts: its titles, then its id and kind together. Text t
// of item i has the number i*textsPerItem + t.
const (
	textsPerItem = 3
	asideText    = 2
)

// Index is a list of items made ready to search, in a form that can be stored.
// Splitting thousands of titles into words would take most of a search's time.
//
// It holds a version byte, the number of items, a header for each, and then for
// each distinct stem its length, its text, the length of its postings, and those:
// the steps between the numbers of the texts that have it. Lengths and steps are varints.
type Index []byte

// indexVersion must change with the layout, and with how a text becomes stems.
const indexVersion = 2

// header is what an index keeps of an item besides its words.
type header []byte

// A header has each title's count of words, a byte that is 0 for a preferred
// item, and the fingerprints of the id and of the first title.
const (
	rankAt     = 2
	printsAt   = 3
	printSize  = 8
	headerSize = printsAt + 2*printSize
	headersAt  = 5
)

func (h header) isNamed(typed uint64) bool {
	return binary.LittleEndian.Uint64(h[printsAt:]) == typed || binary.LittleEndian.Uint64(h[printsAt+printSize:]) == typed
}

func fingerprint(name string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(strings.ToLower(strings.TrimSpace(name))))
	return hash.Sum64()
}

// NewIndex prepares items for searching.
func NewIndex(items []Item) Index {
	type postings struct {
		steps []byte
		last  int
	}
	index := binary.LittleEndian.AppendUint32(Index{indexVersion}, uint32(len(items)))
	vocabulary := map[string]postings{}
	var words []string
	for at, item := range items {
		own := [printsAt]byte{rankAt: 1}
		if item.Preferred {
			own[rankAt] = 0
		}
		for text, content := range [textsPerItem]string{item.Titles[0], item.Titles[1], strings.ToLower(item.ID) + " " + item.Kind} {
			words = appendWords(words[:0], content)
			if text != asideText {
				own[text] = wordCount(words)
			}
			for _, word := range words {
				word = stem(acronym(word))
				if p, number := vocabulary[word], at*textsPerItem+text; p.steps == nil || p.last != number {
					vocabulary[word] = postings{binary.AppendUvarint(p.steps, uint64(number-p.last)), number}
				}
			}
		}
		index = append(index, own[:]...)
		index = binary.LittleEndian.AppendUint64(index, fingerprint(item.ID))
		index = binary.LittleEndian.AppendUint64(index, fingerprint(item.Titles[0]))
	}
	for _, word := range slices.Sorted(maps.Keys(vocabulary)) {
		for _, part := range [][]byte{[]byte(word), vocabulary[word].steps} {
			index = append(binary.AppendUvarint(index, uint64(len(part))), part...)
		}
	}
	return index
}

// wordCount leaves out "Summary": that is the plain form of a report, so it
// fits a query that does not ask for detail.
func wordCount(words []string) (count byte) {
	for _, word := range words {
		if !strings.EqualFold(word, "summary") && count < math.MaxUint8 {
			count++
		}
	}
	return count
}

// Covers reports whether this release of nsx made the index, from so many items.
func (x Index) Covers(items int) bool {
	return len(x) >= headersAt+items*headerSize && x[0] == indexVersion && x.items() == items
}

func (x Index) items() int { return int(binary.LittleEndian.Uint32(x[1:])) }

func (x Index) header(item int) header { return header(x[headersAt+item*headerSize:]) }

// stems yields each distinct stem with its postings.
func (x Index) stems() iter.Seq2[[]byte, []byte] {
	return func(yield func(stem, postings []byte) bool) {
		rest := x[headersAt+x.items()*headerSize:]
		next := func() (part []byte) {
			length, size := binary.Uvarint(rest)
			part, rest = rest[size:size+int(length)], rest[size+int(length):]
			return part
		}
		for len(rest) > 0 {
			if !yield(next(), next()) {
				return
			}
		}
	}
}

// texts yields the numbers of the texts in a stem's postings.
func texts(postings []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for number := 0; len(postings) > 0; {
			step, size := binary.Uvarint(postings)
			number, postings = number+int(step), postings[size:]
			if !yield(number) {
				return
			}
		}
	}
}
