package token

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/nyaruka/phonenumbers"
)

func TestAPlainPhoneIsWhatTheLibraryParses(t *testing.T) {
	random, plain := rand.New(rand.NewPCG(1, 2)), 0
	for range 30_000 {
		digits := strconv.Itoa(1 + random.IntN(999))
		for range random.IntN(15) {
			digits += strconv.Itoa(random.IntN(10))
		}
		got := plainPhone(digits)
		if got == nil {
			continue
		}
		plain++
		want, err := phonenumbers.Parse("+"+digits, phonenumbers.UNKNOWN_REGION)
		if err != nil || got.String() != want.String() {
			t.Fatalf("+%s is %v, and to the library %v, %v", digits, got, want, err)
		}
	}
	if plain < 5000 {
		t.Errorf("only %d numbers were plain", plain)
	}
}
