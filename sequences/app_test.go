package sequences_test

import (
	"testing"

	"github.com/seqtest/seqtest"
	"github.com/seqtest/seqtest/internal/demoapp"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/openapi"
)

func TestApp(t *testing.T) {
	runtest.NeedsBrowser(t)
	seqtest.Run(t, seqtest.Options{Dir: ".", Handler: demoapp.New(), OpenAPI: openapi.From(demoapp.DocumentPath)})
}
