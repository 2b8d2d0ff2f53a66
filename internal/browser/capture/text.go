package capture

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/wording"
)

const maxListedURL = 2000

// ConsoleText lists messages in so many bytes, leaving out the oldest if there is no room for all.
func ConsoleText(messages []browser.Message, room int) string {
	var lines []string
	for _, m := range slices.Backward(messages) {
		line := fmt.Sprintf("[%s] %s", m.Type, m.Text)
		if m.URL != "" && !strings.HasPrefix(m.URL, "seqtest:") {
			line += fmt.Sprintf(" (%s:%d)", m.URL, m.Line)
		}
		if room -= len(line) + 1; room < 0 {
			break
		}
		lines = append(lines, line+"\n")
	}
	slices.Reverse(lines)
	return strings.Join(lines, "")
}

// RequestsText lists requests, the failed ones first.
func RequestsText(requests []network.Request) string {
	var failed, others strings.Builder
	for _, req := range requests {
		status, into := fmt.Sprint(req.Status), &others
		switch {
		case req.Error != "":
			status = "failed"
		case !req.Done && req.Status == 0:
			status = "pending"
		case req.Status == 0:
			status = "-"
		}
		if req.Error != "" || req.Status >= http.StatusBadRequest {
			into = &failed
		}
		line := fmt.Sprintf("%-7s %-6s %s (%s) %s", status, cmp.Or(req.Method, "-"), wording.Clip(req.URL, maxListedURL), req.ResourceType, req.Error)
		into.WriteString(strings.TrimSpace(line) + "\n")
	}
	return failed.String() + others.String()
}
