package sandbox

import (
	"errors"
	"io/fs"
)

func startAdvice() string { return "" }

type system struct{}

func (*system) open() error                { return errors.New("there is no sandbox on Windows") }
func (*system) rest()                      {}
func (*system) close()                     {}
func (*system) wrap(layout, bool) []string { return nil }

func identity(fs.FileInfo) uint64 { return 0 }
