//go:build !(linux || darwin || dragonfly || freebsd || netbsd || openbsd)

package staged

import "errors"

func lock(string) (unlock func(), err error) { return nil, errors.ErrUnsupported }
