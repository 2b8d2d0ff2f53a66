package browser

import (
	"strings"

	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// A credentialLog holds the Authorization and Cookie headers that a page has sent: those
// of logged requests, and those that its scripts set. It is guarded by its page's lock.
type credentialLog struct {
	seen  map[[2]string]bool
	fresh [][2]string
}

func (p *Page) trackCredentials(e *cdp.Event) {
	if e.Method != "Network.requestWillBeSent" && e.Method != "Network.requestWillBeSentExtraInfo" && e.Method != "seqtest.credentials" {
		return
	}
	var sent struct {
		Headers map[string]string // as they go out, cookies included
		Request struct{ Headers map[string]string }
	}
	e.Decode(&sent)
	p.state.Lock()
	defer p.state.Unlock()
	log := &p.credentials
	for _, headers := range []map[string]string{sent.Headers, sent.Request.Headers} {
		for name, value := range headers {
			header := [2]string{strings.ToLower(name), value}
			if (header[0] == "cookie" || strings.HasSuffix(header[0], "authorization")) && !log.seen[header] {
				if log.seen == nil {
					log.seen = map[[2]string]bool{}
				}
				log.seen[header], log.fresh = true, append(log.fresh, header)
			}
		}
	}
}

// TakeCredentials gives add the Authorization and Cookie headers that the page has newly been seen to send.
func (p *Page) TakeCredentials(add func(name, value string)) {
	p.state.Lock()
	fresh := p.credentials.fresh
	p.credentials.fresh = nil
	p.state.Unlock()
	for _, header := range fresh {
		add(header[0], header[1])
	}
}
