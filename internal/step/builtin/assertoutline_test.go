package builtin_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

const (
	accountPage = `<main><h1>Your <em>account</em></h1><p>Hello, <b>Ada</b>. <a href="/{{unique}}"><span aria-hidden=true>*</span> Leave</a></p>
		<nav aria-label=Pages><ul><li><a href=/ aria-current=page>Home</a><li hidden>Admin<li style="opacity: 0">Faint</ul></nav>
		<label>Email <input value=ada@example.org required></label> <label>Password <input type=password value=prefilled></label>
		<label><input type=checkbox checked> Remember me</label> <input type=date aria-label=Born> <select aria-label=Tea><option>Green<option selected>Black</select>
		<table><thead><tr><th aria-sort=ascending>Item<tbody><tr><td>Tea "for" two<tr><td><button disabled>Remove</button></table>
		<details><summary>More</summary>Folded</details><div><template shadowrootmode=open><button aria-pressed=true><slot></slot></button></template>Bold</div>
		<iframe title=Map srcdoc="<h2>Inner</h2>"></iframe></main>`
	accountOutline = `main
  heading "Your account" [level=1]
  paragraph
    text: "Hello, Ada."
    link "Leave"
  navigation "Pages"
    list
      listitem
        link "Home" [current=page]
  textbox "Email" [required] [value="ada@example.org"]
  textbox "Password" [password]
  checkbox "Remember me" [checked]
  textbox "Born"
  combobox "Tea" [value="Black"]
  table
    row
      columnheader [sort=ascending]: "Item"
    row
      cell: "Tea \"for\" two"
    row
      cell
        button "Remove" [disabled]
  group
    button "More"
  button "Bold" [pressed]
  iframe "Map"
`
	mainOutline = `assert "selector": "main", "condition": "outline"`
)

// An outlineSite runs the one file page.json, whose baselines are in the working directory.
type outlineSite struct{ *runtest.Env }

func newOutlineSite(t *testing.T, update bool) outlineSite {
	runtest.NeedsBrowser(t)
	t.Chdir(t.TempDir())
	settings := config.Default()
	settings.UpdateSnapshots = update
	return outlineSite{runtest.New(t, runner.Options{Dir: "sequences", Settings: settings})}
}

func (s outlineSite) run(t *testing.T, fields, page string, steps ...string) *result.Sequence {
	s.Page("/page", page)
	s.Write(t, "page.json", runtest.File("page", fields+`"startUrl": "$URL/page"`, steps...))
	tree, seq := s.Load(t, "page")
	session := s.Engine.NewSession(false)
	defer session.Close()
	return session.Run(t.Context(), tree, seq, runner.RunOptions{})
}

func (s outlineSite) baseline(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join(s.Dir, "page.json.snapshots", name+".txt"))
	require.NoError(t, err)
	return string(data)
}

// LST-4.
func TestUpdatingWritesTheOutline(t *testing.T) {
	s := newOutlineSite(t, true)
	for i, rules := range []string{`"rules": 1, `, `"rules": 2, `} {
		out := s.run(t, rules, accountPage, mainOutline, `assert "selector": "iframe >> body", "condition": "outline", "name": "map"`)
		require.Equal(t, result.Pass, out.Verdict, out.Error)
		assert.Equal(t, accountOutline, s.baseline(t, "main"))
		assert.Equal(t, "heading \"Inner\" [level=2]\n", s.baseline(t, "map"))
		assert.Len(t, out.Warnings, 2-2*i, "only what has changed is written")
	}

	out := s.run(t, "", "<main><ul></ul></main>"+strings.Replace(lateItem, "document.body", "document.querySelector('ul')", 1), hastyClick, mainOutline)
	require.Equal(t, result.Pass, out.Verdict, out.Error)
	assert.Contains(t, s.baseline(t, "main"), "Late", "it waits for pending work")

	const revealing = `<main><input type=password id=pw aria-label=Password><output></output><input aria-label=PIN value=4711 style="-webkit-text-security: disc"><b style="-webkit-text-security: disc">0815</b></main>
		<button onclick="pw.type = 'text'; document.querySelector('output').value = pw.value">Show</button>`
	const fill, click = `input fill "selector": "#pw", "text": "open \"sesame\""`, `input click "selector": "button"`
	out = s.run(t, "", revealing, fill, click, mainOutline)
	require.Equal(t, result.Pass, out.Verdict, out.Error)
	assert.Equal(t, "main\n  textbox \"Password\" [value=\"***\"]\n  status: \"***\"\n  textbox \"PIN\" [password]\n", s.baseline(t, "main"))

	out = s.run(t, "", revealing, mainOutline, fill, click, mainOutline)
	assert.Equal(t, 4, out.FailedStep)
	assert.Contains(t, out.Error, "a name of its own")
}

