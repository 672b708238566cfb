//go:build !linux

package evidence

// otherWriters sees nothing where no command is traced.
type otherWriters struct{ *Recorder }

func (*otherWriters) watch(string)     {}
func (*otherWriters) sees(string) bool { return false }
func (*otherWriters) forget(string)    {}
func (*otherWriters) drain()           {}
func (*otherWriters) close()           {}

func touchNow(string)              {}
func isOpenForWriting(string) bool { return false }
