package chromium

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/sys/toggle"
)

const (
	noSandboxVariable = "SEQTEST_NO_SANDBOX"
	noSandboxFlag     = "--no-sandbox"
)

// whyNoSandbox says why browsers are started without their sandbox, or is empty.
func (m machine) whyNoSandbox() string {
	switch {
	case m.root:
		return "seqtest runs as root, and Chromium refuses that with it"
	case toggle.On(os.Getenv(noSandboxVariable)):
		return noSandboxVariable + " is set"
	}
	return ""
}

// WhyNoSandbox says why the browser runs without its sandbox, or is empty if it has it.
func (b *Process) WhyNoSandbox(ctx context.Context) (string, error) {
	if why := thisMachine().whyNoSandbox(); why != "" && b.Local() {
		return why, nil
	}
	var info struct{ CommandLine string }
	if err := b.Root.Call(ctx, proto.SystemInfoGetInfo{}, &info); err != nil {
		return "", err
	}
	if slices.Contains(strings.Fields(info.CommandLine), noSandboxFlag) {
		return "whatever starts the browser gives it " + noSandboxFlag, nil
	}
	return "", nil
}
