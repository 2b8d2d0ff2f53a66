package cdp

import (
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
)

func TestADestroyedContextIsKnownByEitherOfItsIDs(t *testing.T) {
	for _, gone := range []string{`{"executionContextUniqueId":"b"}`, `{"executionContextId":2}`} {
		synctest.Test(t, func(t *testing.T) {
			var last *Event
			w, _ := openFake(t, func(_ *Session, e *Event) { last = e })
			w.messages <- `{"method":"Runtime.executionContextCreated","params":{"context":{"id":1,"uniqueId":"a"}}}`
			w.messages <- `{"method":"Runtime.executionContextCreated","params":{"context":{"id":2,"uniqueId":"b"}}}`
			w.messages <- `{"method":"Runtime.executionContextDestroyed","params":` + gone + `}`
			synctest.Wait()
			assert.True(t, last.EndsContext(2), gone)
			assert.False(t, last.EndsContext(1), gone)
		})
	}
}
