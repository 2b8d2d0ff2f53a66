// Package seqtest runs browser and HTTP tests under go test, in real Chromium.
//
// [Test] runs one that is written in Go:
//
//	func TestCheckout(t *testing.T) {
//		seqtest.Test(t, seqtest.Options{Handler: app.Handler()}, func(s *seqtest.Session) {
//			s.Goto("/cart")
//			s.Find(`role=button[name="Pay"]`).Click()
//			s.Find("text=Thank you").Expect().Visible()
//		})
//	}
//
// [Run] runs those that are JSON files, in a folder named sequences beside the test:
//
//	func TestApp(t *testing.T) {
//		seqtest.Run(t, seqtest.Options{Handler: app.Handler()})
//	}
//
// Each file becomes a subtest, named by its path. To run sequences/shop/checkout.json alone:
//
//	go test -run '^TestApp$/^shop$/^checkout$'
//
// Options can also be set by SEQTEST_* variables, which beat [Options], and by a
// seqtest.json file, which does not. So this runs the ui sequences of every package:
//
//	SEQTEST_TAGS=ui go test ./...
//
// This package is all that a test needs. The module's other packages serve tools that load, run or report sequences.
package seqtest
