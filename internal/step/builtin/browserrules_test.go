package builtin_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func TestRequestsKeepCookiesAsABrowserDoes(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Mux.HandleFunc("/set", func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Set-Cookie"] = r.URL.Query()["c"]
		w.Header().Set("Content-Type", "text/html")
	})
	e.Mux.HandleFunc("/sent", func(w http.ResponseWriter, r *http.Request) { w.Header().Set("Sent", "("+r.Header.Get("Cookie")+")") })
	set := func(cookies ...string) string { return "$URL/set?" + url.Values{"c": cookies}.Encode() }
	request := func(to string) string { return fmt.Sprintf(`request "url": %q, "cookies": "page", "saveAs": "r"`, to) }
	sent := func(want string) string {
		return fmt.Sprintf(`assert "left": "{{var:r.headers.sent}}", "operator": "equals", "right": "(%s)"`, want)
	}
	mixedURL := set("a=1; SameSite=None", "__Host-b=1", "__Secure-c=1", "__Host-d=1; Secure; Path=/sent", "e=1; Partitioned", "__Host-f=1; Secure",
		"__Host-ok=1; Secure; Path=/")
	mixed := request(mixedURL)
	const partitioned = "; Secure; Partitioned; SameSite=None"
	e.Check(t,
		runtest.Case{Name: "no page yet", Steps: []string{mixed, request("$URL/sent"), sent("__Host-ok=1")}},
		runtest.Case{Name: "a page", Page: "<p>Hi", Steps: []string{mixed, request("$URL/sent"), sent("__Host-ok=1")}},
		runtest.Case{Name: "the browser itself", Steps: []string{fmt.Sprintf(`navigate goto "url": %q`, mixedURL), request("$URL/sent"), sent("__Host-ok=1")}},
		runtest.Case{Name: "partitioned", Steps: []string{
			fmt.Sprintf(`navigate goto "url": %q`, set("p=1"+partitioned)), request("$URL/sent"), sent("p=1"),
			request(set("p=; Max-Age=0" + partitioned)), request("$URL/sent"), sent(""),
		}},
	)
}

func TestATimerSetOnAFrameRunsOnIt(t *testing.T) {
	runtest.New(t, runner.Options{}).Check(t, runtest.Case{
		Name: "this", Page: `<iframe></iframe><script>setTimeout.call(frames[0], function () { document.title = this === frames[0] })</script>`,
		Steps: []string{`assert "condition": "title", "operator": "equals", "right": "true", "timeoutMs": 2000`},
	})
}
