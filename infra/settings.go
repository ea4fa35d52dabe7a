package main

import (
	"errors"
	"fmt"
	"maps"
	"net/mail"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslogs"
)

// settings are what a user chooses, through CDK's context.
type settings struct {
	name string
	// sources may be read, and tables also written. readable is the two together.
	sources, tables, readable    []sourceBucket
	sourceKeyArns                []string
	concurrency                  int
	logRetentionDays             int
	alarmEmail                   string
	assistantURL, assistantModel string
	vpcID                        string
	subnetIDs                    []string
	securityGroupIDs             []string
}

// A sourceBucket may be read below its prefixes, each of which ends in a slash, or anywhere if it has none.
type sourceBucket struct {
	name     string
	prefixes []string
}

const (
	// maxConcurrency is the most children that a Distributed Map runs at once.
	maxConcurrency = 10_000
	// maxSources keeps a role under IAM's 10,240 characters, for names of ordinary length.
	maxSources = 20
)

// retentions are the periods that CloudWatch Logs accepts, in days.
var retentions = map[int]awslogs.RetentionDays{
	1: awslogs.RetentionDays_ONE_DAY, 3: awslogs.RetentionDays_THREE_DAYS, 5: awslogs.RetentionDays_FIVE_DAYS,
	7: awslogs.RetentionDays_ONE_WEEK, 14: awslogs.RetentionDays_TWO_WEEKS, 30: awslogs.RetentionDays_ONE_MONTH,
	60: awslogs.RetentionDays_TWO_MONTHS, 90: awslogs.RetentionDays_THREE_MONTHS, 120: awslogs.RetentionDays_FOUR_MONTHS,
	150: awslogs.RetentionDays_FIVE_MONTHS, 180: awslogs.RetentionDays_SIX_MONTHS, 365: awslogs.RetentionDays_ONE_YEAR,
	400: awslogs.RetentionDays_THIRTEEN_MONTHS, 545: awslogs.RetentionDays_EIGHTEEN_MONTHS,
	731: awslogs.RetentionDays_TWO_YEARS, 1096: awslogs.RetentionDays_THREE_YEARS, 1827: awslogs.RetentionDays_FIVE_YEARS,
	2192: awslogs.RetentionDays_SIX_YEARS, 2557: awslogs.RetentionDays_SEVEN_YEARS, 2922: awslogs.RetentionDays_EIGHT_YEARS,
	3288: awslogs.RetentionDays_NINE_YEARS, 3653: awslogs.RetentionDays_TEN_YEARS,
}

// A form is what a setting's text must look like.
type form struct {
	pattern *regexp.Regexp
	want    string
}

