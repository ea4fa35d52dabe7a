package scenario

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/assaydata/assay/shared/project"
	"github.com/assaydata/assay/shared/service"
)

// Run takes a rule through its whole life in one home, and carries it to another. Then it takes a pipeline through its own.
// Both must be empty.
func Run(t *testing.T, here, elsewhere Home) {
	s := &story{t: t, here: here, elsewhere: elsewhere, admin: here.Admin(t), due: time.Date(2198, 1, 1, 5, 0, 0, 0, time.UTC)}
	s.analyst, s.viewer = s.admin.As("analyst"), s.admin.As("viewer")
	for _, chapter := range []func(){
		s.declare, s.draft, s.deploy, s.pass, s.fail, s.recover, s.feed, s.publish, s.disable, s.delete,
		s.applyPipeline, s.failLoad, s.commitLoad, s.dropPipeline, s.correct, s.browse,
	} {
		chapter()
	}
}

type story struct {
	t                      *testing.T
	here, elsewhere        Home
	admin, analyst, viewer Caller
	draftID                string
	// due is the time of the last tick. It is far off, so that no timer comes first.
	due time.Time
}

const (
	goodOrders = "id,amount,note\n1,10,a\n2,20,b\n3,30,c\n"
	badOrders  = "id,amount,note\n1,10,a\n2,-4711,private-remark\n2,-30,c\n"

	refunds = `function map(objs, run) {
  run.debug("saw " + objs.length);
  return { details: objs.filter((o) => o.amount < 0).map((o) => ({ id: String(o.id), note: o.note })) };
}
function summarize(run) {
  return { status: run.fetchDetails({ limit: 1 }).count ? "FAILED_CRITICAL" : "PASSED" };
}
`
	ruleID = "no-negative-amounts"
)

// schedule first fires long after any test has ended.
var schedule = Object{"cron": "0 6 * * *", "timezone": "Europe/Berlin", "start": "2198-01-01T00:00:00Z"}

func (s *story) declare() {
	source := s.here.Put(s.t, "orders.csv", badOrders)
	s.admin.Want(201, "POST /entities", Object{"name": "orders", "source": source, "key": []string{"id"}, "fields": []Object{{"name": "amount", "type": "number"}}})
	s.admin.Want(201, "POST /users", Object{"name": "owner", "email": "owner@example.com", "role": "viewer"})
	s.admin.Want(201, "POST /channels", Object{"name": "data-team", "email": []string{"data@example.com", "Owner@example.com"}, "slack": s.here.Webhook})
}

func (s *story) draft() {
	tables := []Object{{"name": "result", "columns": []Object{{"name": "id", "type": "string"}, {"name": "note", "type": "string"}}}}
	definition := Object{"name": "Work in progress", "entity": "orders", "kind": "custom", "script": Object{"language": "javascript", "text": "function map( {"}}
	s.draftID = s.analyst.Want(201, "POST /rules", definition).Has("state", "draft", "version", "1", "createdBy", "analyst").Text("id")
	s.analyst.Want(422, "POST /rules/"+s.draftID+"/deploy", nil).Has("errors.0.field", "script.text")

	definition["script"] = Object{"language": "javascript", "text": refunds, "tables": tables}
	s.analyst.Want(200, "PUT /rules/"+s.draftID+"?version=1", definition).Has("version", "2")
	s.analyst.Want(409, "PUT /rules/"+s.draftID+"?version=1", definition).Has("errors.0.field", "version")

	run := s.analyst.Run(s.draftID, Object{"debug": true}).Has("status", "FAILED_CRITICAL", "failed", "2", "draft", "true", "by", "analyst", "batchesDone", "1")
	s.viewer.Get("/runs/"+run.Text("id")+"/details?table=debug").Has("items.*.message", "[saw 3]")
	s.viewer.Get("/rules").Has("items.#", "0")
	s.viewer.Get("/entity-health").Has("items.0.status", "AWAITING_RUN", "items.0.rules", "0")
}

