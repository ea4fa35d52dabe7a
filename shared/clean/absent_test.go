package clean_test

import (
	"strings"
	"testing"

	"github.com/assaydata/assay/shared/clean"
)

func TestAbsent(t *testing.T) {
	for _, c := range []struct {
		path            string
		absent, present []string
	}{
		{"", []string{"", "N/A", "[]", "{}", "[null]", `[" ", {"a": "N/A"}]`}, []string{"a", "[x", "[0]", `{"a": [false]}`, "[NaN]"}},
		{
			"email",
			[]string{"a", "[x", `{"email": "N/A"}`, `{"email": "\t"}`, `{"email": []}`, `{"email": {}}`, `{"other": {"email": "a"}}`, `["email"]`},
			[]string{`{"Email": "a"}`, `[{}, {"email": "a"}]`, `{"email": {"work": "a"}, "other": null}`},
		},
	} {
		for want, texts := range map[bool][]string{true: c.absent, false: c.present} {
			for _, text := range texts {
				if got := clean.Absent(text, strings.Fields(c.path), []string{"N/A"}); got != want {
					t.Errorf("%q at %q: absent is %t", text, c.path, got)
				}
			}
		}
	}
}
