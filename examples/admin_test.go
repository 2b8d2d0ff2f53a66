package waitlist_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest"
)

func TestSignInByForm(t *testing.T) {
	t.Parallel()
	seqtest.Sequence{Auth: "sign-in", Tags: []string{"ui"}}.Test(t, asVisitor, func(s *seqtest.Session) {
		s.Goto("/admin")
		s.Expect().Title("Admin")
	})
}

func TestPeopleAPI(t *testing.T) {
	t.Parallel()
	seqtest.Sequence{Tags: []string{"contract"}}.Test(t, asAdmin, func(s *seqtest.Session) {
		s.Post("/api/people", map[string]string{"email": "ada@example.org"}).Status(http.StatusCreated)
		s.Post("/api/people", nil).Status(http.StatusBadRequest)

		var people []string
		s.Get("/api/people").JSON(&people)
		assert.Equal(s, []string{"ada@example.org"}, people)
	})
}

func TestSort(t *testing.T) {
	t.Parallel()
	seqtest.Test(t, asAdmin, func(s *seqtest.Session) {
		seed(s, "grace@example.org", "ada@example.org")
		s.Goto("/admin")
		s.Find(".email").Expect().Texts("grace@example.org", "ada@example.org")
		s.Find("text=Sort by email").Click()
		s.Find(".email").Expect().Texts("ada@example.org", "grace@example.org")
	})
}

func TestRemove(t *testing.T) {
	t.Parallel()
	seqtest.Test(t, asAdmin, func(s *seqtest.Session) {
		seed(s, "ada@example.org", "grace@example.org")
		s.Goto("/admin")
		row := s.Find(`tr:has-text("ada@")`)
		row.Find("text=Remove").WithDialog(seqtest.Dialog{MessageContains: "Remove ada@example.org?"}).Click()
		s.Find(".email").Expect().Texts("grace@example.org")
	})
}

func TestImport(t *testing.T) {
	t.Parallel()
	seqtest.Test(t, asAdmin, func(s *seqtest.Session) {
		s.Goto("/admin")
		s.Find("label=Addresses").Upload("testdata/people.txt")
		s.Find("text=Import").Click()
		s.Find(".email").Expect().Count(2)
	})
}

func TestExport(t *testing.T) {
	t.Parallel()
	seqtest.Test(t, asAdmin, func(s *seqtest.Session) {
		seed(s, "ada@example.org")
		s.Goto("/admin")
		file := s.Find("text=Export").ClickForDownload()
		assert.Equal(s, "people.txt", file.Name)
		assert.Equal(s, "ada@example.org\n", string(file.Data))
	})
}

func TestPublicPageOpensBeside(t *testing.T) {
	t.Parallel()
	seqtest.Test(t, asAdmin, func(s *seqtest.Session) {
		s.Goto("/admin")
		tab := s.Find("text=Public page").ClickForPopup()
		tab.Find("role=heading").Expect().Text("Waiting list")
		s.Expect().URL("/admin")
	})
}

func TestListCannotLoad(t *testing.T) {
	t.Parallel()
	seqtest.Test(t, asAdmin, func(s *seqtest.Session) {
		s.Route("/api/people", seqtest.Route{Status: http.StatusServiceUnavailable})
		s.Goto("/admin")
		s.Find("role=status").Expect().Text("The list could not be loaded.")
	})
}

func TestVisitorIsNoAdmin(t *testing.T) {
	t.Parallel()
	seqtest.Test(t, asAdmin, func(admin *seqtest.Session) {
		visitor := admin.NewUser("visitor")
		visitor.Goto("/admin")
		visitor.Expect().URL("/sign-in")

		admin.Goto("/admin")
		admin.Expect().Title("Admin")
	})
}

func TestLocksWhenIdle(t *testing.T) {
	t.Parallel()
	seqtest.Test(t, asAdmin, func(s *seqtest.Session) {
		s.SetClock(time.Date(2030, time.March, 1, 9, 0, 0, 0, time.UTC))
		s.Goto("/admin")
		s.AdvanceClock(14 * time.Minute)
		s.Find("role=main").Expect().Visible()
		s.AdvanceClock(time.Minute)
		s.Find("role=status").Expect().Text("Locked. Reload to go on.")
	})
}

func TestSessionExpires(t *testing.T) {
	t.Parallel()
	seqtest.Test(t, asAdmin, func(s *seqtest.Session) {
		pass := func(d time.Duration) {
			worldOf(s).ahead.Add(int64(d))
			s.AdvanceClock(d)
		}
		s.Goto("/admin")
		pass(59 * time.Minute)
		s.Get("/api/people").Status(http.StatusOK)
		s.Expect().URL("/admin")
		pass(time.Minute)
		s.Expect().URL("/sign-in")
	})
}

func TestCopyAddresses(t *testing.T) {
	t.Parallel()
	seqtest.Test(t, asAdmin, func(s *seqtest.Session) {
		seed(s, "ada@example.org", "grace@example.org")
		s.Goto("/admin")
		s.Find("text=Copy addresses").Click()
		s.Expect().Clipboard("ada@example.org, grace@example.org")
	})
}

func TestAdminPage(t *testing.T) {
	t.Parallel()
	seqtest.Test(t, asAdmin, func(s *seqtest.Session) {
		seed(s, "ada@example.org")
		s.Goto("/admin")
		s.Find("main").Expect().Outline("one-person")
	})
}
