package network

import (
	"sync"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// OnGreeting gives tell the data of the first event on each EventSource of a page whose requests are intercepted.
func OnGreeting(p *browser.Page, tell func(data string)) {
	var greeted sync.Map
	p.Listen(func(_ *cdp.Session, e *cdp.Event) {
		if e.Method != "Network.eventSourceMessageReceived" {
			return
		}
		var message struct{ RequestID, Data string }
		e.Decode(&message)
		if _, again := greeted.LoadOrStore(message.RequestID, true); !again {
			tell(message.Data)
		}
	})
}