// LST-4.
func TestAnOutlineIsComparedWithItsBaseline(t *testing.T) {
	s := newOutlineSite(t, false)
	const once = mainOutline + `, "timeoutMs": 0`
	fails := func(page, check string, says ...string) {
		t.Helper()
		out := s.run(t, `"rules": 2, `, page, check)
		require.Equal(t, result.Fail, out.Verdict)
		for _, text := range says {
			assert.Contains(t, out.Error, text)
		}
	}
	fails(accountPage, mainOutline, "there is no baseline at", "--update-snapshots", "main-actual.txt")
	assert.NoDirExists(t, filepath.Join(s.Dir, "page.json.snapshots"))

	for _, saved := range []string{"\ufeff" + strings.ReplaceAll(accountOutline, "\n", " \r\n"), accountOutline} {
		s.Write(t, "page.json.snapshots/main.txt", saved)
		out := s.run(t, "", accountPage, once)
		require.Equal(t, result.Pass, out.Verdict, out.Error)
	}
	late := strings.Replace(accountPage, " checked", "", 1) + `<script>setTimeout(() => document.querySelector('[type=checkbox]').click(), 400)</script>`
	out := s.run(t, "", late, mainOutline)
	require.Equal(t, result.Pass, out.Verdict, out.Error)

	fails(strings.Replace(accountPage, " checked", "", 1), once, "differs from its baseline", `-  checkbox "Remember me" [checked]`, `+  checkbox "Remember me"`)
	assert.Equal(t, accountOutline, s.baseline(t, "main"))
	fails("<p>Other", once, "no element matches")
	fails(accountPage+accountPage, once, "2 elements")
	fails(strings.Replace(accountPage, "<main", "<main hidden", 1), once, "cannot be seen")
	fails(accountPage, mainOutline+`, "name": "../main"`, "must be a name with no /")
	fails(accountPage, mainOutline+`, "operator": "equals"`, `takes no "operator"`)
	fails(accountPage, `assert "selector": "main", "condition": "visible", "name": "main"`, `"condition": "outline"`)
	s.Write(t, "page.json.snapshots/main.txt", "")
	fails("<main aria-hidden=true>Text</main>", once, "no role and no text")
}

// LST-4, CK-6.
func TestABaselineMayHoldWhatAnotherFileMakesASecret(t *testing.T) {
	s := newOutlineSite(t, false)
	t.Setenv("OUTLINE_ADA", "ada@example.org")
	t.Setenv("OUTLINE_BOB", "bob@example.org")
	s.Helper(t, "users", "", `request "url": "/{{env:OUTLINE_ADA}}/{{env:OUTLINE_BOB}}"`)
	s.Write(t, "page.json.snapshots/main.txt", "main\n  button \"ada@example.org\"\n  button \"***\"\n")
	const once = mainOutline + `, "timeoutMs": 0`
	out := s.run(t, "", "<main><button>ada@example.org</button><button>bob@example.org</button>", once)
	assert.Equal(t, result.Pass, out.Verdict, out.Error)
	out = s.run(t, "", "<main><button>bob@example.org</button><button>bob@example.org</button>", once)
	assert.Equal(t, result.Fail, out.Verdict, "one secret is not another")
	assert.NotContains(t, out.Error, "example.org")
}

func TestABaselineKeepsItsNameWhenAnotherFileMakesASecretOfIt(t *testing.T) {
	s := newOutlineSite(t, false)
	t.Setenv("OUTLINE_USER", "admin")
	s.Helper(t, "users", "", `request "url": "/{{env:OUTLINE_USER}}"`)
	s.Write(t, "page.json.snapshots/admin-panel.txt", "main\n  button \"Save\"\n")
	out := s.run(t, "", "<main id=admin-panel><button>Save</button>", `assert "selector": "#admin-panel", "condition": "outline"`)
	assert.Equal(t, result.Pass, out.Verdict, out.Error)
}