var (
	// A function's name has 64 characters, and the longest suffix is "-summarize".
	nameForm = form{regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]{0,53}$`), "a letter, then up to 53 letters, digits and hyphens"}
	// IAM would read *, ? and $ in a prefix as wildcards and variables.
	sourceForm = form{
		regexp.MustCompile(`^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9](/[^/*?$[:cntrl:]]+)*/?$`),
		"BUCKET or BUCKET/PREFIX, without s3:// or wildcards",
	}
	keyForm = form{
		regexp.MustCompile(`^arn:aws[a-z-]*:kms:[a-z0-9-]+:\d{12}:key/[A-Za-z0-9-]+$`),
		"the ARN of a KMS key (an alias will not do)",
	}
	addressForm = form{regexp.MustCompile(`^https://[^\s@/]+(/\S*)?$`), "an address such as https://models.example.com/v1"}
	modelForm   = form{regexp.MustCompile(`^\S{1,200}$`), "the name of a model"}
	vpcForm     = form{regexp.MustCompile(`^vpc-[0-9a-f]{8,17}$`), "an id such as vpc-0123456789abcdef0"}
	subnetForm  = form{regexp.MustCompile(`^subnet-[0-9a-f]{8,17}$`), "an id such as subnet-0123456789abcdef0"}
	groupForm   = form{regexp.MustCompile(`^sg-[0-9a-f]{8,17}$`), "an id such as sg-0123456789abcdef0"}
)

// readSettings reports all the mistakes at once.
func readSettings(context map[string]any) (settings, error) {
	r := &contextReader{context: context}
	sources, tables := r.list("sourceBuckets", maxSources, sourceForm), r.list("tableBuckets", maxSources, sourceForm)
	s := settings{
		name:             r.text("name", "Assay", nameForm),
		sources:          groupSources(sources),
		tables:           groupSources(tables),
		readable:         groupSources(slices.Concat(sources, tables)),
		sourceKeyArns:    r.list("sourceKeyArns", maxSources, keyForm),
		concurrency:      r.number("concurrency", 200),
		logRetentionDays: r.number("logRetentionDays", 30),
		alarmEmail:       r.email("alarmEmail"),
		assistantURL:     r.text("assistantUrl", "", addressForm),
		assistantModel:   r.text("assistantModel", "", modelForm),
		vpcID:            r.text("vpcId", "", vpcForm),
		subnetIDs:        r.list("subnetIds", 16, subnetForm),
		securityGroupIDs: r.list("securityGroupIds", 5, groupForm),
	}
	if s.name == "default" {
		r.refuse("name", `"default" is taken by the account's own event bus`)
	}
	if s.concurrency < 1 || s.concurrency > maxConcurrency {
		r.refuse("concurrency", "%d is not from 1 to %d", s.concurrency, maxConcurrency)
	}
	if _, ok := retentions[s.logRetentionDays]; !ok {
		r.refuse("logRetentionDays", "%d is not one of %v", s.logRetentionDays, slices.Sorted(maps.Keys(retentions)))
	}
	if count := len(sources) + len(tables); count > maxSources && len(sources) > 0 && len(tables) > 0 {
		r.refuse("tableBuckets", "has %d entries together with sourceBuckets, and the most is %d", count, maxSources)
	}
	if len(s.sourceKeyArns) > 0 && len(s.readable) == 0 {
		r.refuse("sourceKeyArns", "needs sourceBuckets or tableBuckets")
	}
	if (s.assistantURL == "") != (s.assistantModel == "") {
		r.refuse("assistantUrl", "goes together with assistantModel")
	}
	if s.vpcID != "" && len(s.subnetIDs) == 0 {
		r.refuse("vpcId", "needs subnetIds")
	}
	if s.vpcID == "" && len(s.subnetIDs)+len(s.securityGroupIDs) > 0 {
		r.refuse("vpcId", "is needed with subnetIds and securityGroupIds")
	}
	r.refuseMisspellings()
	return s, errors.Join(r.mistakes...)
}

// groupSources gives each bucket once, with no prefix that another covers, so that an arrival matches one rule.
func groupSources(entries []string) []sourceBucket {
	folders := make([]string, len(entries))
	for i, entry := range entries {
		folders[i] = strings.TrimSuffix(entry, "/") + "/"
	}
	slices.Sort(folders)
	var buckets []sourceBucket
	covering := ""
	for _, folder := range folders {
		if covering != "" && strings.HasPrefix(folder, covering) {
			continue
		}
		covering = folder
		name, prefix, _ := strings.Cut(folder, "/")
		if len(buckets) == 0 || buckets[len(buckets)-1].name != name {
			buckets = append(buckets, sourceBucket{name: name})
		}
		if last := &buckets[len(buckets)-1]; prefix != "" {
			last.prefixes = append(last.prefixes, prefix)
		}
	}
	return buckets
}

// A contextReader takes values as cdk.json gives them, typed, or as -c does, as text. Empty text is no value.
type contextReader struct {
	context  map[string]any
	known    []string
	mistakes []error
}

func (r *contextReader) refuse(key, format string, args ...any) {
	r.mistakes = append(r.mistakes, fmt.Errorf("setting %s: %s", key, fmt.Sprintf(format, args...)))
}

func (r *contextReader) get(key string) (any, bool) {
	r.known = append(r.known, key)
	value := r.context[key]
	return value, value != nil && value != ""
}

func (r *contextReader) match(key string, value any, f form) string {
	text, _ := value.(string)
	if !f.pattern.MatchString(text) {
		r.refuse(key, "%#v is not %s", value, f.want)
	}
	return fmt.Sprint(value)
}

func (r *contextReader) text(key, fallback string, f form) string {
	if value, ok := r.get(key); ok {
		return r.match(key, value, f)
	}
	return fallback
}

func (r *contextReader) email(key string) string {
	value, ok := r.get(key)
	if !ok {
		return ""
	}
	text := fmt.Sprint(value)
	if address, err := mail.ParseAddress(text); err != nil || address.Address != text {
		r.refuse(key, "%q is not one email address", text)
	}
	return text
}

func (r *contextReader) number(key string, fallback int) int {
	value, ok := r.get(key)
	if !ok {
		return fallback
	}
	n, err := strconv.Atoi(fmt.Sprint(value))
	if err != nil {
		r.refuse(key, "%#v is not a whole number", value)
		return fallback
	}
	return n
}

func (r *contextReader) list(key string, most int, f form) []string {
	value, ok := r.get(key)
	if !ok {
		return nil
	}
	items, ok := value.([]any)
	if !ok {
		for item := range strings.SplitSeq(fmt.Sprint(value), ",") {
			items = append(items, strings.TrimSpace(item))
		}
	}
	var texts []string
	for _, item := range items {
		if text := r.match(key, item, f); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	if len(texts) > most {
		r.refuse(key, "has %d entries, and the most is %d", len(texts), most)
	}
	return texts
}

// refuseMisspellings cannot refuse every unknown key, because CDK and the user's other apps share the context.
func (r *contextReader) refuseMisspellings() {
	for _, key := range slices.Sorted(maps.Keys(r.context)) {
		for _, known := range r.known {
			if key != known && levenshtein.ComputeDistance(strings.ToLower(key), strings.ToLower(known)) <= len(known)/4 {
				r.refuse(key, "is unknown; did you mean %s?", known)
				break
			}
		}
	}
}
