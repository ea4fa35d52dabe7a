package api_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/assaydata/assay/shared/scenario"
)

const contracts = `
entities:
  plain: {source: customers.csv}
  remote: {source: "postgres://db/shop", table: t, fields: {id: {type: integer}}}
  people:
    source: delta:people
    key: [id]
    missing: [n/a]
    fields:
      id: {type: integer}
      email: {token: EMAIL, validation: STRICT, error: REFUSE}
      born: {type: date, error: REFUSE}
      name: {empty: false}
      contact.phone: {token: PHONE, error: REFUSE}
      contact.town: {empty: false}
  visits: {source: orders.csv, fields: {customer_id: {references: people}}}
rules:
  - {name: Short, entity: people, kind: length, field: name, max: 9}
  - {name: Known, entity: visits, kind: foreign_key}
  - {name: Joined, entity: visits, kind: sql, query: "SELECT email FROM people"}
pipelines:
  sync: {loads: [{from: people*.jsonl, into: people, mode: append, checks: [not_null], steps: [clean]}]}
  raw: {loads: [{from: people*.jsonl, into: people, mode: append, checks: []}]}
`

const sound = `"name": "Ana", "contact": {"town": "Ulm"}`

func TestTypedRecordsAreJudgedAsTheGateJudgesThem(t *testing.T) {
	s := newShop(t)
	s.apply(200, contracts)
	records := []string{
		sound, `"email": "ana@Example.com", ` + sound, `"email": "n/a", "born": "2020-02-29", ` + sound, `"born": "2021-02-29", ` + sound,
		`"email": ["a@example.com", "b@"], ` + sound, `"name": " ", "contact": {"town": "Ulm"}`, `"name": "n/a", "contact": {"town": "Ulm"}`,
		`"name": "Bo", "contact": {"town": " "}`, `"name": "Bo", "contact": {"town": "Ulm", "phone": "12"}`, `"name": "Bo"`,
	}
	for i := range records {
		records[i] = fmt.Sprintf(`{"id": %d, %s}`, i, records[i])
	}
	body := `{"records": [` + strings.Join(records, ", ") + `]}`
	checked, tried := s.Want(200, "POST /tables/PEOPLE/records/check", body), s.Want(200, "POST /pipelines/sync/test", body)
	checked.Has("items.*.qualityState", "[VALID INVALID VALID INVALID INVALID INCOMPLETE INCOMPLETE INCOMPLETE INVALID INCOMPLETE]", "items.8.findings.*.field", "[contact.phone]")
	for i := range records {
		item, want := fmt.Sprint("items.", i), "VALID"
		if refusal, _ := tried.At(item + ".refusal").(string); refusal != "" {
			want = "INVALID"
			checked.Has(item+".findings.0.message", refusal)
		} else if tried.Text(item+".failures.#") != "0" {
			want = "INCOMPLETE"
		}
		checked.Has(item+".qualityState", want)
	}
	s.Get("/runs").Has("items.#", "0")
}

func TestQualityRefusesWhatItCannotAnswer(t *testing.T) {
	s := newShop(t)
	s.apply(200, contracts)
	one := func(record string) string { return `{"records": [` + record + `]}` }
	s.Want(200, "POST /tables/plain/records/check", one(`{"id": "x"}`)).Has("items.0.qualityState", "UNCHECKED")
	s.Want(200, "POST /tables/remote/records/check", one(`{"id": "x'); --"}`)).Has("items.0.findings.0.message", "id is not an integer")
	for _, c := range []struct {
		status                int
		request, body, detail string
	}{
		{404, "POST /tables/nobody/records/check", one("{}"), `no entity "nobody"`},
		{422, "POST /tables/people/records/check", one(""), "from 1 to 1000 records"},
		{422, "POST /tables/people/records/check", one(strings.Repeat("{},", 1000) + "{}"), "from 1 to 1000 records"},
		{422, "POST /tables/people/records/check", one(`{}, {"born": "01/02/2020"}`), `line 2: born "01/02/2020" could be day-first or month-first`},
		{409, "POST /tables/plain/quality/recalculations", "", "has no field contracts"},
		{409, "POST /tables/remote/quality/pictures", "", "is in Postgres"},
		{409, "POST /tables/people/quality/pictures", "", "there is no Delta table"},
		{422, "POST /tables/people/quality/impact", `{"fields": [{"name": "email", "token": "MAIL"}]}`, "email: `token` is \"MAIL\""},
		{422, "POST /tables/people/quality/impact", `{"fields": [{"name": "a"}, {"name": "A"}]}`, "twice"},
		{404, "POST /tables/people/quality/definitions/0/restore", "", "never had a definition"},
		{404, "GET /tables/people/quality/comparison", "", "needs two pictures"},
		{404, "GET /quality/tasks/quality-0", "", "no recalculation"},
	} {
		if got := s.Want(c.status, c.request, c.body).Text("detail"); !strings.Contains(got, c.detail) {
			t.Errorf("%s: %s", c.request, got)
		}
	}
	s.Get("/tables/people/quality").Has("stale", "true", "measurement", "<nil>", "contracts", "6")
}

