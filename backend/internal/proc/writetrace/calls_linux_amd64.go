package writetrace

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

// olderCalls are those that newer architectures do without.
var olderCalls = map[int]systemCall{
	unix.SYS_OPEN:    {1, func(p *process, a arguments) { p.open(workingFolder, a[0], a[1]) }},
	unix.SYS_CREAT:   {0, func(p *process, a arguments) { p.open(workingFolder, a[0], unix.O_WRONLY|unix.O_CREAT|unix.O_TRUNC) }},
	unix.SYS_UNLINK:  {0, func(p *process, a arguments) { p.change(Remove, workingFolder, a[0], false) }},
	unix.SYS_RMDIR:   {0, func(p *process, a arguments) { p.change(RemoveFolder, workingFolder, a[0], false) }},
	unix.SYS_RENAME:  {0, func(p *process, a arguments) { p.rename(workingFolder, a[0], workingFolder, a[1], 0) }},
	unix.SYS_LINK:    {0, func(p *process, a arguments) { p.link(workingFolder, a[0], workingFolder, a[1], 0) }},
	unix.SYS_SYMLINK: {0, func(p *process, a arguments) { p.change(Create, workingFolder, a[1], false) }},
	unix.SYS_CHMOD:   {0, func(p *process, a arguments) { p.change(Chmod, workingFolder, a[0], true) }},
}
