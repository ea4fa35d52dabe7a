package api_test

import (
	"fmt"
	"maps"
	"strings"
	"sync"
	"testing"

	"github.com/assaydata/assay/shared/load"
)

const places = `
entities:
  places: {source: "delta:warehouse/places", key: [id], fields: {id: {type: integer}, size: {type: integer}}}
rules:
  - {id: zip, entity: places, kind: pattern, field: zip, regex: '^\d{5}$'}
  - {id: size, entity: places, kind: expression, expression: size > 0}
  - {id: many, entity: places, kind: row_count, min: 1}
  - {id: own, entity: places, kind: sql, query: FROM places WHERE false}
  - {id: apart, entity: places, kind: unique}
pipelines:
  sync:
    loads:
      - {from: places.csv, into: places, mode: replace, steps: [{validate: {rules: [zip, size, many, own]}}, {transform: {later: "1"}}]}
`

func newPlaces(t *testing.T) *shop {
	s := newShop(t)
	s.Put(t, "places.csv", "id,zip,country,size\n1,1067,DE,1\n")
	s.apply(200, places)
	return s
}

func correction(changes object) object {
	c := object{"pipeline": "sync", "rule": "zip", "field": "zip"}
	maps.Copy(c, changes)
	return c
}

func TestAWrongCorrectionIsRefusedAtItsField(t *testing.T) {
	s := newPlaces(t)
	for _, c := range []struct {
		definition    object
		field, reason string
	}{
		{object{}, "value", "either a value or a formula"},
		{object{"value": "1", "formula": "1"}, "value", "either a value or a formula"},
		{object{"value": strings.Repeat("x", 4001)}, "value", "longer than 4000 bytes"},
		{object{"value": "1", "pipeline": "other"}, "pipeline", "there is no pipeline"},
		{object{"value": "1", "rule": "apart"}, "rule", "validates no rule"},
		{object{"value": "1", "rule": "many"}, "rule", "as a whole"},
		{object{"value": "1", "rule": "own"}, "rule", "its own list of failures"},
		{object{"value": "1", "rule": "not_null"}, "field", "does not judge"},
		{object{"value": "1", "field": "country"}, "field", "does not judge"},
		{object{"value": "1", "rule": "size", "field": "country"}, "field", "does not judge country"},
		{object{"value": "1.5", "rule": "size", "field": "size"}, "value", "is not an integer"},
		{object{"formula": "lpad(zip"}, "formula", "syntax error"},
		{object{"formula": "lpadd(zip, 5)"}, "formula", "lpadd"},
		{object{"formula": "later"}, "formula", `no field "later"`},
		{object{"formula": "zip FROM places"}, "formula", "one expression"},
		{object{"formula": "lag(zip) OVER ()"}, "formula", "window"},
		{object{"formula": "max(zip)"}, "formula", "aggregate"},
		{object{"formula": "random()"}, "formula", "random"},
		{object{"formula": "getenv('HOME')"}, "formula", "cannot call"},
		{object{"value": "1", "when": []string{"id = 1", "town = 'x'"}}, "when[1]", `no field "town"`},
		{object{"value": "1", "when": []string{"id IN (SELECT 1)"}}, "when[0]", "subquery"},
		{object{"value": "1", "when": []string{"id + 1"}}, "when[0]", "true or false"},
	} {
		got := s.Want(422, "POST /corrections", correction(c.definition)).Has("errors.0.field", c.field)
		if !strings.Contains(got.Text("detail"), c.reason) {
			t.Errorf("%v: %s", c.definition, got.Text("detail"))
		}
	}
	s.Get("/correction-log").Has("items.#", "0")
}

