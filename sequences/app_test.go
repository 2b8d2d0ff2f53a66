package sequences_test

import (
	"testing"

	"github.com/seqtest/seqtest"
	"github.com/seqtest/seqtest/internal/demoapp"
)

func TestApp(t *testing.T) {
	seqtest.Run(t, seqtest.Options{Dir: ".", Handler: demoapp.New()})
}
