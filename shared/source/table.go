// Package source finds an entity's data, settles how each file is read, cuts it into batches and hands a batch to SQL.
//
// Parquet is read by DuckDB. Delimited text and JSON Lines are split in Go, which can prove that no row was lost,
// and give every value as text. All else is staged as one of those two first.
package source

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/source/postgres"
	"github.com/assaydata/assay/shared/store"
	"github.com/assaydata/assay/shared/value"
)

// Table is an entity's data at one version. It is plain data, so that steps which share no memory can pass it on.
type Table struct {
	Entity string `json:"entity"`
	// Fields holds the columns of all files. It is nil when there is no file to tell what they are.
	Fields []Field `json:"fields"`
	// Schema is the fields that a Delta table's log declares. Every file has them all: as NULL, if it does not hold them.
	Schema  []Field  `json:"schema,omitempty"`
	Layouts []Layout `json:"layouts"`
	Files   []File   `json:"files"`
	// Segments cover the files' records in order, and Batches cover the segments.
	Segments []Segment `json:"segments"`
	Batches  []Batch   `json:"batches"`
	// Numbering is, for a table that a pipeline has staged, what FirstRows gave for its source.
	Numbering []int64 `json:"numbering,omitzero"`

	// Dropped holds, by field and file, what the rows that a step has dropped had to say of how the others are spelled.
	Dropped map[string]map[int]value.Evidence `json:"dropped,omitempty"`
	// Original holds, by field and file, how the values were spelled before corrections changed some.
	Original map[string]map[int]*value.Evidence `json:"original,omitempty"`

	sampled bool
}

// Field is a column as the source holds it.
type Field struct {
	Name string `json:"name"`
	// Stored is the type that the format records. It is empty for formats that hold only text.
	Stored entity.Type `json:"stored,omitempty"`
	// SQL is the type in which a scan gives the field.
	SQL string `json:"sql"`
}

// The types that can be stored, though not declared.
const (
	// Nested is that of lists, structs and maps.
	Nested   entity.Type = "nested"
	Interval             = postgres.Interval
)

const varchar = "VARCHAR"

// Text reports whether a scan gives the field as text.
func (f Field) Text() bool { return f.SQL == varchar }

// Layout is what files have in common when one query can read them all.
type Layout struct {
	Format  string  `json:"format"`
	Columns []Field `json:"columns"`
	// Held is, for a Delta table, the columns that are in the files themselves.
	Held []Field `json:"held,omitempty"`
	// Partial is set when only the first records have been searched for columns.
	Partial bool `json:"partial,omitempty"`
	// Fetched, if it is not nil, names the only columns that were staged, in their order.
	Fetched []string `json:"fetched"`
	// Partitions names the fields that come from folders, or from a Delta table's log.
	Partitions []string    `json:"partitions,omitempty"`
	Dialect    Dialect     `json:"dialect,omitzero"`
	Hints      value.Hints `json:"hints,omitzero"`
	// Broken is set when cells may hold a spreadsheet's errors.
	Broken bool `json:"broken,omitempty"`
	// Loose is set for what was JSON before it was staged.
	Loose bool `json:"loose,omitempty"`
	// Flat is set for what was staged from a format that does not tell empty text from none.
	Flat bool `json:"flat,omitempty"`
	// Computed names the fields that a transform has set.
	Computed []string `json:"computed,omitempty"`
	// Unit is what a message calls a line of the file, if not "line".
	Unit string `json:"unit,omitempty"`
}

// stored returns the columns that a query of the files gives.
func (l Layout) stored() []Field {
	if l.Held != nil {
		return l.Held
	}
	return l.Columns
}

// File is one file, sheet or database table.
type File struct {
	// Name is what users see. It holds nothing that came from the environment.
	Name string `json:"name"`
	// A file on this machine has a Path and a Version, and one in a bucket an Object.
	Path    string        `json:"path,omitempty"`
	Version string        `json:"version,omitempty"`
	Object  *store.Object `json:"object,omitempty"`
	// Staged is the key of the blob that is read in the file's place. It is one of the Reader's Work, or else of its Kept.
	Staged    string   `json:"staged,omitempty"`
	Kept      bool     `json:"kept,omitempty"`
	Layout    int      `json:"layout"`
	Partition []string `json:"partition,omitempty"`
	// Start and End bound the records: in bytes for text, in rows for Parquet.
	Start int64 `json:"start,omitempty"`
	End   int64 `json:"end"`
	// Lines and Blank count the lines before Start, and the blank rows outside the bounds.
	Lines int64 `json:"lines,omitempty"`
	Blank int64 `json:"blank,omitempty"`
	// Titles counts the lines above the header that were taken for a title.
	Titles int64 `json:"titles,omitempty"`
	// Advice is added to the message about an absent field.
	Advice string `json:"advice,omitempty"`
}

// Segment is the records of one file that start at From or after it, and before To.
type Segment struct {
	File int   `json:"file"`
	From int64 `json:"from"`
	To   int64 `json:"to"`
	// Exact is set when a record is known to start at From.
	Exact bool `json:"exact,omitempty"`
}

// Batch is the segments from First up to End, which share a layout.
type Batch struct {
	First int `json:"first"`
	End   int `json:"end"`
	// Part holds its rows if the table is staged.
	Part Part `json:"part,omitzero"`
}

