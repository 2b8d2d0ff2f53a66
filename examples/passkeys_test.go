package waitlist_test

import (
	"net/http"
	"testing"

	"github.com/seqtest/seqtest"
)

func TestSignInByPasskey(t *testing.T) {
	t.Parallel()
	seqtest.Sequence{Localhost: true}.Test(t, asAdmin, func(s *seqtest.Session) {
		s.AddAuthenticator()
		s.Goto("/admin")
		s.Find("text=Add a passkey").Click()
		s.Find("role=status").Expect().Text("The passkey was added.")

		s.SetCookie(&http.Cookie{Name: "session", MaxAge: -1})
		s.Goto("/admin")
		s.Find("text=Use a passkey").Click()
		s.Expect().Title("Admin")
	})
}

func TestUnknownPasskeyIsRefused(t *testing.T) {
	t.Parallel()
	seqtest.Sequence{Localhost: true}.Test(t, asAdmin, func(s *seqtest.Session) {
		s.AddAuthenticator()
		s.Route("/admin/passkey", seqtest.Route{Method: http.MethodPost}) // so the server never learns of it
		s.Goto("/admin")
		s.Find("text=Add a passkey").Click()
		s.Find("role=status").Expect().Text("The passkey was added.")

		s.Goto("/sign-in")
		s.Find("text=Use a passkey").Click()
		s.Find("role=status").Expect().Text("That passkey is not valid.")
	})
}
