// Package doctor checks what Bottega needs of the machine, the settings and the stored data.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/bus"
	"bottega/backend/internal/checkout"
	"bottega/backend/internal/home"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/review"
	"bottega/backend/internal/store"
	"bottega/backend/internal/workspace"
)

// Health is the result of one check.
type Health string

// The outcomes of a check.
const (
	Sound Health = "ok"
	// Lacking means that an optional part is missing, so Bottega works with fewer features.
	Lacking Health = "warning"
	Broken  Health = "failed"
)

// Finding is the outcome of one check.
type Finding struct {
	Check  string `json:"check"`
	Status Health `json:"status"`
	Found  string `json:"found"`
	Mend   string `json:"mend,omitempty"`
}

type doctor struct {
	home    *home.Home
	files   *workspace.Workspace
	project *checkout.Project
	guard   *checkout.Guard
}

// Diagnose checks what Bottega needs to work in the folder dir. It asks each model for one word.
// It starts no program that the folder or the settings name, and downloads nothing.
func Diagnose(ctx context.Context, h *home.Home, dir string) ([]Finding, error) {
	files, err := workspace.Open(dir)
	if err != nil {
		return nil, err
	}
	// Do not open the project, because that would fail on the errors that this is looking for.
	dataDir, err := h.DataDirOf(files.Root())
	d := doctor{home: h, files: files, project: &checkout.Project{Home: h, Bus: &bus.Bus{}, DataDir: cmp.Or(dataDir, h.Config.DataDir())}}
	d.guard = checkout.NewGuard(d.project, files, d.project.DataDir)
	defer d.guard.Sandbox.Close()
	return slices.Concat(
		d.checkModels(ctx), d.checkSettings(), d.checkPrograms(), d.checkLanguageServers(), d.checkMcp(),
		[]Finding{d.checkEmbedding(), checkDataFolder(dataDir, err)}, d.checkStoredData(), []Finding{{"log", Sound, h.LogPath(), ""}},
	), ctx.Err()
}

const howToConnect = "Connect one in Settings, under Models, or set BOTTEGA_MODEL, with OPENAI_BASE_URL and OPENAI_API_KEY as your endpoint needs."

func (d doctor) checkModels(ctx context.Context) []Finding {
	models, err := d.home.ModelsInUse()
	if err != nil {
		return []Finding{{"model", Broken, err.Error(), "Fix it in the environment, or in Settings, under Models."}}
	} else if settings := d.home.Config.Settings(); settings.Model == "" && settings.DefaultAgent != "" {
		return []Finding{d.checkAgent(ctx, settings.DefaultAgent)}
	} else if settings.Model == "" || len(models) == 0 {
		return []Finding{{"model", Broken, home.ErrNoModel.Error(), howToConnect}}
	}
	findings := make([]Finding, len(models))
	var asking sync.WaitGroup
	for n, model := range models {
		asking.Go(func() {
			if err := fault.Catch("the check", func() error { findings[n] = checkModel(ctx, model); return nil }); err != nil {
				findings[n] = Finding{"model", Broken, err.Error(), "The log has the details."}
			}
		})
	}
	asking.Wait()
	return findings
}

func checkModel(ctx context.Context, model llm.Model) Finding {
	name := fmt.Sprintf("%s at %s", model.Name().Model, model.Name().Provider)
	facts, err := home.TryModel(ctx, model)
	if err != nil {
		const fix = "Check that the server is running. Check its address, key and model in Settings, under Models, or in OPENAI_BASE_URL, OPENAI_API_KEY and BOTTEGA_MODEL."
		return Finding{"model", Broken, name + ": " + err.Error(), fix}
	} else if facts.Warning != "" {
		return Finding{"model", Lacking, name + " answered", facts.Warning}
	}
	return Finding{"model", Sound, name + " answered", ""}
}

func (d doctor) checkSettings() (findings []Finding) {
	settings, path := d.home.Config.Settings(), d.home.Config.SettingsPath()
	if settings.Problem != "" {
		return []Finding{{"settings", Broken, settings.Problem, "Fix the file, or move it away to start from the defaults."}}
	}
	for _, stray := range settings.Faults {
		findings = append(findings, Finding{"settings", Lacking, fmt.Sprintf("%s, line %d: %s", path, stray.Line, stray.Message), "Fix that line."})
	}
	if findings != nil {
		return findings
	} else if !workspace.Exists(path) {
		path += " does not exist, so the defaults apply"
	}
	return []Finding{{"settings", Sound, path, ""}}
}

func checkDataFolder(dir string, err error) Finding {
	if err == nil {
		probe := filepath.Join(dir, fmt.Sprint("doctor-", os.Getpid()))
		err = os.WriteFile(probe, make([]byte, 1<<16), 0o600)
		_ = os.Remove(probe) // it may never have been made
	}
	if err != nil {
		return Finding{"data folder", Broken, err.Error(), "Free some space or grant yourself access, or set BOTTEGA_HOME to another folder."}
	}
	return Finding{"data folder", Sound, dir, ""}
}

func (d doctor) checkStoredData() []Finding {
	findings := []Finding{checkDatabase(d.project.DataDir, "chats.db", store.CheckChats), checkDatabase(d.project.DataDir, "review.db", review.Check)}
	_, rulesErr := d.guard.Rules.List()
	_, _, languagesErr := d.guard.Trust.Languages()
	_, _, recentErr := d.home.Config.Recent()
	for _, err := range []error{rulesErr, d.guard.Trust.Check(), languagesErr, recentErr} {
		if err != nil {
			findings = append(findings, Finding{"stored answers", Lacking, err.Error(), "Fix the file, or leave it: a damaged file is backed up and replaced the next time it is written."})
		}
	}
	for _, path := range append(fault.Aside(d.project.DataDir), fault.Aside(d.home.Config.DataDir())...) {
		if extension := filepath.Ext(path); extension == ".db" || extension == ".json" {
			findings = append(findings, Finding{"set aside", Lacking, path, "It was damaged, and is no longer used. Delete it unless you want to recover something from it."})
		}
	}
	return findings
}

func checkDatabase(dir, name string, check func(dir string) error) Finding {
	if !workspace.Exists(filepath.Join(dir, name)) {
		return Finding{"database", Sound, name + " will be created when it is first needed", ""}
	}
	switch err := check(dir); {
	case errors.Is(err, store.ErrDamaged):
		return Finding{"database", Broken, name + " is damaged", "Close this folder in every window and open it again, or run any other command here: the file is then backed up and replaced with a new one."}
	case errors.Is(err, store.ErrNewer):
		return Finding{"database", Broken, name + " was written by a newer version", "Update Bottega."}
	case err != nil:
		return Finding{"database", Broken, name + ": " + err.Error(), "Check that you can read and write it, and that its disk has free space."}
	}
	return Finding{"database", Sound, name + " is intact", ""}
}

// checkAgent is for a user who has a hosted agent in place of a model.
func (d doctor) checkAgent(ctx context.Context, name string) Finding {
	const how = "See Settings, under Agents."
	agents, _ := d.home.Services().Hosting.HostedAgents(ctx) // the settings have a check of their own
	at := slices.IndexFunc(agents, func(agent event.HostedAgent) bool { return agent.Name == name })
	if at < 0 || agents[at].Program == "" && agents[at].Problem == "" {
		return Finding{"agent", Broken, "the default agent, " + name + ", is not installed", how}
	} else if agents[at].Problem != "" {
		return Finding{"agent", Broken, agents[at].Problem, how}
	}
	return Finding{"agent", Sound, agents[at].Title + " is used for new chats, and no model is set up", ""}
}
