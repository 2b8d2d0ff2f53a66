package pocketbase_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest"
)

const (
	postsPage = "/_/#/collections?collection=posts"
	postsAPI  = "/api/collections/posts/records"
	titles    = "tbody .col-field-title"
)

type post struct {
	ID         string `json:"id"`
	Title      string `json:"title"`
	Published  bool   `json:"published"`
	Attachment string `json:"attachment"`
}

// postsTitled asks the API, so it shows what was saved and not what the page believes.
func postsTitled(s *seqtest.Session, title string) []post {
	s.Helper()
	var page struct{ Items []post }
	s.Get(postsAPI + `?filter=title="` + title + `"`).JSON(&page)
	return page.Items
}

func button(s *seqtest.Session, name string) *seqtest.Locator {
	return s.Find("role=button[name=" + seqtest.Quote(name) + "]")
}

func signIn(s *seqtest.Session, password string) {
	s.Helper()
	s.Goto("/_/")
	s.Find("label=Email").Fill(adminEmail)
	s.Find("label=Password").Fill(password)
	s.Find("role=button[name=Login]").Click()
}

func createPost(s *seqtest.Session) {
	s.Goto(postsPage)
	s.Find("header >> text=New record").Click()
	s.Find("label=title").Fill("Coffee")
	s.Find("label=published").Check()
	button(s, "Create").Click()
	s.Find("text=Successfully created record").Expect().Visible()

	saved := postsTitled(s, "Coffee")
	require.Len(s, saved, 1)
	assert.True(s, saved[0].Published)
}

func TestCreateRecord(t *testing.T) {
	t.Parallel()
	seqtest.Test(t, signedIn, createPost)
}

func TestSignIn(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct{ password, shown string }{
		"right password": {adminPassword, "New collection"},
		"wrong password": {"not-the-password", "Invalid login credentials"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			seqtest.Test(t, signedOut, func(s *seqtest.Session) {
				signIn(s, tc.password)
				s.Find("text=" + tc.shown).Expect().Visible()
			})
		})
	}
}

func TestEditRecord(t *testing.T) {
	t.Parallel()
	seqtest.Test(t, signedIn, func(s *seqtest.Session) {
		s.Goto(postsPage)
		s.Find("text=Milk").Click()
		s.Find("label=title").Expect().Value("Milk")
		s.Find("label=title").Fill("Oat milk")
		button(s, "Save changes").Click()
		s.Find("text=Successfully updated record").Expect().Visible()

		s.Reload()
		s.Find(titles).Expect().Texts("Bread", "Tea", "Oat milk")
	})
}

func TestDeleteRecord(t *testing.T) {
	t.Parallel()
	seqtest.Test(t, signedIn, func(s *seqtest.Session) {
		tea := postsTitled(s, "Tea")[0]
		s.Goto(postsPage)
		s.Find(`tr:has-text("Tea")`).Find("role=checkbox").Check()
		button(s, "Delete selected").Click()
		button(s, "Yes").ClickForResponse(http.MethodDelete, tea.ID).Status(http.StatusNoContent)
		s.Find(titles).Expect().Texts("Bread", "Milk")
		s.Get(postsAPI + "/" + tea.ID).Status(http.StatusNotFound)
	})
}

func TestSortAndSearch(t *testing.T) {
	t.Parallel()
	seqtest.Test(t, signedIn, func(s *seqtest.Session) {
		s.Goto(postsPage)
		s.Find(titles).Expect().Texts("Bread", "Tea", "Milk")
		s.Find("role=columnheader[name=title]").Click()
		s.Find(titles).Expect().Texts("Tea", "Milk", "Bread")

		s.Find(".searchbar .cm-content").Fill("ea")
		button(s, "Search").Click()
		s.Find(titles).Expect().Texts("Tea", "Bread")
		s.Expect().URLContains("filter=ea")
	})
}

