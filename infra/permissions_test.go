package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// grants gives a role's actions on each resource, and names with the resource any condition or denial.
func (tp *template) grants(role string) map[string]string {
	list := func(value any) []any {
		if values, ok := value.([]any); ok {
			return values
		}
		return []any{value}
	}
	actions := map[string][]string{}
	for _, policy := range list(tp.property(role, "Policies")) {
		for _, st := range list(at(policy, "PolicyDocument.Statement")) {
			for _, resource := range list(at(st, "Resource")) {
				key := strings.TrimPrefix(fmt.Sprint(at(st, "Effect"), " ", resource), "Allow ")
				if condition := at(st, "Condition"); condition != nil {
					key += " if " + strings.ReplaceAll(fmt.Sprint(condition), "map[", "[")
				}
				for _, action := range list(at(st, "Action")) {
					actions[key] = append(actions[key], action.(string))
				}
			}
		}
	}
	grants := map[string]string{}
	for key, names := range actions {
		grants[key] = strings.Join(slices.Sorted(slices.Values(names)), " ")
	}
	return grants
}

const (
	readsTable  = "dynamodb:GetItem dynamodb:Query"
	writesTable = "dynamodb:ConditionCheckItem dynamodb:DeleteItem dynamodb:GetItem dynamodb:PutItem dynamodb:Query dynamodb:UpdateItem"
	usesWork    = "s3:AbortMultipartUpload s3:GetObject s3:PutObject"
	writesLogs  = "logs:CreateLogStream logs:PutLogEvents"
	controls    = "states:DescribeExecution states:StopExecution"
	attaches    = "ec2:AssignPrivateIpAddresses ec2:CreateNetworkInterface ec2:DeleteNetworkInterface " +
		"ec2:DescribeNetworkInterfaces ec2:DescribeSubnets ec2:UnassignPrivateIpAddresses"
)

// baseGrants are those of a stack with no source buckets and no VPC.
func baseGrants(name string) map[string]map[string]string {
	machine, executions := "arn:aws:states:HERE:stateMachine:"+name+"-run", "arn:aws:states:HERE:execution:"+name+"-run"
	secrets := "arn:aws:secretsmanager:HERE:secret:" + name + "/*"
	grants := map[string]map[string]string{
		"StartRole": {
			"<Table.Arn>": writesTable, "<Bucket.Arn>/work/*": "s3:PutObject", machine: "states:StartExecution", "<Bus.Arn>": "events:PutEvents",
			"<Unhandled.Arn>": "sqs:SendMessage", "<StartLogs.Arn>": writesLogs,
		},
		"PlanRole": {
			"<Table.Arn>": readsTable, "<Bucket.Arn>/work/*": usesWork, "<Bucket.Arn>": "s3:ListBucket", "<PlanLogs.Arn>": writesLogs,
			secrets: "secretsmanager:GetSecretValue",
		},
		"MapRole": {
			"<Table.Arn>": readsTable, "<Bucket.Arn>/work/*": usesWork, "<Bucket.Arn>": "s3:ListBucket", "<MapLogs.Arn>": writesLogs,
			"<Bucket.Arn>/work/relay/*": "s3:DeleteObject", "<PythonFunction.Arn>": "lambda:InvokeFunction",
		},
		"SummarizeRole": {
			"<Table.Arn>": writesTable, "<Bucket.Arn>/work/*": usesWork, "<Bucket.Arn>": "s3:ListBucket", "<SummarizeLogs.Arn>": writesLogs,
			"<Bucket.Arn>/details/*":    "s3:AbortMultipartUpload s3:DeleteObject s3:PutObject",
			"<Bucket.Arn>/work/relay/*": "s3:DeleteObject", "<PythonFunction.Arn>": "lambda:InvokeFunction",
		},
		"PythonRole": {
			"<PythonLogs.Arn>": writesLogs, "*": attaches,
			"Deny * if [ArnEquals:[lambda:SourceFunctionArn:arn:aws:lambda:HERE:function:" + name + "-python]]": attaches,
		},
		"ReconcileRole": {
			"<Table.Arn>": writesTable, "<Bucket.Arn>/work/*": "s3:DeleteObject s3:GetObject s3:PutObject", "<Bucket.Arn>/details/*": "s3:DeleteObject",
			"<Bucket.Arn>": "s3:ListBucket", executions + ":*": controls, "<Bus.Arn>": "events:PutEvents",
			"<Unhandled.Arn>": "sqs:SendMessage", "<ReconcileLogs.Arn>": writesLogs,
			machine: "states:StartExecution", "<Messages>": "sns:ListSubscriptionsByTopic sns:Unsubscribe",
		},
		"RunRole": {
			"<PlanFunction.Arn>": "lambda:InvokeFunction", "<MapFunction.Arn>": "lambda:InvokeFunction",
			"<SummarizeFunction.Arn>": "lambda:InvokeFunction", "<ReconcileFunction.Arn>": "lambda:InvokeFunction",
			"<Bucket.Arn>/work/*": "s3:GetObject", machine: "states:StartExecution", executions + ":*": controls, executions + "/*": controls,
			"*": "logs:CreateLogDelivery logs:DeleteLogDelivery logs:DescribeLogGroups logs:DescribeResourcePolicies " +
				"logs:GetLogDelivery logs:ListLogDeliveries logs:PutResourcePolicy logs:UpdateLogDelivery",
		},
	}
	addServiceGrants(grants, name, machine, secrets)
	addLoadGrants(grants, name, machine, secrets)
	return grants
}

