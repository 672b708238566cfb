//go:build !linux

package sandbox

import (
	"context"
	"errors"
	"net"
)

func (s *Sandbox) sharesLoopback() bool { return false }

// Dial fails, since confined commands have no loopback of their own here.
func (s *Sandbox) Dial(context.Context, string) (net.Conn, error) { return nil, errors.ErrUnsupported }
