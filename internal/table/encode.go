package table

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A stored table is this line, a line of JSON, and then each block of cells:
// the end of every cell as a little-endian uint32, followed by their text.
// Loading parses no cell, which is what makes it fast.
const formatLine = "nsx table 1\n"

const endSize = 4

// ErrDamaged means that bytes are not a stored table.
var ErrDamaged = errors.New("the stored table is damaged, or from a newer nsx")

type storedTable struct {
	Rows         int            `json:"rows"`
	Blocks       int            `json:"blocks"`
	Columns      []storedColumn `json:"columns"`
	Completeness Completeness   `json:"completeness,omitzero"`
	Missing      string         `json:"missing,omitzero"`
	Doubts       []string       `json:"doubts,omitzero"`
	WaysOut      []WayOut       `json:"ways_out,omitzero"`
	Scopes       []Scope        `json:"scopes,omitzero"`
	Statement    *Statement     `json:"statement,omitzero"`
}

type storedColumn struct {
	Name    string  `json:"name"`
	Kind    Kind    `json:"kind"`
	Meaning Meaning `json:"meaning,omitzero"`
	// Blocks holds the block of the cells, then that of each check's evidence, or -1.
	Blocks []int `json:"blocks"`
}

// Encode writes the table in the form that [Decode] reads.
func (t *Table) Encode(w io.Writer) error {
	var blocks []*cells
	numbers := map[*cells]int{nil: -1}
	number := func(block *cells) int {
		if _, ok := numbers[block]; !ok {
			numbers[block] = len(blocks)
			blocks = append(blocks, block)
		}
		return numbers[block]
	}
	stored := storedTable{Rows: t.Len(), Completeness: t.Completeness, Missing: t.Missing, Doubts: t.Doubts, WaysOut: t.WaysOut, Scopes: t.Scopes, Statement: t.Statement}
	for _, c := range t.Columns {
		column := storedColumn{Name: c.Name, Kind: c.Kind, Meaning: c.Meaning, Blocks: []int{number(c.cells)}}
		for _, check := range c.Meaning.Checks {
			column.Blocks = append(column.Blocks, number(check.evidence))
		}
		stored.Columns = append(stored.Columns, column)
	}
	stored.Blocks = len(blocks)
	header, err := json.Marshal(stored, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	if _, err := io.WriteString(w, formatLine+string(header)+"\n"); err != nil {
		return err
	}
	ends := make([]byte, 0, t.Len()*endSize)
	for _, block := range blocks {
		ends = ends[:0]
		for _, end := range block.ends {
			ends = binary.LittleEndian.AppendUint32(ends, end)
		}
		if _, err := w.Write(ends); err != nil {
			return err
		}
		if _, err := io.WriteString(w, block.text); err != nil {
			return err
		}
	}
	return nil
}

// Decode reads what [Table.Encode] wrote. The table's cells are slices of data.
func Decode(data string) (*Table, error) {
	data, isTable := strings.CutPrefix(data, formatLine)
	header, data, _ := strings.Cut(data, "\n")
	var stored storedTable
	if !isTable || json.Unmarshal([]byte(header), &stored) != nil || stored.Rows < 0 || stored.Rows > MaxRows ||
		stored.Blocks < 0 || stored.Blocks > len(header) {
		return nil, ErrDamaged
	}
	blocks := make([]*cells, stored.Blocks)
	for i := range blocks {
		blocks[i], data = decodeBlock(data, stored.Rows)
		if blocks[i] == nil {
			return nil, ErrDamaged
		}
	}
	t := &Table{Completeness: stored.Completeness, Missing: stored.Missing, Doubts: stored.Doubts, WaysOut: stored.WaysOut, Scopes: stored.Scopes, Statement: stored.Statement}
	for _, column := range stored.Columns {
		if len(column.Blocks) != 1+len(column.Meaning.Checks) || column.Blocks[0] < 0 || slices.Max(column.Blocks) >= len(blocks) {
			return nil, ErrDamaged
		}
		for i, block := range column.Blocks[1:] {
			if block >= 0 {
				column.Meaning.Checks[i].evidence = blocks[block]
			}
		}
		t.Columns = append(t.Columns, &Column{Name: column.Name, Kind: column.Kind, Meaning: column.Meaning, cells: blocks[column.Blocks[0]]})
	}
	return t, nil
}

// decodeBlock returns nil if the block is cut short or out of order.
func decodeBlock(data string, rows int) (block *cells, rest string) {
	if len(data) < rows*endSize {
		return nil, ""
	}
	block = &cells{ends: make([]uint32, rows)}
	var last uint32
	for row := range block.ends {
		end := binary.LittleEndian.Uint32([]byte(data[row*endSize:][:endSize]))
		if end < last {
			return nil, ""
		}
		block.ends[row], last = end, end
	}
	data = data[rows*endSize:]
	if uint64(len(data)) < uint64(last) {
		return nil, ""
	}
	block.text = data[:last]
	return block, data[last:]
}
