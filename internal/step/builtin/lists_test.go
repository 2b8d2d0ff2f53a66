package builtin_test

import (
	"fmt"
	"testing"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func onOrders(name, path, operator, right string, says ...string) runtest.Case {
	check := fmt.Sprintf(`assert "left": "{{var:r.body%s}}", "operator": %q`, path, operator)
	if right != "" {
		check += `, "right": ` + right
	}
	c := runtest.Case{Name: name, Steps: []string{`request "url": "/orders.json", "saveAs": "r"`, check}, Says: says}
	if len(says) > 0 {
		c.FailsAt = 2
	}
	return c
}

func checkOrders(t *testing.T, cases ...runtest.Case) {
	t.Helper()
	e := runtest.New(t, runner.Options{})
	e.Page("/orders.json", `[
		{"id": 1, "state": "open", "tags": []},
		{"id": 2, "state": "open", "to": {"city": "Oslo", "zip": "0150", "street": "Kirkegata"}},
		{"id": 3, "state": "paid", "tags": ["gift"]}
	]`)
	for _, rules := range []string{`"rules": 1`, `"rules": 2`} {
		for _, c := range cases {
			c.Fields = rules
			e.Check(t, c)
		}
	}
}

// LST-1.
func TestANegativeCheckNeedsAPathThatLeadsSomewhere(t *testing.T) {
	checkOrders(t,
		onOrders("no such value", ".*.state", "notContains", `"lost"`),
		onOrders("no such key in the one item", "[id=1].to", "notExists", ""),
		onOrders("several items", "[state=open].gone", "notExists", "", "2 items with state=open"),
		onOrders("several items to search", "[state=open].tags", "notContains", `"gift"`, "2 items with state=open"),
		onOrders("no item", "[id=4]", "notExists", "", "no item with id=4"),
		onOrders("no item has the field", ".*.gone", "notExists", "", `r.body.0 has no key "gone"`),
		onOrders("one item lacks the field", ".*.tags", "notContains", `"x"`, `r.body.1 has no key "tags"`),
	)
}

// LST-3.
func TestHasItemShowsTheNearestItem(t *testing.T) {
	checkOrders(t,
		onOrders("holds", "", "hasItem", `{"state": "open", "to": {"city": "Oslo"}}`),
		onOrders("one item must have all of it", "", "hasItem", `{"id": 1, "state": "paid"}`, "the nearest is item 0", `state: got "open", want "paid"`),
		onOrders("nearest by what agrees", "", "hasItem", `{"to": {"city": "Oslo", "zip": "1", "street": "2"}}`, "the nearest is item 1", `to.zip: got "0150"`),
		onOrders("no coercion", "", "hasItem", `{"id": "1"}`, "want \"1\" (string)"),
		onOrders("empty", ".0.tags", "hasItem", `{}`, "the array is empty"),
		onOrders("no objects", ".-1.tags", "hasItem", `{}`, "none of its items is an object"),
		onOrders("no array", ".0", "hasItem", `{"id": 1}`, "only an array has items"),
		onOrders("no object to look for", ".*.id", "hasItem", `1`, "contains looks for an equal item"),
	)
}
