//go:build amd64 || arm64

package writetrace

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"bottega/backend/internal/proc"
)

// tracedServers holds the TCP ports and socket paths on which a traced process has listened.
// What such a server writes is in a trace.
var tracedServers sync.Map

// systemServices are parts of the paths of sockets whose servers look up names or keys, or keep a log.
var systemServices = []string{"/nscd/", "/systemd/", "/sss/", "/avahi-daemon/", "/dev/log", "/ssh-", "/gnupg/", "/.gnupg/", "/keyring/"}

const dnsPort = 53

func (p *process) listen(a arguments) {
	leader, err := unix.PidfdOpen(proc.OfThread(p.thread), 0)
	if err != nil {
		return
	}
	defer unix.Close(leader)
	socket, err := unix.PidfdGetfd(leader, int(a[0]), 0)
	if err != nil {
		return
	}
	defer unix.Close(socket)
	switch address, _ := unix.Getsockname(socket); address := address.(type) {
	case *unix.SockaddrInet4:
		tracedServers.Store(address.Port, true)
	case *unix.SockaddrInet6:
		tracedServers.Store(address.Port, true)
	case *unix.SockaddrUnix:
		tracedServers.Store(p.socketName(address.Name), true)
	}
}

// socketName starts with "@" for a socket that has no file.
func (p *process) socketName(name string) string {
	if strings.HasPrefix(name, "@") {
		name, _, _ = strings.Cut(name, "\x00")
		return name
	}
	return p.resolve(workingFolder, name, true)
}

func (p *process) connect(a arguments) {
	const shortest = 4
	size := min(int(uint32(a[2])), unix.SizeofSockaddrUnix)
	if size < shortest {
		return
	}
	if address := p.read(a[1], size); len(address) == size && p.reachesUntracedServer(address) {
		p.observe(Call{Op: Delegate, Thread: p.thread})
	}
}

func (p *process) reachesUntracedServer(address []byte) bool {
	var host netip.Addr
	switch family := binary.NativeEndian.Uint16(address); {
	case family == unix.AF_UNIX:
		return p.reachesUntracedSocket(address[2:])
	case family == unix.AF_INET && len(address) >= 8:
		host = netip.AddrFrom4([4]byte(address[4:]))
	case family == unix.AF_INET6 && len(address) >= 24:
		host = netip.AddrFrom16([16]byte(address[8:])).Unmap()
	}
	port := int(binary.BigEndian.Uint16(address[2:]))
	_, traced := tracedServers.Load(port)
	return (host.IsLoopback() || host.IsUnspecified()) && port != dnsPort && !traced && p.someoneListens(port)
}

func (p *process) reachesUntracedSocket(address []byte) bool {
	if address[0] == 0 {
		address[0] = '@'
	}
	given, _, _ := bytes.Cut(address, []byte{0})
	name := p.socketName(string(given))
	if _, traced := tracedServers.Load(name); traced || slices.ContainsFunc(systemServices, func(part string) bool { return strings.Contains(name, part) }) {
		return false
	}
	info, err := os.Stat(p.proc("/root") + name)
	return strings.HasPrefix(name, "@") || err == nil && info.Mode().Type() == os.ModeSocket
}

// someoneListens keeps a command that only polls for a port from counting as using a server.
func (p *process) someoneListens(port int) bool {
	const listening = "0A"
	for _, table := range []string{"/net/tcp", "/net/tcp6"} {
		text, _ := os.ReadFile(p.proc(table))
		for line := range strings.Lines(string(text)) {
			if fields := strings.Fields(line); len(fields) > 3 && fields[3] == listening && strings.HasSuffix(fields[1], fmt.Sprintf(":%04X", port)) {
				return true
			}
		}
	}
	return false
}
