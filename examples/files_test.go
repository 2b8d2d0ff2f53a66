package waitlist_test

import (
	"context"
	"testing"

	"github.com/seqtest/seqtest"
)

// TestFiles runs each file under sequences/ as a subtest.
func TestFiles(t *testing.T) {
	t.Parallel()
	seqtest.Run(t, seqtest.Options{
		Setup: newApp,
		Steps: map[string]seqtest.StepFunc{"mailedLink": mailedLinkStep},
	})
}

// mailedLinkStep lets a file use a helper that is written in Go.
func mailedLinkStep(ctx context.Context, params map[string]any) (any, error) {
	to, _ := params["to"].(string)
	return mailedLink(seqtest.SessionOf(ctx), to), nil
}
