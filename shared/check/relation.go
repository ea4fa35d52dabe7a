package check

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/source"
	"github.com/assaydata/assay/shared/value"
)

// Data is an entity's table, with what is known of how its text is spelled.
type Data struct {
	Table *source.Table `json:"table"`
	// Err says why there is no table.
	Err      string             `json:"error,omitempty"`
	Readings map[string]Reading `json:"readings,omitempty"`
}

// Relation is one scan of one table, with all that the rules want worked out for each of its rows.
// Rules that read a field in the same way share the work.
type Relation struct {
	*Data
	Entity entity.Entity
	// Fields holds what the scan must give, in the order of its columns.
	Fields []source.Field
	Probes []*Probe
	// Exports holds the SQL of the columns that are kept for every row, for rules that need the whole table at once.
	Exports []string
	// KeepAll is set when there is such a rule, even if it needs them only a batch at a time.
	KeepAll bool
	// StoreAll is set when a later step needs them.
	StoreAll bool

	zone *time.Location
	// utc is set when SQL works in UTC, where plain timestamps are instants and are much quicker.
	utc   bool
	views []view
	// floor is added to the stage of a new view, and top is the last stage that has any.
	floor, top stage
	// versions counts, by field, the layers of corrections that have replaced it, and replaced holds the view of the last.
	versions map[string]int
	replaced map[string]string
	// named holds the name of each view by its key, and taken those names in lower case.
	named map[string]string
	taken map[string]bool
	// observed holds the fields whose spelling matters, and observers the view of each that tallies it.
	observed  []observation
	observers map[string]string
}

func newRelation(data *Data, e entity.Entity) *Relation {
	return &Relation{
		Data: data, Entity: e, named: map[string]string{}, taken: map[string]bool{}, observers: map[string]string{},
		versions: map[string]int{}, replaced: map[string]string{},
	}
}

// stage orders views: each may use the scan's columns and the views of earlier stages.
type stage int

const (
	parsed stage = iota
	cleaned
	judged
)

// view is a column that is worked out from others.
type view struct {
	// key says what it holds, and name is what SQL and its error messages call it.
	key, name string
	stage     stage
	sql       func(*Binding) string
}

// define adds a view, unless the relation has it, and returns its name.
func (r *Relation) define(stage stage, field source.Field, as string, sql func(*Binding) string) string {
	key := r.version(field) + "\x00" + as
	if name, ok := r.named[key]; ok {
		return name
	}
	kind, _, _ := strings.Cut(as, ":")
	name := fmt.Sprintf("%s (%s)", field.Name, kind)
	if r.taken[strings.ToLower(name)] {
		name = fmt.Sprintf("%s (%s %d)", field.Name, kind, len(r.views))
	}
	r.add(view{key, name, r.floor + stage, sql})
	return name
}

func (r *Relation) add(v view) {
	r.views, r.named[v.key], r.taken[strings.ToLower(v.name)], r.top = append(r.views, v), v.name, true, max(r.top, v.stage)
}

// step adds a view that may use all those before it, and that all later ones may use. It returns its SQL.
func (r *Relation) step(key string, sql func(*Binding) string) string {
	name := fmt.Sprint("step", len(r.views))
	r.add(view{name + ":" + key, name, r.top + 1, sql})
	r.floor = r.top + 1
	return name
}

func (r *Relation) stepSQL(sql string) string {
	return r.step(sql, func(*Binding) string { return sql })
}

// replace has all that is compiled from now on read a field from some SQL. What has been compiled keeps the values that it had.
func (r *Relation) replace(field source.Field, sql string) {
	if field.Text() {
		r.observe(field)
	}
	r.finish()
	r.replaced[field.Name] = r.stepSQL(sql)
	r.versions[field.Name]++
}

// version names a field's values as they now are, whose spelling is tallied apart from that of the earlier ones.
func (r *Relation) version(field source.Field) string {
	return versionOf(field, r.versions[field.Name])
}

