package token

import (
	"regexp"
	"strconv"
	"sync"

	"github.com/nyaruka/phonenumbers"
)

// validPhone wants a number in international form that its country's numbering plan allows. Without a
// country code nothing tells a phone number from any other run of digits.
func validPhone(text string) bool {
	number, ok := parsePhone(text)
	return ok && phonenumbers.IsValidNumber(number)
}

// canonicalPhone returns E.164.
func canonicalPhone(text string) string {
	number, _ := parsePhone(text)
	return phonenumbers.Format(number, phonenumbers.E164)
}

// stripPhone leaves a leading 00 alone: what it dials depends on the country that it is dialled from.
func stripPhone(text string) string { return withoutPunctuation(withoutLabel(text, "tel:"), "()./") }

func parsePhone(text string) (*phonenumbers.PhoneNumber, bool) {
	digits, ok := dialled(text)
	if !ok {
		return nil, false
	} else if number := plainPhone(digits[1:]); number != nil {
		return number, true
	}
	number, err := phonenumbers.Parse(digits, phonenumbers.UNKNOWN_REGION)
	return number, err == nil
}

// nationalPrefixes holds, by country code, what the library may strip from the start of a national number. It is nil where that is nothing.
var nationalPrefixes = sync.OnceValue(func() map[string]*regexp.Regexp {
	prefixes := map[string]*regexp.Regexp{}
	plans, _ := phonenumbers.MetadataCollection() // Without them, the library parses every number.
	for _, plan := range plans.GetMetadata() {
		if code := int(plan.GetCountryCode()); plan.GetId() == phonenumbers.GetRegionCodeForCountryCode(code) {
			if prefixes[strconv.Itoa(code)] = nil; plan.GetNationalPrefixForParsing() != "" {
				prefixes[strconv.Itoa(code)] = regexp.MustCompile("^(?:" + plan.GetNationalPrefixForParsing() + ")")
			}
		}
	}
	return prefixes
})

// plainPhone returns the number that is just a country code and a national number with nothing to strip, or else nil.
// Nearly every number is of this sort, and parsing one takes twice as long as judging it.
func plainPhone(digits string) *phonenumbers.PhoneNumber {
	const longestCode, shortest, longest = 3, 7, 15
	for length := 1; length <= longestCode && len(digits) >= shortest && len(digits) <= longest; length++ {
		national := digits[length:]
		if prefix, known := nationalPrefixes()[digits[:length]]; known && national[0] != '0' && (prefix == nil || !prefix.MatchString(national)) {
			code, _ := strconv.Atoi(digits[:length])
			number, _ := strconv.ParseUint(national, 10, 64)
			return &phonenumbers.PhoneNumber{CountryCode: new(int32(code)), NationalNumber: &number}
		}
	}
	return nil
}

// dialled returns the plus sign and digits of a tidily punctuated number. The library by itself would
// pick a number out of a sentence, and read letters as keypad digits.
func dialled(text string) (string, bool) {
	if len(text) < 2 || text[0] != '+' || !isDigit(text[1]) || !isDigit(text[len(text)-1]) {
		return "", false
	}
	digits := append(make([]byte, 0, 24), '+')
	bracketed := false
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case isDigit(c):
			digits = append(digits, c)
		case c == '(' && !bracketed && isDigit(text[i+1]), c == ')' && bracketed:
			bracketed = !bracketed
		case (c == ' ' || c == '-' || c == '.' || c == '/') && text[i-1] != c:
		default:
			return "", false
		}
	}
	return string(digits), !bracketed
}