func addLoadGrants(grants map[string]map[string]string, name, runs, secrets string) {
	const staging = "<Bucket.Arn>/details/loads/*"
	grants["LoadRole"] = map[string]string{
		"<Table.Arn>": writesTable, runs: "states:StartExecution", secrets: "secretsmanager:GetSecretValue", "<LoadLogs.Arn>": writesLogs,
		"<Bucket.Arn>": "s3:ListBucket", "<Bucket.Arn>/work/*": "s3:AbortMultipartUpload s3:PutObject",
		staging: "s3:AbortMultipartUpload s3:DeleteObject s3:PutObject", "<Bucket.Arn>/details/*": "s3:GetObject",
	}
	grants["LoadsRole"] = map[string]string{
		"<LoadFunction.Arn>": "lambda:InvokeFunction", "<ReconcileFunction.Arn>": "lambda:InvokeFunction", "<NotifyFunction.Arn>": "lambda:InvokeFunction",
		"*": grants["RunRole"]["*"],
	}
	for role, actions := range map[string]string{"StartRole": "s3:PutObject", "PlanRole": "s3:GetObject", "MapRole": usesWork, "SummarizeRole": "s3:GetObject"} {
		grants[role][staging] = actions
	}
	for _, role := range []string{"StartRole", "ReconcileRole", "ApiRole"} {
		grants[role]["arn:aws:states:HERE:stateMachine:"+name+"-load"] = "states:StartExecution"
	}
	for _, role := range []string{"LoadRole", "ReconcileRole"} {
		grants[role]["arn:aws:states:HERE:execution:"+name+"-load:*"] = "states:DescribeExecution"
	}
}

