package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/source"
	"github.com/assaydata/assay/shared/value"
)

// Reading is how the text of one field is read. It is first guessed from a sample, and then held against every value.
type Reading struct {
	Evidence value.Evidence `json:"evidence"`
	// Styles holds the style of each file for which Evidence would suggest another.
	Styles map[int]value.Style `json:"styles,omitempty"`
	// These are set if a value could be read as more than one number, or time.
	NumberDoubt string `json:"numberDoubt,omitempty"`
	TimeDoubt   string `json:"timeDoubt,omitempty"`
}

// Evidence holds how values are spelled, by field and then by file.
type Evidence map[string]map[int]*value.Evidence

func (e Evidence) of(field string, file int) *value.Evidence {
	if e[field] == nil {
		e[field] = map[int]*value.Evidence{}
	}
	if e[field][file] == nil {
		e[field][file] = &value.Evidence{}
	}
	return e[field][file]
}

// Add takes in the evidence of a later batch.
func (e Evidence) Add(later Evidence) {
	for field, files := range later {
		for file, seen := range files {
			e.of(field, file).Add(*seen)
		}
	}
}

// observation is a field whose spelling is tallied, after so many layers of corrections have replaced it.
type observation struct {
	field   source.Field
	version int
}

func (o observation) key() string { return versionOf(o.field, o.version) }

// reading returns that of some values. Until corrected ones have been seen, the guess is that they are like the originals.
func (r *Relation) reading(o observation) Reading {
	if reading, ok := r.Readings[o.key()]; ok {
		return reading
	}
	return r.Readings[o.field.Name]
}

// observe returns how a field's values are read, and sees to it that the scan checks it.
func (r *Relation) observe(field source.Field) observation {
	o := observation{field, r.versions[field.Name]}
	if !slices.Contains(r.observed, o) {
		r.observed = append(r.observed, o)
	}
	return o
}

// evidence returns what is known of a field's values.
func (r *Relation) evidence(field source.Field) value.Evidence {
	return r.reading(r.observe(field)).Evidence
}

func (r *Relation) style(reading Reading, field source.Field, file int) value.Style {
	if style, ok := reading.Styles[file]; ok {
		return style
	}
	return value.Decide(value.Evidence{}, reading.Evidence, r.Table.Hints(file, field)).Style
}

// styles returns those of a field's files.
func (r *Relation) styles(field source.Field) (styles []value.Style) {
	reading := r.reading(r.observe(field))
	for file := range r.Table.Files {
		if style := r.style(reading, field, file); !slices.Contains(styles, style) {
			styles = append(styles, style)
		}
	}
	return styles
}

// Use is a field that is read as a number or as a time.
type Use struct {
	Relation *Relation
	Field    string
	Time     bool
	version  int
}

// Settle decides from evidence how each field should be read. It reports whether any value was read otherwise,
// and which uses of a field remain in doubt.
func (r *Relation) Settle(evidence Evidence) (readings map[string]Reading, misread bool, doubts map[Use]*value.Doubt) {
	readings, doubts = map[string]Reading{}, map[Use]*value.Doubt{}
	maps.Copy(readings, r.Readings)
	for _, o := range r.observed {
		if o.version == 0 {
			for file, dropped := range r.Table.Dropped[o.field.Name] {
				evidence.of(o.key(), file).Add(dropped)
			}
		}
	}
	for _, o := range r.observed {
		// A corrected value has no say in how the others are read.
		original := evidence[o.field.Name]
		if kept, corrected := r.Table.Original[o.field.Name]; corrected {
			original = kept
		}
		reading, differs, found := r.settle(o, evidence[o.key()], original)
		for isTime, doubt := range found {
			doubts[Use{r, o.field.Name, isTime, o.version}] = doubt
		}
		readings[o.key()], misread = reading, misread || differs
	}
	return readings, misread, doubts
}

// settle is Settle for one field's values, by file, whose styles the original ones decide. Its doubts are by whether they are of times.
func (r *Relation) settle(o observation, own, original map[int]*value.Evidence) (reading Reading, misread bool, doubts map[bool]*value.Doubt) {
	reading.Styles, doubts = map[int]value.Style{}, map[bool]*value.Doubt{}
	files, alike := slices.Sorted(maps.Keys(own)), map[[2]bool]value.Evidence{}
	for _, file := range files {
		reading.Evidence.Add(*own[file])
	}
	for _, file := range slices.Sorted(maps.Keys(original)) {
		sort := sortOfFile(r.Table.Hints(file, o.field))
		sum := alike[sort]
		sum.Add(*original[file])
		alike[sort] = sum
	}
	for _, file := range slices.Backward(files) { // Backward, so that the first file's doubt is the one that stays.
		seen, hints := *own[file], r.Table.Hints(file, o.field)
		decision := value.Decide(seen.DecidedBy(*cmp.Or(original[file], &value.Evidence{})), alike[sortOfFile(hints)], hints)
		misread = misread || seen.Differs(decision.Style, r.style(r.reading(o), o.field, file))
		if decision.Style != r.style(reading, o.field, file) {
			reading.Styles[file] = decision.Style
		}
		if decision.Numbers != nil {
			doubts[false], reading.NumberDoubt = decision.Numbers, decision.Numbers.String()
		}
		if decision.Times != nil {
			doubts[true], reading.TimeDoubt = decision.Times, decision.Times.String()
		}
	}
	return reading, misread, doubts
}

