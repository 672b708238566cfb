package engine

import (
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
	"bottega/backend/internal/lsp/catalog"
	"bottega/backend/internal/mcp"
	"bottega/backend/internal/proc/shells"
	"bottega/backend/internal/search/embed"
	"bottega/backend/internal/search/grep"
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

func checkProgram(check, path string, without Health, cost, mend string) Finding {
	if path == "" {
		return Finding{check, without, "not found, so " + cost, mend}
	}
	return Finding{check, Sound, path, ""}
}

func (w *Workspace) checkPrograms() []Finding {
	shell, _ := exec.LookPath(string(shells.Agent()))
	git, _ := exec.LookPath("git")
	return []Finding{
		checkProgram("shell", shell, Broken, "the agent can run no command", howToInstall("bash", "Git.Git")),
		w.checkSandbox(),
		w.home.diagnoseTracing(),
		checkProgram("git", git, Lacking, "nothing can be staged or committed", howToInstall("git", "Git.Git")),
		checkProgram("ripgrep", grep.FindRipgrep(w.files.Root()), Lacking, "some searches are slower", howToInstall("ripgrep", "BurntSushi.ripgrep.MSVC")),
		w.home.checkBrowser(),
	}
}

func (w *Workspace) checkSandbox() Finding {
	problem := w.Sandbox().Problem
	if problem == "" {
		return Finding{"sandbox", Sound, "a trial command ran in it", ""}
	}
	mend := "Approve commands one by one, or add rules for them."
	if runtime.GOOS == "linux" {
		mend = "Install bubblewrap (on Debian: sudo apt install bubblewrap), and allow it user namespaces."
	}
	return Finding{"sandbox", Lacking, "there is none, so commands need approval: " + problem, mend}
}

func (h *Home) checkBrowser() Finding {
	setup, _ := h.config.Web() // faulty settings have a line of their own
	path, err := browser.Find(setup.Settings.BrowserPath)
	if err != nil {
		found, mend, _ := strings.Cut(err.Error(), ". ")
		return Finding{"browser", Lacking, found, mend}
	}
	return Finding{"browser", Sound, path, ""}
}

func (w *Workspace) checkLanguageServers() (findings []Finding) {
	const check = "language server"
	config := w.languageConfig()
	search := catalog.Search{Top: w.files.Root(), Root: w.files.Root(), Env: os.Environ(), Local: !config.Confine || w.Sandbox().Problem == ""}
	for _, d := range config.Definitions {
		words, err := d.Find(search)
		switch files := strings.Join(slices.Sorted(maps.Keys(d.Languages)), " "); {
		case d.Disabled:
			findings = append(findings, Finding{check, Sound, d.Name + " is turned off", ""})
		case err == nil:
			findings = append(findings, Finding{check, Sound, d.Name + ": " + words[0], ""})
		case d.Install != "":
			findings = append(findings, Finding{check, Lacking, err.Error(), fmt.Sprintf("If you work on %s, run: %s", files, d.Install)})
		default:
			findings = append(findings, Finding{check, Lacking, err.Error(), "Install it, or correct it under language_servers in the settings."})
		}
	}
	if !config.Trusted {
		findings = append(findings, Finding{check, Lacking, "none may start, as this folder is not trusted", "Turn them on in the Problems pane, or pass --trust to bottega run."})
	}
	return findings
}

func (w *Workspace) checkMcp() (findings []Finding) {
	entries, problems := w.mcpEntries()
	for _, problem := range problems {
		findings = append(findings, Finding{"MCP", Broken, problem, "Correct the file."})
	}
	for _, entry := range entries {
		findings = append(findings, w.checkMcpServer(entry))
	}
	if findings == nil {
		return []Finding{{"MCP", Sound, "no server is defined", ""}}
	}
	return findings
}

func (w *Workspace) checkMcpServer(entry mcp.Entry) Finding {
	correct := "Correct its definition in " + entry.File
	switch entry.Held {
	case event.McpOff:
		return Finding{"MCP", Sound, entry.Name + " is turned off", ""}
	case event.McpInvalid:
		return Finding{"MCP", Broken, entry.Name + ": " + entry.Why, correct}
	case event.McpUntrusted:
		return Finding{"MCP", Lacking, entry.Name + " may not start, as this folder is not trusted", "Trust it in the window, or pass --trust to bottega run."}
	}
	d := mcpfile.Expand(entry.McpDefinition, w.files.Root(), os.Getenv)
	if d.Command == "" { // its address may hold a key
		return Finding{"MCP", Sound, entry.Name + " is remote, and was not contacted", ""}
	}
	dir := mcpfile.From(entry.Dir, d.Cwd)
	program := mcpfile.Words(d, dir)[0]
	if strings.ContainsAny(program, `/\`) {
		program = mcpfile.From(dir, program)
	}
	path, err := exec.LookPath(program)
	if err != nil {
		return Finding{"MCP", Lacking, fmt.Sprintf("%s: %s was not found", entry.Name, program), "Install it. Or: " + correct}
	}
	return Finding{"MCP", Sound, fmt.Sprintf("%s: %s, which was not started", entry.Name, path), ""}
}

func (h *Home) checkEmbedding() Finding {
	const check, mend = "embedding model", "Choose another under Settings, Index, or with BOTTEGA_EMBEDDING_MODEL."
	settings, err := h.config.Embedding()
	switch {
	case err != nil:
		return Finding{check, Lacking, "the settings cannot be read", "Correct them first."}
	case settings.Off:
		return Finding{check, Sound, "semantic search is turned off", ""}
	case settings.Model == event.NoEmbeddingModel:
		return Finding{check, Sound, "none is wanted, so search goes by words alone", ""}
	case settings.BaseURL != "":
		return Finding{check, Sound, fmt.Sprintf("%s at %s, which was not contacted", settings.Model, settings.BaseURL), ""}
	}
	name, dir, err := embed.LibraryFromEnvironment().Find(settings.Model)
	if err != nil {
		return Finding{check, Lacking, fmt.Sprintf("%s: %v", name, err), mend}
	} else if dir == "" {
		return Finding{check, Lacking, name + " has not been downloaded", "The first semantic search downloads it. To do that now, run: bottega search anything"}
	}
	return Finding{check, Sound, name + " in " + dir, ""}
}
