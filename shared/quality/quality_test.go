package quality_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/quality"
	"github.com/assaydata/assay/shared/run"
)

var threeFiles = map[string]string{
	"a.csv": "ana@example.com,Ana\n",
	"b.csv": "bo@Example.COM,Bo\ncy@,Cy\ndi@example.com,\n",
	"c.csv": "ed@example.com,Ed\n,Flo\ngil@,\nhal@example.com,Hal\n",
}

func TestARecalculationResumesAfterAKillWithoutRedoingItsWork(t *testing.T) {
	r := newRig(t, threeFiles)
	r.fatal = "c.csv"
	killed := r.recalculate()
	same(t, []any{quality.Failed, 2, int64(4), true}, []any{killed.Status, killed.FilesRead, killed.Records, killed.Progress < 1})
	running, err := r.Engine.Runs.Running(t.Context())
	must(t, err)
	same(t, []any{0, true}, []any{len(running), r.due()})
	half := r.picture()
	same(t, []any{false, 0.5, int64(8), quality.States{Valid: 2, Incomplete: 1, Invalid: 1}}, []any{half.Complete, *half.Coverage, *half.Records, half.States})

	r.fatal = ""
	resumed := r.recalculate()
	same(t, []any{quality.Done, 2, []string{"c.csv"}, false}, []any{resumed.Status, resumed.FilesKept, r.read, r.due()})
	whole := r.picture()
	same(t, []any{true, 1.0, quality.States{Valid: 5, Incomplete: 1, Invalid: 2}}, []any{whole.Complete, *whole.Coverage, whole.States})
	same(t, []run.FieldGrades{{Valid: 5, Empty: 1, Invalid: 2}, {Valid: 6, Missing: 2}}, []run.FieldGrades{whole.Fields[0].FieldGrades, whole.Fields[1].FieldGrades})
	_, findings, err := r.Findings(t.Context(), r.table)
	must(t, err)
	same(t, 3, findings.Rows)
}

func TestOnlyPresentFilesUnderThePresentDefinitionAreCovered(t *testing.T) {
	for name, c := range map[string]struct {
		change              func(r *rig)
		calculated, records int64
		read                []string
	}{
		"a new file":     {func(r *rig) { r.put("d.csv", "ida@example.com,Ida\njo@,Jo\n") }, 8, 10, []string{"d.csv"}},
		"a changed file": {func(r *rig) { r.put("b.csv", "bo@example.com,Bo\n") }, 5, 6, []string{"b.csv"}},
		"a removed file": {func(r *rig) { must(r.t, os.Remove(filepath.Join(r.table.Dir, "c.csv"))) }, 4, 4, nil},
		"a description":  {func(r *rig) { r.table.Fields[0].Description = "Theirs" }, 8, 8, nil},
		"a contract":     {func(r *rig) { r.table.Fields[0].Validation = entity.Strict }, 0, 8, []string{"a.csv", "b.csv", "c.csv"}},
		"a missing word": {func(r *rig) { r.table.Missing = []string{"Ana"} }, 0, 8, []string{"a.csv", "b.csv", "c.csv"}},
		"the dialect":    {func(r *rig) { r.table.Dialect.SkipFooter = 1 }, 0, 5, []string{"a.csv", "b.csv", "c.csv"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, threeFiles)
			r.recalculate()
			c.change(r)
			p := r.picture()
			same(t, []any{c.calculated, c.records, c.read == nil, c.read != nil}, []any{p.Calculated, *p.Records, p.Complete, r.due()})
			same(t, float64(c.calculated)/float64(c.records), *p.Coverage)
			if _, _, err := r.Findings(t.Context(), r.table); (err == nil) != p.Complete {
				t.Errorf("the findings give the error %v", err)
			}
			same(t, quality.Done, r.recalculate().Status)
			same(t, []any{c.read, c.records}, []any{r.read, r.picture().Calculated})
		})
	}
}

func TestAFileThatCannotBeJudgedIsNeverCoveredAndIsTriedAgainAfterARest(t *testing.T) {
	r := newRig(t, threeFiles)
	must(t, os.WriteFile(filepath.Join(r.table.Dir, "d.csv"), []byte("mail,name\nida@,Ida\n"), 0o600))
	failed := r.recalculate()
	if failed.Status != quality.Failed || !strings.Contains(failed.Message, `d.csv has no field "email"`) {
		t.Fatalf("it has ended as %s: %s", failed.Status, failed.Message)
	}
	same(t, false, r.due())
	r.ahead = time.Hour
	same(t, true, r.due())
	same(t, 8.0/9, *r.picture().Coverage)
}

func TestAChangeAbortsTheRecalculationUnderWay(t *testing.T) {
	r := newRig(t, threeFiles)
	first := r.open(nil)
	same(t, first, r.open(nil))
	r.table.Fields = r.table.Fields[:1]
	second := r.open(nil)
	same(t, []any{quality.Aborted, []string(nil)}, []any{r.drive(first).Status, r.read})
	same(t, quality.Done, r.drive(second).Status)
}

func TestARecalculationIsDueAgainWhenTheChangeThatAbortedItIsUndone(t *testing.T) {
	r := newRig(t, threeFiles)
	r.open(nil)
	fields := r.table.Fields
	r.table.Fields = nil
	same(t, false, r.due())
	r.table.Fields = fields
	same(t, true, r.due())
	_, err := r.Abort(t.Context(), r.open(nil), "not now")
	must(t, err)
	same(t, false, r.due())
}

func TestAPreviewCountsWhatTheChangeThenDoes(t *testing.T) {
	r := newRig(t, threeFiles)
	proposed := r.table.Amended([]entity.Field{{Name: "EMAIL", Contract: entity.Contract{Token: "EMAIL", Validation: entity.Strict, Required: true}}, {Name: "name"}})
	impact := r.drive(r.open(&proposed)).Impact
	same(t, []quality.Move{
		{From: check.Valid, To: check.Incomplete, Records: 1}, {From: check.Valid, To: check.Invalid, Records: 1}, {From: check.Incomplete, To: check.Valid, Records: 1},
	}, impact.Moves)
	same(t, 0, r.picture().Calculated)
	r.table.Entity = proposed
	r.recalculate()
	after := r.picture()
	same(t, []any{after.Definition, after.Fields[0], quality.States{Valid: 4, Incomplete: 1, Invalid: 3}}, []any{impact.Definition, *impact.Fields[0].To, after.States})
}

func TestNoMoreTasksStartThanTheLimit(t *testing.T) {
	r := newRig(t, threeFiles)
	for range quality.MaxTasks {
		r.open(&r.table.Entity)
	}
	_, _, err := r.Open(t.Context(), quality.Request{Table: r.table}, func(id string) string { return id })
	same(t, []any{true, false}, []any{strings.Contains(fmt.Sprint(err), "which is the limit"), r.due()})
}
