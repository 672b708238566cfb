package terminal

import (
	"os/exec"
	"slices"
	"strings"
	"sync"

	"bottega/backend/internal/proc"
	"bottega/backend/internal/proc/writetrace"
)

// maxRoutes is how many of a shell's commands are told apart. Older ones count as the oldest of these.
const maxRoutes = 32

// router hands each traced call of a shell to the command whose process made it, since a job that
// one command has left behind may write while the next runs.
type router struct {
	mu       sync.Mutex
	family   *proc.Family
	routes   []route // oldest first
	byThread map[int]writetrace.Observer
}

type route struct {
	since   proc.Moment
	observe writetrace.Observer // nil for a command that the user has restarted
}

func (r *router) start(cmd *exec.Cmd) error { return writetrace.Start(cmd, r.deliver) }

// add must come before the command's first process.
func (r *router) add(family *proc.Family, since proc.Moment, observe writetrace.Observer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.routes = append(slices.Clone(r.routes[max(0, len(r.routes)+1-maxRoutes):]), route{since, observe})
	r.family, r.byThread = family, map[int]writetrace.Observer{}
}

func (r *router) deliver(call writetrace.Call) {
	if strings.HasPrefix(call.Path, "/dev/") && !strings.HasPrefix(call.Path, "/dev/shm/") {
		return
	}
	if observe := r.find(call.Thread); observe != nil {
		observe(call)
	}
}

func (r *router) find(thread int) writetrace.Observer {
	r.mu.Lock()
	defer r.mu.Unlock()
	observe, known := r.byThread[thread]
	if known || len(r.routes) == 0 {
		return observe
	}
	n := len(r.routes) - 1
	if began, found := r.family.Origin(thread); found {
		for n > 0 && !began.After(r.routes[n].since) {
			n--
		}
	}
	r.byThread[thread] = r.routes[n].observe
	return r.routes[n].observe
}
