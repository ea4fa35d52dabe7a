package main

import (
	"maps"
	"strconv"
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsec2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/jsii-runtime-go"
)

// A function is the shape of one Lambda function. Its permissions are in permissions.go.
type function struct {
	name              string
	memoryMB, seconds int
	// scans is whether it works on data, and so needs all the /tmp there is.
	scans bool
	// takesEvents is whether events invoke it, with no caller to see it fail.
	takesEvents bool
	// reachesPostgres is whether it joins the VPC, if there is one.
	reachesPostgres bool
	// runsRules is whether it runs or checks custom rules, and so invokes the Python function.
	runsRules bool
	// serves is whether it uses the service.
	serves bool
}

// 1,769 MB buys one whole vCPU, and 3,008 MB is the most that a new account may be allowed.
var functions = []function{
	{name: "start", memoryMB: 512, seconds: 120, takesEvents: true, serves: true},
	{name: "plan", memoryMB: 3008, seconds: 900, scans: true, reachesPostgres: true},
	{name: "map", memoryMB: 1769, seconds: 900, scans: true, runsRules: true},
	{name: "summarize", memoryMB: 3008, seconds: 900, scans: true, runsRules: true},
	{name: "load", memoryMB: 3008, seconds: 900, scans: true, reachesPostgres: true, serves: true},
	// It deletes the working files, of which a large run has hundreds of thousands.
	{name: "reconcile", memoryMB: 512, seconds: 900, takesEvents: true, serves: true},
	// API Gateway waits for 30 seconds.
	{name: "api", memoryMB: 1769, seconds: 29, scans: true, runsRules: true, serves: true},
	{name: "notify", memoryMB: 512, seconds: 120, takesEvents: true, serves: true},
	{name: "slack", memoryMB: 512, seconds: 60, takesEvents: true, serves: true},
}

// id starts the logical ids of the function's resources.
func (f function) id() string { return strings.ToUpper(f.name[:1]) + f.name[1:] }

func (s *stack) newFunction(f function, code executable) awslambda.Function {
	name := s.functionName(f)
	logs := s.newLogGroup(f.id()+"Logs", "/aws/lambda/"+name)
	role := s.newRole(f.id()+"Role", "lambda.amazonaws.com", s.functionPermissions(f, logs))
	props := &awslambda.FunctionProps{
		FunctionName: &name,
		Runtime:      awslambda.Runtime_PROVIDED_AL2023(),
		Architecture: awslambda.Architecture_X86_64(),
		Handler:      jsii.String("bootstrap"),
		Code:         awslambda.Code_FromAsset(&code.folder, nil),
		MemorySize:   jsii.Number(f.memoryMB),
		Timeout:      awscdk.Duration_Seconds(jsii.Number(f.seconds)),
		Environment:  s.environment(f),
		LogGroup:     logs,
		// CDK would otherwise add permissions of its own, and permissions.go would not be the whole truth.
		Role: role.WithoutPolicyUpdates(nil),
	}
	if code.arm {
		props.Architecture = awslambda.Architecture_ARM_64()
	}
	if f.scans {
		props.EphemeralStorageSize = awscdk.Size_Gibibytes(jsii.Number(10))
	}
	if f.takesEvents {
		props.DeadLetterQueue = s.unhandled
	}
	lambda := awslambda.NewFunction(s.scope, jsii.String(f.id()+"Function"), props)
	if s.inVPC(f) {
		s.joinVPC(lambda)
	}
	return lambda
}

