package httpsteps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/http/httpguts"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/urlglob"
	"github.com/seqtest/seqtest/internal/step"
)

// Route returns the step that answers a page's requests.
func Route() step.Def {
	return step.OnPage("network", "route", "Answers matching requests in place of the server, until the run ends. The latest route wins.", runRoute).
		Needing(step.Needs{Page: true, Network: true}).With(step.Prepares).Reading(step.FilesIn("file"))
}

type routeParams struct {
	URL      string            `json:"url" role:"url" required:"true" doc:"A glob, absolute or relative: ** is any text, * any within a path segment, {a,b} a choice. The query need not be given."`
	Method   string            `json:"method" doc:"Only this HTTP method."`
	Status   int               `json:"status" default:"200" min:"200" max:"599" doc:"The answer's status."`
	Headers  map[string]string `json:"headers" doc:"The answer's headers."`
	Body     *string           `json:"body" doc:"The answer, as text."`
	JSON     jsonv.Value       `json:"json" large:"true" doc:"The answer, as any JSON value."`
	File     string            `json:"file" doc:"The answer, from a file named relative to the sequence. Keep JSON in a folder that starts with _."`
	Abort    bool              `json:"abort" doc:"Fail the request as a network error would."`
	DelayMs  step.Millis       `json:"delayMs" min:"0" doc:"Keep each request waiting this long for its answer."`
	Optional bool              `json:"optional" doc:"Pass even if no request matches."`
}

func (p routeParams) Validate() error {
	answers := slices.DeleteFunc([]bool{p.Body != nil, !p.JSON.IsZero(), p.File != "", p.Abort}, func(given bool) bool { return !given })
	switch {
	case len(answers) > 1:
		return errors.New(`give only one of "body", "json", "file" and "abort"`)
	case p.Abort && (p.Status != http.StatusOK || len(p.Headers) > 0):
		return errors.New(`a request that is aborted gets no "status" or "headers"`)
	case p.Method != "" && !step.HasToken(p.Method) && !httpguts.ValidHeaderFieldName(p.Method):
		return fmt.Errorf(`"method" must be an HTTP method, not %q`, p.Method)
	}
	_, err := urlglob.Compile(p.URL)
	return err
}

// glob resolves a relative URL as navigation does. With nothing to resolve it against, it fits any origin.
func (p routeParams) glob(h step.Host) string {
	glob := strings.TrimSpace(p.URL)
	scheme, rest, absolute := strings.Cut(glob, "://")
	switch {
	case strings.HasPrefix(glob, "*"):
		return glob
	case absolute && !strings.ContainsAny(scheme, "/?"):
		if !strings.Contains(rest, "/") && !strings.HasSuffix(rest, "**") {
			return glob + "/" // as the browser writes an origin
		}
		return glob
	}
	folder := "./"
	if strings.HasPrefix(glob, "/") {
		folder = "/"
	}
	base, err := h.ResolveURL(folder)
	if err != nil {
		base = "/"
	}
	return strings.TrimSuffix(base, "/") + "/" + strings.TrimPrefix(glob, folder)
}

func (p routeParams) ruling(h step.Host) (*network.Ruling, error) {
	if p.Abort {
		return &network.Ruling{Abort: true, Delay: p.DelayMs.Duration()}, nil
	}
	answer, contentType := network.Response{Status: p.Status}, "text/plain; charset=utf-8"
	switch {
	case p.Body != nil:
		if answer.Body = *p.Body; strings.HasPrefix(http.DetectContentType([]byte(*p.Body)), "text/html") {
			contentType = "text/html; charset=utf-8"
		}
	case !p.JSON.IsZero():
		answer.Body, contentType = p.JSON.String(), "application/json"
	case p.File != "":
		data, err := h.ReadFile(p.File)
		if err != nil {
			return nil, err
		}
		answer.Body, contentType = string(data), cmp.Or(mime.TypeByExtension(path.Ext(p.File)), http.DetectContentType(data))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Headers)) {
		value := p.Headers[name]
		h.Secrets().AddHeader(name, value)
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("the header %q has a character that HTTP does not allow", name)
		}
		if strings.EqualFold(name, "Content-Type") {
			contentType = value
		} else {
			answer.Headers = append(answer.Headers, [2]string{name, value})
		}
	}
	answer.Headers = append(answer.Headers, [2]string{"Content-Type", contentType})
	return &network.Ruling{Answer: &answer, Delay: p.DelayMs.Duration()}, nil
}

// A route is one that is in force.
type route struct {
	page   *browser.Page
	method string
	source string
	glob   urlglob.Glob
	ruling *network.Ruling
	hit    chan struct{} // closed by the first request that it answers
	once   sync.Once
}

func runRoute(ctx context.Context, h step.Host, page *browser.Page, p routeParams) (_ any, err error) {
	r := &route{page: page, method: strings.ToUpper(p.Method), source: p.glob(h), hit: make(chan struct{})}
	if r.glob, err = urlglob.Compile(r.source); err != nil {
		return nil, err
	}
	if r.ruling, err = p.ruling(h); err != nil {
		return nil, err
	}
	remove, err := network.Intercept(ctx, page, r.rule)
	if err != nil {
		return nil, err
	}
	h.Cleanup(remove)
	if !p.Optional {
		h.AtEnd(func(ctx context.Context) error {
			// Settling does not wait for images or beacons, so the last step's may be on their way.
			grace, cancel := context.WithTimeout(ctx, h.Settings().SettleTimeout)
			defer cancel()
			return r.awaitHit(grace)
		})
	}
	return nil, nil
}

func (r *route) fits(method, url string) bool {
	return (r.method == "" || strings.EqualFold(r.method, method)) && r.glob.Match(url)
}

func (r *route) rule(req network.HeldRequest) *network.Ruling {
	if !r.fits(req.Method, req.URL) {
		return nil
	}
	if !req.Preflight {
		r.once.Do(func() { close(r.hit) })
	}
	return r.ruling
}

const maxRequestsShown = 8

func (r *route) awaitHit(ctx context.Context) error {
	select {
	case <-r.hit:
	case <-r.page.Done():
	case <-ctx.Done():
	}
	select {
	case <-r.hit:
		return nil
	default:
	}
	hint := `set "optional": true if the request need not be made`
	goHint := "set Route.Optional if the request need not be made"
	var made []string
	requests, _ := network.Requests(r.page)
	for _, req := range slices.Backward(requests) {
		if r.fits(req.Method, req.URL) {
			hint = "a request that fits was made before the route was set, or a later route answered it"
			goHint = hint
		}
		if line := req.Method + " " + req.URL; len(made) < maxRequestsShown && strings.HasPrefix(req.URL, "http") && !slices.Contains(made, line) {
			made = append(made, line)
		}
	}
	slices.Reverse(made)
	return fault.New("no request hit the route").With("route", strings.TrimSpace(r.method+" "+r.source)).
		With("requests", cmp.Or(strings.Join(made, "\n"), "none")).WithHint(hint, goHint)
}
