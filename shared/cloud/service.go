package cloud

import (
	"github.com/aws/aws-sdk-go-v2/service/s3"
	schedulersdk "github.com/aws/aws-sdk-go-v2/service/scheduler"
	"github.com/aws/aws-sdk-go-v2/service/sns"

	"github.com/assaydata/assay/shared/cloud/bucket"
	"github.com/assaydata/assay/shared/cloud/scheduler"
	"github.com/assaydata/assay/shared/cloud/topic"
	"github.com/assaydata/assay/shared/local"
	"github.com/assaydata/assay/shared/notify"
	"github.com/assaydata/assay/shared/service"
)

// poolLimit is how many executions of a pool run at once, unless the project says otherwise. docs/aws.md gives the reason.
const poolLimit = 20

// Service returns the stack's service, which is closed with the home. It makes no request.
func (h *Home) Service() *service.Service {
	h.wiring.Do(func() { h.service = service.New(h.ports()) })
	return h.service
}

func (h *Home) ports() service.Home {
	messages := &topic.Topic{Client: sns.NewFromConfig(h.config), ARN: h.setting("ASSAY_TOPIC")}
	ports := service.Home{
		Engine: h.Engine, Executor: Executor{Home: h}, Progress: progress{h}, Events: announcer{h},
		Loader: loader{h}, Scratch: local.Scratch(h.Engine),
		Sender: func(notify.Directory) notify.Sender { return messages }, Subscriptions: messages,
		Scheduler: scheduler.Group{
			Client: schedulersdk.NewFromConfig(h.config), Name: h.setting("ASSAY_SCHEDULE_GROUP"), Clock: h.Engine.Clock,
			Target: h.setting("ASSAY_SCHEDULE_TARGET"), Role: h.setting("ASSAY_SCHEDULE_ROLE"), DeadLetters: h.setting("ASSAY_DEAD_LETTERS"),
		},
		NoSecrets: true, PoolLimit: poolLimit, Address: h.setting("ASSAY_ADDRESS"), OIDC: h.oidc, Assistant: h.assistant,
	}
	// A command has no limit on the size or the time of an answer, so it streams.
	if h.function {
		exports := &bucket.Blobs{Client: s3.NewFromConfig(h.config), Bucket: h.details.Bucket, Prefix: "exports/"}
		ports.Downloads = downloads{h.details, exports}
	}
	return ports
}
