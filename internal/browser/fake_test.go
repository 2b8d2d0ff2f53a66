package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/chromium"
)

// A fakeBrowser is a wire with no browser behind it. It answers every call at once,
// except those that a test holds, and sends the events that the test gives it.
// Its tabs are tab1, tab2 and so on: a tab's session and main frame have that id too.
type fakeBrowser struct {
	t        *testing.T
	messages chan []byte
	closed   context.Context
	close    context.CancelFunc

	mu    sync.Mutex
	holds map[string]bool
	calls []fakeCall
	made  int // contexts
}

type fakeCall struct {
	ID                int
	SessionID, Method string
	Params            struct{ BrowserContextID, SessionID, TargetID string }
}

func (b *fakeBrowser) Send(data []byte) error {
	var c fakeCall
	if err := json.Unmarshal(data, &c); err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.calls = append(b.calls, c)
	switch {
	case b.holds[c.Method]:
	case c.Method == "Target.createBrowserContext":
		b.made++
		b.answer(c, fmt.Sprintf(`{"browserContextId":"context%d"}`, b.made))
	case c.Method == "Target.createTarget":
		tab := fmt.Sprint("tab", b.made)
		b.attach("", tab, fmt.Sprintf(`"type":"page","url":"about:blank","browserContextId":%q`, c.Params.BrowserContextID))
		b.answer(c, fmt.Sprintf(`{"targetId":%q}`, tab))
	case c.Method == "Target.detachFromTarget":
		b.emit(c.SessionID, "Target.detachedFromTarget", fmt.Sprintf(`{"sessionId":%q}`, c.Params.SessionID))
		b.answer(c, `{}`)
	case c.Method == "Target.attachToTarget":
		tab := c.Params.TargetID
		b.emit("", "Target.attachedToTarget", fmt.Sprintf(
			`{"sessionId":"%s again","targetInfo":{"targetId":%[1]q,"type":"page","url":"about:blank","browserContextId":"context%s"}}`, tab, strings.TrimPrefix(tab, "tab")))
		b.answer(c, `{}`)
	default:
		b.answer(c, `{}`)
	}
	return nil
}

func (b *fakeBrowser) Read() ([]byte, error) {
	select {
	case message := <-b.messages:
		return message, nil
	case <-b.closed.Done():
		return nil, io.EOF
	}
}

func (b *fakeBrowser) Close() error {
	b.close()
	return nil
}

func (b *fakeBrowser) answer(c fakeCall, result string) {
	b.messages <- fmt.Appendf(nil, `{"id":%d,"result":%s}`, c.ID, result)
}

func (b *fakeBrowser) emit(session, method, params string) {
	b.messages <- fmt.Appendf(nil, `{"method":%q,"sessionId":%q,"params":%s}`, method, session, params)
}

func (b *fakeBrowser) attach(parent, id, info string) {
	b.emit(parent, "Target.attachedToTarget", fmt.Sprintf(`{"sessionId":%q,"targetInfo":{"targetId":%[1]q,%s}}`, id, info))
}

// hold leaves the calls of a method for reply to answer.
func (b *fakeBrowser) hold(method string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.holds[method] = true
}

// sent returns the calls of a method, once all is quiet.
func (b *fakeBrowser) sent(method string) (calls []fakeCall) {
	synctest.Wait()
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, c := range b.calls {
		if c.Method == method {
			calls = append(calls, c)
		}
	}
	return calls
}

// reply answers the latest call of a method.
func (b *fakeBrowser) reply(method, result string) {
	calls := b.sent(method)
	require.NotEmpty(b.t, calls, "nothing has called %s", method)
	b.answer(calls[len(calls)-1], result)
}

// A fakePool is a pool of fake browsers. It must be made in a synctest bubble.
type fakePool struct {
	*Pool
	t        *testing.T
	browsers []*fakeBrowser // in the order of starting
}

func newFakePool(t *testing.T) *fakePool {
	pool := &fakePool{Pool: NewPool(Config{}), t: t}
	pool.launch = func(_ context.Context, _ chromium.Options, handle cdp.Handler) (*chromium.Process, error) {
		b := &fakeBrowser{t: t, messages: make(chan []byte, 100), holds: map[string]bool{}}
		b.closed, b.close = context.WithCancel(context.Background())
		pool.browsers = append(pool.browsers, b)
		return &chromium.Process{Root: cdp.Open(b, handle)}, nil
	}
	t.Cleanup(pool.Close)
	return pool
}

func (p *fakePool) instance() *Instance {
	instance, err := p.NewInstance(p.t.Context(), InstanceOptions{})
	require.NoError(p.t, err)
	return instance
}

func (p *fakePool) page() *Page {
	page, err := p.instance().NewPage(p.t.Context())
	require.NoError(p.t, err)
	return page
}

// withFakePage runs a test on a fake clock, with the page tab1.
func withFakePage(t *testing.T, test func(*testing.T, *fakeBrowser, *Page)) {
	synctest.Test(t, func(t *testing.T) {
		pool := newFakePool(t)
		page := pool.page()
		test(t, pool.browsers[0], page)
	})
}

// A task is a call that runs beside its test.
type task chan error

func start(call func() error) task {
	result := make(task, 1)
	go func() { result <- call() }()
	synctest.Wait()
	return result
}

// ended reports whether the call has returned, once all is quiet.
func (k task) ended() bool {
	synctest.Wait()
	return len(k) > 0
}

// result requires that the call has returned with no time passing.
func (k task) result(t *testing.T) error {
	t.Helper()
	require.True(t, k.ended(), "it is still waiting")
	return <-k
}
