package scenario_test

import (
	"testing"

	"github.com/assaydata/assay/shared/local"
	"github.com/assaydata/assay/shared/scenario"
)

func TestQualityOnALocalServer(t *testing.T) {
	work := &scenario.Gated{}
	server := scenario.Serve(t, func(home *local.Home, _ *local.Settings) { work.Blobs, home.Engine.Work = home.Engine.Work, work })
	scenario.Quality(t, server.Home, work.Hold)
}