func versionOf(field source.Field, n int) string {
	if n == 0 {
		return field.Name
	}
	return fmt.Sprint(field.Name, "\x00", n)
}

// derive adds a view that is plain SQL.
func (r *Relation) derive(stage stage, field source.Field, as, sql string) string {
	return r.define(stage, field, as+":"+sql, func(*Binding) string { return sql })
}

// raw returns the scan's column for a field, or what has replaced it.
func (r *Relation) raw(field source.Field) string {
	if view, ok := r.replaced[field.Name]; ok {
		return view
	}
	i := slices.Index(r.Fields, field)
	if i < 0 {
		i, r.Fields = len(r.Fields), append(r.Fields, field)
	}
	return source.Column(i)
}

// written returns the SQL for a field's text as the source has it.
func (r *Relation) written(field source.Field) string {
	switch {
	case field.Text():
		return r.raw(field)
	case field.Stored == source.Nested:
		return "to_json(" + r.raw(field) + ")::VARCHAR"
	}
	return r.raw(field) + "::VARCHAR"
}

// typeOf returns the type that a field is declared or stored with, or "" for text that could be anything.
func (r *Relation) typeOf(field source.Field) entity.Type {
	if declared := r.Entity.Field(field.Name).Type; declared != "" || field.Stored == entity.String {
		return declared
	}
	return field.Stored
}

// Binding ties a relation's views to one query.
type Binding struct {
	Calls *duck.Calls
	// Evidence collects the spelling of each observed field, by file.
	Evidence Evidence
}

// Select returns a query with the columns of a scan and all the views.
func (r *Relation) Select(b *Binding, scan string) string {
	for stage := parsed; stage <= r.top; stage++ {
		list := []string{"*"}
		for _, v := range r.views {
			if v.stage == stage {
				list = append(list, v.sql(b)+" AS "+duck.Name(v.name))
			}
		}
		if len(list) > 1 {
			scan = "SELECT " + strings.Join(list, ", ") + " FROM (" + scan + ")"
		}
	}
	return scan
}

// Observers returns the columns that a query must use for its evidence to be complete.
func (r *Relation) Observers() (columns []string) {
	for _, o := range r.observed {
		columns = append(columns, duck.Name(r.observers[o.key()]))
	}
	return columns
}

// Sampler returns a relation that only gathers the evidence that this one depends on.
func (r *Relation) Sampler(table *source.Table) *Relation {
	sampler := newRelation(&Data{Table: table, Readings: r.Readings}, r.Entity)
	sampler.zone = r.zone
	for _, o := range r.observed {
		sampler.evidence(o.field)
	}
	sampler.finish()
	return sampler
}

// finish gives an observer to each field whose spelling matters though no view reads it.
func (r *Relation) finish() {
	for _, o := range r.observed {
		if r.observers[o.key()] == "" {
			r.numbers(o.field, "seen", duck.Boolean, func(value.Number, *duck.Vector, int) bool { return false })
		}
	}
}

// Fingerprint differs between two compilations of the same rules if they read any field in different ways.
func (r *Relation) Fingerprint() string {
	var text strings.Builder
	for _, v := range r.views {
		text.WriteString(v.key + "\n")
	}
	for _, probe := range r.Probes {
		text.WriteString(probe.Verdict() + "\n")
	}
	for _, probe := range r.Probes {
		if whole := probe.check.Whole; whole != nil {
			text.WriteString(whole.Query + "\n")
		}
	}
	return text.String() + strings.Join(r.Exports, "\n")
}

// export keeps a column for every row, and returns the name under which it is kept.
func (r *Relation) export(sql string) string {
	i := slices.Index(r.Exports, sql)
	if i < 0 {
		i, r.Exports = len(r.Exports), append(r.Exports, sql)
	}
	return ExportColumn(i)
}

// ExportColumn returns the name under which the nth export is kept.
func ExportColumn(n int) string { return fmt.Sprintf("x%d", n) }
