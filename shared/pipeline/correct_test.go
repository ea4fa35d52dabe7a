package pipeline_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/pipeline"
	"github.com/assaydata/assay/shared/run"
)

// correctable is a project whose rule r is given, with the entity's keys and the steps.
func correctable(entity, rule, steps string) string {
	return fmt.Sprintf(`
entities:
  t: {source: "delta:t", %s}
rules:
  - {id: r, name: R, entity: t, %s}
pipelines:
  p:
    loads:
      - {from: 'in*', into: t, mode: replace, steps: [%s]}
`, entity, rule, steps)
}

const (
	validateR  = "{validate: {rules: [r]}}"
	fiveDigits = `kind: pattern, field: zip, regex: '^\d{5}$'`
)

func formula(field, sql string, when ...string) load.Correction {
	return load.Correction{Rule: "r", Field: field, Formula: sql, When: when}
}

func fixed(field, match, value string, when ...string) load.Correction {
	c := load.Correction{Rule: "r", Field: field, Match: &match, Value: &value, When: when}
	if match == "*" {
		c.Match = nil
	}
	return c
}

func ofGate(c load.Correction) load.Correction {
	c.Rule = load.NotNull
	return c
}

// outcomes gives a load's corrected values as text such as "1,zip,1067,01067,c1,corrected".
func (r *rig) outcomes(l load.Load) string {
	folder, table, err := r.gate(r.home.Engine).Rows(r.t.Context(), l.ID, "", pipeline.Corrected)
	if err != nil || table.Rows == 0 {
		return fmt.Sprint(err)
	}
	path := must(r.home.Engine.Details.Fetch(r.t.Context(), folder+"/corrected.parquet", r.t.TempDir()))
	return flat(must(r.db.Rows(r.t.Context(), "SELECT row, field, original, corrected, correction, outcome FROM '"+path+"'")))
}

