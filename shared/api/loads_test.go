package api_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/assaydata/assay/shared/scenario"
	"github.com/assaydata/assay/shared/service"
	"github.com/assaydata/assay/shared/store"
)

const people = `
entities:
  people: {source: "delta:warehouse/people", key: [id], fields: {id: {type: integer}, email: {token: EMAIL, error: REFUSE}}}
  orders: {source: orders.csv}
channels:
  team: {email: [team@example.com]}
  ops: {email: [ops@example.com]}
` + positive + `
  - {id: named, name: Named, entity: people, kind: not_null, fields: [name], schedule: {cron: "@daily", start: 2190-01-01T00:00:00Z}}
pipelines:
  NAME:
    notify: [ops]
    loads:
      - from: people.csv
        into: people
        mode: merge
        maxRefused: 50%
        steps: [{transform: {name: upper(name)}}, {clean: {}}, {validate: {stage: names, rules: [Named]}}]
`

func (s *shop) withPipeline(name string) *shop {
	s.Put(s.t, "people.csv", "id,name,email\n1,Ana,ana@example.com\n2,Bo,bo@\n")
	s.apply(200, strings.Replace(people, "NAME", name, 1))
	return s
}

func TestWhatAPipelineNeedsCannotBeTakenAway(t *testing.T) {
	s := newShop(t).withPipeline("sync")
	s.Want(201, "POST /rules", object{"id": "own", "entity": "people", "kind": "unique"})
	s.Want(201, "POST /entities", object{"name": "copy", "source": "delta:warehouse/copy"})
	s.Want(201, "POST /runtimes", object{"name": "ml", "interpreter": "/opt/ml/bin/python"})
	script := object{"language": "python", "text": "def transform(r): return r", "runtime": "ml"}
	s.Want(201, "POST /pipelines", object{"name": "more", "loads": []object{
		{"from": object{"source": "people.csv"}, "into": "people", "mode": "append", "steps": []object{{"validate": object{"rules": []string{"own"}}}}},
		{"from": object{"source": "people.csv"}, "into": "copy", "mode": "append", "steps": []object{{"script": script}}},
	}})
	for _, refused := range []scenario.Answer{
		s.Want(409, "DELETE /rules/own", nil), s.Want(409, "DELETE /entities/copy", nil), s.Want(409, "DELETE /runtimes/ml", nil),
		s.Want(409, "DELETE /channels/ops", nil),
		s.edit(422, "/entities/copy", object{"source": "copy.csv"}), s.edit(422, "/rules/own", object{"entity": "orders", "fields": []string{"id"}}),
	} {
		if !strings.Contains(refused.Text("detail"), "the pipeline ") {
			t.Errorf("the refusal must name the pipeline: %s", refused.Body)
		}
	}
	s.apply(200, strings.NewReplacer("NAME", "sync", "notify: [ops]", "notify: [nobody]").Replace(people)).Has("warnings.#", "1")
	s.Get("/outbox").Has("unknown", "[nobody]")
}

func TestAPipelinesSecretsAreNeverReadBack(t *testing.T) {
	s := newShop(t).withPipeline("sync")
	headers := object{"X-Key": "hunter2", "Authorization": "Bearer ${KEY}", "Accept": "application/json"}
	definition := object{"name": "web", "loads": []object{{
		"from": object{"source": "https://127.0.0.1/people", "paging": object{"headers": headers}}, "into": "people", "mode": "merge",
		"destinations": []object{{"postgres": "postgres://me:hunter2@127.0.0.1/db", "table": "people"}},
	}}}
	const at = "definition.loads.0.from.paging.headers."
	made := s.Want(201, "POST /pipelines", definition).Has(at+"X-Key", "(hidden)", at+"Authorization", "Bearer ${KEY}", at+"Accept", "application/json")
	edited := s.edit(200, "/pipelines/web", object{"description": "d"})
	for _, answer := range []scenario.Answer{made, edited, s.Get("/pipelines"), s.Get("/changes")} {
		if strings.Contains(string(answer.Body), "hunter2") {
			t.Errorf("a secret is in %s", answer.Body)
		}
	}
	s.Get("/changes?kind=pipeline&key=web").Has("items.0.fields", "[description]")

	moved := edited.At("definition.loads.0").(object)
	moved["from"].(object)["source"] = "https://127.0.0.1/elsewhere"
	s.edit(422, "/pipelines/web", object{"loads": []object{moved}}).Has("errors.0.field", "loads[0].from.paging.headers.X-Key")

	s.NoSecrets, definition["name"] = true, "other"
	s.Want(422, "POST /pipelines", definition).Has("errors.*.field", "[loads[0].destinations[0].postgres loads[0].from.paging.headers.X-Key]")
}

