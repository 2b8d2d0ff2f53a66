package audit

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/harness"
	"github.com/seqtest/seqtest/internal/harness/tamper"
	"github.com/seqtest/seqtest/internal/sys/webclient"
)

// An effect is what a write does to the app's answers to GETs.
type effect struct {
	unchanged bool
	vanished  bool // something that could be read is not found
	lockedOut bool // something that could be read is refused, or redirects
}

func effectBetween(before, after []reading) *effect {
	seen := &effect{unchanged: slices.EqualFunc(before, after, alike)}
	for i, was := range before {
		if now := after[i].status; was.status == http.StatusOK {
			seen.vanished = seen.vanished || now == http.StatusNotFound || now == http.StatusGone
			seen.lockedOut = seen.lockedOut || now == http.StatusUnauthorized || now == http.StatusForbidden || now/100 == 3
		}
	}
	return seen
}

// changesWhatIsRead reports whether the app answers a GET otherwise once it has had a write. If it cannot tell, it says yes.
func (e *examination) changesWhatIsRead(x *exchange) bool { return !e.effectOf(x).unchanged }

// effectOf makes one more run, in which it reads what the run has read so far, and the write's own address, just before and just after.
func (e *examination) effectOf(x *exchange) effect {
	if seen, known := e.probed[x]; known {
		return seen
	}
	var read []string
	var seen atomic.Pointer[effect]
	seen.Store(&effect{})
	var settings *config.Config
	begin := func(run harness.Run) { settings = run.Settings }
	e.run("probe", tamper.Hooks{Begin: begin, Request: func(r *tamper.Request) *network.Ruling {
		if r.Method == http.MethodGet && (!r.FromPage || slices.Contains([]string{"Document", "Fetch", "XHR"}, r.Kind)) {
			read = append(read, r.URL)
		}
		if !x.is(r) {
			return nil
		}
		p := newProbe(r.Header, addressesFor(r.URL, read), settings)
		var before atomic.Pointer[[]reading]
		return &network.Ruling{
			BeforeSend: func(ctx context.Context) { before.Store(new(p.read(ctx))) },
			Observe: func(network.Response) {
				seen.Store(effectBetween(*before.Load(), p.read(context.Background())))
			},
		}
	}})
	e.probed[x] = *seen.Load()
	return e.probed[x]
}

// maxProbed is how many of the latest reads a probe repeats.
const maxProbed = 12

// addressesFor returns the reads of the write's origin, its own address, and the two above that.
func addressesFor(write string, read []string) (addresses []string) {
	for _, address := range slices.Backward(read) {
		if browser.WebOrigin(address) == browser.WebOrigin(write) && !slices.Contains(addresses, address) && len(addresses) < maxProbed {
			addresses = append(addresses, address)
		}
	}
	u, err := url.Parse(write)
	if err != nil {
		return addresses
	}
	u.RawQuery, u.RawPath = "", ""
	for range 3 {
		if !slices.Contains(addresses, u.String()) {
			addresses = append(addresses, u.String())
		}
		u.Path = path.Dir(path.Clean("/" + u.Path))
	}
	return addresses
}

// A probe reads as the sender of a write.
type probe struct {
	header    http.Header
	addresses []string
	transport http.RoundTripper
}

// newProbe keeps those of a write's headers that may say who sent it.
func newProbe(sent http.Header, addresses []string, settings *config.Config) *probe {
	p := &probe{header: http.Header{}, addresses: addresses, transport: webclient.NewTransport(settings.IgnoreHTTPSErrors)}
	for name, values := range sent {
		if name == "Cookie" || strings.HasPrefix(name, "X-") || credentialField.MatchString(name) {
			p.header[name] = values
		}
	}
	for name := range settings.Headers {
		if value := sent.Get(name); value != "" { // a write to another origin has none
			p.header.Set(name, value)
		}
	}
	return p
}

// A reading is an address read twice, which shows the words that change by themselves.
type reading struct {
	status int // 0 if there was no steady answer
	words  [2][]string
}

func (p *probe) read(ctx context.Context) []reading {
	ctx, cancel := context.WithTimeout(ctx, readLimit)
	defer cancel()
	readings := make([]reading, len(p.addresses))
	for i, address := range p.addresses {
		status, first := p.get(ctx, address)
		again, second := p.get(ctx, address)
		if status == again && len(first) == len(second) {
			readings[i] = reading{status, [2][]string{first, second}}
		}
	}
	return readings
}

const maxReading = 4 << 20

var (
	clockTime = regexp.MustCompile(`\d\d:\d\d(:\d\d(\.\d+)?)?|\b1\d{9}(\d{3})?\b`)
	// A token of random bytes is one word, whichever signs it has.
	probedWord = regexp.MustCompile(`[^\s"'<>,:;(){}\[\]]+`)
)

func (p *probe) get(ctx context.Context, address string) (status int, words []string) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, nil
	}
	req.Close = true
	req.Header = p.header
	resp, err := p.transport.RoundTrip(req)
	if err != nil {
		return 0, nil
	}
	defer resp.Body.Close()
	if strings.Contains(resp.Header.Get("Content-Type"), "event-stream") {
		return 0, nil
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReading))
	if err != nil {
		return 0, nil
	}
	return resp.StatusCode, probedWord.FindAllString(clockTime.ReplaceAllString(string(body), "0"), -1)
}

// alike leaves out refusals, since a write that renews a sign-in may end the one that the probe has.
func alike(before, after reading) bool {
	if before.status != http.StatusOK || after.status != http.StatusOK {
		found := func(r reading) bool { return r.status == http.StatusOK }
		missing := func(r reading) bool { return r.status == http.StatusNotFound }
		appeared := missing(before) && found(after)
		vanished := found(before) && missing(after)
		return !appeared && !vanished
	}
	if len(before.words[0]) != len(after.words[0]) {
		return false
	}
	for i, was := range before.words[0] {
		if now := after.words[0][i]; was != now && was == before.words[1][i] && now == after.words[1][i] {
			return false
		}
	}
	return true
}