func (s *story) deploy() {
	recipients := []string{"data-team", "owner"}
	s.analyst.Want(200, "POST /rules/"+s.draftID+"/deploy", Object{"name": "No negative amounts", "schedule": schedule, "notify": recipients}).
		Has("id", ruleID, "state", "enabled", "status", "AWAITING_RUN")
	s.analyst.Want(201, "POST /rules", Object{"id": "ids", "name": "Ids <are> unique / present", "entity": "orders", "kind": "unique", "schedule": schedule, "notify": recipients})
	s.viewer.Get("/rules/Ids%20%3Care%3E%20unique%20%2F%20present").Has("id", "ids")
	s.analyst.Want(422, "POST /rules/"+ruleID+"/runs", Object{"debug": true}).Has("errors.0.field", "debug")
	s.wantSchedules(1)
}

func (s *story) wantSchedules(want int) {
	s.t.Helper()
	if got := s.here.Schedules(s.t); got != want {
		s.t.Fatalf("there are %d schedules, want %d", got, want)
	}
}

// tick delivers the next tick twice, and returns the run of the custom rule, which must be the only new one.
func (s *story) tick(orders, status string) Answer {
	s.t.Helper()
	s.here.Put(s.t, "orders.csv", orders)
	before := s.viewer.Get("/runs?rule=" + ruleID).At("items.#").(int)
	s.due = s.due.AddDate(0, 0, 1)
	s.here.Tick(s.t, s.due)
	s.here.Tick(s.t, s.due)
	run := s.viewer.Finished(ruleID).Has("status", status, "trigger", "SCHEDULE")
	s.viewer.Finished("ids").Has("status", status, "execution", run.Text("execution"))
	if after := s.viewer.Get("/runs?rule=" + ruleID).At("items.#").(int); after != before+1 {
		s.t.Fatalf("one tick started %d runs", after-before)
	}
	s.viewer.Get("/entity-health").Has("items.0.status", status)
	return run
}

func (s *story) pass() { s.tick(goodOrders, "PASSED") }

// told waits until each of the two addresses and the webhook has had so many messages, and returns the last of each.
func (s *story) told(count int) []string {
	s.t.Helper()
	Await(s.t, "notifications", func() bool { return len(s.here.Mails(s.t)) >= 2*count && len(s.here.Posts(s.t)) >= count })
	mails, posts := s.here.Mails(s.t), s.here.Posts(s.t)
	if len(mails) != 2*count || len(posts) != count || mails[len(mails)-1].To == mails[len(mails)-2].To {
		s.t.Fatalf("want %d messages for each recipient, and got %q and %q", count, mails, posts)
	}
	return []string{mails[len(mails)-2].Text, mails[len(mails)-1].Text, posts[len(posts)-1]}
}

func (s *story) fail() {
	id := s.tick(badOrders, "FAILED_CRITICAL").Text("id")
	for _, text := range s.told(1) {
		if !strings.Contains(text, "2 rules failed") || !strings.Contains(text, "/runs/"+id) || strings.Contains(text, "private-remark") {
			s.t.Fatalf("the message must give the rules and a link, and no value: %s", text)
		}
	}
	s.viewer.Get("/rules?status=FAILED_CRITICAL&kind=custom").Has("items.*.id", "["+ruleID+"]", "items.0.lastRun.id", id)
	s.viewer.Get("/runs/"+id+"/details?sort=note&order=desc&limit=1").Has("items.*.note", "[private-remark]", "total", "2")
	s.viewer.Get("/runs/"+id+"/details?filter=id:eq:2&filter=note:ne:c").Has("total", "1")
	if got := string(s.viewer.Get("/runs/" + id + "/export").Body); got != "id,note\n2,private-remark\n2,c\n" {
		s.t.Fatalf("the export is %q", got)
	} else if got := s.viewer.Get("/runs/" + id + "/export?format=parquet").Body; !bytes.HasSuffix(got, []byte("PAR1")) {
		s.t.Fatalf("the Parquet export is %q", got)
	}
	s.viewer.Get("/runs/"+id+"/notebook").Has("nbformat", "4")
}