func addServiceGrants(grants map[string]map[string]string, name, machine, secrets string) {
	maps.Copy(grants, map[string]map[string]string{
		"ApiRole": {
			"<Table.Arn>": writesTable, machine: "states:StartExecution", "<Bus.Arn>": "events:PutEvents", "<ApiLogs.Arn>": writesLogs,
			"<Bucket.Arn>": "s3:ListBucket", "<Bucket.Arn>/work/*": "s3:GetObject s3:PutObject", "<Bucket.Arn>/exports/*": usesWork,
			"<Bucket.Arn>/details/*":    "s3:AbortMultipartUpload s3:DeleteObject s3:GetObject s3:PutObject",
			"<Bucket.Arn>/work/relay/*": "s3:DeleteObject", "<PythonFunction.Arn>": "lambda:InvokeFunction",
			"<Messages>": "sns:ListSubscriptionsByTopic sns:Publish sns:Unsubscribe",
		},
		"NotifyRole": {
			"<Table.Arn>": writesTable, "<Messages>": "sns:ListSubscriptionsByTopic sns:Publish",
			"<Unhandled.Arn>": "sqs:SendMessage", "<NotifyLogs.Arn>": writesLogs,
		},
		"SlackRole": {
			"<Table.Arn>": readsTable, secrets: "secretsmanager:GetSecretValue", "<Unhandled.Arn>": "sqs:SendMessage", "<SlackLogs.Arn>": writesLogs,
		},
		"ScheduleRole": {"arn:aws:lambda:HERE:function:" + name + "-start": "lambda:InvokeFunction", "<Undelivered.Arn>": "sqs:SendMessage"},
	})
	for _, role := range []string{"ApiRole", "ReconcileRole"} {
		maps.Copy(grants[role], map[string]string{
			"arn:aws:scheduler:HERE:schedule/" + name + "/*": "scheduler:CreateSchedule scheduler:DeleteSchedule",
			"*": "scheduler:ListSchedules",
			"<ScheduleRole.Arn> if [StringEquals:[iam:PassedToService:scheduler.amazonaws.com]]": "iam:PassRole",
			"<Messages> if [StringEquals:[sns:Protocol:email]]":                                  "sns:Subscribe",
		})
	}
}

func (tp *template) expectOnlyGrants(t *testing.T, want map[string]map[string]string) {
	t.Helper()
	same(t, "roles", slices.Sorted(maps.Keys(want)), tp.ids("AWS::IAM::Role"))
	same(t, "policies outside the roles", 0, len(tp.ids("AWS::IAM::Policy"))+len(tp.ids("AWS::IAM::ManagedPolicy")))
	for role, grants := range want {
		same(t, role, grants, tp.grants(role))
		tp.expect(t, role, map[string]string{"ManagedPolicyArns": "null"})
	}
}

func TestRoles(t *testing.T) {
	plain.synthesize(t).expectOnlyGrants(t, baseGrants("Assay"))
}

func TestRolesWithSourcesTablesAndAVPC(t *testing.T) {
	const tables, key = "arn:aws:s3:::lake/tables/*", sourceKey + " if [StringLike:[kms:ViaService:s3.*]]"
	want := baseGrants("Prod")
	for _, role := range []string{"PlanRole", "MapRole", "SummarizeRole", "LoadRole", "ApiRole"} {
		maps.Copy(want[role], map[string]string{
			"arn:aws:s3:::lake/items/*": "s3:GetObject", "arn:aws:s3:::lake/orders/*": "s3:GetObject", "arn:aws:s3:::raw.data/*": "s3:GetObject",
			tables: "s3:GetObject", key: "kms:Decrypt",
		})
	}
	for _, role := range []string{"PlanRole", "LoadRole", "ApiRole"} {
		want[role]["arn:aws:s3:::lake if [StringLike:[s3:prefix:[items/* orders/* tables/*]]]"] = "s3:ListBucket"
		want[role]["arn:aws:s3:::raw.data"] = "s3:ListBucket"
	}
	for role, name := range map[string]string{"PlanRole": "plan", "LoadRole": "load"} {
		want[role]["*"] = attaches
		want[role]["Deny * if [ArnEquals:[lambda:SourceFunctionArn:arn:aws:lambda:HERE:function:Prod-"+name+"]]"] = attaches
	}
	want["LoadRole"][tables], want["LoadRole"][key] = usesWork, "kms:Decrypt kms:GenerateDataKey"
	full.synthesize(t).expectOnlyGrants(t, want)
}
