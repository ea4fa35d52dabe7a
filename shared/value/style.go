package value

import (
	"fmt"
	"strings"
)

// Style is how one file spells the numbers and dates of one field.
type Style struct {
	Mark  Mark
	Order Order
	// PointToo accepts a decimal point beside decimal commas, in formats whose real numbers always have one.
	PointToo bool
	// Serial reads a number as Excel's count of days where a time is needed. It is set only for a field that has no other times.
	Serial bool
}

// Hints is what is known of a file apart from the field's own values.
type Hints struct {
	// Declared is the mark that the project gives, and Sniffed the one in the file's other columns.
	Declared, Sniffed Mark
	// Semicolons is set for files that are written in countries with either mark.
	Semicolons bool
	// RealNumbers is set for formats, such as JSON, that hold numbers as well as text.
	RealNumbers bool
	// Computed is set for text that SQL has made of a file with decimal commas, and that may have either mark.
	Computed bool `json:",omitempty"`
}

// Doubt is a value that could be read in two ways, with nothing to tell which is meant.
type Doubt struct {
	Sighting
	// Why goes after the value, and names the setting that settles it.
	Why string
}

// Decision is a style, with the doubts that remain about numbers and about times.
type Decision struct {
	Style          Style
	Numbers, Times *Doubt
}

// Decide settles a file's style from its own evidence or, where that is silent, from that of the files like it.
func Decide(own, alike Evidence, hints Hints) Decision {
	d := Decision{Style: Style{PointToo: hints.RealNumbers}}
	d.Style.Mark, d.Numbers = decideMark(own, alike, hints)
	if d.Style.Mark == Comma && hints.RealNumbers && own.PointGroup.Count > 0 {
		d.Numbers = &Doubt{own.PointGroup, "stands among texts with decimal commas, so its point could separate thousands: store them all as numbers"}
	}
	d.Style.Order, d.Times = decideOrder(own, alike)
	d.Style.Serial = alike.Times == 0 && alike.MostlyNumbers()
	return d
}

func decideMark(own, alike Evidence, hints Hints) (Mark, *Doubt) {
	if hints.Declared != 0 {
		return hints.Declared, nil
	}
	for _, e := range []Evidence{own, alike} {
		if e.PointOnly > e.CommaOnly {
			return Point, nil
		} else if e.CommaOnly > e.PointOnly {
			return Comma, nil
		}
	}
	if hints.Sniffed != 0 {
		return hints.Sniffed, nil
	}
	why := `could have a decimal mark or a thousands separator: set decimal: "." or decimal: "," on the entity`
	if hints.Computed {
		why = "could have a decimal mark or a thousands separator: have the transform give a number, and not text"
	}
	mark := Point
	if hints.Semicolons {
		mark = Comma
	}
	if own.CommaGroup.Count > 0 {
		return mark, &Doubt{own.CommaGroup, why}
	}
	if own.PointGroup.Count > 0 && hints.Semicolons {
		return mark, &Doubt{own.PointGroup, why}
	}
	return mark, nil
}

func decideOrder(own, alike Evidence) (Order, *Doubt) {
	// A few dates in the other order are bad rows. More than that, and no date of the field can be trusted.
	const majority = 4
	seen := own
	if own.DayFirst.Count+own.MonthFirst.Count == 0 {
		seen = alike
	}
	days, months := seen.DayFirst, seen.MonthFirst
	order := DayFirst
	if months.Count > days.Count {
		order = MonthFirst
	}
	settled := max(days.Count, months.Count) > 0 && max(days.Count, months.Count) >= majority*min(days.Count, months.Count)
	switch {
	case own.ShortYear.Count*majority > own.Times:
		return order, &Doubt{own.ShortYear, "has a two-digit year, which could be its first or its last number: " + formatAdvice(own.ShortYear.Text, "%y")}
	case settled:
		return order, nil
	case own.DayFirst.Count > 0 && own.MonthFirst.Count > 0:
		return order, &Doubt{own.MonthFirst, fmt.Sprintf("is month-first, but %q is day-first: %s", days.Text, formatAdvice(days.Text, "%Y"))}
	case own.EitherOrder.Count > 0:
		return order, &Doubt{own.EitherOrder, "could be day-first or month-first: " + formatAdvice(own.EitherOrder.Text, "%Y")}
	}
	return order, nil
}

func formatAdvice(example, year string) string {
	return fmt.Sprintf("give the field a format, such as %q or %q", Format(example, DayFirst, year), Format(example, MonthFirst, year))
}

// Format returns the strptime format of a date that is written in numbers with its year last.
func Format(example string, order Order, year string) string {
	example = strings.ToUpper(strings.TrimSpace(example))
	parts := []string{"%d", "%m", year}
	if order == MonthFirst {
		parts[0], parts[1] = parts[1], parts[0]
	}
	format := strings.Join(parts, string(example[strings.IndexAny(example, "-/.")]))
	clock := [...]string{"", " %H:%M", " %H:%M:%S"}[min(strings.Count(example, ":"), 2)]
	if strings.HasSuffix(example, "M") {
		clock = strings.Replace(clock, "%H", "%I", 1) + " %p"
	}
	return format + clock
}

// Differs reports whether two styles read any of the values behind the evidence differently.
func (e Evidence) Differs(a, b Style) bool {
	return a.Serial != b.Serial && e.Serials > 0 ||
		a.Mark != b.Mark && e.PointOnly+e.CommaOnly+e.PointGroup.Count+e.CommaGroup.Count > 0 ||
		a.Order != b.Order && e.DayFirst.Count+e.MonthFirst.Count+e.EitherOrder.Count+e.Dotted > 0
}

// String gives the value and what is unclear about it.
func (d Doubt) String() string { return fmt.Sprintf("%q %s", d.Text, d.Why) }
