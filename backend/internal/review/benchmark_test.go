package review

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bottega/backend/internal/proc/writetrace"
	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/workspace/watch"
)

// source is about 80 bytes a line, with every tenth line depending on round.
func source(file, length, round int) string {
	var text strings.Builder
	for line := range length {
		fmt.Fprintf(&text, "\tvalue%d := compute(%d, %d) // what line %d of this file is there to work out\n", line, file, round*max(0, 1-line%10), line)
	}
	return text.String()
}

func fileName(n int) string { return fmt.Sprintf("%d/%d/%d.go", n/1000, n/10, n) }

func (f *fixture) fill(files, length, round int) {
	for n := range files {
		f.check(os.MkdirAll(filepath.Dir(f.Abs(fileName(n))), 0o755))
		f.save(fileName(n), source(n, length, round))
	}
}

func BenchmarkOpen1000ChangedFiles(b *testing.B) {
	f := newFixture(b, false, "")
	f.fill(1000, 100, 0)
	command := f.begin("format")
	f.fill(1000, 100, 1)
	f.end(command)
	for b.Loop() {
		f.reopen()
		f.equal(len(f.pending().Files), 1000)
		f.diffOf(fileName(0))
	}
}

func BenchmarkRecord1000ChangedFiles(b *testing.B) {
	f := newFixture(b, true, "")
	f.fill(1000, 100, 0)
	for round := 1; b.Loop(); round++ {
		b.StopTimer()
		command := f.begin("format")
		f.fill(1000, 100, round)
		b.StartTimer()
		f.equal(len(f.end(command)), 1000)
	}
}

func BenchmarkDiff50000Lines(b *testing.B) {
	f := newFixture(b, false, "")
	f.save("f", source(0, 50_000, 0))
	f.write("f", source(0, 50_000, 1))
	for b.Loop() {
		f.equal(len(f.diffOf("f").Hunks), 5000)
	}
}

func BenchmarkCommand(b *testing.B) {
	for _, files := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(files, " files"), func(b *testing.B) {
			f := newFixture(b, false, "git init -q; git commit -q --allow-empty -m one")
			f.fill(files, 2, 0)
			f.options.Watcher = watch.New(f.Workspace, b.TempDir())
			defer f.options.Watcher.Close()
			f.reopen()
			f.command("true")
			round := 0
			change := func(changed int) func(*testing.B) {
				return func(b *testing.B) {
					for b.Loop() {
						round++
						command := f.begin("edit")
						f.fill(changed, 2, round)
						f.equal(len(f.end(command)), changed)
					}
				}
			}
			b.Run("0 changed", change(0))
			b.Run("10 changed", change(10))
			f.watcher = nil
			b.Run("no watcher", change(0))
		})
	}
}

func BenchmarkFirstCopyOf11000Files(b *testing.B) {
	f := newFixture(b, false, "")
	f.fill(11_000, 100, 0)
	for b.Loop() {
		f.options.Dir = b.TempDir()
		f.reopen()
		f.begin("true")
	}
}

func BenchmarkWrite(b *testing.B) {
	f := newFixture(b, true, "git init -q; git commit -q --allow-empty -m one")
	f.save("f", source(0, 100, 0))
	for round := 1; b.Loop(); round++ {
		f.write("f", source(0, 100, round))
	}
}

func BenchmarkDiffEveryFile(b *testing.B) {
	for _, files := range []int{60, 600} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			f := newFixture(b, false, "")
			f.command(fmt.Sprintf("for n in $(seq %d); do echo $n > $n; done", files))
			for b.Loop() {
				for _, file := range f.pending().Files {
					f.check(errorOf(f.Diff(f.ctx, file.Path, reviewapi.Scope{})))
				}
			}
		})
	}
}

// BenchmarkTracing runs each job by turns with a trace and without, and reports the least time of each.
// The npm packages are the page's own, from npm's cache.
func BenchmarkTracing(b *testing.B) {
	if err := writetrace.Check(); err != nil {
		b.Skip(err)
	}
	page, _ := filepath.Abs("../../../frontend")
	env := append(os.Environ(), "PAGE="+page)
	const calls = 3_000
	each := func(call string) string {
		return fmt.Sprintf("i=0; while [ $((i+=1)) -le %d ]; do %s; done", calls, call)
	}
	for name, job := range map[string]struct{ prepare, run string }{
		"read":     {"touch f", each(": < f")},
		"create":   {"rm -rf d; mkdir d", each(": > d/$i")},
		"rewrite":  {"touch f", each(": >> f")},
		"npm ci":   {`rm -rf node_modules; cp "$PAGE"/package*.json .`, "npm ci --prefer-offline --no-audit --no-fund"},
		"go build": {"rm -rf ../cache", `GOCACHE="$PWD/../cache" go build -o /dev/null go/parser encoding/json`},
	} {
		b.Run(name, func(b *testing.B) {
			f, least := newFixture(b, true, ""), map[bool]time.Duration{}
			for b.Loop() {
				for _, f.traced = range []bool{false, true} {
					prepare, shell := exec.Command("sh", "-c", job.prepare), exec.Command("sh", "-c", job.run)
					prepare.Dir, prepare.Env, shell.Dir, shell.Env = f.Root(), env, f.Root(), env
					f.check(prepare.Run())
					command, started := f.begin(name), time.Now()
					if f.traced {
						f.check(writetrace.Start(shell, command.Observe))
					} else {
						f.check(shell.Start())
					}
					f.check(shell.Wait())
					if took := time.Since(started); least[f.traced] == 0 || took < least[f.traced] {
						least[f.traced] = took
					}
					f.end(command)
				}
			}
			b.ReportMetric(float64(least[false].Milliseconds()), "ms-plain")
			b.ReportMetric(float64(least[true].Milliseconds()), "ms-traced")
			if strings.HasPrefix(job.run, "i=0") {
				b.ReportMetric(float64((least[true]-least[false]).Microseconds())/calls, "µs/call")
			}
		})
	}
}
