package cdp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A fakeWire keeps what is sent, and gives what a test says. Calls are numbered from 1.
type fakeWire struct {
	methods  chan string
	messages chan string
}

func (w fakeWire) Send(data []byte) error {
	var call struct{ Method string }
	err := json.Unmarshal(data, &call)
	w.methods <- call.Method
	return err
}

func (w fakeWire) Read() ([]byte, error) {
	message, open := <-w.messages
	if !open {
		return nil, io.EOF
	}
	return []byte(message), nil
}

func (w fakeWire) Close() error {
	close(w.messages)
	return nil
}

func openFake(t *testing.T, handle Handler) (fakeWire, *Session) {
	w := fakeWire{make(chan string, 100), make(chan string, 100)}
	root := Open(w, handle)
	t.Cleanup(root.Disconnect)
	return w, root
}

func ignore(*Session, *Event) {}

func TestAReplyIsNeverSeenAheadOfTheEventsBeforeIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var handled []string
		w, root := openFake(t, func(_ *Session, e *Event) {
			time.Sleep(time.Second)
			handled = append(handled, e.Method)
		})
		reply := root.Start(Command("Test.call", nil))
		<-w.methods
		w.messages <- `{"method":"Test.first"}`
		w.messages <- `{"method":"Test.second"}`
		w.messages <- `{"id":1,"result":{}}`
		require.NoError(t, reply.Wait(t.Context(), nil))
		assert.Equal(t, []string{"Test.first", "Test.second"}, handled)
	})
}

func TestAnEventOfTheNetworkIsSplitAsItWouldBeDecoded(t *testing.T) {
	for message, splits := range map[string]bool{
		`{"method":"Network.a","params":{},"sessionId":"AB"}`:                             true,
		`{"method":"Network.a","params":{"h":{"a":{},"sessionId":"x"}},"sessionId":"AB"}`: true,
		`{"method":"Network.a","params":{"a":{},"sessionId":"x"}}`:                        false,
		`{"method":"Network.a","params":{"a":{},"sessionId":"x"},"more":"y"}`:             false,
		`{"method":"Network.a","params":{},"sessionId":"AB","more":"y"}`:                  false,
		`{"method":"Network.a","params":{},"more":1,"sessionId":"AB"}`:                    false,
		`{"method":"Network.a","sessionId":"AB","params":{}}`:                             false,
		`{"method":"Page.a","params":{},"sessionId":"AB"}`:                                false,
	} {
		var decoded Event
		require.NoError(t, json.Unmarshal([]byte(message), &decoded))
		e, split := splitNetworkEvent([]byte(message))
		require.Equal(t, splits, split, message)
		if split {
			assert.Equal(t, decoded, e)
		}
	}
}

func TestRequestsAreSentInTheOrderOfStarting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, root := openFake(t, ignore)
		for i := range 50 {
			root.Start(Command(fmt.Sprint(i), nil))
		}
		for i := range 50 {
			require.Equal(t, fmt.Sprint(i), <-w.methods)
		}
	})
}

func TestEachReplyReachesItsOwnCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, root := openFake(t, ignore)
		refused := root.Start(Command("Test.refused", nil))
		answered := root.Start(Command("Test.answered", nil))
		synctest.Wait()
		w.messages <- `{"id":2,"result":` // what cannot be read is skipped
		w.messages <- `{"method":"Test.event","sessionId":"unknown"}`
		w.messages <- `{"result":{"n":7},"id":2}`
		w.messages <- `{"id":1,"error":{"code":-1,"message":"no","data":"why"}}`
		var answer struct{ N int }
		require.NoError(t, answered.Wait(t.Context(), &answer))
		assert.Equal(t, 7, answer.N)
		assert.EqualError(t, refused.Wait(t.Context(), nil), "the browser refused Test.refused: no: why")
	})
}

func TestADetachEndsTheCallsOfASessionAndItsChildrenAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, root := openFake(t, ignore)
		page := root.Child("page", TargetInfo{}, ignore)
		other := root.Child("other", TargetInfo{}, ignore)
		inWorker := page.Child("worker", TargetInfo{}, ignore).Start(Command("Test.call", nil))
		w.messages <- `{"method":"Target.detachedFromTarget","params":{"sessionId":"page"}}`
		assert.Equal(t, ErrDetached, inWorker.Wait(t.Context(), nil))
		assert.Equal(t, ErrDetached, page.Call(t.Context(), Command("Test.call", nil), nil))
		assert.NoError(t, other.Err())
	})
}

func TestNothingIsSentOnceTheContextHasEnded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, root := openFake(t, ignore)
		cause := errors.New("stopped")
		ctx, cancel := context.WithCancelCause(t.Context())
		cancel(cause)
		assert.Equal(t, cause, root.Call(ctx, Command("Test.call", nil), nil))
		assert.Equal(t, cause, root.CallAll(ctx, Command("Test.call", nil)))
		synctest.Wait()
		assert.Empty(t, w.methods)
	})
}