func (s *stack) environment(f function) *map[string]*string {
	env := map[string]*string{"ASSAY_TABLE": s.table.TableName(), "ASSAY_BUCKET": s.bucket.BucketName()}
	concurrency := jsii.String(strconv.Itoa(s.concurrency))
	switch f.name {
	case "plan":
		env["ASSAY_SECRET_PREFIX"] = jsii.String(s.secretPrefix())
		env["ASSAY_CONCURRENCY"] = concurrency
	case "summarize":
		env["ASSAY_CONCURRENCY"] = concurrency
	}
	if f.name == "api" && s.assistantURL != "" {
		env["ASSAY_ASSISTANT_URL"], env["ASSAY_ASSISTANT_MODEL"] = &s.assistantURL, &s.assistantModel
	}
	if f.runsRules || f.serves {
		env["ASSAY_PYTHON_FUNCTION"] = s.functions[python.name].FunctionName()
	}
	if f.serves {
		maps.Copy(env, s.serviceEnvironment())
	}
	return &env
}

// serviceEnvironment is the same wherever the service runs, and the command line reads it from the start function.
// What each may do with it is up to its role.
func (s *stack) serviceEnvironment() map[string]*string {
	return map[string]*string{
		"ASSAY_STATE_MACHINE":   jsii.String(s.machineArn(runMachine)),
		"ASSAY_LOAD_MACHINE":    jsii.String(s.machineArn(loadMachine)),
		"ASSAY_EVENT_BUS":       s.bus.EventBusName(),
		"ASSAY_SECRET_PREFIX":   jsii.String(s.secretPrefix()),
		"ASSAY_TOPIC":           s.messages.TopicArn(),
		"ASSAY_SCHEDULE_GROUP":  s.schedules.group.Ref(),
		"ASSAY_SCHEDULE_ROLE":   s.schedules.role.RoleArn(),
		"ASSAY_SCHEDULE_TARGET": jsii.String(s.functionArn("start")),
		"ASSAY_DEAD_LETTERS":    s.undelivered.QueueArn(),
		"ASSAY_ADDRESS":         s.api.AttrApiEndpoint(),
		"ASSAY_OIDC_ISSUER":     s.signIn.pool.AttrProviderUrl(),
		"ASSAY_OIDC_CLIENT_ID":  s.signIn.client.Ref(),
	}
}

// letInvoke lets one resource of an AWS service invoke a function.
func (s *stack) letInvoke(id, function, service string, sourceArn *string) awslambda.CfnPermission {
	return awslambda.NewCfnPermission(s.scope, jsii.String(id+"Permission"), &awslambda.CfnPermissionProps{
		Action: jsii.String("lambda:InvokeFunction"), FunctionName: s.functions[function].FunctionArn(), Principal: &service, SourceArn: sourceArn,
	})
}

// functionArn is spelled out, for what the function itself refers to.
func (s *stack) functionArn(name string) string {
	return s.arn("lambda", "function:"+s.functionName(function{name: name}))
}

// functionName is fixed, because the command line finds a stack through its start function.
func (s *stack) functionName(f function) string { return s.name + "-" + f.name }

func (s *stack) secretPrefix() string { return s.name + "/" }

func (s *stack) inVPC(f function) bool { return f.reachesPostgres && s.vpcID != "" }

// joinVPC sets the ids directly. CDK's own Vpc wants the zones too, which it would have to look up.
func (s *stack) joinVPC(lambda awslambda.Function) {
	if len(s.securityGroupIDs) == 0 {
		// With no rules given, a group lets everything out and nothing in. The next function to join shares it.
		group := awsec2.NewCfnSecurityGroup(s.scope, jsii.String("SecurityGroup"), &awsec2.CfnSecurityGroupProps{
			GroupDescription: jsii.String("Assay, where it reads Postgres"),
			VpcId:            &s.vpcID,
		})
		s.securityGroupIDs = []string{*group.AttrGroupId()}
		s.output("SecurityGroupId", "The group that Postgres must let in", group.AttrGroupId())
	}
	lambda.Node().DefaultChild().(awslambda.CfnFunction).AddPropertyOverride(jsii.String("VpcConfig"), map[string]any{
		"SubnetIds":        s.subnetIDs,
		"SecurityGroupIds": s.securityGroupIDs,
	})
}
