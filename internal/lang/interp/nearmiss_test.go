package interp_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/lang/interp"
)

var nearMisses = []string{
	"{{var.x}}", "{{vars:x}}", "{{ Var:x }}", "{{vra:x}}", "{{var :x}}", "{{variable:x}}", "{{var['x']}}", "{{var:x}", "{{var:x", "{var:x}}",
	"{var:a.b}", "{env:API_KEY}", "{{env.HOME}}", "{{ENV:HOME}}", "{{args:x}}", "{{arg.x}}", "{{args.x",
	"{{var r.status}}", "{{ var  x }}", "{{var;x}}", "{{env HOME}}", "{{args a['b']}}",
	"{{Unique}}", "{{uniqe}}", "{{unique}", "{{unique@example.com", "{{unique()}}", "{{timestapm}}", "{{timestamp+1d}}", "{{timestamp-1h}}",
}

// G2-5
func TestNearMissesAreFound(t *testing.T) {
	for _, text := range nearMisses {
		assert.Equal(t, text, interp.NearMiss("{{unique}} "+text))
	}
	assert.NotEmpty(t, interp.NearMiss("{{var:a and {{var:b}}"))
}

// G2-5
func TestTokensAndOtherTemplatesAreNoNearMiss(t *testing.T) {
	for _, text := range []string{
		"{{var:x}}", "{{{var:x}}}", "{{ timestamp - 5 }}", "{{selector:#a-{{var:x}}}}", "{{url:contains:a}}", "{{", "{{}}",
		"{{ name }}", "{{user.name}}", "{{#each items}}", "{{var}}", "{{ value }}", "{{unique_id}}", "{{unique-id}}", "{{ timestamp | date }}",
		`{{ env "HOME" }}`, "{{ var | upper }}", "{{ args if a else b }}", "{{ var }}",
		"${{ env.HOME }}", "${env:HOME}", "f({env: 'prod'})", `{"a":{"var":1}}`, "style={{color: 'red'}}", "{{val:1}}", "{{end:1}}",
	} {
		assert.Empty(t, interp.NearMiss(text), text)
	}
}

func TestSplitTokensLeavesOnlyPlainText(t *testing.T) {
	for _, text := range append([]string{"a {{var:x}} b {{unique}}", "{{{var:x}}}", "{{var:{{var:x}}}}", "plain"}, nearMisses...) {
		pieces := interp.SplitTokens(text)
		assert.Equal(t, text, strings.Join(pieces, ""))
		for _, piece := range pieces {
			assert.False(t, piece == "" || interp.HasToken(piece) || interp.NearMiss(piece) != "", "%q of %q", piece, text)
		}
	}
}