func TestCorrectionsAmendOnlyFailedValues(t *testing.T) {
	for name, c := range map[string]struct {
		entity, rule, steps, data string
		corrections               []load.Correction
		want                      string
	}{
		"most conditions, then a match, then the newest": {
			rule: fiveDigits, data: "id,zip,land,n\n1,1,DE,5\n2,1,DE,0\n3,1,AT,0\n4,2,AT,0\n5,11111,DE,5\n",
			corrections: []load.Correction{
				fixed("zip", "*", "00001", "land = 'DE'", "n > 1"), fixed("zip", "*", "00002", "land LIKE 'D%'"), fixed("zip", "1", "00003"),
				fixed("zip", "*", "00004"), fixed("zip", "*", "00005"),
			},
			want: "1,00001,DE,5 2,00002,DE,0 3,00003,AT,0 4,00005,AT,0 5,11111,DE,5",
		},
		"rows outside the filters": {
			entity: `filter: "id <> 3"`, rule: fiveDigits + `, args: {filter: "land = 'DE'"}`, data: "id,zip,land\n1,1,DE\n2,2,AT\n3,3,DE\n4,,DE\n",
			corrections: []load.Correction{fixed("zip", "*", "99999")}, want: "1,99999,DE 2,2,AT 3,3,DE 4,,DE",
		},
		"one field of several": {
			rule: "kind: not_null, fields: [a, b]", data: "id,a,b\n1,,x\n2,y,\n3,,\n",
			corrections: []load.Correction{fixed("a", "*", "A"), fixed("b", "", "B")}, want: "1,A,x 2,y,B 3,A,B",
		},
		"one winner for a row": {
			entity: "fields: {n: {type: integer}, total: {type: integer}}", rule: "kind: expression, expression: total = 2 * n", data: "n,total\n1,3\ntwo,4\n3,6\n",
			corrections: []load.Correction{formula("total", "2 * n"), fixed("n", "two", "2")}, want: "1,2 2,4 3,6",
		},
		"a key, before duplicates are dropped": {
			entity: "key: [id], missing: [n/a]", rule: fiveDigits, data: "id,zip\nn/a,11111\n7,11111\n8,2\n",
			corrections: []load.Correction{ofGate(fixed("id", "n/a", "7")), formula("zip", "NULL")}, want: "7,11111 8,",
		},
		"decimal commas": {
			entity: "fields: {x: {type: number}}", rule: "kind: range, field: x, min: 0", data: "id;x\n1;-1,5\n2;-2\n3;1.000\n4;-7\n",
			corrections: []load.Correction{formula("x", "-x * 0.75"), fixed("x", "-2.000", "2.125"), formula("x", "'1.500'", "id = 4")},
			want:        "1,1.125 2,2.125 3,1000.0 4,1500.0",
		},
		"the only value that shows the order of dates": {
			entity: "fields: {d: {type: date}}", rule: "kind: range, field: d, max: 2030-01-01", steps: validateR + ", {transform: {id: id}}",
			data:        "id,d\n1,12.31.2099\n2,01.02.2024\n",
			corrections: []load.Correction{fixed("d", "2099-12-31", "2024-03-04")}, want: "1,2024-03-04 2,2024-01-02",
		},
		"a format": {
			entity: "fields: {d: {type: date, format: '%m/%d/%Y'}}", rule: "kind: range, field: d, max: 2030-01-01", data: "id,d\n1,01/02/2099\n2,03-04-2024\n",
			corrections: []load.Correction{formula("d", "d - INTERVAL 75 YEAR"), formula("d", "replace(d, '-', '/')", "id = 2")},
			want:        "1,2024-01-02 2,2024-03-04",
		},
		"before a later step": {
			rule: fiveDigits, steps: validateR + ", {transform: {zip: \"'D-' || zip\"}}", data: "zip\n1067\n",
			corrections: []load.Correction{formula("zip", "lpad(zip, 5, '0')")}, want: "D-01067",
		},
		"a field that only feeds a transform": {
			rule: fiveDigits, steps: "{transform: {digits: length(zip)}}, " + validateR, data: "id,zip\n1,1067\n",
			corrections: []load.Correction{formula("zip", "lpad(zip, 5, '0')")}, want: "1,4",
		},
		"a duplicate of a row that fails a keyed rule": {
			entity: "key: [id]", rule: "kind: unique", data: "id,name\n1,Ann\n1,Ann\n1,Bob\n3,Cy\n",
			corrections: []load.Correction{fixed("id", "1", "8", "name = 'Ann'"), fixed("id", "1", "9", "name = 'Bob'")}, want: "3,Cy 8,Ann 9,Bob",
		},
		"days that Excel has counted": {
			entity: "fields: {d: {type: date}}", rule: "kind: range, field: d, min: 2020-01-01", data: "id,d\n1,46000\n2,30000\n",
			corrections: []load.Correction{fixed("d", "*", "2026-05-01")}, want: "1,2025-12-09 2,2026-05-01",
		},
		"a condition that cannot be read, and that no row needs": {
			rule: fiveDigits, data: "zip,since\n11111,03/04/2026\n",
			corrections: []load.Correction{fixed("zip", "*", "00000", "since > DATE '2026-01-01'")}, want: "11111,03/04/2026",
		},
		"repeated values, but not identical records": {
			entity: "key: [id]", rule: "kind: unique, fields: [code]", data: "id,code\n1,a\n2,a\n3,b\n3,b\n",
			corrections: []load.Correction{formula("code", "code || id")}, want: "1,a1 2,a2 3,b",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, correctable(c.entity, c.rule, cmp.Or(c.steps, validateR)))
			r.put("in.csv", c.data)
			r.correct("t", c.corrections...)
			r.load(run.Passed, "")
			r.wantRows("t", c.want)
		})
	}
}

