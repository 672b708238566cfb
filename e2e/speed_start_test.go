//go:build e2e && linux

package e2e

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"bottega/internal/modeltest"
)

const (
	// settling is long enough for a window to finish the work that follows its start.
	settling = 6 * time.Second
	// caretPixels may differ between two pictures of a window that is at rest.
	caretPixels = 60
)

// usedProject is a small repository in which a chat has been held.
func usedProject(b *testing.B) *project {
	content := files{"README.md": "# Shop\n", "package.json": "{}\n"}
	for _, name := range []string{"cart", "price", "stock", "tax", "user"} {
		content["src/"+name+".js"] = numbered("line 1", "// "+name)
	}
	p := newProject(b, content, modeltest.Read("src/cart.js"), modeltest.Say("The cart is in `src/cart.js`."))
	p.commitAll("main")
	p.run(cliBinary, "run", "Where is the cart?")
	return p
}

// contender is a program that is started with no driver, and watched through the display alone.
type contender struct {
	name    string
	command []string
	// atRest is the display once the program has drawn all that it will.
	atRest []byte
	// samples are by unit.
	samples map[string][]float64
}

func (c *contender) start(p *project) (members family, end func()) {
	command := exec.Command(c.command[0], c.command[1:]...)
	command.Env, command.SysProcAttr = p.env, &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	must(p.t, command.Start())
	return family(command.Process.Pid), func() {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		_ = command.Wait()
	}
}

func (c *contender) rest(p *project, pixels []byte) {
	members, end := c.start(p)
	defer end()
	time.Sleep(settling)
	c.atRest = bytes.Clone(pixels)
	c.add("MiB", members.mebibytes("Pss"))
	c.add("heap-MiB", members.mebibytes("Pss_Anon"))
}

func (c *contender) add(unit string, value float64) { c.samples[unit] = append(c.samples[unit], value) }

func (c *contender) timeStart(p *project, pixels []byte) {
	eventually(p.t, func() error {
		if slices.ContainsFunc(pixels, func(colour byte) bool { return colour != 0 }) {
			return errors.New("the last window is still on the display")
		}
		return nil
	})
	began := time.Now()
	_, end := c.start(p)
	defer end()
	for !alike(pixels, c.atRest) {
		if time.Since(began) > patience {
			p.t.Fatalf("%s never came to look as it did at rest", c.name)
		}
		time.Sleep(2 * time.Millisecond)
	}
	c.add("ms", milliseconds(time.Since(began)))
}

func alike(a, b []byte) bool {
	const stretch = 256
	differing := 0
	for at := 0; at < len(a) && differing <= caretPixels; at += stretch {
		if bytes.Equal(a[at:at+stretch], b[at:at+stretch]) {
			continue
		}
		for n := at; n < at+stretch; n += 4 {
			if !bytes.Equal(a[n:n+3], b[n:n+3]) {
				differing++
			}
		}
	}
	return differing <= caretPixels
}

// livePixels maps the display's frame buffer, which follows a header and a table of colours.
func livePixels(b *testing.B) []byte {
	file, err := os.Open(filepath.Join(shared.frameDir, "Xvfb_screen0"))
	must(b, err)
	defer file.Close()
	info, err := file.Stat()
	must(b, err)
	dump, err := syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED)
	must(b, err)
	b.Cleanup(func() { _ = syscall.Munmap(dump) })
	size := decodeXWD(dump).Bounds().Size()
	return dump[len(dump)-4*size.X*size.Y:]
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// asInstalled copies a program as install.sh does. How a file was written decides how Linux caches it: the linker's
// output starts more slowly, and a file written in one call is mapped whole, with the code that never runs.
func asInstalled(b *testing.B, program string) string {
	installed := filepath.Join(b.TempDir(), filepath.Base(program))
	must(b, exec.Command("cp", program, installed).Run())
	syscall.Sync()
	return installed
}

// BenchmarkWindowStart times Bottega and a blank Wails page by turns, from exec until the display shows
// all that it shows at rest: for Bottega, the files, the branch, the last chat and the focused composer.
func BenchmarkWindowStart(b *testing.B) {
	blankBinary := filepath.Join(b.TempDir(), "blankpage")
	built, err := exec.Command("go", "build", "-tags", "desktop,production,webkit2_41", "-ldflags", "-s -w", "-o", blankBinary, "../internal/blankpage").CombinedOutput()
	if err != nil {
		b.Fatalf("%v\n%s", err, built)
	}
	p, pixels := usedProject(b), livePixels(b)
	p.setSettings(`{"approve": "all"}`) // the desktop's theme, as the blank page has
	ours, blank := &contender{name: "bottega", command: []string{asInstalled(b, windowBinary), p.dir}}, &contender{name: "blank", command: []string{asInstalled(b, blankBinary)}}
	both := []*contender{ours, blank}
	ours.samples, blank.samples = map[string][]float64{}, map[string][]float64{}
	for b.Loop() {
		for _, c := range both {
			c.rest(p, pixels)
		}
		for _, c := range slices.Repeat(both, 10) {
			c.timeStart(p, pixels)
		}
	}
	for _, c := range both {
		for unit, values := range c.samples {
			b.ReportMetric(median(values), c.name+"-"+unit)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours.samples["ms"])/median(blank.samples["ms"]), "start-ratio")
	b.ReportMetric(median(ours.samples["MiB"])/median(blank.samples["MiB"]), "memory-ratio")
}

// BenchmarkWindowIdle gives the CPU time of a window that is left alone with a file and a terminal open.
func BenchmarkWindowIdle(b *testing.B) {
	const watch = 3 * time.Second
	w := usedProject(b).open()
	w.editFile("README.md")
	w.openTerminal()
	time.Sleep(settling)
	focus := map[string]string{
		"cpu-ms/s":          `document.activeElement.blur()`,
		"composer-cpu-ms/s": `document.querySelector("[aria-label=Message]").focus()`,
	}
	used := map[string][]float64{}
	for b.Loop() {
		for unit, script := range focus {
			must(b, w.eval(nil, script))
			time.Sleep(time.Second)
			meter := w.cpuMeter()
			time.Sleep(watch)
			used[unit] = append(used[unit], milliseconds(meter())/watch.Seconds())
		}
	}
	b.ReportMetric(0, "ns/op")
	for unit, values := range used {
		b.ReportMetric(median(values), unit)
	}
}
