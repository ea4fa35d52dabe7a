package scenario

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/assaydata/assay/shared/store"
)

// Hold keeps a home's engine from planning any job, until release is called.
type Hold func(t *testing.T) (release func())

// Quality takes an empty home's table through a change of its contracts, and back.
func Quality(t *testing.T, home Home, hold Hold) {
	s := &measuring{t: t, home: home, hold: hold, admin: home.Admin(t)}
	s.analyst, s.viewer = s.admin.As("analyst"), s.admin.As("viewer")
	for _, chapter := range []func(){s.load, s.measure, s.preview, s.change, s.restore} {
		chapter()
	}
}

type measuring struct {
	t                      *testing.T
	home                   Home
	hold                   Hold
	admin, analyst, viewer Caller
	source, from           string
	// first is the first picture with full coverage.
	first Answer
}

const (
	members        = "id,email,name\n1,ana@example.com,Ana\n2,bo@Example.COM,Bo\n3,cy@,\n4,di@example.com,\n"
	membersQuality = "/tables/members/quality"
)

func (s *measuring) apply(validation string) {
	entity := Object{"name": "members", "source": s.source, "key": []string{"id"}, "fields": []Object{
		{"name": "email", "token": "EMAIL", "validation": validation}, {"name": "name", "required": true},
	}}
	pipeline := Object{"name": "join", "loads": []Object{{"from": Object{"source": s.from}, "into": "members", "mode": "append", "checks": []string{}}}}
	s.admin.Want(200, "POST /apply", Object{"project": Object{"entities": []Object{entity}, "pipelines": []Object{pipeline}}})
}

func (s *measuring) load() {
	s.source, s.from = s.home.Table(s.t, "members"), s.home.Put(s.t, "members.csv", members)
	s.apply("DEFAULT")
	s.admin.Want(409, "POST "+membersQuality+"/pictures", nil)
	s.analyst.Load("join", nil).Has("status", "PASSED")
	s.analyst.Want(200, "POST /tables/members/records/check", Object{"records": []Object{{"email": "bo@Example.COM", "name": "Bo"}, {"email": "cy@"}, {}}}).
		Has("items.*.qualityState", "[VALID INVALID INCOMPLETE]", "items.1.findings.*.field", "[email name]", "items.1.findings.*.kind", "[INVALID MISSING]")
	s.viewer.Get(membersQuality).Has("stale", "true", "recalculation", "<nil>", "measurement.coverage", "0", "measurement.score", "<nil>")
}

func (s *measuring) await(task Answer) Answer {
	s.t.Helper()
	return s.viewer.Ended("/quality/tasks/"+task.Text("id")).Has("status", "DONE", "progress", "1")
}

func (s *measuring) picture() Answer {
	s.t.Helper()
	return s.admin.Want(201, "POST "+membersQuality+"/pictures", nil)
}

func (s *measuring) measure() {
	s.await(s.admin.Want(202, "POST "+membersQuality+"/recalculations", nil)).Has("records", "4")
	s.first = s.picture().Has("complete", "true", "coverage", "1", "records", "4", "score", "0.5", "fields.*.score", "[0.75 0.5]")
	s.viewer.Get(membersQuality+"/findings").Has("items.*.id", "[3 4]", "items.*.qualityState", "[INVALID INCOMPLETE]", "items.1.findings", "name is missing")
	if got := string(s.viewer.Get(membersQuality + "/findings/export").Body); !strings.Contains(got, ",INVALID,email is not a valid EMAIL; name is missing,3,cy@,\n") {
		s.t.Fatalf("the export is %q", got)
	}
}

func (s *measuring) preview() {
	s.viewer.Get(membersQuality+"/dependencies?field=email").Has("items.*.name", "[join]")
	proposal := Object{"fields": []Object{{"name": "email", "token": "EMAIL", "validation": "STRICT"}, {"name": "name"}}}
	s.await(s.admin.Want(202, "POST "+membersQuality+"/impact", proposal)).
		Has("impact.changed", "2", "impact.moves.*.from", "[VALID INCOMPLETE]", "impact.moves.*.to", "[INVALID VALID]")
	s.viewer.Get(membersQuality).Has("stale", "false", "definitionId", s.first.Text("definitionId"))
}

func (s *measuring) change() {
	release := s.hold(s.t)
	s.apply("STRICT")
	stale := s.viewer.Get(membersQuality).Has("stale", "true", "picture.stale", "true", "recalculation.status", "RUNNING", "recalculation.by", "")
	s.picture().Has("complete", "false", "coverage", "0", "records", "4", "calculated", "0", "score", "<nil>", "stale", "false")
	s.viewer.Want(409, "GET "+membersQuality+"/findings", nil)
	release()
	s.viewer.Ended("/quality/tasks/"+stale.Text("recalculation.id")).Has("status", "DONE")
	s.picture().Has("complete", "true", "coverage", "1", "score", "0.25", "definition.fields.0.validation", "STRICT")
	s.viewer.Get(membersQuality+"/pictures").Has("items.*.coverage", "[1 0 1]", "items.*.stale", "[false false true]")
	s.viewer.Get(membersQuality+"/comparison?from="+s.first.Text("id")).
		Has("comparable", "false", "change", "-0.25", "fields.*.change", "[-0.25 0]", "fields.*.redefined", "[true false]")
}

func (s *measuring) restore() {
	id := s.first.Text("definitionId")
	s.admin.Want(200, "POST "+membersQuality+"/definitions/"+id+"/restore", nil).Has("definition.fields.0.validation", "DEFAULT", "differs", "true")
	s.viewer.Get(membersQuality+"/definitions").Has("items.*.number", "[3 2 1]", "items.0.definitionId", id, "items.0.changed", "[email]", "items.0.current", "true")
	s.admin.Get("/changes?kind=entity&key=members").Has("items.0.note", "restored the definition "+id, "items.0.redefined", "<nil>")
	s.viewer.Ended("/quality/tasks/"+s.viewer.Get(membersQuality).Text("recalculation.id")).Has("status", "DONE")
	s.viewer.Get(membersQuality).Has("stale", "false", "measurement.score", "0.5")
}

// Gated is a store of blobs whose writes can be held.
type Gated struct {
	store.Blobs
	gate sync.RWMutex
}

// Put implements store.Blobs.
func (g *Gated) Put(ctx context.Context, key, path string) error {
	g.gate.RLock()
	defer g.gate.RUnlock()
	return g.Blobs.Put(ctx, key, path)
}

// Hold is that of a local home whose engine has the store as its Work.
func (g *Gated) Hold(t *testing.T) (release func()) {
	g.gate.Lock()
	release = sync.OnceFunc(g.gate.Unlock)
	t.Cleanup(release)
	return release
}