func TestUpload(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "recipe.txt")
	require.NoError(t, os.WriteFile(file, []byte("boil the water"), 0o600))
	seqtest.Test(t, signedIn, func(s *seqtest.Session) {
		s.Goto(postsPage)
		s.Find("text=Tea").Click()
		s.Find("role=button[name=Upload new file]").Upload(file)
		button(s, "Save changes").Click()
		s.Find("text=Successfully updated record").Expect().Visible()

		tea := postsTitled(s, "Tea")[0]
		require.NotEmpty(s, tea.Attachment)
		assert.Equal(s, "boil the water", s.Get("/api/files/posts/"+tea.ID+"/"+tea.Attachment).Text())
	})
}

func TestExportCollections(t *testing.T) {
	t.Parallel()
	seqtest.Test(t, signedIn, func(s *seqtest.Session) {
		s.Goto("/_/#/settings/export-collections")
		file := s.Find("text=Download as JSON").ClickForDownload()
		assert.Equal(s, "pb_schema.json", file.Name)
		var collections []struct{ Name string }
		require.NoError(s, json.Unmarshal(file.Data, &collections))
		assert.Contains(s, collections, struct{ Name string }{"posts"})
	})
}

func TestCreateCollection(t *testing.T) {
	t.Parallel()
	seqtest.Test(t, signedIn, func(s *seqtest.Session) {
		s.Goto(postsPage)
		s.Find("text=New collection").Click()
		s.Find(`role=textbox[name="Name *"]`).Fill("notes")
		s.Find(".panel-footer >> text=Create").Click()
		s.Find("text=Successfully created collection").Expect().Visible()

		_, err := backendOf(s).FindCollectionByNameOrId("notes")
		require.NoError(s, err)
	})
}

// The mail is sent in the background, and its link has the address that Setup was told.
func TestResetPassword(t *testing.T) {
	t.Parallel()
	seqtest.Test(t, signedOut, func(s *seqtest.Session) {
		const password = "a-new-long-password"
		s.Goto("/_/#/request-password-reset")
		s.Find("label=Email").Fill(adminEmail)
		s.Find("text=Send recovery link").Click()

		var link string
		s.Retry(5*time.Second, func() {
			b := backendOf(s)
			b.mu.Lock()
			defer b.mu.Unlock()
			require.Len(s, b.mail, 1)
			link = regexp.MustCompile(`http[^"]+confirm-password-reset[^"]+`).FindString(b.mail[0].HTML)
		})
		s.Goto(link)
		s.Find("role=textbox[name=New password]").Nth(0).Fill(password)
		s.Find("label=New password confirm").Fill(password)
		s.Find("text=Set new password").Click()
		s.Find("text=Successfully changed the user password").Expect().Visible()

		signIn(s, password)
		s.Find("text=New collection").Expect().Visible()
	})
}

func TestOnlyAdminsSeePosts(t *testing.T) {
	t.Parallel()
	seqtest.Test(t, signedIn, func(admin *seqtest.Session) {
		admin.Goto(postsPage)
		admin.Find(titles).Expect().Count(3)

		guest := admin.NewUser("guest")
		guest.Goto(postsPage)
		guest.Expect().URL("/_/#/login")
		guest.Get(postsAPI).Status(http.StatusForbidden)
	})
}

func TestRecordsAPI(t *testing.T) {
	t.Parallel()
	seqtest.Sequence{Tags: []string{"contract"}}.Test(t, signedIn, func(s *seqtest.Session) {
		s.Post(postsAPI, post{}).Status(http.StatusBadRequest)

		var created, read post
		s.Post(postsAPI, post{Title: "Jam"}).JSON(&created)
		s.Patch(postsAPI+"/"+created.ID, map[string]bool{"published": true})
		s.Get(postsAPI + "/" + created.ID).JSON(&read)
		assert.Equal(s, post{ID: created.ID, Title: "Jam", Published: true}, read)
	})
}
