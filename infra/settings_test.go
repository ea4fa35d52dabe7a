package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestBadSettingsAreRefused(t *testing.T) {
	var many []any
	for i := range 21 {
		many = append(many, fmt.Sprint("lake", i))
	}
	const notSource = " is not BUCKET or BUCKET/PREFIX, without s3:// or wildcards"
	for _, c := range []struct {
		key   string
		value any
		want  string
	}{
		{"name", "my_stack", `setting name: "my_stack" is not a letter, then up to 53 letters, digits and hyphens`},
		{"name", strings.Repeat("a", 55), "is not a letter, then up to 53"},
		{"name", "default", `setting name: "default" is taken`},
		{"name", true, "setting name: true is not a letter"},
		{"sourceBuckets", "s3://lake", `setting sourceBuckets: "s3://lake"` + notSource},
		{"sourceBuckets", "*", `"*"` + notSource},
		{"sourceBuckets", "lake/a*", `"lake/a*"` + notSource},
		{"sourceBuckets", "lake/${aws:userid}", notSource},
		{"sourceBuckets", "lake,,raw", `""` + notSource},
		{"sourceBuckets", []any{"lake", 7.0}, "7" + notSource},
		{"sourceBuckets", many, "setting sourceBuckets: has 21 entries, and the most is 20"},
		{"tableBuckets", "delta:s3://lake", `setting tableBuckets: "delta:s3://lake"` + notSource},
		{"sourceKeyArns", "arn:aws:kms:eu-west-1:111122223333:alias/lake", "is not the ARN of a KMS key (an alias will not do)"},
		{"sourceKeyArns", sourceKey, "setting sourceKeyArns: needs sourceBuckets"},
		{"concurrency", "many", `setting concurrency: "many" is not a whole number`},
		{"concurrency", 2.5, "setting concurrency: 2.5 is not a whole number"},
		{"concurrency", "10001", "setting concurrency: 10001 is not from 1 to 10000"},
		{"logRetentionDays", 10.0, "setting logRetentionDays: 10 is not one of [1 3 5 7 14 30 "},
		{"alarmEmail", "Ops <ops@example.com>", "is not one email address"},
		{"assistantUrl", "http://models.example.com", "is not an address such as https://"},
		{"assistantModel", "small", "setting assistantUrl: goes together with assistantModel"},
		{"vpcId", "main", `setting vpcId: "main" is not an id such as vpc-`},
		{"vpcId", "vpc-0123abcd", "setting vpcId: needs subnetIds"},
		{"subnetIds", "subnet-0000000a", "setting vpcId: is needed with subnetIds and securityGroupIds"},
		{"subnetIds", "sg-0000000a", `setting subnetIds: "sg-0000000a" is not an id such as subnet-`},
		{"securityGroupIds", "default", `setting securityGroupIds: "default" is not an id such as sg-`},
		{"sourceBucket", "lake", "setting sourceBucket: is unknown; did you mean sourceBuckets?"},
		{"vpcID", "vpc-0123abcd", "setting vpcID: is unknown; did you mean vpcId?"},
	} {
		if _, err := readSettings(map[string]any{c.key: c.value}); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s=%v: got %v, want %s", c.key, c.value, err, c.want)
		}
	}
	_, err := readSettings(map[string]any{"sourceBuckets": many[:20], "tableBuckets": many[20:]})
	same(t, "error", "setting tableBuckets: has 21 entries together with sourceBuckets, and the most is 20", fmt.Sprint(err))
}

func TestAllMistakesAreReported(t *testing.T) {
	_, err := readSettings(map[string]any{"concurrency": -1.0, "alarmEmail": "ops", "cli-telemetry": false})
	same(t, "error", "setting alarmEmail: \"ops\" is not one email address\nsetting concurrency: -1 is not from 1 to 10000", fmt.Sprint(err))
}

func TestSourcesAreGroupedByBucket(t *testing.T) {
	for _, value := range []any{
		"lake/b,raw/x,lake/a/deep,lake-2/,lake/a,raw,lake/ab,lake/b/",
		[]any{"raw", "lake/ab", "lake/b", "lake/a/", "lake-2"},
	} {
		s, err := readSettings(map[string]any{"sourceBuckets": value})
		if err != nil {
			t.Fatal(err)
		}
		same(t, "sources", "[{lake-2 []} {lake [a/ ab/ b/]} {raw []}]", fmt.Sprint(s.sources))
	}
}