func TestACorrectionThatFailsOnARowLeavesItFailingWithTheReason(t *testing.T) {
	r := newRig(t, correctable("fields: {n: {type: integer}}", fiveDigits, validateR))
	r.put("in.csv", "id,zip,n,w\n1,a,1,1\n2,b,1,x\n3,c,1,\n4,d,1,x\n5,e,1,1\n6,f,1,1\n7,g,1,1\n8,8,1,1\n")
	r.correct("t", formula("zip", "lpad(zip, 5, '0')"), formula("zip", "zip::INTEGER", "id = 1"), formula("zip", "w + 1", "id IN (2, 3)"),
		fixed("zip", "d", "44444", "w + 1 > 0"), formula("zip", "gone", "id = 5"), fixed("zip", "f", "f"))
	l := r.load(run.FailedCritical, "7 of 8 rows failed on zip; the correction c2 was not applied: the formula cannot be worked out")
	equal(t, r.outcomes(l), strings.Join([]string{
		"1,zip,a,,c2,the formula cannot be worked out for this row",
		"2,zip,b,,c3,w is not a number, so the formula cannot be worked out",
		"3,zip,c,,c3,the formula gives no value for this row",
		"4,zip,d,,c4,a condition cannot be worked out for this row",
		`5,zip,e,,c5,the formula: in.csv has no field "gone": its fields are id, zip, n, w`,
		"6,zip,f,,c6,the new value is the same as the old",
		"7,zip,g,0000g,c1,changed, but the row still fails",
		"8,zip,8,00008,c1,corrected",
	}, " "))
	judged := l.Tables[0].Checks[1]
	equal(t, fmt.Sprint(judged.Corrected, judged.Uncorrected, l.Total().Corrected), "1 7 2")
	equal(t, r.kept(l, pipeline.Staged), "in.csv,1,1,a,1,1 in.csv,2,2,b,1,x in.csv,3,3,c,1, in.csv,4,4,d,1,x in.csv,5,5,e,1,1 in.csv,6,6,f,1,1 in.csv,7,7,0000g,1,1 in.csv,8,8,00008,1,1")
}

func TestCorrectionsOfTypedColumnsAreExact(t *testing.T) {
	r := newRig(t, `
entities:
  t: {source: "delta:t", timezone: Europe/Berlin, fields: {zip: {type: string}}}
rules:
  - {id: r, entity: t, `+fiveDigits+`}
  - {id: price, entity: t, kind: range, field: price, min: 0, severity: moderate}
  - {id: seen, entity: t, kind: not_null, fields: [seen, ok]}
pipelines:
  p:
    loads:
      - {from: 'in*', into: t, mode: replace, steps: [{validate: {rules: [r, price, seen]}}]}
`)
	r.sql(`COPY (SELECT zip, price::DECIMAL(6,2) AS price, NULL::TIMESTAMP AS seen, NULL::BOOLEAN AS ok FROM (VALUES (1067, -1.5), (10115, -0.01)) v(zip, price)) TO '$DIR/in.parquet'`)
	price, seen, ok := formula("price", "-price * 0.5"), fixed("seen", "", "2026-01-01T12:00:00Z"), fixed("ok", "*", "yes")
	price.Rule, seen.Rule, ok.Rule = "price", "seen", "seen"
	r.correct("t", formula("zip", "lpad(zip, 5, '0')"), price, seen, ok)
	r.load(run.FailedModerate, "the new value is not a number that fits DECIMAL(6,2)")
	r.wantRows("t", "01067,0.75,2026-01-01 12:00:00+00,true 10115,-0.01,2026-01-01 12:00:00+00,true")
}

func TestAReferenceIsCorrectedOnlyIfNoTableOfTheLoadWillHaveItsRecord(t *testing.T) {
	r := newRig(t, `
entities:
  t: {source: "delta:t", key: [id], fields: {a: {references: parents}, b: {references: parents}}}
  parents: {source: "delta:parents", key: [id]}
rules:
  - {id: r, entity: t, kind: foreign_key}
pipelines:
  p:
    loads:
      - {from: in.csv, into: t, mode: merge, steps: [`+validateR+`]}
      - {from: parents.csv, into: parents, mode: merge}
`)
	r.put("parents.csv", "id\nunknown\nnew\n")
	r.put("in.csv", "id,a,b\n1,new,new\n2,gone,new\n3,new,gone\n4,gone,gone\n")
	r.correct("t", fixed("a", "*", "unknown"))
	l := r.load(run.FailedCritical, "2 of 4 rows failed")
	equal(t, r.outcomes(l), "2,a,gone,unknown,c1,corrected 4,a,gone,unknown,c1,changed, but the row still fails")
	r.correct("t", fixed("a", "*", "unknown"), fixed("b", "gone", ""))
	equal(t, r.load(run.Passed, "").Total().Corrected, 3)
	r.wantRows("t", "1,new,new 2,unknown,new 3,new, 4,unknown,")
}

