package sheet

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decode returns a file's text, with every line ending as a line feed.
func decode(data []byte, name string) (string, error) {
	decoder := encoding.UTF8Validator
	name = cmp.Or(name, declaredEncoding(data))
	if name != "" {
		named, err := htmlindex.Get(name)
		if err != nil {
			return "", fmt.Errorf("the encoding %q is not known; try --encoding windows-1252, utf-16le or shift_jis", name)
		}
		decoder = named.NewDecoder()
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(decoder), data)
	if err != nil {
		return "", fmt.Errorf("row %d is not UTF-8; save the file as CSV UTF-8, or name its encoding, such as --encoding windows-1252", bytes.Count(text, []byte("\n"))+1)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), nil
}

// declaredEncoding returns the encoding that XML or OFX names at its start, unless that is Unicode.
func declaredEncoding(data []byte) string {
	const headBytes = 512
	declaration := regexp.MustCompile(`(?s)^\s*(?:<\?xml[^>]*encoding=["']|OFXHEADER.*ENCODING:\s*USASCII\s*CHARSET:\s*)([\w-]+)`)
	found := declaration.FindSubmatch(data[:min(len(data), headBytes)])
	if found == nil {
		return ""
	}
	switch name := strings.ToLower(string(found[1])); {
	case strings.HasPrefix(name, "utf"), strings.HasPrefix(name, "none"):
		return ""
	case strings.HasPrefix(name, "125"):
		return "windows-" + name[:min(len(name), len("1252"))]
	case strings.HasPrefix(name, "8859"):
		return "iso-" + name
	default:
		return strings.Replace(name, "usascii", "ascii", 1)
	}
}
