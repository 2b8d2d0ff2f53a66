package waitlist_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest"
)

func TestJoinTwice(t *testing.T) {
	t.Parallel()
	seqtest.Test(t, asVisitor, func(s *seqtest.Session) {
		s.Goto("/")
		for _, answer := range []string{"Check your inbox.", "You have joined already."} {
			s.Find("label=Email").Fill("ada@example.org")
			s.Find(`role=button[name="Join"]`).Click()
			s.Find("role=status").Expect().Text(answer)
		}
	})
}

func TestBadAddresses(t *testing.T) {
	t.Parallel()
	for name, address := range map[string]string{"empty": "", "no host": "ada@", "two": "a@b.org, c@d.org"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			seqtest.Test(t, asVisitor, func(s *seqtest.Session) {
				s.Run("join", seqtest.Args{"email": address})
				s.Find("role=status").Expect().Text("That is not an email address.")
			})
		})
	}
}

func TestConfirmByMail(t *testing.T) {
	t.Parallel()
	seqtest.Test(t, asVisitor, func(s *seqtest.Session) {
		s.Run("join", seqtest.Args{"email": "ada@example.org"})
		s.Goto(mailedLink(s, "ada@example.org"))
		s.Find("#people li").Expect().Texts("ada@example.org")
	})
}

func mailedLink(s *seqtest.Session, to string) (link string) {
	s.Helper()
	s.Retry(2*time.Second, func() {
		sent, ok := worldOf(s).mail.Load(to)
		require.True(s, ok, "no mail was sent to %s", to)
		link = sent.(string)
	})
	return link
}
