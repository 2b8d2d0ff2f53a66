// Package seqtest runs JSON sequences of browser and HTTP steps as subtests of
// go test, in real Chromium.
//
// Put the sequences in a folder named sequences, beside this test:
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
