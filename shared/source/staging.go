package source

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/store"
)

// A pipeline's step stages a table: it writes each batch as one Parquet file, with the column pos and then the fields under
// the names that Column makes. The files, segments and positions stay those of the source. So a row is still shown by its
// file and its number there, and text is still read in the style of its file, however many steps lie between.

// Staged reports whether the table's rows are in the parts that its batches name.
func (t *Table) Staged() bool { return t.Numbering != nil }

// Part is the file of one staged batch.
type Part struct {
	Key  string `json:"key"`
	Rows int64  `json:"rows"`
	Size int64  `json:"size"`
}

// Restaged returns the table that a step has made of this one, given a part for each batch and its reports.
// The fields in fresh are in every file. Each of the others is absent where it was.
func (t *Table) Restaged(fields []Field, fresh []string, parts []Part, reports []Report) *Table {
	staged := &Table{
		Entity: t.Entity, Fields: fields, Files: t.Files, Segments: t.Segments, Batches: slices.Clone(t.Batches),
		Numbering: append([]int64{}, t.FirstRows(reports)...), Dropped: maps.Clone(t.Dropped), Original: maps.Clone(t.Original),
	}
	for _, name := range fresh {
		delete(staged.Original, name)
	}
	for i := range staged.Batches {
		staged.Batches[i].Part = parts[i]
	}
	for _, old := range t.Layouts {
		layout := Layout{Format: parquet, Hints: old.Hints, Broken: old.Broken, Loose: old.loose(), Flat: old.flat(), Computed: old.Computed}
		for _, field := range fields {
			// A file's own type for a field says how its numbers are spelled.
			if i := entity.IndexName(names(old.Columns), field.Name); slices.Contains(fresh, field.Name) || entity.IndexName(old.Partitions, field.Name) >= 0 {
				layout.Columns = append(layout.Columns, field)
			} else if i >= 0 {
				layout.Columns = append(layout.Columns, old.Columns[i])
			}
		}
		staged.Layouts = append(staged.Layouts, layout)
	}
	return staged
}

// Compute records that SQL has set some fields of a staged table, so that their text need not be spelled as their files' is.
func (t *Table) Compute(fields []string) {
	for i := range t.Layouts {
		t.Layouts[i].Computed = slices.Concat(t.Layouts[i].Computed, fields)
	}
	for _, name := range fields {
		delete(t.Dropped, name)
	}
}

func (l Layout) loose() bool { return l.Loose || l.Format == jsonLines }
func (l Layout) flat() bool  { return l.Flat || l.Format != parquet }

// Loose reports whether any records name their own fields, so that text may be a list or an object.
func (t *Table) Loose() bool { return slices.ContainsFunc(t.Layouts, Layout.loose) }

// Flat reports whether any file cannot tell empty text from no value.
func (t *Table) Flat() bool { return slices.ContainsFunc(t.Layouts, Layout.flat) }

// Lacking names a file whose columns are fixed and do not include a field, or returns "". JSON may leave out what has no value.
func (t *Table) Lacking(name string) string {
	for _, file := range t.Files {
		if l := t.Layouts[file.Layout]; t.Schema == nil && !l.loose() && entity.IndexName(append(names(l.Columns), l.Partitions...), name) < 0 {
			return file.Name
		}
	}
	return ""
}

// StoredField returns the field for a column of a type in SQL.
func StoredField(name, sql string) Field { return parquetField(name, sql) }

// KeptFile returns the listing's entry for a blob of the Reader's Kept, whose key ends as a file of its format would.
func KeptFile(name, key string, size int64) File {
	return File{Name: name, Staged: key, Kept: true, End: size}
}

// Listed returns a table that has yet to be opened, of some files.
func Listed(entityName string, files []File) *Table {
	t, layouts := &Table{Entity: entityName, Files: slices.Clone(files)}, make([]Layout, len(files))
	for i := range t.Files {
		layouts[i].Format = listing
		layouts[i].Partitions, t.Files[i].Partition = partitions(t.Files[i].Name)
	}
	t.setLayouts(layouts)
	t.cutListing()
	return t
}

// Only returns a table that has yet to be opened with just the files at some places.
func (t *Table) Only(places []int) *Table {
	some := *t
	some.Files, some.Segments, some.Batches = nil, nil, nil
	for _, place := range places {
		some.Files = append(some.Files, t.Files[place])
	}
	some.cutListing()
	return &some
}

// blobs returns the store that has a file's staged copy.
func (r *Reader) blobs(file File) store.Blobs {
	if file.Kept {
		return r.Kept
	}
	return r.Work
}

// scanStaged prepares to read a staged batch.
func (r *Reader) scanStaged(ctx context.Context, s *Scan, fields []Field) {
	list := []string{"pos"}
	for i, field := range fields {
		sql := "NULL"
		if place := entity.IndexName(s.table.FieldNames(), field.Name); place >= 0 {
			sql = Column(place)
		}
		list = append(list, sql+"::"+field.SQL+" AS "+Column(i))
	}
	s.Reports = make([]Report, s.batch.End-s.batch.First)
	s.Reports[0].Rows = s.batch.Part.Rows
	var path string
	if path, s.remove, s.err = r.fetchKept(ctx, s.batch.Part.Key); s.err != nil {
		s.SQL = NoRows(fields)
		return
	}
	s.SQL = "SELECT " + strings.Join(list, ", ") + " FROM " + duck.ReadParquet(path)
	if s.table.sampled {
		s.SQL += fmt.Sprint(" LIMIT ", s.batch.Part.Rows)
	}
}

// Locator returns what finds the position in a staged table of the row with a number in a file, as details show them.
func (t *Table) Locator() func(file string, row int64) (int64, bool) {
	spans := map[string][2]int{}
	for i, segment := range t.Segments {
		span, known := spans[t.Files[segment.File].Name]
		if !known {
			span[0] = i
		}
		spans[t.Files[segment.File].Name] = [2]int{span[0], i + 1}
	}
	return func(file string, row int64) (int64, bool) {
		span := spans[file]
		after, _ := slices.BinarySearch(t.Numbering[span[0]:span[1]], row+1)
		if after == 0 {
			return 0, false
		}
		segment := span[0] + after - 1
		return Position(segment, row-t.Numbering[segment]), true
	}
}