// doubt says why the field cannot surely be read so, as far as is known.
func (u Use) doubt() error {
	reading := u.Relation.reading(observation{source.Field{Name: u.Field}, u.version})
	if why := map[bool]string{false: reading.NumberDoubt, true: reading.TimeDoubt}[u.Time]; why != "" {
		return fmt.Errorf("%s %s", u.Field, why)
	}
	return nil
}

// sortOfFile groups the files that are likely to come from one program.
func sortOfFile(hints value.Hints) [2]bool { return [2]bool{hints.Semicolons, hints.RealNumbers} }

// readRun reads the rows from `from` to the end of positions, which are all of one file.
type readRun func(reader value.Reader, texts *duck.Vector, positions []int64, from int, out *duck.Vector)

// parse adds a view that Go works out from a field's text. The first such view of a field also tallies its evidence.
func (r *Relation) parse(field source.Field, as string, result duck.Type, read func() readRun) string {
	o, text := r.observe(field), r.written(field)
	var name string
	name = r.define(parsed, field, as, func(b *Binding) string {
		evidence, run := b.Evidence, read()
		if r.observers[o.key()] != name {
			evidence = Evidence{}
		}
		segment, reader := -1, value.Reader{}
		return b.Calls.Call(result, func(args []duck.Vector, out *duck.Vector) {
			positions := duck.Values[int64](args[0])
			for from := 0; from < len(positions); {
				if next, _ := source.SplitPosition(positions[from]); next != segment {
					file := r.Table.Segments[next].File
					segment, reader = next, value.Reader{Style: r.style(r.reading(o), field, file), Evidence: evidence.of(o.key(), file)}
				}
				count, _ := slices.BinarySearch(positions[from:], source.Position(segment+1, 0))
				run(reader, &args[1], positions[:from+count], from, out)
				from += count
			}
		}, "pos", text)
	})
	if r.observers[o.key()] == "" {
		r.observers[o.key()] = name
	}
	return name
}

// numbers adds a view of what set makes of each number. It is NULL for any other value, and where set returns false.
func (r *Relation) numbers(field source.Field, as string, result duck.Type, set func(n value.Number, out *duck.Vector, i int) bool) string {
	words := r.Entity.Missing
	return r.parse(field, as, result, func() readRun {
		return func(reader value.Reader, texts *duck.Vector, positions []int64, from int, out *duck.Vector) {
			for i := from; i < len(positions); i++ {
				if text := texts.Text(i); value.Missing(text, words) {
					out.SetNull(i)
				} else if n, ok := reader.Number(text, positions[i]); !ok || !set(n, out, i) {
					out.SetNull(i)
				}
			}
		}
	})
}

// times is numbers for times. Each query has a zone of its own to pass to set.
func (r *Relation) times(field source.Field, as string, result duck.Type, set func(t value.Time, zone *value.Zone, out *duck.Vector, i int) bool) string {
	words := r.Entity.Missing
	return r.parse(field, as, result, func() readRun {
		zone := &value.Zone{Location: r.zone}
		return func(reader value.Reader, texts *duck.Vector, positions []int64, from int, out *duck.Vector) {
			for i := from; i < len(positions); i++ {
				if text := texts.Text(i); value.Missing(text, words) {
					out.SetNull(i)
				} else if t, ok := reader.Time(text, positions[i]); !ok || !set(t, zone, out, i) {
					out.SetNull(i)
				}
			}
		}
	})
}

// Describe says how the field was read, for a run's log.
func (u Use) Describe() string {
	r, how := u.Relation, "as numbers"
	seen := r.Readings[u.Field].Evidence
	style := value.Decide(seen, seen, value.Hints{}).Style
	switch {
	case u.Time && seen.DayFirst.Count+seen.MonthFirst.Count+seen.Dotted > 0:
		how = fmt.Sprintf("as times, %s, in %s", map[value.Order]string{value.DayFirst: "day-first", value.MonthFirst: "month-first"}[style.Order], r.zone)
	case u.Time && style.Serial && seen.Serials > 0:
		how = fmt.Sprintf("as Excel's count of days, in %s", r.zone)
	case u.Time:
		how = fmt.Sprintf("as times, in %s", r.zone)
	case seen.CommaOnly > seen.PointOnly:
		how += ", with decimal commas"
	}
	return fmt.Sprintf("%s.%s: read %s", r.Entity.Name, u.Field, how)
}