func (s *story) recover() {
	s.tick(goodOrders, "PASSED")
	for _, text := range s.told(2) {
		if !strings.Contains(text, "2 rules recovered") {
			s.t.Fatalf("the message must tell of the recovery: %s", text)
		}
	}
}

func (s *story) feed() {
	id := s.analyst.Want(201, "POST /rules/"+ruleID+"/outside-runs", nil).Text("id")
	for _, part := range []string{"2", "1", "2"} {
		s.analyst.Want(204, "PUT /runs/"+id+"/parts/"+part, Object{"rows": []Object{{"id": "00" + part}}})
	}
	s.analyst.Want(409, "POST /runs/"+id+"/finalize", Object{"parts": 3, "checked": 10})
	s.analyst.Want(200, "POST /runs/"+id+"/finalize", Object{"parts": 2, "checked": 10}).Has("status", "FAILED_CRITICAL", "failed", "2")
	s.viewer.Get("/runs/"+id+"/details").Has("items.*.id", "[001 002]")
	s.told(3)
}

func (s *story) publish() {
	s.analyst.Get("/rules/"+ruleID+"/files").Has("files.*.path", "[rules/"+ruleID+".yaml rules/"+ruleID+".js]")
	s.analyst.Want(409, "POST /rules/"+ruleID+"/publish", nil)
	data, dir := s.analyst.Get("/rules/"+ruleID+"/zip").Body, s.t.TempDir()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err == nil {
		err = os.CopyFS(dir, archive)
	}
	if err == nil {
		yaml := "entities:\n  orders: {source: '" + s.elsewhere.Put(s.t, "orders.csv", badOrders) + "', fields: {amount: {type: number}}}\n"
		err = os.WriteFile(filepath.Join(dir, project.FileName), []byte(yaml), 0o600)
	}
	if err != nil {
		s.t.Fatal(err)
	}
	p, err := project.Load(dir)
	if err != nil {
		s.t.Fatal(err)
	}
	there := s.elsewhere.Admin(s.t)
	plan := there.Want(200, "POST /apply", Object{"project": service.Declare(p), "dryRun": true}).Has("changes.*.key", "[orders "+ruleID+"]", "warnings.#", "2")
	there.Get("/rules").Has("items.#", "0")
	there.Want(200, "POST /apply", Object{"project": service.Declare(p), "version": plan.At("version")})
	there.Get("/rules/"+ruleID).Has("seeded", "true", "schedule.timezone", "Europe/Berlin", "definition.script.text", refunds)
	there.Run(ruleID, nil).Has("status", "FAILED_CRITICAL", "failed", "2")
	there.Want(409, "DELETE /rules/"+ruleID, nil)
}

func (s *story) disable() {
	s.analyst.Want(422, "POST /rules/"+ruleID+"/disable", Object{"reason": " "}).Has("errors.0.field", "reason")
	s.analyst.Want(200, "POST /rules/"+ruleID+"/disable", Object{"reason": "Refunds are negative now"}).Has("state", "disabled")
	s.analyst.Want(409, "POST /rules/"+ruleID+"/runs", nil)
	s.viewer.Get("/entity-health").Has("items.0.status", "PASSED", "items.0.rules", "1")
	last := s.viewer.Get("/runs/" + ruleID).Text("id")
	s.here.Tick(s.t, s.due.AddDate(0, 0, 1))
	s.viewer.Finished("ids")
	s.viewer.Get("/runs/"+ruleID).Has("id", last)
}

func (s *story) delete() {
	s.analyst.Want(204, "DELETE /rules/"+ruleID, nil)
	s.wantSchedules(1)
	s.analyst.Want(204, "DELETE /rules/ids", nil)
	s.wantSchedules(0)
	s.viewer.Want(404, "GET /rules/"+ruleID, nil)
	s.viewer.Get("/runs?rule="+ruleID).Has("items.*.status", "[FAILED_CRITICAL PASSED FAILED_CRITICAL PASSED]")
	s.admin.Get("/changes?kind=rule&key="+ruleID).Has("items.*.action", "[deleted disabled deployed]", "items.0.by", "analyst")
	s.told(3)
}
