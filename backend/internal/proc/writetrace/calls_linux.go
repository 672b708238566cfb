//go:build amd64 || arm64

package writetrace

import (
	"encoding/binary"
	"maps"

	"golang.org/x/sys/unix"
)

type arguments = [6]uint64

// workingFolder stands for the descriptor of a call that has none.
const workingFolder = uint64(1<<32 + unix.AT_FDCWD)

// systemCall says how to read one call's arguments.
type systemCall struct {
	// openFlags is the argument that holds the flags of an open, if any.
	openFlags int
	decode    func(p *process, a arguments)
}

var systemCalls = func() map[int]systemCall {
	calls := map[int]systemCall{
		unix.SYS_OPENAT:    {2, func(p *process, a arguments) { p.open(a[0], a[1], a[2]) }},
		unix.SYS_OPENAT2:   {0, (*process).openat2},
		unix.SYS_TRUNCATE:  {0, func(p *process, a arguments) { p.change(Truncate, workingFolder, a[0], true) }},
		unix.SYS_UNLINKAT:  {0, (*process).unlinkat},
		unix.SYS_RENAMEAT:  {0, func(p *process, a arguments) { p.rename(a[0], a[1], a[2], a[3], 0) }},
		unix.SYS_RENAMEAT2: {0, func(p *process, a arguments) { p.rename(a[0], a[1], a[2], a[3], a[4]) }},
		unix.SYS_LINKAT:    {0, func(p *process, a arguments) { p.link(a[0], a[1], a[2], a[3], a[4]) }},
		unix.SYS_SYMLINKAT: {0, func(p *process, a arguments) { p.change(Create, a[1], a[2], false) }},
		unix.SYS_FCHMOD:    {0, func(p *process, a arguments) { p.report(Call{Op: Chmod, Path: p.descriptorPath(a[0])}) }},
		unix.SYS_FCHMODAT:  {0, func(p *process, a arguments) { p.change(Chmod, a[0], a[1], true) }},
		unix.SYS_FCHMODAT2: {0, func(p *process, a arguments) { p.change(Chmod, a[0], a[1], a[3]&unix.AT_SYMLINK_NOFOLLOW == 0) }},
		unix.SYS_EXECVE:    {0, (*process).execute},
		unix.SYS_LISTEN:    {0, (*process).listen},
		unix.SYS_CONNECT:   {0, (*process).connect},
	}
	maps.Copy(calls, olderCalls)
	return calls
}()

func (n notification) decode(observe Observer) {
	p := process{thread: int(n.thread), observe: observe}
	systemCalls[int(n.number)].decode(&p, n.arguments)
	if p.unreadable {
		observe(Call{Op: Delegate, Thread: p.thread})
	}
}

// report drops a call whose path could not be found, since that call will fail.
func (p *process) report(call Call) {
	if call.Thread = p.thread; call.Path != "" {
		p.observe(call)
	}
}

func (p *process) change(op Op, folder, name uint64, follow bool) {
	p.report(Call{Op: op, Path: p.path(folder, name, follow), Creates: op == Create, Exclusive: op == Create})
}

func (p *process) open(folder, name, flags uint64) {
	if flags&writeFlags == 0 || flags&(unix.O_DIRECTORY|unix.O_PATH) != 0 { // a nameless temporary file is reported when it is linked
		return
	}
	call := Call{Op: Edit, Creates: flags&unix.O_CREAT != 0}
	call.Exclusive = call.Creates && flags&unix.O_EXCL != 0
	call.Path = p.path(folder, name, !call.Exclusive && flags&unix.O_NOFOLLOW == 0)
	switch readOnly := flags&unix.O_ACCMODE == unix.O_RDONLY; {
	case readOnly && flags&unix.O_TRUNC != 0:
		call.Op = Truncate
	case readOnly:
		call.Op, call.Exclusive = Create, true
	case flags&unix.O_TRUNC != 0:
		call.Op = Overwrite
	case flags&unix.O_APPEND != 0:
		call.Op = Append
	}
	p.report(call)
}

func (p *process) openat2(a arguments) {
	if how := p.read(a[2], 8); len(how) == 8 {
		p.open(a[0], a[1], binary.NativeEndian.Uint64(how))
	}
}

func (p *process) unlinkat(a arguments) {
	if a[2]&unix.AT_REMOVEDIR != 0 {
		p.change(RemoveFolder, a[0], a[1], false)
	} else {
		p.change(Remove, a[0], a[1], false)
	}
}

func (p *process) rename(fromFolder, fromName, folder, name, flags uint64) {
	call := Call{Op: Rename, Creates: true, Exclusive: flags&unix.RENAME_NOREPLACE != 0}
	if flags&unix.RENAME_EXCHANGE != 0 {
		call.Op, call.Creates = Exchange, false
	}
	if call.From, call.Path = p.path(fromFolder, fromName, false), p.path(folder, name, false); call.From != "" {
		p.report(call)
	}
}

func (p *process) link(fromFolder, fromName, folder, name, flags uint64) {
	from := p.path(fromFolder, fromName, flags&unix.AT_SYMLINK_FOLLOW != 0)
	p.report(Call{Op: Create, From: from, Path: p.path(folder, name, false), Creates: true, Exclusive: true})
}

func (p *process) execute(a arguments) {
	var program unix.Stat_t
	path := p.path(workingFolder, a[0], true)
	if unix.Stat(path, &program) == nil && program.Mode&unix.S_IFMT == unix.S_IFREG && program.Mode&(unix.S_ISUID|unix.S_ISGID) != 0 {
		p.report(Call{Op: RunSetUID, Path: path})
	}
}
