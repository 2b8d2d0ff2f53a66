package network

import (
	"net/http"

	"github.com/seqtest/seqtest/internal/browser"
)

// noteRuling remembers whether a request is made to fail.
func (in *interception) noteRuling(r *pausedRequest, ruling Ruling) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if ruling.Abort || ruling.Answer != nil && ruling.Answer.Status >= http.StatusBadRequest {
		in.stagedIDs[r.NetworkID] = true
		in.stagedURLs[r.Request.URL] = true
		in.stagedScript = in.stagedScript || r.ResourceType == "Script"
	} else {
		delete(in.stagedURLs, r.Request.URL)
	}
}

// Staged reports whether an interceptor aborted a request or gave it an error status.
// Without the browser's id for it, the latest request for the URL is meant.
func Staged(p *browser.Page, id, url string) bool {
	if !p.Enabled(interceptFeature) {
		return false
	}
	in := interceptionOf(p)
	in.mu.Lock()
	defer in.mu.Unlock()
	if id != "" {
		return in.stagedIDs[id]
	}
	return in.stagedURLs[url]
}

// StagedScript reports whether [Staged] holds for any script that the page has asked for.
func StagedScript(p *browser.Page) bool {
	if !p.Enabled(interceptFeature) {
		return false
	}
	in := interceptionOf(p)
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.stagedScript
}
