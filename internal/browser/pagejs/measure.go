package pagejs

import (
	"encoding/json"
	"fmt"
)

// Screen is an expression for how a page is put on the screen. It is synchronous, so that it works while the debugger is paused.
const Screen = "__seqtest.screenOf()"

// MeasureText returns a function to call on a text node. It gives the node's text,
// and the box of each part of it, which is a start and an end in UTF-16 units.
func MeasureText(parts ...[2]int) string {
	encoded, _ := json.Marshal(parts) // numbers always encode
	return fmt.Sprintf("function () { return __seqtest.measureText(this, %s); }", encoded)
}
