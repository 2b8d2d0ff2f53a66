package browser

import "strings"

// A credentialLog holds the Authorization and Cookie headers of logged requests. It is guarded by its page's lock.
type credentialLog struct {
	seen  map[[2]string]bool
	fresh [][2]string
}

func (p *Page) trackCredentials(log *credentialLog, e *event) {
	if e.Method != "Network.requestWillBeSent" && e.Method != "Network.requestWillBeSentExtraInfo" {
		return
	}
	var sent struct {
		Headers map[string]string // as they go out, cookies included
		Request struct{ Headers map[string]string }
	}
	e.decode(&sent)
	p.mu.Lock()
	defer p.mu.Unlock()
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

// TakeCredentials gives add the Authorization and Cookie headers that logged requests have newly carried.
func (p *Page) TakeCredentials(add func(name, value string)) {
	var fresh [][2]string
	p.mu.Lock()
	if log, logged := p.features[(*requestLog)(nil)].(*requestLog); logged {
		fresh, log.credentials.fresh = log.credentials.fresh, nil
	}
	p.mu.Unlock()
	for _, header := range fresh {
		add(header[0], header[1])
	}
}
