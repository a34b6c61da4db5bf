package audit

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
)

// Head is the end of the chain at some moment. Kept elsewhere, it vouches for
// every event up to then.
type Head struct {
	// Seq is 0 in a head that was given by its hash alone.
	Seq  int64
	Hash string
}

// String returns the head as SEQ:HASH, or nothing for an empty chain.
func (h Head) String() string {
	if h.Seq == 0 {
		return h.Hash
	}
	return fmt.Sprintf("%d:%s", h.Seq, h.Hash)
}

// ParseHead reads SEQ:HASH, or a hash alone.
func ParseHead(text string) (Head, error) {
	head := Head{Hash: strings.ToLower(strings.TrimSpace(text))}
	valid := true
	if seq, hash, ok := strings.Cut(head.Hash, ":"); ok {
		number, err := strconv.ParseInt(seq, 10, 64)
		head, valid = Head{number, hash}, err == nil && number > 0
	}
	if sum, err := hex.DecodeString(head.Hash); !valid || err != nil || len(sum) != sha256.Size {
		return Head{}, fmt.Errorf("%.100q is not a head; give the whole NUMBER:HASH that `nsx audit verify` printed", text)
	}
	return head, nil
}

// Chain is what a check of the log found.
type Chain struct {
	// Head is the last event up to which the chain holds.
	Head Head
	// Broken is nil if the whole chain holds.
	Broken *Break
}

// Break is the first place where a log is not as it was written.
type Break struct {
	Seq     int64  `json:"seq"`
	Problem string `json:"problem"`
}

func broken(seq int64, format string) *Break { return &Break{seq, fmt.Sprintf(format, seq)} }

// Verify checks every link of the chain, holding one event at a time. If kept
// is not the zero Head, the chain must also pass through it.
func (r Reader) Verify(ctx context.Context, kept Head) (Chain, error) {
	chain := Chain{Head: r.after}
	reached := kept == Head{}
	err := r.scan(ctx, oldestFirst, func(stored row) bool {
		switch want := chain.Head.next(stored.body); {
		case stored.Seq < want.Seq:
			chain.Broken = broken(stored.Seq, "event %d was inserted")
		case stored.Seq > want.Seq:
			chain.Broken = broken(want.Seq, "event %d is missing: it was removed or moved")
		case stored.Hash != want.Hash:
			chain.Broken = broken(stored.Seq, "event %d does not match its hash: it was edited, inserted or moved, or the event before it was replaced or removed")
		case stored.Seq == kept.Seq && stored.Hash != kept.Hash:
			chain.Broken = broken(stored.Seq, "event %d is not the head that was kept: the log was rewritten there or earlier, or this is another log")
		default:
			chain.Head = want
			reached = reached || stored.Hash == kept.Hash && (kept.Seq == 0 || kept.Seq == stored.Seq)
		}
		return chain.Broken == nil
	})
	if chain.Broken == nil && !reached {
		chain.Broken = broken(chain.Head.Seq+1, "event %d is missing: the log ends before the head that was kept, so it was cut off or rewritten")
	}
	return chain, err
}
