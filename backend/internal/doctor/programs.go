package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/browser"
	"bottega/backend/internal/config/mcpfile"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/home"
	"bottega/backend/internal/lsp/catalog"
	"bottega/backend/internal/mcp"
	"bottega/backend/internal/proc/loginenv"
	"bottega/backend/internal/proc/shells"
	"bottega/backend/internal/project"
	"bottega/backend/internal/search/embed"
	"bottega/backend/internal/search/grep"
	"bottega/backend/internal/terminal/bash"
)

// howToInstall takes a package's name for apt and Homebrew, and its id for winget.
func howToInstall(name, id string) string {
	switch runtime.GOOS {
	case "darwin":
		return "Run: brew install " + name
	case "windows":
		return "Run: winget install " + id
	}
	return "Install it; on Debian: sudo apt install " + name
}

func checkProgram(check, path string, without Health, cost, fix string) Finding {
	if path == "" {
		return Finding{check, without, "not found, so " + cost, fix}
	}
	return Finding{check, Sound, path, ""}
}

func (d doctor) checkPrograms() []Finding {
	env := os.Environ()
	if !loginenv.Inherited(env) {
		var end func()
		env, end = loginenv.Resolve(context.Background(), env)
		end()
	}
	shell, _ := bash.Find(runtime.GOOS, env, d.files.Root())
	if runtime.GOOS == "windows" {
		shell, _ = exec.LookPath(string(shells.Agent()))
	}
	git, _ := exec.LookPath("git")
	return []Finding{
		checkProgram("shell", shell, Broken, "the agent cannot run commands", howToInstall("bash", "Git.Git")),
		d.checkSandbox(),
		d.diagnoseTracing(),
		checkProgram("git", git, Lacking, "nothing can be staged or committed", howToInstall("git", "Git.Git")),
		checkProgram("ripgrep", grep.FindRipgrep(d.files.Root()), Lacking, "some searches are slower", howToInstall("ripgrep", "BurntSushi.ripgrep.MSVC")),
		d.checkBrowser(),
	}
}

func (d doctor) checkSandbox() Finding {
	err := d.guard.Sandbox.Check()
	if err == nil {
		return Finding{"sandbox", Sound, "a test command ran in the sandbox", ""}
	}
	fix := "Approve commands one by one, or add rules for them."
	if runtime.GOOS == "linux" {
		fix = "Install bubblewrap (on Debian: sudo apt install bubblewrap), and allow it to create user namespaces."
	}
	return Finding{"sandbox", Lacking, "not available, so commands need approval: " + err.Error(), fix}
}

func (d doctor) checkBrowser() Finding {
	setup, _ := d.home.Config.Web() // invalid settings have a line of their own
	path, err := browser.Find(setup.Settings.BrowserPath)
	if err != nil {
		found, fix, _ := strings.Cut(err.Error(), ". ")
		return Finding{"browser", Lacking, found, fix}
	}
	return Finding{"browser", Sound, path, ""}
}

func (d doctor) checkLanguageServers() (findings []Finding) {
	const check = "language server"
	config := d.guard.LanguageConfig()
	search := catalog.Search{Top: d.files.Root(), Root: d.files.Root(), Env: os.Environ(), Local: !config.Confine || d.guard.Sandbox.Check() == nil}
	for _, server := range config.Definitions {
		words, err := server.Find(search)
		switch files := strings.Join(slices.Sorted(maps.Keys(server.Languages)), " "); {
		case server.Disabled:
			findings = append(findings, Finding{check, Sound, server.Name + " is turned off", ""})
		case err == nil:
			findings = append(findings, Finding{check, Sound, server.Name + ": " + words[0], ""})
		case server.Install != "":
			findings = append(findings, Finding{check, Lacking, err.Error(), fmt.Sprintf("If you work on %s, run: %s", files, server.Install)})
		default:
			findings = append(findings, Finding{check, Lacking, err.Error(), "Install it, or fix it under language_servers in the settings."})
		}
	}
	if !config.Trusted {
		findings = append(findings, Finding{check, Lacking, "disabled, because this folder is not trusted", "Turn them on in the Problems pane, or pass --trust to bottega run."})
	}
	return findings
}

