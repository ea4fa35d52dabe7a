package value

import "strings"

// Evidence tallies how the values of a field are spelled. The evidence of parts adds up to that of the whole.
type Evidence struct {
	// Values counts those that are not missing. Numbers and Times count those that some style reads as such.
	Values  int64 `json:"values,omitempty"`
	Numbers int64 `json:"numbers,omitempty"`
	Times   int64 `json:"times,omitempty"`
	// Truths counts the words for true and false, and Lists what looks like a JSON array.
	Truths int64 `json:"truths,omitempty"`
	Lists  int64 `json:"lists,omitempty"`

	// PointOnly and CommaOnly count the numbers that only one decimal mark reads.
	PointOnly int64 `json:"pointOnly,omitempty"`
	CommaOnly int64 `json:"commaOnly,omitempty"`
	// PointGroup and CommaGroup are numbers such as 1.234 and 1,234, which each mark reads in its own way.
	PointGroup Sighting `json:"pointGroup,omitzero"`
	CommaGroup Sighting `json:"commaGroup,omitzero"`
	// WholeDigits, Decimals and Precision are the most digits before the mark, after it, and in one number.
	WholeDigits int `json:"wholeDigits,omitempty"`
	Decimals    int `json:"decimals,omitempty"`
	Precision   int `json:"precision,omitempty"`

	DayFirst    Sighting `json:"dayFirst,omitzero"`
	MonthFirst  Sighting `json:"monthFirst,omitzero"`
	EitherOrder Sighting `json:"eitherOrder,omitzero"`
	Dotted      int64    `json:"dotted,omitempty"`
	ShortYear   Sighting `json:"shortYear,omitzero"`
	// Serials counts the numbers that could be Excel dates.
	Serials int64 `json:"serials,omitempty"`
	// Nanos counts the times that were read with a part smaller than a microsecond.
	Nanos int64 `json:"nanos,omitempty"`
}

// Sighting counts the values of one sort, and keeps the first.
type Sighting struct {
	Count int64  `json:"count"`
	Text  string `json:"text"`
	// At is the position that the reader was given with the value.
	At int64 `json:"at"`
}

func (s *Sighting) see(text string, at int64) {
	if s.Count == 0 {
		s.Text, s.At = strings.Clone(text), at
	}
	s.Count++
}

func (s *Sighting) add(later Sighting) {
	if s.Count == 0 {
		s.Text, s.At = later.Text, later.At
	}
	s.Count += later.Count
}

// Add takes in the evidence of a later part.
func (e *Evidence) Add(later Evidence) {
	e.Values += later.Values
	e.Numbers += later.Numbers
	e.Times += later.Times
	e.Truths += later.Truths
	e.Lists += later.Lists
	e.PointOnly += later.PointOnly
	e.CommaOnly += later.CommaOnly
	e.PointGroup.add(later.PointGroup)
	e.CommaGroup.add(later.CommaGroup)
	e.WholeDigits = max(e.WholeDigits, later.WholeDigits)
	e.Decimals = max(e.Decimals, later.Decimals)
	e.Precision = max(e.Precision, later.Precision)
	e.DayFirst.add(later.DayFirst)
	e.MonthFirst.add(later.MonthFirst)
	e.EitherOrder.add(later.EitherOrder)
	e.Dotted += later.Dotted
	e.Serials += later.Serials
	e.Nanos += later.Nanos
	e.ShortYear.add(later.ShortYear)
}

// Deciding returns just the counts by which a style is chosen.
func (e Evidence) Deciding() Evidence {
	return Evidence{PointOnly: e.PointOnly, CommaOnly: e.CommaOnly, DayFirst: e.DayFirst, MonthFirst: e.MonthFirst}
}

// DecidedBy returns the evidence with another's Deciding counts in place of its own.
func (e Evidence) DecidedBy(other Evidence) Evidence {
	e.PointOnly, e.CommaOnly, e.DayFirst, e.MonthFirst = other.PointOnly, other.CommaOnly, other.DayFirst, other.MonthFirst
	return e
}

// MostlyNumbers reports whether at least half of the values are numbers.
func (e Evidence) MostlyNumbers() bool { return e.Numbers > 0 && e.Numbers*2 >= e.Values }

// MostlyTimes reports whether at least half of the values are times.
func (e Evidence) MostlyTimes() bool { return e.Times > 0 && e.Times*2 >= e.Values }

// Reader reads the values of one field in one style, and records what it sees. It is given no missing values.
type Reader struct {
	Style    Style
	Evidence *Evidence
}

// Number reads a number.
func (r Reader) Number(text string, at int64) (Number, bool) {
	r.Evidence.Values++
	n, ok, numeric := r.number(text, at)
	if !numeric {
		_, spelled, _ := parseTime(text, r.Style.Order)
		r.seeTime(text, spelled, at)
	}
	return n, ok
}

// Time reads a time.
func (r Reader) Time(text string, at int64) (Time, bool) {
	r.Evidence.Values++
	t, spelled, ok := parseTime(text, r.Style.Order)
	if !r.seeTime(text, spelled, at) {
		if n, isNumber, _ := r.number(text, at); isNumber && r.Style.Serial && !ok {
			return fromSerial(n)
		}
	} else if t.Nanos != 0 {
		r.Evidence.Nanos++
	}
	return t, ok
}

// number also reports whether any style would read the text as a number.
func (r Reader) number(text string, at int64) (n Number, ok, numeric bool) {
	e, mark := r.Evidence, r.Style.Mark
	n, decimals, ok := parsePlain(text, mark)
	other, otherOK := n, decimals < 0
	if !ok || decimals == 3 {
		n, ok = ParseNumber(text, mark)
		if other, otherOK = ParseNumber(text, mark.other()); !ok && !otherOK {
			return n, false, false
		}
	}
	e.Numbers++
	switch {
	case ok != otherOK && ok == (mark == Point):
		e.PointOnly++
	case ok != otherOK:
		e.CommaOnly++
	case decimals < 0 || n.Compare(other) == 0:
	case strings.Contains(text, "."):
		e.PointGroup.see(text, at)
	default:
		e.CommaGroup.see(text, at)
	}
	if !ok && r.Style.PointToo && mark == Comma {
		n, ok = other, true
	}
	if ok {
		precision := n.precision()
		e.Precision = max(e.Precision, precision)
		e.WholeDigits = max(e.WholeDigits, precision+int(n.exp))
		e.Decimals = max(e.Decimals, -int(n.exp))
		if precision+int(n.exp) == serialDigits {
			e.Serials++
		}
	}
	return n, ok, true
}

// seeTime records a spelling, and reports whether the text counts as a time.
func (r Reader) seeTime(text string, spelled spelling, at int64) bool {
	switch e := r.Evidence; spelled {
	case notATime:
		if first := text[0] | 0x20; len(text) <= len("false") && (first == 't' || first == 'f' || first == 'y' || first == 'n') {
			if _, ok := ParseBool(text); ok {
				e.Truths++
			}
		} else if text[0] == '[' && text[len(text)-1] == ']' {
			e.Lists++
		}
		return false
	case compact:
		return false
	case dayFirstOnly:
		e.DayFirst.see(text, at)
	case monthFirstOnly:
		e.MonthFirst.see(text, at)
	case eitherOrder:
		e.EitherOrder.see(text, at)
	case dotted:
		e.Dotted++
	case shortYear:
		e.ShortYear.see(text, at)
	}
	r.Evidence.Times++
	return true
}
