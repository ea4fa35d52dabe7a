package main

import (
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2/awslogs"

	"github.com/assaydata/assay/shared/load"
)

// functionPermissions is all that a function may do.
func (s *stack) functionPermissions(f function, logs awslogs.LogGroup) []statement {
	all := append(s.dataPermissions(f.name), writeLogs(logs))
	if f.runsRules {
		all = append(all, s.runPython()...)
	}
	if f.name == "api" && s.assistantURL != "" {
		key := allow(s.arn("secretsmanager", "secret:"+s.secretPrefix()+"ASSAY_ASSISTANT_KEY-??????"), "secretsmanager:GetSecretValue")
		all = append(all, key) // Secrets Manager ends each ARN with six characters of its own.
	}
	if f.takesEvents {
		all = append(all, allow(*s.unhandled.QueueArn(), "sqs:SendMessage"))
	}
	if s.inVPC(f) {
		all = append(all, s.attachToVPC(f)...)
	}
	return all
}

func (s *stack) dataPermissions(function string) []statement {
	readTable := allow(*s.table.TableArn(), "dynamodb:GetItem", "dynamodb:Query")
	// IAM judges a transaction by the actions inside it.
	writeTable := allow(*s.table.TableArn(), "dynamodb:GetItem", "dynamodb:Query",
		"dynamodb:PutItem", "dynamodb:UpdateItem", "dynamodb:DeleteItem", "dynamodb:ConditionCheckItem")
	useWork := s.work("s3:GetObject", "s3:PutObject", "s3:AbortMultipartUpload")
	// Without this, S3 answers 403 for a missing key, and a lost part looks like a fault worth retrying.
	list := allow(*s.bucket.BucketArn(), "s3:ListBucket")
	// Whatever launches an execution also ends and announces the runs that turn out to be unfit for one.
	startRun := allow(s.machineArn(runMachine), "states:StartExecution")
	launch := []statement{writeTable, startRun, allow(s.machineArn(loadMachine), "states:StartExecution"), allow(*s.bus.EventBusArn(), "events:PutEvents")}
	readStaging, useStaging := s.staging("s3:GetObject"), s.staging("s3:GetObject", "s3:PutObject", "s3:AbortMultipartUpload")
	watchLoads := s.executions(loadMachine, ":*", "states:DescribeExecution")

	switch function {
	case "start":
		return append(launch, s.work("s3:PutObject"), s.staging("s3:PutObject"))
	case "plan":
		return slices.Concat([]statement{readTable, useWork, readStaging, list, s.readSecrets()}, s.readSources(), s.listSources())
	case "map":
		return append([]statement{readTable, useWork, useStaging, list}, s.readSources()...)
	case "summarize":
		details := s.details("s3:PutObject", "s3:AbortMultipartUpload", "s3:DeleteObject")
		return append([]statement{writeTable, useWork, readStaging, details, list}, s.readSources()...)
	case "load":
		return slices.Concat([]statement{
			writeTable, startRun, watchLoads, s.work("s3:PutObject", "s3:AbortMultipartUpload"), list, s.readSecrets(),
			s.staging("s3:PutObject", "s3:AbortMultipartUpload", "s3:DeleteObject"),
			s.details("s3:GetObject"), // It sets corrected values against the rows that its checks have failed.
		}, s.readSources(), s.listSources(), s.writeTables())
	case "reconcile":
		return slices.Concat(launch, s.keepSchedules(), s.keepSubscriptions(), []statement{
			s.work("s3:GetObject", "s3:PutObject", "s3:DeleteObject"), s.details("s3:DeleteObject"), list, s.controlRuns(":*"), watchLoads,
		})
	case "api":
		// A test of typed records runs here, and its rules may refer to other entities.
		return slices.Concat(launch, s.keepSchedules(), s.keepSubscriptions(), s.readSources(), s.listSources(), []statement{
			s.work("s3:GetObject", "s3:PutObject"), list, s.exports(), allow(*s.messages.TopicArn(), "sns:Publish"),
			s.details("s3:GetObject", "s3:PutObject", "s3:AbortMultipartUpload", "s3:DeleteObject"),
		})
	case "notify":
		return []statement{writeTable, s.sendMessages()}
	case "slack":
		return []statement{readTable, s.readSecrets()}
	}
	panic("no permissions are written for the function " + function)
}