func TestDependencies(t *testing.T) {
	s := newShop(t)
	s.apply(200, contracts)
	for field, names := range map[string]string{
		"id": "[people visits Known raw sync sync sync]", "EMAIL": "[Joined raw sync sync sync]", "name": "[Short raw sync sync sync]",
	} {
		s.Get("/tables/people/quality/dependencies?field="+field).Has("items.*.name", names)
	}
	s.Get("/tables/visits/quality/dependencies").Has("items.*.kind", "[reference rule]")
}

func TestAServerKeepsOnlyMeasuredTablesCalculated(t *testing.T) {
	s := newShop(t)
	s.apply(200, contracts)
	s.Put(t, "people1.jsonl", `{"id": 1, "email": ["a@example.com"], "born": "2020-01-31", "name": "Ana", "contact": {"town": "Ulm", "phone": "12"}}`+"\n")
	s.Load("raw", nil).Has("committed", "true")
	s.apply(200, strings.Replace(contracts, "STRICT", "DEFAULT", 1))
	s.sweep()
	s.Get("/quality").Has("items.*.recalculation", "[<nil> <nil> <nil> <nil>]")

	calculated := func() scenario.Answer {
		s.sweep()
		s.Ended("/quality/tasks/" + s.Get("/tables/people/quality").Text("recalculation.id"))
		return s.Get("/tables/people/quality").Has("stale", "false")
	}
	s.Want(201, "POST /tables/people/quality/pictures", nil).Has("coverage", "0", "records", "1")
	// The table holds as text what was nested.
	calculated().Has("measurement.fields.*.invalid", "[0 0 0 0 1 0]")
	s.Put(t, "people2.jsonl", `{"id": 2, "email": "b@example.com", "born": "2020-01-31", `+sound+"}\n")
	s.Load("raw", nil).Has("committed", "true")
	calculated().Has("measurement.score", "0.5", "recalculation.filesKept", "1", "recalculation.filesRead", "1")
	s.Get("/entity-health").Has("items.*.status", "[AWAITING_RUN AWAITING_RUN AWAITING_RUN AWAITING_RUN]")
}

func TestEveryEditOfContractsIsInTheHistory(t *testing.T) {
	s := newShop(t)
	const history = "/tables/customers/quality/definitions"
	s.Get(history).Has("items.#", "0")
	s.edit(200, "/entities/customers", object{"fields": []object{{"name": "id", "type": "integer", "description": "Theirs"}}})
	s.edit(200, "/entities/customers", object{"description": "No contract"})
	version := s.edit(200, "/entities/customers", object{"fields": []object{{"name": "id", "required": true, "description": "Ours"}}}).Text("version")
	page := s.Get(history+"?limit=1").Has("items.*.number", "[2]", "items.0.by", s.Get("/me").Text("name"))
	restore := "POST " + history + "/" + s.Get(history+"?cursor="+page.Text("next")).Has("items.*.number", "[1]").Text("items.0.definitionId") + "/restore"
	s.Want(409, restore+"?version=1", nil)
	s.Want(200, restore+"?version="+version, nil).Has("definition.fields", "[map[description:Ours name:id type:integer]]", "definition.description", "No contract")
	s.Want(409, restore, nil)
}

func TestQualityNeverVouchesForWhatItHasNotJudged(t *testing.T) {
	s := newShop(t)
	const project = "entities:\n  t: {source: t.csv, fields: {email: {token: EMAIL}, findings: {token: IP}}}\n  n: {source: t.csv, fields: {contact.age: {type: integer}}}\n"
	s.Put(t, "t.csv", "email,findings\na@example.com,x\n")
	s.apply(200, project)
	s.Want(422, "POST /tables/n/records/check", `{"records": [{"contact": {"age": "abc"}}]}`)
	s.Ended("/quality/tasks/" + s.Want(202, "POST /tables/t/quality/recalculations", nil).Text("id"))
	s.Get("/tables/t/quality/findings").Has("items.0.findings", "findings is not a valid IP")
	s.Want(201, "POST /tables/t/quality/pictures", nil).Has("coverage", "1", "stale", "false")
	s.Put(t, "u.csv", "email,findings\n")
	s.apply(200, strings.Replace(project, "t.csv", "u.csv", 1))
	s.Get("/tables/t/quality/pictures").Has("items.0.stale", "true")
}