func TestOnlyAnAdminSkipsACheckAndThatIsLogged(t *testing.T) {
	s := newShop(t).withPipeline("sync")
	s.Put(t, "people.csv", "id,name,email\n1,,ana@example.com\n")
	analyst, skip := s.As("analyst"), object{"skip": []string{"Named"}, "reason": "names come later", "key": "k"}
	analyst.Load("sync", nil).Has("status", "FAILED_CRITICAL", "committed", "false")
	analyst.Want(403, "POST /pipelines/sync/loads", skip).Has("errors.0.field", "skip")
	id := s.Load("sync", skip).Has("status", "PASSED", "committed", "true").Text("id")
	s.Load("sync", skip).Has("id", id)
	s.Want(409, "POST /pipelines/sync/loads", object{"key": "k"}).Has("errors.0.field", "key")
	s.Get("/changes?kind=pipeline&key=sync").Has("items.*.action", "[skipped created]", "items.0.fields", "[Named]", "items.0.note", id+": names come later")

	s.edit(200, "/pipelines/sync", object{"disabled": true})
	s.Want(409, "POST /pipelines/sync/loads", nil)
	analyst.Load("sync", object{"dryRun": true}).Has("committed", "false")
	s.Get("/loads?limit=2&cursor="+s.Get("/loads?limit=2").Text("next")).Has("items.#", "1", "items.0.tables.0.checks.#", "0")
}

func TestRulesWaitForTheFirstLoadButNotForALostTable(t *testing.T) {
	s := newShop(t).withPipeline("sync")
	s.Want(202, "POST /runs", nil).Has("runs.*.rule", "[Positive]", "notes.#", "1")
	s.Want(409, "POST /runs", object{"entities": []string{"people"}})
	s.Tick(t, time.Date(2190, 1, 2, 0, 0, 0, 0, time.UTC))
	s.Get("/runs?rule=named").Has("items.#", "0")
	s.Run("named", nil).Has("status", "ERROR")

	s.Load("sync", nil).Has("committed", "true")
	s.Finished(s.Want(202, "POST /runs", object{"entities": []string{"people"}}).Text("runs.0.id")).Has("status", "PASSED")
	if err := os.RemoveAll(filepath.Join(s.Dir, "warehouse")); err != nil {
		t.Fatal(err)
	}
	s.Load("sync", object{"dryRun": true})
	s.Finished(s.Want(202, "POST /runs", object{"entities": []string{"people"}}).Text("runs.0.id")).Has("status", "ERROR")
}

func TestATestKeepsDigitsAndLeavesNothing(t *testing.T) {
	s := newShop(t).withPipeline("sync")
	s.Want(200, "POST /pipelines/sync/test", `{"records": [{"id": 9007199254740993, "name": "Ana"}, {"id": 2}]}`).
		Has("items.0.input.id", "9007199254740993", "items.0.output.id", "9007199254740993", "items.0.output.name", "ANA", "items.1.failures.#", "1")
	s.Get("/runs").Has("items.#", "0")
	s.Get("/loads").Has("items.#", "0")
	if left, _ := filepath.Glob(filepath.Join(s.Folder.Engine.Temp, "scratch-*")); len(left) > 0 {
		t.Errorf("it has left %v", left)
	}
}

// unwilling is a loader that starts nothing.
type unwilling struct{ service.Loader }

func (unwilling) Start(context.Context, string, string) error { return errors.New("no capacity") }

func TestALoadThatCannotBeStartedIsStopped(t *testing.T) {
	s := newShop(t).withPipeline("sync")
	s.Loader = unwilling{s.Loader}
	s.Want(202, "POST /pipelines/sync/loads", nil).Has("status", "ERROR", "message", "it could not be started: no capacity")
	if mail := s.awaitMails(1)[0]; mail.To != "ops@example.com" {
		t.Errorf("the mail is %v", mail)
	}
}

// full refuses CSV exports for as long as it is set.
type full struct {
	store.Blobs
	atomic.Bool
}

func (f *full) Put(ctx context.Context, key, path string) error {
	if f.Load() && strings.HasSuffix(key, ".csv") {
		return errors.New("no space left")
	}
	return f.Blobs.Put(ctx, key, path)
}

func TestAServerFinishesALoadThatBrokeOffWhileItWrote(t *testing.T) {
	s := newShop(t).withPipeline("sync")
	disk := &full{Blobs: s.Folder.Engine.Details}
	s.Folder.Engine.Details = disk
	disk.Store(true)
	id := s.Load("sync", nil).Has("status", "ERROR", "unfinished", "true").Text("id")
	disk.Store(false)
	s.ahead.Store(int64(time.Hour))
	s.sweep()
	scenario.Await(t, "the load to be finished", func() bool { return s.Get("/loads/"+id).Text("committed") == "true" })
	s.Get("/loads/"+id).Has("status", "PASSED", "tables.0.version", "0", "tables.0.destinations", "[csv]")
}

func TestAPipelinesDialectIsJudgedWhenItIsSaved(t *testing.T) {
	s := newShop(t).withPipeline("sync")
	from := object{"source": "people.csv", "dialect": object{"delimiter": "||"}}
	s.Want(422, "POST /pipelines", object{"name": "more", "loads": []object{{"from": from, "into": "people", "mode": "append"}}}).
		Has("errors.0.field", "loads[0].from.dialect.delimiter")
}
