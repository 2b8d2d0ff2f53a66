package network

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
	"github.com/seqtest/seqtest/internal/fault"
)

// A ResponseFilter says which response is wanted.
type ResponseFilter struct {
	URL    string // a part of it
	Method string // "" for any
	Body   bool   // its body is needed too
}

// A ResponseWatch takes the first fitting response to a request that began after [ResponseWatch.Begin].
type ResponseWatch struct {
	// Stop ends the watch.
	Stop func()

	page   *browser.Page
	filter ResponseFilter

	state   cdp.State // guards the rest
	armed   bool
	open    map[string]time.Time    // when each fitting request began, by id
	raw     map[string]wireResponse // with the headers that the page may not see, by id
	others  []string                // what else was requested, or became of a fitting request
	id      string                  // of the one that was answered
	head    wireResponse
	took    time.Duration
	source  *cdp.Session // that has its body
	failure string
	done    bool
}

type wireResponse struct {
	URL        string
	Status     int
	StatusText string
	Headers    map[string]string
}

// WatchResponse starts to watch; [ResponseWatch.Begin] must follow.
func WatchResponse(ctx context.Context, p *browser.Page, filter ResponseFilter) (*ResponseWatch, error) {
	if err := LogRequests(ctx, p); err != nil {
		return nil, err
	}
	if filter.Body {
		// Bodies are then kept outside the page, which may navigate as soon as it has its answer. An older browser refuses.
		_ = p.Session().Call(ctx, cdp.Command("Network.configureDurableMessages", struct {
			Total    int `json:"maxTotalBufferSize"`
			Resource int `json:"maxResourceBufferSize"`
		}{2 * browser.MaxBody, browser.MaxBody}), nil)
		for _, f := range p.Frames() {
			_ = f.Call(ctx, pagejs.Drain, nil, filter.URL) // a frame that has gone requests nothing
		}
	}
	w := &ResponseWatch{page: p, filter: filter, open: map[string]time.Time{}, raw: map[string]wireResponse{}}
	w.Stop = p.Listen(w.handle)
	return w, nil
}

// Begin says that requests count from now on.
func (w *ResponseWatch) Begin() { w.state.Update(func() { w.armed = true }) }

type networkEvent struct {
	RequestID, Type, ErrorText string
	Request                    struct{ Method, URL string }
	Response, RedirectResponse wireResponse
	StatusCode                 int
	Headers                    map[string]string
}

const maxOthers = 10

func (w *ResponseWatch) handle(s *cdp.Session, e *cdp.Event) {
	if !strings.HasPrefix(e.Method, "Network.") {
		return
	}
	var n networkEvent
	e.Decode(&n)
	w.state.Update(func() {
		if !w.armed {
			return
		}
		_, fits := w.open[n.RequestID]
		switch {
		case e.Method == "Network.responseReceivedExtraInfo":
			w.raw[fmt.Sprint(n.RequestID, " ", n.StatusCode)] = wireResponse{Headers: n.Headers}
		case w.done:
		case e.Method == "Network.requestWillBeSent" && fits && w.id == "" && n.RedirectResponse.Status != 0:
			w.answered(n.RequestID, n.RedirectResponse)
			w.done = true
		case e.Method == "Network.requestWillBeSent":
			w.requested(n)
		case e.Method == "Network.responseReceived" && fits && w.id == "":
			w.answered(n.RequestID, n.Response)
			w.done = !w.filter.Body || n.Response.Status == http.StatusNoContent
		case e.Method == "Network.loadingFailed" && fits && w.id == "":
			w.others = append(w.others, "a request that fits failed: "+n.ErrorText)
		case n.RequestID == w.id && (e.Method == "Network.loadingFinished" || e.Method == "Network.loadingFailed"):
			w.took, w.source, w.failure, w.done = time.Since(w.open[w.id]), s, n.ErrorText, true
		}
	})
}

func (w *ResponseWatch) requested(n networkEvent) {
	method := n.Request.Method == w.filter.Method || w.filter.Method == "" && n.Type != "Preflight" && n.Request.Method != http.MethodOptions
	if method && strings.Contains(n.Request.URL, w.filter.URL) {
		w.open[n.RequestID] = time.Now()
	}
	if len(w.others) < maxOthers && !strings.HasPrefix(n.Request.URL, "data:") {
		w.others = append(w.others, n.Request.Method+" "+n.Request.URL)
	}
}

func (w *ResponseWatch) answered(id string, head wireResponse) {
	w.id, w.head, w.took = id, head, time.Since(w.open[id])
}

// Wait returns the response and how long it took. The error wraps [browser.ErrNotYet] if none begins to arrive within the limit.
func (w *ResponseWatch) Wait(ctx context.Context, limit time.Duration) (Response, time.Duration, error) {
	expecting, cancel := browser.Expecting(ctx, limit)
	defer cancel()
	var others string
	err := w.wait(expecting, func() bool { others = strings.Join(w.others, "\n"); return w.id != "" })
	if err != nil {
		return Response{}, 0, fault.From(err).With("requests", cmp.Or(others, "none"))
	}
	body, err := w.awaitBody(ctx)
	if err != nil {
		return Response{}, 0, fmt.Errorf("the response came, but its body cannot be read: %w", err)
	}
	w.state.Lock()
	defer w.state.Unlock()
	resp := Response{URL: w.head.URL, Status: w.head.Status, StatusText: cmp.Or(w.head.StatusText, http.StatusText(w.head.Status)), Body: body}
	headers := w.head.Headers
	if raw, ok := w.raw[fmt.Sprint(w.id, " ", w.head.Status)]; ok {
		headers = raw.Headers
	}
	for name, values := range headers {
		for value := range strings.SplitSeq(values, "\n") {
			resp.Headers = append(resp.Headers, [2]string{name, value})
		}
	}
	return resp, w.took, nil
}

func (w *ResponseWatch) awaitBody(ctx context.Context) (string, error) {
	var source *cdp.Session
	var failure string
	if err := w.wait(ctx, func() bool { source, failure = w.source, w.failure; return w.done }); err != nil || source == nil {
		return "", err
	}
	if body, supplied := interceptionOf(w.page).suppliedBody(w.id); supplied {
		return strings.ToValidUTF8(body, "\uFFFD"), nil
	}
	if failure != "" {
		return "", errors.New(failure)
	}
	var got struct {
		Body          string
		Base64Encoded bool
	}
	if err := source.Call(ctx, proto.NetworkGetResponseBody{RequestID: proto.NetworkRequestID(w.id)}, &got); err != nil || !got.Base64Encoded {
		return got.Body, err
	}
	data, err := base64.StdEncoding.DecodeString(got.Body)
	return strings.ToValidUTF8(string(data), "\uFFFD"), err
}

func (w *ResponseWatch) wait(ctx context.Context, holds func() bool) error {
	return w.state.Until(ctx, w.page.Session().Context(), holds)
}
