package batch_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/batch"
	"github.com/seqtest/seqtest/internal/jsonv"
)

func file(steps ...string) string { return `{"steps":[` + strings.Join(steps, ",") + `]}` }

func read(text string) (batch.Batch, error) { return batch.Read("edits.json", strings.NewReader(text)) }

const checkpoint = `{"action":"checkpoint","name":"a"}`

func TestBAT2_Refusals(t *testing.T) {
	for text, want := range map[string]string{
		``:                            "edits.json: ",
		`[]`:                          `an object that holds "steps"`,
		`{}`:                          `"steps" must be an array`,
		`{"steps": [], "steps": []}`:  "steps",
		`{"steps": [], "name": "x"}`:  `unknown field "name"`,
		file():                        "1 to 100 steps, not 0",
		file(`"click"`):               `step 1: a step is an object`,
		file(`{"action":"navigate"}`): `unknown action "navigate"`, // BAT-4
		file(`{"action":"evaluate"}`): `unknown action "evaluate"`,
		file(checkpoint, "\n"+`{"action":"click"}`):                                `edits.json: line 2: step 2: click needs "selector"`,
		file(`{"action":"click","selektor":"a"}`):                                  `did you mean "selector"`,
		file(`{"action":"click","selector":"a","value":"1"}`):                      `click has no field "value"`,
		file(`{"action":"click","selector":""}`):                                   `"selector" is empty`,
		file(`{"action":"fill","selector":"a"}`):                                   `fill needs "value"`,
		file(`{"action":"fill","selector":"a","value":3}`):                         `"value" must be a string, not number`,
		file(`{"action":"fill","selector":"a","value":null}`):                      `"value" must be a string, not null`,
		file(`{"action":"check","selector":"a","checked":"yes"}`):                  `"checked" must be a boolean`,
		file(`{"action":"press","key":"Entr"}`):                                    `unknown key "Entr"`,
		file(`{"action":"wait","selector":"a","state":"gone"}`):                    `one of visible, hidden, absent`,
		file(`{"action":"wait","selector":"a","state":"absent","text":"x"}`):       `an absent element has no`,
		file(`{"action":"read","selector":"a","property":"html"}`):                 `one of text, value, checked`,
		file(`{"action":"read","selector":"a","property":"text","attribute":"b"}`): `not both`,
		file(`{"action":"checkpoint"}`):                                            `checkpoint needs "name"`,
	} {
		_, err := read(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestBAT2_Limits(t *testing.T) {
	steps := func(n int) string { return file(strings.Split(strings.Repeat("|"+checkpoint, n), "|")[1:]...) }
	sized := func(n int) string {
		form := file(`{"action":"fill","selector":"a","value":"@"}`)
		return strings.Replace(form, "@", strings.Repeat("<", n-len(form)+1), 1)
	}
	for _, c := range []struct{ name, text, want string }{
		{"1 step", steps(1), ""},
		{"100 steps", steps(100), ""},
		{"101 steps", steps(101), "1 to 100 steps, not 101"},
		{"65536 bytes", sized(65536), ""},
		{"65537 bytes", sized(65537), "65536 bytes at most"},
	} {
		doc, err := jsonv.Parse(c.text)
		require.NoError(t, err)
		_, fromFile := read(c.text)
		_, fromSteps := batch.FromSteps(doc.Get("steps")) // BAT-14
		for _, err := range []error{fromFile, fromSteps} {
			if c.want == "" {
				assert.NoError(t, err, c.name)
			} else {
				assert.ErrorContains(t, err, c.want, c.name)
			}
		}
	}
	_, err := read("\ufeff" + strings.ReplaceAll(steps(2), ",", ",\r\n"))
	assert.NoError(t, err, "as Windows saves it")
}

func TestBAT3_TimeoutLimits(t *testing.T) {
	for ms, valid := range map[int]bool{0: false, 1: true, 120000: true, 120001: false} {
		_, err := batch.Timeout(ms)
		assert.Equal(t, valid, err == nil, ms)
	}
}

func TestBAT1_Address(t *testing.T) {
	for address, valid := range map[string]bool{
		"http://127.0.0.1:9222": true, "ws://127.0.0.1:9222/devtools/browser/x": true, "": false, "127.0.0.1:9222": false, "file:///x": false,
	} {
		assert.Equal(t, valid, batch.CheckAddress(address) == nil, address)
	}
}