func TestAnImportIsWholeOrNothing(t *testing.T) {
	s := newPlaces(t)
	var list, formulas []object
	for i := range 3000 {
		list = append(list, correction(object{"when": []string{fmt.Sprint("id = ", i)}, "value": fmt.Sprintf("%05d", i)}))
	}
	for i := range load.MaxCorrectionSQL + 1 {
		formulas = append(formulas, correction(object{"formula": fmt.Sprint(i)}))
	}
	s.Want(422, "POST /correction-library", object{"corrections": append(list, correction(object{"formula": "("}))}).Has("errors.*.field", "[corrections[3000].formula]")
	s.Want(422, "POST /correction-library", object{"corrections": formulas})
	s.Get("/corrections").Has("items.#", "0")
	s.Want(200, "POST /correction-library", object{"corrections": list}).Has("imported", "3000")
	s.Want(200, "POST /correction-library", object{"corrections": list[:5]}).Has("imported", "0", "known", "5")
	s.Load("sync", nil).Has("status", "PASSED", "tables.0.corrected", "1")
	page := s.Get("/corrections?limit=2").Has("items.*.id", "[c1 c2]", "items.1.lastChanged.rows", "1")
	s.Get("/corrections?limit=1&cursor="+page.Text("next")).Has("items.*.id", "[c3]")
	page = s.Get("/correction-log?limit=1").Has("items.0.correction", "c3000", "items.0.action", "imported")
	s.Get("/correction-log?limit=1&cursor="+page.Text("next")).Has("items.0.correction", "c2999")
	s.Get("/changes?kind=correction&key=c1").Has("items.*.note", "[and 2999 more, up to c3000]")
}

func TestChangesToCorrectionsAreNeitherLostNorUnlogged(t *testing.T) {
	s := newPlaces(t)
	var group sync.WaitGroup
	for i := range 5 {
		group.Go(func() { s.Do("POST /corrections", correction(object{"match": i, "value": "11111"})) })
	}
	group.Wait()
	s.Get("/corrections").Has("items.*.id", "[c1 c2 c3 c4 c5]")
	s.Want(200, "PUT /corrections/c1?version=1", correction(object{"value": "22222"})).Has("version", "2")
	s.Want(409, "PUT /corrections/c1?version=1", correction(object{"value": "33333"}))
	s.Want(200, "POST /pipelines/sync/test", object{"records": []object{{"id": 1, "zip": "x", "size": 1}}}).Has("items.0.output.zip", "22222")
	s.Want(204, "DELETE /corrections/c5", nil)
	s.Want(404, "POST /corrections/c5/enable", nil)
	s.Want(201, "POST /corrections", correction(object{"value": "44444"})).Has("id", "c6")
	s.Get("/correction-log?correction=c1").Has("items.*.definition.value", "[22222 11111]")

	s.apply(200, strings.Replace(places, "[zip, size,", "[size,", 1))
	if idle := s.Get("/corrections/c1").Text("idle"); !strings.Contains(idle, "validates no rule") {
		t.Errorf("a correction whose rule has left is idle for %q", idle)
	}
	s.Load("sync", nil).Has("status", "PASSED", "tables.0.corrected", "0")
}

func TestAPreviewStartsFromTheValuesAsTheSourceHasThem(t *testing.T) {
	s := newShop(t)
	s.Put(t, "owners.csv", "id\nA\n")
	s.Put(t, "places.csv", "id,zip,size,since,a,b\n1,123,two,03/04/2010,A,a\n2,1234,1,03/04/2010,a,A\n3,11111,1,04/25/2010,A,A\n")
	s.apply(200, `
entities:
  owners: {source: owners.csv, key: [id]}
  places: {source: "delta:warehouse/places", fields: {size: {type: integer}, a: {references: owners}, b: {references: owners}}}
rules:
  - {id: zip, entity: places, kind: pattern, field: zip, regex: '^\d{5}$'}
  - {id: size, entity: places, kind: range, field: size, min: 1}
  - {id: owned, entity: places, kind: foreign_key}
pipelines:
  sync: {loads: [{from: places.csv, into: places, mode: replace, steps: [{validate: {rules: [zip, size, owned]}}]}]}
`)
	s.Want(201, "POST /corrections", correction(object{"formula": "'0' || zip"}))
	s.Load("sync", nil).Has("status", "FAILED_CRITICAL")
	s.Want(200, "POST /correction-preview?replacing=c1", correction(object{"formula": "'00' || zip", "when": []string{"month(since) = 3"}})).
		Has("amendments.*.original", "[123 1234]", "amendments.*.corrected", "[00123 001234]", "changed", "2", "corrected", "1")
	s.Want(200, "POST /correction-preview", correction(object{"rule": "size", "field": "size", "match": "two", "value": 2})).Has("corrected", "1")
	s.Want(200, "POST /correction-preview", correction(object{"rule": "owned", "field": "b", "value": "Z"})).
		Has("amendments.*.row", "[1]", "amendments.0.outcome", load.NotJudged)
	s.Get("/corrections?rule=zip").Has("items.#", "1")
	s.Want(404, "GET /corrections?pipeline=snyc", nil)
}