func TestALoadGoesByTheCorrectionsAsTheyStoodAtItsStart(t *testing.T) {
	r := newRig(t, correctable("", fiveDigits, validateR))
	r.put("in.csv", "zip\n1\n")
	r.correct("t", fixed("zip", "*", "11111"))
	g := r.gate(r.home.Engine)
	opened, _, err := g.Open(t.Context(), r.request("p", load.Options{}), ownID)
	equal(t, err, nil)
	r.corrections[0].Value = new("22222")
	equal(t, must(g.Drive(t.Context(), opened.ID, opened.ID)).Status, run.Passed)
	r.wantRows("t", "11111")
}

// A condition that is looked up must pick the rows that it does as SQL, which parentheses make it, however the data is split.
func TestCorrectionsAgreeWithAModel(t *testing.T) {
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 7))
		pick := func(among ...string) string { return among[random.IntN(len(among))] }
		var corrections, asSQL []load.Correction
		type terms struct{ match, land, n string }
		var models []terms
		for i := range 25 {
			m := terms{pick("*", "1", "2", "3"), pick("", "", "DE", "it's"), pick("", "", "1", "2")}
			var when, wrapped []string
			for _, condition := range []string{"land = '" + strings.ReplaceAll(m.land, "'", "''") + "'", `"N" = ` + m.n} {
				if !strings.HasSuffix(condition, "= ''") && !strings.HasSuffix(condition, "= ") {
					when, wrapped = append(when, condition), append(wrapped, "("+condition+")")
				}
			}
			value := fmt.Sprintf("%05d", i)
			corrections, asSQL, models = append(corrections, fixed("zip", m.match, value, when...)), append(asSQL, fixed("zip", m.match, value, wrapped...)), append(models, m)
		}
		data, want := "id,zip,land,n\n", []string{}
		for id := range 400 {
			zip, land, n := pick("1", "2", "3", "4", "77777", ""), pick("DE", "de", "it's", ""), pick("1", "01", "2.0", "3", "")
			data += fmt.Sprintf("%d,%s,%s,%s\n", id, zip, land, n)
			original, best, number := zip, -1, strings.TrimSuffix(strings.TrimPrefix(n, "0"), ".0")
			for i, m := range models {
				weight := 2*len(corrections[i].When) + map[bool]int{false: 1}[m.match == "*"]
				if len(original) == 1 && weight >= best && (m.match == "*" || m.match == original) && (m.land == "" || m.land == land) && (m.n == "" || m.n == number) {
					best, zip = weight, *corrections[i].Value
				}
			}
			want = append(want, zip)
		}
		for _, list := range [][]load.Correction{corrections, asSQL} {
			r := newRig(t, correctable("fields: {id: {type: integer}}", fiveDigits+", tolerance: 100%", validateR))
			r.home.Engine.Limits.BatchBytes = int64(500 + random.IntN(5000))
			r.put("in.csv", data)
			r.correct("t", list...)
			r.load(run.Passed, "")
			equal(t, r.query("t", "SELECT zip FROM t ORDER BY id"), strings.Join(want, " "))
		}
	}
}

func TestEachRuleSeesTheCorrectionsOfThoseBeforeItHoweverManyTheyAre(t *testing.T) {
	var rules, ids []string
	var corrections []load.Correction
	for i := 1; i <= 14; i++ {
		ids = append(ids, fmt.Sprint("r", i))
		rules = append(rules, fmt.Sprintf("  - {id: r%d, entity: t, kind: range, field: n, min: %[1]d}", i))
		corrections = append(corrections, load.Correction{Rule: ids[i-1], Field: "n", Formula: "n + 1"})
	}
	r := newRig(t, correctable("", "kind: not_null, fields: [n]}\n"+strings.TrimSuffix(strings.Join(rules, "\n"), "}"), "{validate: {rules: ["+strings.Join(ids, ", ")+"]}}"))
	r.put("in.csv", "n\n0\n20\n")
	r.correct("t", corrections...)
	equal(t, r.load(run.Passed, "").Total().Corrected, 1)
	r.wantRows("t", "14 20")
}

