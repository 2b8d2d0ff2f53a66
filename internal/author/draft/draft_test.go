package draft_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/author/draft"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/step/builtin"
)

func TestKeysAreWrittenInReadingOrder(t *testing.T) {
	p := &builtin.Press{}
	p.Key.Text = "Enter"
	p.Selector.Text = "#a"
	p.TimeoutMs = 9
	p.Force = true
	press := draft.Input("press", p)
	press.Causing.Dialog = &builtin.Dialog{Action: "accept"}
	press.Connection = "guest"
	press.Comment = "Send"
	back := draft.Step{Tool: "navigate", Action: "back"}

	doc, err := draft.Document(format.File{Name: "n", Description: "d", Commands: []format.Command{press.Command(), back.Command()}})
	require.NoError(t, err)
	assert.Equal(t, `{"name":"n","rules":2,"description":"d","commands":[{"tool":"input","params":{"action":"press","selector":"#a","key":"Enter",`+
		`"force":true,"dialog":{"action":"accept"},"timeoutMs":9,"connectionReason":"guest"},"comment":"Send"},`+
		`{"tool":"navigate","params":{"action":"back"}}]}`, doc.String())
}
