//go:build aws

package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/assaydata/assay/shared/cloud"
	"github.com/assaydata/assay/shared/cloud/emulator"
	"github.com/assaydata/assay/shared/scenario"
)

func TestServiceMeasuresQuality(t *testing.T) {
	s := serve(t, "")
	scenario.Quality(t, scenario.Home{URL: s.URL, AdminToken: s.Token, Put: put, Table: newTable}, func(*testing.T) func() {
		return aws.Inject(emulator.Fault{Function: "plan", Effect: emulator.Hold}).Release
	})
	s.deliver(t, "reconcile", "sweep")
	scenario.Await(t, "the last execution", func() bool { return s.idle(t) })
	s.settled(t)
}

func TestInterruptionsOfARecalculation(t *testing.T) {
	s := serve(t, `{"BatchBytes": 20, "Fetches": 1}`)
	put(t, "mails/a.csv", "email\nana@example.com\n")
	source := strings.Replace(put(t, "mails/b.csv", "email\nbo@example.com\ncy@\n"), "b.csv", "*.csv", 1)
	s.Want(201, "POST /entities", object{"name": "mails", "source": source, "fields": []object{{"name": "email", "token": "EMAIL"}}})
	const quality = "/tables/mails/quality"

	// Its execution is stopped between the two files, and its function outlives it.
	held := aws.Inject(emulator.Fault{Caller: "load", Operation: "PutObject", Contains: "/job-", Skip: 1, Times: 1, Effect: emulator.Hold})
	id := s.Want(202, "POST "+quality+"/recalculations", nil).Text("id")
	<-held.Reached()
	var state cloud.LoadState
	for _, call := range aws.Calls() {
		if call.Operation == "Invoke" && call.Function == "load" {
			must(t, json.Unmarshal([]byte(call.Body), &state))
		}
	}
	s.deliver(t, "reconcile", "sweep")
	s.Get(quality).Has("stale", "true", "recalculation.status", "RUNNING", "measurement.filesCalculated", "1")
	s.Want(201, "POST "+quality+"/pictures", nil).Has("complete", "false", "calculated", "1", "records", "3")
	must(t, s.Abort(t.Context(), state.Owner))
	s.deliver(t, "reconcile", "execution-failed", "0mgx41k2a7f3qe", state.Owner, "Assay-run", "Assay-load", "FAILED", "ABORTED")
	s.Get("/quality/tasks/"+id).Has("status", "ERROR", "filesRead", "1")
	held.Release()

	s.Ended("/quality/tasks/"+s.Get(quality).Text("recalculation.id")).Has("status", "DONE", "filesKept", "1", "filesRead", "1", "records", "2")
	s.Want(201, "POST "+quality+"/pictures", nil).Has("coverage", "1", "states.valid", "2", "states.invalid", "1")
	must(t, aws.Settle(t.Context()))
}