func (d doctor) checkMcp() (findings []Finding) {
	entries, problems := project.McpDefinitions{Project: d.project, Guard: d.guard}.Entries()
	for _, problem := range problems {
		findings = append(findings, Finding{"MCP", Broken, problem, "Fix the file."})
	}
	for _, entry := range entries {
		findings = append(findings, d.checkMcpServer(entry))
	}
	if findings == nil {
		return []Finding{{"MCP", Sound, "no server is defined", ""}}
	}
	return findings
}

func (d doctor) checkMcpServer(entry mcp.Entry) Finding {
	correct := "Fix its definition in " + entry.File
	switch entry.Held {
	case event.McpOff:
		return Finding{"MCP", Sound, entry.Name + " is turned off", ""}
	case event.McpInvalid:
		return Finding{"MCP", Broken, entry.Name + ": " + entry.Why, correct}
	case event.McpUntrusted:
		return Finding{"MCP", Lacking, entry.Name + " is disabled, because this folder is not trusted", "Trust it in the window, or pass --trust to bottega run."}
	}
	defined := mcpfile.Expand(entry.McpDefinition, d.files.Root(), os.Getenv)
	if defined.Command == "" { // its address may hold a key
		return Finding{"MCP", Sound, entry.Name + " is remote, and was not contacted", ""}
	}
	dir := mcpfile.From(entry.Dir, defined.Cwd)
	program := mcpfile.Words(defined, dir)[0]
	if strings.ContainsAny(program, `/\`) {
		program = mcpfile.From(dir, program)
	}
	path, err := exec.LookPath(program)
	if err != nil {
		return Finding{"MCP", Lacking, fmt.Sprintf("%s: %s was not found", entry.Name, program), "Install it. Or: " + correct}
	}
	return Finding{"MCP", Sound, fmt.Sprintf("%s: %s, which was not started", entry.Name, path), ""}
}

func (d doctor) checkEmbedding() Finding {
	const check, fix = "embedding model", "Choose another in Settings, under Index, or with BOTTEGA_EMBEDDING_MODEL."
	settings, err := d.home.Config.Embedding()
	switch {
	case err != nil:
		return Finding{check, Lacking, "the settings cannot be read", "Fix the settings first."}
	case settings.Off:
		return Finding{check, Sound, "semantic search is turned off", ""}
	case settings.Model == setting.NoEmbeddingModel:
		return Finding{check, Sound, "none is set, so search uses keywords only", ""}
	case settings.BaseURL != "":
		return Finding{check, Sound, fmt.Sprintf("%s at %s, which was not contacted", settings.Model, settings.BaseURL), ""}
	}
	name, dir, err := embed.LibraryFromEnvironment().Find(settings.Model)
	if err != nil {
		return Finding{check, Lacking, fmt.Sprintf("%s: %v", name, err), fix}
	} else if dir == "" {
		return Finding{check, Lacking, name + " has not been downloaded", "The first semantic search downloads it. To do that now, run: bottega search anything"}
	}
	return Finding{check, Sound, name + " in " + dir, ""}
}

func (d doctor) diagnoseTracing() Finding {
	err, fix := d.home.CheckTracing(), "Review asks before it reverts a change that may be yours."
	if err == nil {
		return Finding{"write tracing", Sound, "a test write was traced", ""}
	} else if errors.Is(err, home.ErrTracingOff) {
		fix = "Turn it on in Settings, under Approvals, or remove that setting."
	}
	return Finding{"write tracing", Lacking, "not in use, so the author of some changes is unknown: " + err.Error(), fix}
}
