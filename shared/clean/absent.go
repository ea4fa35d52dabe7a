package clean

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/value"
)

// Absent reports whether a text has no value at or under a path, which it follows as a contract does: through lists, and in any letter case.
// A text that is no JSON list or object is one value, and has nothing under it.
func Absent(text string, path, missing []string) bool {
	if start := strings.TrimLeft(text, " \t\r\n"); start != "" && (start[0] == '[' || start[0] == '{') {
		decoder := jsontext.NewDecoder(strings.NewReader(maskNonFinite(text)), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		if found, err := holds(decoder, path, missing); err == nil {
			return !found
		}
	}
	return len(path) > 0 || value.Missing(text, missing)
}

// holds reads the next value.
func holds(decoder *jsontext.Decoder, path, missing []string) (found bool, _ error) {
	opening, err := decoder.ReadToken()
	kind := opening.Kind()
	if err != nil || kind != '[' && kind != '{' {
		return err == nil && len(path) == 0 && kind != 'n' && !value.Missing(opening.String(), missing), err
	}
	for next := decoder.PeekKind(); next != ']' && next != '}'; next = decoder.PeekKind() {
		rest, wanted := path, true
		if kind == '{' {
			key, err := decoder.ReadToken()
			if err != nil {
				return false, err
			} else if len(path) > 0 {
				rest, wanted = path[1:], entity.SameName(key.String(), path[0])
			}
		}
		inner, err := holds(decoder, rest, missing)
		if found = found || wanted && inner; err != nil {
			return false, err
		}
	}
	_, err = decoder.ReadToken()
	return found, err
}