// machinePermissions is all that a state machine may do.
func (s *stack) machinePermissions(m machine) []statement {
	invoke := statement{actions: []string{"lambda:InvokeFunction"}}
	for _, f := range m.steps() {
		invoke.resources = append(invoke.resources, *s.functions[f.name].FunctionArn())
	}
	all := []statement{invoke, {
		actions: []string{
			"logs:CreateLogDelivery", "logs:GetLogDelivery", "logs:UpdateLogDelivery", "logs:DeleteLogDelivery",
			"logs:ListLogDeliveries", "logs:PutResourcePolicy", "logs:DescribeResourcePolicies", "logs:DescribeLogGroups",
		},
		resources: []string{"*"},
		wildcard:  "Step Functions sets up its log delivery with these actions, and requires them on every resource.",
	}}
	if m == runMachine {
		// A Distributed Map runs its items as executions of the same machine, named MACHINE/LABEL:ID.
		all = append(all, s.work("s3:GetObject"), allow(s.machineArn(m), "states:StartExecution"), s.controlRuns(":*"), s.controlRuns("/*"))
	}
	return all
}

func allow(resource string, actions ...string) statement {
	return statement{actions: actions, resources: []string{resource}}
}

func writeLogs(group awslogs.LogGroup) statement {
	return allow(*group.LogGroupArn(), "logs:CreateLogStream", "logs:PutLogEvents")
}

func (s *stack) work(actions ...string) statement {
	st := allow(*s.bucket.BucketArn()+"/work/*", actions...)
	st.wildcard = "Working files are named by execution and batch, below work/ in Assay's own bucket."
	return st
}

func (s *stack) details(actions ...string) statement {
	st := allow(*s.bucket.BucketArn()+"/details/*", actions...)
	st.wildcard = "Failed rows are named by run, below details/ in Assay's own bucket."
	return st
}

func (s *stack) exports() statement {
	st := allow(*s.bucket.BucketArn()+"/exports/*", "s3:GetObject", "s3:PutObject", "s3:AbortMultipartUpload")
	st.wildcard = "Exports have random names, below exports/ in Assay's own bucket."
	return st
}

func (s *stack) staging(actions ...string) statement {
	st := allow(*s.bucket.BucketArn()+"/details/"+load.Folder+"/*", actions...)
	st.wildcard = "Staged records are named by load and step, below details/loads/ in Assay's own bucket."
	return st
}

func (s *stack) executions(m machine, suffix string, actions ...string) statement {
	st := allow(s.arn("states", "execution:"+s.machineName(m)+suffix), actions...)
	st.wildcard = "Executions are named when they start. Only those of this stack's state machine match."
	return st
}

func (s *stack) controlRuns(suffix string) statement {
	return s.executions(runMachine, suffix, "states:DescribeExecution", "states:StopExecution")
}

func (s *stack) readSecrets() statement {
	st := allow(s.arn("secretsmanager", "secret:"+s.secretPrefix()+"*"), "secretsmanager:GetSecretValue")
	st.wildcard = "Users add a secret for each Postgres source and Slack webhook after deploying. Only those named below the stack's name match."
	return st
}

// attachToVPC lets Lambda manage the function's network interfaces, and keeps the function's own code from doing so.
func (s *stack) attachToVPC(f function) []statement {
	actions := []string{
		"ec2:CreateNetworkInterface", "ec2:DescribeNetworkInterfaces", "ec2:DescribeSubnets",
		"ec2:DeleteNetworkInterface", "ec2:AssignPrivateIpAddresses", "ec2:UnassignPrivateIpAddresses",
	}
	self := s.functionArn(f.name)
	return []statement{
		{
			actions: actions, resources: []string{"*"},
			wildcard: "Lambda requires these on every resource to attach a function to a VPC. The function's own code is denied them.",
		},
		{
			actions: actions, resources: []string{"*"}, deny: true,
			conditions: map[string]any{"ArnEquals": map[string]any{"lambda:SourceFunctionArn": self}},
		},
	}
}