// Position joins a segment's number and a row's number within it, both from 0. Positions sort as the rows do.
func Position(segment int, row int64) int64 { return int64(segment)<<32 | row }

// SplitPosition undoes Position.
func SplitPosition(position int64) (segment int, row int64) {
	return int(position >> 32), position & (1<<32 - 1)
}

func names(fields []Field) []string {
	list := make([]string, len(fields))
	for i, field := range fields {
		list[i] = field.Name
	}
	return list
}

// FieldNames lists the table's fields.
func (t *Table) FieldNames() []string { return names(t.Fields) }

// AbsentError says that a field is not in the source, or not in one of its files.
type AbsentError struct{ message string }

func (e *AbsentError) Error() string { return e.message }

// Lookup returns a field that at least one file has.
func (t *Table) Lookup(name string) (Field, bool) {
	if i := entity.IndexName(t.FieldNames(), name); i >= 0 {
		return t.Fields[i], true
	}
	return Field{Name: name, SQL: varchar}, t.Fields == nil
}

// Find returns a field that every file has, or an *AbsentError.
func (t *Table) Find(name string) (Field, error) {
	field, found := t.Lookup(name)
	if t.Schema != nil && !found {
		return field, &AbsentError{fmt.Sprintf("%s has no field %q: its fields are %s", t.Entity, name, abridge(t.FieldNames()))}
	}
	for i, layout := range t.Layouts {
		has := append(names(layout.Columns), layout.Partitions...)
		first := slices.IndexFunc(t.Files, func(file File) bool { return file.Layout == i })
		if first >= 0 && entity.IndexName(has, field.Name) < 0 {
			file := t.Files[first]
			return field, &AbsentError{fmt.Sprintf("%s has no field %q: its fields are %s%s", file.Name, name, abridge(has), file.Advice)}
		}
	}
	return field, nil
}

func abridge(list []string) string {
	const most = 40
	if len(list) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(list[:most], ", "), len(list)-most)
	}
	return strings.Join(list, ", ")
}

// Broken reports whether cells may hold a spreadsheet's errors.
func (t *Table) Broken() bool {
	return slices.ContainsFunc(t.Layouts, func(layout Layout) bool { return layout.Broken })
}

// setLayouts gives each file its layout, and works out the fields from them.
func (t *Table) setLayouts(layouts []Layout) {
	t.Layouts, t.Fields = nil, nil
	for i, layout := range layouts {
		known := slices.IndexFunc(t.Layouts, func(other Layout) bool { return reflect.DeepEqual(layout, other) })
		if known < 0 {
			known, t.Layouts = len(t.Layouts), append(t.Layouts, layout)
			t.addFields(layout)
		}
		t.Files[i].Layout = known
	}
}

func (t *Table) addFields(layout Layout) {
	columns := slices.Clone(layout.Columns)
	for _, name := range layout.Partitions {
		// The folder's value stands in place of a column's, since it is what decides whether the file is read.
		if i := entity.IndexName(names(columns), name); i < 0 {
			columns = append(columns, Field{Name: name, SQL: varchar})
		} else {
			columns[i] = Field{Name: name, SQL: varchar}
		}
	}
	earlier := t.FieldNames()
	if t.Fields == nil {
		t.Fields = []Field{}
	}
	for _, column := range columns {
		if i := entity.IndexName(earlier, column.Name); i < 0 {
			t.Fields = append(t.Fields, column)
		} else {
			t.Fields[i] = reconcile(t.Fields[i], column)
		}
	}
}

// reconcile gives a field that files store in different types as text, from which every value can be read exactly.
func reconcile(a, b Field) Field {
	if a.SQL != b.SQL {
		a.SQL = varchar
	}
	switch {
	case a.Stored == b.Stored:
	case a.Stored.Numeric() && b.Stored.Numeric():
		a.Stored = entity.Number
	case a.Stored.Temporal() && b.Stored.Temporal():
		a.Stored = entity.Timestamp
	default:
		a.Stored = ""
	}
	return a
}

// Hints returns what is known, without its values, of how a file spells a field's numbers.
func (t *Table) Hints(file int, field Field) value.Hints {
	if len(t.Files) == 0 { // A Delta table has fields even so.
		return value.Hints{}
	}
	layout := t.Layouts[t.Files[file].Layout]
	if i := entity.IndexName(names(layout.Columns), field.Name); i >= 0 && layout.Columns[i].Stored.Numeric() {
		return value.Hints{Declared: value.Point}
	} else if h := layout.Hints; slices.Contains(layout.Computed, field.Name) && (h.Declared == value.Comma || h.Declared == 0 && (h.Sniffed == value.Comma || h.Semicolons)) {
		return value.Hints{Semicolons: true, Computed: true}
	}
	return layout.Hints
}

// StoredTypes lists the types that the files record for a field.
func (t *Table) StoredTypes(name string) (types []entity.Type) {
	for _, layout := range t.Layouts {
		i := entity.IndexName(names(layout.Columns), name)
		if i >= 0 && layout.Columns[i].Stored != "" && !slices.Contains(types, layout.Columns[i].Stored) {
			types = append(types, layout.Columns[i].Stored)
		}
	}
	return types
}
