package scenario

import "strings"

const shortPostcodes = "id,zip,country\n1,1067,DE\n2,10115,DE\n3,1010,AT\n4,4109,DE\n"

// correct takes a correction from a failed load to the next that passes, and out of use again.
func (s *story) correct() {
	rule := Object{
		"id": "postcodes", "name": "Postcodes are whole", "entity": "places", "kind": "pattern", "field": "zip", "regex": `^\d{5}$`,
		"severity": "critical", "tolerance": "1",
	}
	pipeline := Object{"name": "places", "loads": []Object{{
		"from": Object{"source": s.here.Put(s.t, "places.csv", shortPostcodes)}, "into": "places", "mode": "replace", "checks": []string{"not_null"},
		"steps": []Object{{"validate": Object{"stage": "address", "rules": []string{"postcodes"}}}},
	}}}
	s.admin.Want(201, "POST /entities", Object{"name": "places", "source": s.here.Table(s.t, "places"), "key": []string{"id"}})
	s.admin.Want(201, "POST /rules", rule)
	s.admin.Want(201, "POST /pipelines", pipeline)
	failed := s.analyst.Load("places", nil).Has("status", "FAILED_CRITICAL", "tables.0.corrected", "0").Text("id")
	before := s.viewer.Get("/loads/"+failed+"/report?only=failed").Has("stages.*.stage", "[address]", "stages.0.checks.0.outstanding", "3").Body

	correction := Object{"pipeline": "places", "rule": "Postcodes are whole", "field": "zip", "when": []string{"land = 'DE'"}, "formula": "lpad(zip, 5, '0')"}
	s.analyst.Want(422, "POST /corrections", correction).Has("errors.0.field", "when[0]")
	correction["when"] = []string{"country = 'DE'"}
	s.analyst.Want(200, "POST /correction-preview", correction).Has("load", failed, "matched", "2", "corrected", "2", "amendments.*.corrected", "[01067 04109]")
	s.viewer.Want(403, "POST /corrections", correction)
	id := s.analyst.Want(201, "POST /corrections", correction).Has("definition.rule", "postcodes", "createdBy", "analyst").Text("id")
	if after := s.viewer.Get("/loads/" + failed + "/report?only=failed").Body; string(after) != string(before) {
		s.t.Fatalf("saving a correction has changed a report from %s to %s", before, after)
	}
	s.viewer.Get("/loads/"+failed+"/staged").Has("items.*.zip", "[1067 10115 1010 4109]")

	passed := s.analyst.Load("places", nil).Has("status", "PASSED", "tables.0.written", "4", "tables.0.corrected", "2").Text("id")
	s.viewer.Get("/loads/"+passed+"/report?only=passed").Has(
		"stages.1.checks.0.corrected", "2", "stages.1.checks.0.outstanding", "1",
		"stages.1.checks.0.amendments.*.original", "[1067 4109]", "stages.1.checks.0.amendments.*.corrected", "[01067 04109]")
	if got := string(s.viewer.Get("/loads/" + passed + "/export").Body); !strings.Contains(got, "\n1,01067,DE,") || !strings.Contains(got, "\n3,1010,AT,") {
		s.t.Fatalf("the export is %q", got)
	}
	s.analyst.Want(409, "POST /correction-preview", correction)

	s.admin.Want(200, "POST /corrections/"+id+"/disable", nil).Has("definition.disabled", "true", "lastChanged.rows", "2", "lastChanged.load", passed)
	log := s.viewer.Get("/correction-log").Has("items.*.action", "[disabled made]", "items.1.by", "analyst", "items.1.definition.formula", "lpad(zip, 5, '0')")
	log.Has("items.1.at", s.viewer.Get("/corrections/"+id).Text("created"))
	s.analyst.Load("places", nil).Has("status", "FAILED_CRITICAL", "tables.0.corrected", "0")
	s.viewer.Get("/correction-library").Has("corrections.*.field", "[zip]")
}