func TestACorrectedValueHasNoSayInHowTheOthersAreRead(t *testing.T) {
	for _, steps := range []string{validateR, validateR + ", {transform: {id: id}}"} {
		for _, c := range []struct{ as, rule, data, formula, want string }{
			{"number", "min: 0", "id,x\n1,1.234\n2,\"EUR 5,50\"\n", "replace(x::VARCHAR, 'EUR ', '')", "1.234"},
			{"date", "min: 2000-01-01", "id,x\n1,03.04.2026\n2,x12.25.2026\n", "substr(x::VARCHAR, 2)", "2026-04-03"},
		} {
			r := newRig(t, correctable("fields: {x: {type: "+c.as+"}}", "kind: range, field: x, "+c.rule, steps))
			r.put("in.csv", c.data)
			r.correct("t", formula("x", c.formula))
			equal(t, r.kept(r.load(run.FailedCritical, "x is not a "+c.as), pipeline.Staged), "in.csv,1,1,"+c.want+" in.csv,2,2,")
		}
	}
}

func TestATimeThatAFormatWouldChangeIsNotApplied(t *testing.T) {
	r := newRig(t, correctable("timezone: America/New_York, fields: {at: {type: timestamp, format: '%d/%m/%y %H:%M'}}", "kind: not_null, fields: [at]", validateR))
	r.put("in.csv", "id,at\n1,\n2,\n3,\n")
	r.correct("t", fixed("at", "", "1955-05-01T13:45:00", "id = 1"), fixed("at", "", "2026-11-01T06:30:00Z", "id = 2"), fixed("at", "", "2026-11-01T05:30:00Z", "id = 3"))
	const inexact = "at cannot hold the new value exactly, in its format or its type"
	equal(t, r.outcomes(r.load(run.FailedCritical, "2 of 3")), "1,at,,,c1,"+inexact+" 2,at,,,c2,"+inexact+" 3,at,,01/11/26 01:30,c3,corrected")
}

func TestAKeyedRuleIsCorrectedForTheRowsThatFailItAtItsPlace(t *testing.T) {
	r := newRig(t, correctable("", "kind: unique, fields: [code]}\n  - {id: long, entity: t, kind: length, field: code, min: 3", "{validate: {rules: [r, long]}}"))
	r.put("in.csv", "id,code\n1,7\n2,007\n")
	pad := formula("code", "lpad(code, 3, '0')")
	pad.Rule = "long"
	r.correct("t", formula("code", "code || '-' || id"), pad)
	equal(t, r.outcomes(r.load(run.FailedCritical, "R: 2 of 2")), "1,code,7,007,c2,corrected")
}

func TestOnlyARowThatIsSeenToPassCountsAsCorrected(t *testing.T) {
	r := newRig(t, correctable("key: [id]", fiveDigits, validateR))
	r.put("in.csv", "id,zip\n1,12\n1,12\n")
	r.correct("t", formula("zip", "'0' || zip"))
	l := r.load(run.FailedCritical, "1 of 1")
	equal(t, r.outcomes(l), "1,zip,12,012,c1,"+load.StillFailing+" 2,zip,12,012,c1,"+load.Dropped)
	equal(t, l.Tables[0].Checks[1].Corrected, 0)
	r.put("in.csv", "id,zip\n1,12\n")
	l = r.load(run.Passed, "", load.Options{Skip: []string{"r"}, Reason: "a test"})
	equal(t, fmt.Sprint(r.outcomes(l), l.Tables[0].Checks[1].Corrected), "1,zip,12,012,c1,"+load.NotJudged+"0")
}
