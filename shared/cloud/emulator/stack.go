package emulator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/sfn"

	"github.com/assaydata/assay/shared/cloud/fault"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/quality"
)

// Stack is a deployed template.
type Stack struct {
	// Table, Bucket and Bus are names, and StateMachine and LoadMachine are ARNs. A template is taken to have one of each at most.
	Table, Bucket, Bus, StateMachine, LoadMachine string
	// Functions are keyed by the names of their folders, such as "map".
	Functions map[string]*Function
	Outputs   map[string]string

	emulator *Emulator
	template *template
	// integration is the ARN of the function behind the HTTP API.
	integration string
	busRules    []busRule
	routing     atomic.Bool
	// roles are keyed by caller.
	roles map[string]policy
	// undo has a step for each thing that was created.
	undo []func(context.Context) error
}

// Deploy creates the tables, buckets, buses, topics, schedule groups, HTTP APIs, functions and state machines of a synthesized
// template, and starts the functions. The code of a function whose logical id starts with NameFunction is in lambdasDir/name.
// extraEnv overrides the environment of every function. A test delivers AWS's own events itself, with Invoke.
// The template fixes some names, so one stack must be closed before the next is deployed.
func (e *Emulator) Deploy(templatePath, lambdasDir string, extraEnv map[string]string) (*Stack, error) {
	if e.stack.Load() != nil {
		return nil, errors.New("a stack is already deployed; close it first")
	}
	template, err := readTemplate(templatePath)
	if err != nil {
		return nil, fmt.Errorf("reading the template, which make synth writes: %w", err)
	}
	folder, err := os.MkdirTemp("", "assay-lambdas-")
	if err != nil {
		return nil, err
	}
	s := &Stack{emulator: e, template: template, Functions: map[string]*Function{}, Outputs: map[string]string{}, roles: map[string]policy{}}
	s.undo = append(s.undo, func(context.Context) error { return os.RemoveAll(folder) })
	d := deployment{Stack: s, config: e.config(harness), lambdasDir: lambdasDir, folder: folder, extraEnv: extraEnv}
	if err = d.createAll(context.Background()); err == nil {
		// A function may make calls as it starts, and they are judged by its role.
		e.stack.Store(s)
		err = s.startFunctions()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("deploying %s: %w", templatePath, err), s.Close())
	}
	return s, nil
}

func (s *Stack) startFunctions() error {
	if s.emulator.External {
		return nil
	}
	for _, f := range s.Functions {
		p, err := f.take()
		if err != nil {
			return fmt.Errorf("%w\n%s", err, s.emulator.Log())
		}
		f.giveBack(p)
	}
	return nil
}

// Close aborts the executions that are running, stops the functions, and deletes what Deploy created.
func (s *Stack) Close() (err error) {
	for _, undo := range slices.Backward(s.undo) {
		err = errors.Join(err, undo(context.Background()))
	}
	s.undo = nil
	s.emulator.stack.CompareAndSwap(s, nil)
	return err
}

func (s *Stack) deployedAs(name string) *Function {
	for _, f := range s.Functions {
		if f.deployedName == name {
			return f
		}
	}
	return nil
}

// FunctionError is the failure of an invoked function.
type FunctionError struct {
	Type    string `json:"errorType"`
	Message string `json:"errorMessage"`
}

func (e *FunctionError) Error() string { return e.Type + ": " + e.Message }

// Invoke calls a function once, as Test, and returns its output or a *FunctionError.
// A payload of type []byte or string is sent as it is, and any other as JSON.
func (s *Stack) Invoke(ctx context.Context, function string, payload any) (json.RawMessage, error) {
	f := s.Functions[function]
	if f == nil {
		return nil, fmt.Errorf("the stack has no function %s", function)
	}
	switch raw := payload.(type) {
	case []byte:
		payload = json.RawMessage(raw)
	case string:
		payload = json.RawMessage(raw)
	}
	body, err := json.Marshal(payload)
	if err != nil {
		return nil, err
	}
	once := func(o *lambda.Options) { o.Retryer = aws.NopRetryer{} }
	out, err := lambda.NewFromConfig(s.emulator.Config(), once).Invoke(ctx, &lambda.InvokeInput{FunctionName: &f.deployedName, Payload: body})
	if err != nil {
		return nil, err
	}
	if out.FunctionError != nil {
		failure := &FunctionError{}
		if json.Unmarshal(out.Payload, failure) != nil {
			failure.Message = string(out.Payload)
		}
		return nil, failure
	}
	return out.Payload, nil
}

// Execution is a run of a state machine.
type Execution struct {
	ARN string
	// Status is RUNNING, SUCCEEDED, FAILED, TIMED_OUT or ABORTED.
	Status                      string
	Input, Output, Error, Cause string
	Started                     time.Time
}

// executionARN tells the machine by the name, since that of a load's execution starts with the load's id.
func (s *Stack) executionARN(name string) string {
	if load.IsID(name) || quality.IsID(name) {
		return executionARN(s.LoadMachine, name)
	}
	return executionARN(s.StateMachine, name)
}

// Wait waits for the execution with this name to exist and to end. Functions that it invoked may still be running.
func (s *Stack) Wait(ctx context.Context, name string) (Execution, error) {
	// Step Functions has no call that blocks.
	poll := time.NewTicker(20 * time.Millisecond)
	defer poll.Stop()
	for {
		execution, err := s.emulator.describe(ctx, s.executionARN(name))
		if execution.Status != "RUNNING" && fault.Code(err) != "ExecutionDoesNotExist" {
			return execution, err
		}
		select {
		case <-poll.C:
		case <-ctx.Done():
			return execution, errors.Join(ctx.Err(), err)
		}
	}
}

// Abort stops the execution with this name, as an operator would. As on AWS, its invocations run on.
func (s *Stack) Abort(ctx context.Context, name string) error {
	input := &sfn.StopExecutionInput{ExecutionArn: aws.String(s.executionARN(name))}
	_, err := sfn.NewFromConfig(s.emulator.config(harness)).StopExecution(ctx, input)
	return err
}

func (e *Emulator) describe(ctx context.Context, arn string) (Execution, error) {
	out, err := sfn.NewFromConfig(e.config(harness)).DescribeExecution(ctx, &sfn.DescribeExecutionInput{ExecutionArn: &arn})
	if err != nil {
		return Execution{}, err
	}
	return Execution{
		ARN: arn, Status: string(out.Status), Started: aws.ToTime(out.StartDate),
		Input: aws.ToString(out.Input), Output: aws.ToString(out.Output), Error: aws.ToString(out.Error), Cause: aws.ToString(out.Cause),
	}, nil
}
