package waitlist_test

import (
	"net/http"
	"testing"

	"github.com/seqtest/seqtest"
	"github.com/seqtest/seqtest/openapi"
)

func TestKeepsToItsDocument(t *testing.T) {
	t.Parallel()
	checked := seqtest.Options{Setup: signedIn, OpenAPI: openapi.From("openapi.yaml")}
	seqtest.Test(t, checked, func(s *seqtest.Session) {
		s.Post("/api/people", map[string]string{"email": "ada@example.org"}).Status(http.StatusCreated)
		s.Goto("/admin") // the page's own call of /api/people is checked too
		s.Find("text=ada@example.org").Expect().Visible()
	})
}
