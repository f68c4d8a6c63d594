// Package e2e tests joingen as its users meet it: installed from a copy of the
// working tree, and driven from modules outside the checkout.
//
// Each case is a testscript file under testdata. The flag -cross adds builds
// for other platforms, which take minutes on a cold build cache.
package e2e
