package rawjson

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// SoleText returns the text of [{"type":"text","text":"…"}], and reports whether raw is just that.
// A large result nearly always comes so. This takes one pass where the decoder takes two
// and a copy, and it leaves to the decoder whatever is unusual or broken.
func SoleText(raw []byte) (text string, ok bool) {
	skip := func(tokens ...string) bool {
		rest := raw
		for _, token := range tokens {
			var found bool
			if rest, found = bytes.CutPrefix(bytes.TrimLeft(rest, " \t\r\n"), []byte(token)); !found {
				return false
			}
		}
		raw = rest
		return true
	}
	if !skip("[", "{") {
		return "", false
	}
	typeIsFirst := skip(`"type"`, ":", `"text"`, ",")
	if !skip(`"text"`, ":", `"`) {
		return "", false
	}
	if text, raw, ok = unquote(raw); !ok {
		return "", false
	}
	return text, (typeIsFirst || skip(",", `"type"`, ":", `"text"`)) && skip("}", "]", "") && len(raw) == 0
}

// unquote reads a string whose opening quote has been read.
func unquote(raw []byte) (text string, rest []byte, ok bool) {
	var out strings.Builder
	out.Grow(len(raw))
	// Single bytes go into an array much faster than into a builder.
	var batch [4096]byte
	for at := 0; at < len(raw); {
		filled := 0
		for filled < len(batch)-utf8.UTFMax && at < len(raw) {
			b := raw[at]
			switch {
			case b > '"' && b != '\\', b == ' ', b == '!':
				at++
			case b == '\\' && at+1 < len(raw) && raw[at+1] == '"':
				b, at = '"', at+2
			case b == '"':
				out.Write(batch[:filled])
				return out.String(), raw[at+1:], utf8.ValidString(out.String())
			default:
				r, size := escaped(raw[at:])
				if size == 0 {
					return "", nil, false
				}
				filled, at = filled+utf8.EncodeRune(batch[filled:], r), at+size
				continue
			}
			batch[filled] = b
			filled++
		}
		out.Write(batch[:filled])
	}
	return "", nil, false
}

// escaped reads the escape that raw opens with. Its size is 0 if there is none, or half a surrogate pair.
func escaped(raw []byte) (r rune, size int) {
	if len(raw) > 1 && raw[0] == '\\' {
		if at := strings.IndexByte(`\/bfnrt`, raw[1]); at >= 0 {
			return rune("\\/\b\f\n\r\t"[at]), 2
		}
	}
	r, ok := codeUnit(raw)
	if !ok {
		return 0, 0
	}
	if !utf16.IsSurrogate(r) {
		return r, codeUnitSize
	}
	low, _ := codeUnit(raw[codeUnitSize:]) // none is no surrogate
	if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
		return 0, 0
	}
	return r, 2 * codeUnitSize
}

const codeUnitSize = len(`\u0000`)

func codeUnit(raw []byte) (rune, bool) {
	if len(raw) < codeUnitSize || !bytes.HasPrefix(raw, []byte(`\u`)) {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(raw[2:codeUnitSize]), 16, 16)
	return rune(unit), err == nil
}
