//go:build !joingenprofile

package script

func startProfile() (stop func()) { return func() {} }
