package pipeline_test

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/run"
)

const orders = `
entities:
  orders:
    source: delta:orders
    key: [id]
    updated: ordered_at
    fields: {id: {type: integer}, customer_id: {type: integer, empty: false}, amount: {type: number}, shipped_at: {type: timestamp}}
rules:
  - {id: status, entity: orders, kind: accepted_values, field: status, values: [placed, paid, shipped, returned]}
  - {id: amount, entity: orders, kind: range, field: amount, min: 0, max: 1000}
  - {id: email, entity: orders, kind: pattern, field: email, regex: '^[^@\s]+@[^@\s]+\.[a-z]+$'}
  - {id: shipped, entity: orders, kind: expression, expression: shipped_at >= ordered_at}
pipelines:
  p:
    loads:
      - {from: 'in-*', into: orders, mode: merge, freshness: {errorAfter: 1000d}, steps: [{validate: {rules: [status, amount, email, shipped]}}]}
`

func (r *rig) putOrders(name, format, ids, status string) {
	r.sql(`COPY (SELECT i AS id, (1 + hash(i, 3) % 500000)::BIGINT AS customer_id, ` + status + ` AS status, (hash(i, 7) % 100000) / 100 AS amount,
		'user' || hash(i, 9) % 500000 || '@example.com' AS email, TIMESTAMP '2025-01-01' + to_seconds((hash(i, 10) % 31000000)::BIGINT) AS ordered_at,
		ordered_at + INTERVAL 1 DAY AS shipped_at FROM ` + ids + ` t(i)) TO '$DIR/` + name + `.` + format + `'`)
}

const anyStatus = `['placed', 'paid', 'shipped'][1 + (hash(i, 5) % 3)::INT]`

func BenchmarkLoadOfFiveMillionRows(b *testing.B) {
	for _, format := range []string{"parquet", "csv"} {
		b.Run(format, func(b *testing.B) {
			r := newRig(b, orders)
			r.putOrders("in-1", format, "range(5000000)", anyStatus)
			for b.Loop() {
				_ = os.RemoveAll(r.dir + "/orders")
				equal(b, r.load(run.Passed, "").Total().Written, 5_000_000)
			}
		})
	}
}

func BenchmarkMergeOfAThousandRowsIntoFiveMillion(b *testing.B) {
	r := newRig(b, orders)
	r.putOrders("in-1", "parquet", "range(5000000)", anyStatus)
	r.load(run.Passed, "")
	for first := 100_000; b.Loop(); first += 1000 {
		r.putOrders("in-1", "parquet", fmt.Sprintf("range(%d, %d)", first, first+1000), "'returned'")
		before := r.snapshot("orders").Files
		equal(b, r.load(run.Passed, "").Total().Written, 1000)
		stayed := map[string]bool{}
		for _, file := range r.snapshot("orders").Files {
			stayed[file.Path] = true
		}
		rewritten := 0
		for _, file := range before {
			if !stayed[file.Path] {
				rewritten++
			}
		}
		b.ReportMetric(float64(len(before)), "files")
		b.ReportMetric(float64(rewritten), "rewritten")
	}
}

// One row in a hundred has one of 10,000 misspelled statuses, each of which has its correction. The load beside it has sound data and none.
func BenchmarkLoadWithTenThousandCorrections(b *testing.B) {
	var corrections []load.Correction
	for i := range 10_000 {
		corrections = append(corrections, load.Correction{Rule: "status", Field: "status", Match: new(fmt.Sprint("pd-", i)), Value: new("paid")})
	}
	for _, format := range []string{"parquet", "csv"} {
		b.Run(format, func(b *testing.B) {
			sound, faulty := newRig(b, orders), newRig(b, orders)
			sound.putOrders("in-1", format, "range(5000000)", anyStatus)
			faulty.putOrders("in-1", format, "range(5000000)", "if(i % 100 = 7, 'pd-' || (i // 100 % 10000), "+anyStatus+")")
			faulty.correct("orders", corrections...)
			took := map[*rig]time.Duration{}
			for b.Loop() {
				for r, corrected := range map[*rig]int64{sound: 0, faulty: 50_000} {
					_ = os.RemoveAll(r.dir + "/orders")
					started := time.Now()
					equal(b, r.load(run.Passed, "").Total().Corrected, corrected)
					took[r] += time.Since(started)
				}
			}
			b.ReportMetric(took[sound].Seconds()/float64(b.N), "s-without")
			b.ReportMetric(took[faulty].Seconds()/float64(b.N), "s-with")
			b.ReportMetric(100*(took[faulty].Seconds()/took[sound].Seconds()-1), "%-added")
		})
	}
}
