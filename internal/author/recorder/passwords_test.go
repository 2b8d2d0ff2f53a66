package recorder

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAPasswordLeavesEachFormOfSelector(t *testing.T) {
	p := newPasswords(nil)
	p.hide("hunter22", "***")
	for _, form := range []string{
		`text=%s`, `text="Got %s"`, `#box >> text=Got %s >> nth=0`, `label=Key %s`, `alt="%s"`, `title=%s`, `li:has-text("a \"b\" %s")`,
		`role=button[name="Copy %s"]`, `role=button[name=Copy %s][include-hidden=false]`, `a[data-clipboard-text="%s"]`,
	} {
		selector := fmt.Sprintf(form, "hunter22")
		p.scrubSelectors(&selector)
		assert.Equal(t, fmt.Sprintf(form, "***"), selector)
	}
	for _, naming := range []string{`#hunter22`, `input[name="hunter22"]`, `[data-testid="hunter22"]`, `text=a >> .hunter22`} {
		selector := naming
		p.scrubSelectors(&selector)
		assert.Equal(t, naming, selector)
	}
}

func TestTheEventsDoNotSpellOutAPasswordInAnOrdinaryField(t *testing.T) {
	p := newPasswords(nil)
	p.hide("hunter22", "TOKEN")
	events := []Event{
		{Kind: "edit", Selector: "#name", Text: "hunt"},
		{Kind: "edit", Selector: "#hint", Text: "hunter2"},
		{Kind: "edit", Selector: "#hint", Text: "hunter22"},
	}
	p.scrubEvents(events)
	assert.Equal(t, []string{"hunt", "***", "TOKEN"}, []string{events[0].Text, events[1].Text, events[2].Text})
}

func TestATextThatIsOnlyLikeAPasswordIsRecordedAsItIs(t *testing.T) {
	for password, text := range map[string]string{"admin123!": "admin123", "Testuser1": "testuser1", "testpassword": "Test password"} {
		p := newPasswords(nil)
		p.hide(password, "TOKEN")
		assert.Equal(t, text+", TOKEN, TOKEN…, ***", without(text+", "+password+", "+password[:5]+"…, ***", p.hidden))
	}
}
