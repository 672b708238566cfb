package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bottega/backend/engine"
	"bottega/backend/event"
)

// One byte more than a message may hold, so that the engine can refuse it.
const maxStdin = 1<<20 + 1

type runFlags struct {
	bestOf, check                 string
	approve, chat, mode, worktree string
	latest, asJSON, trust         bool
	agent                         string
}

func newRun() *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use:   "run [flags] PROMPT",
		Short: "Run one turn without opening the window",
		Long: "Run one turn without opening the window. A PROMPT of - is read from stdin.\n" +
			"The final answer goes to stdout and the progress to stderr. Changes wait in `bottega review`.\n\n" +
			"The model comes from the settings, or from BOTTEGA_MODEL, OPENAI_BASE_URL and OPENAI_API_KEY.",
		Example: "  bottega run --approve all 'Fix the failing test'\n  git diff | bottega run -",
		RunE:    func(command *cobra.Command, args []string) error { return run(command, args, flags) },
	}
	command.Flags().StringVar(&flags.approve, "approve", string(event.ApproveAuto), "`LEVEL`: ask, auto or all; calls that need approval are denied")
	command.Flags().StringVar(&flags.mode, "mode", "", "`MODE`: agent, plan, debug or ask (default: the chat's current mode, or agent for a new chat)")
	command.Flags().BoolVar(&flags.latest, "continue", false, "continue the workspace's latest chat")
	command.Flags().StringVar(&flags.chat, "chat", "", "continue the chat with this `ID`")
	command.Flags().BoolVar(&flags.asJSON, "json", false, "print events on stdout as JSON, one per line")
	command.Flags().BoolVar(&flags.trust, "trust", false, "for this run, allow the hooks and other programs defined in the workspace to run")
	command.Flags().StringVar(&flags.worktree, "worktree", "", "work in the worktree with this `NAME`, which is created if it is new")
	command.Flags().StringVar(&flags.agent, "agent", "", "use the hosted agent `NAME`: claude, codex, gemini, opencode, or one from the settings")
	command.Flags().StringVar(&flags.bestOf, "best-of", "", "compare 2 to 4 `MODELS` or agent:NAMEs, separated by commas, each in a new worktree")
	command.Flags().StringVar(&flags.check, "check", "", "with --best-of, run this `COMMAND` in each worktree at the end; exit with 0 if any passes")
	command.MarkFlagsMutuallyExclusive("continue", "chat", "best-of")
	command.MarkFlagsMutuallyExclusive("worktree", "best-of")
	command.MarkFlagsMutuallyExclusive("agent", "best-of")
	return command
}

func run(command *cobra.Command, args []string, flags runFlags) error {
	approve := event.Approve(flags.approve)
	if err := checkApprove(approve); err != nil {
		return err
	}
	if _, err := event.ParseMode(flags.mode); err != nil && command.Flags().Changed("mode") {
		return fmt.Errorf("--mode: %w", err)
	}
	comparing := command.Flags().Changed("best-of")
	if command.Flags().Changed("check") && (!comparing || strings.TrimSpace(flags.check) == "") {
		return errors.New("--check needs a command and --best-of")
	}
	prompt, err := readPrompt(command, args)
	if err != nil {
		return err
	} else if comparing {
		return runBestOf(command, prompt, flags)
	}
	shown := newProgress(command.ErrOrStderr())
	lines := json.NewEncoder(command.OutOrStdout())
	ended := make(chan event.Event, 1)
	options := engine.Options{Purpose: engine.ForRun, Approve: approve, Trust: flags.trust, OnEvent: func(e event.Event) {
		shown.follow(e, flags.asJSON)
		if flags.asJSON {
			_ = lines.Encode(e) // a closed output must not stop the work
		}
		if e.Type == event.TurnEnded {
			ended <- e
		}
	}}
	return inWorkspace(command, options, func(workspace *engine.Workspace) error {
		chat, err := chooseChat(workspace, flags)
		if err == nil && flags.worktree != "" {
			err = enterWorktree(command, workspace, chat, flags.worktree)
		}
		if err == nil && flags.mode != "" {
			err = workspace.SetMode(chat, event.Mode(flags.mode))
		}
		if err == nil && flags.agent != "" {
			err = chooseAgent(workspace, chat, flags.agent)
		}
		if err != nil {
			return err
		}
		if err := workspace.Send(chat, event.Message{Text: prompt}); err != nil {
			return err
		}
		defer context.AfterFunc(command.Context(), func() { workspace.Stop(chat) })()
		ending := <-ended
		// A command in the background may destroy something after its call has been shown.
		if loss, _ := workspace.Loss(); loss != "" {
			warn(command, loss)
		}
		switch {
		case ending.Outcome == event.TurnStopped:
			return context.Canceled
		case ending.Outcome == event.TurnFailed:
			return errors.New(shown.failure)
		case !flags.asJSON:
			fmt.Fprintln(command.OutOrStdout(), printable(strings.TrimSpace(ending.Text)))
			fmt.Fprintln(command.ErrOrStderr(), "\n"+nextStepHint(workspace, chat))
		}
		return nil
	})
}

// nextStepHint suggests the next command. It checks the mode, which persists and may have been switched by the agent.
func nextStepHint(workspace *engine.Workspace, chat string) string {
	if mode, err := workspace.Mode(chat); err == nil && mode.ReadOnly() {
		return fmt.Sprintf("Chat %s is in %s mode. `bottega run --continue --mode agent PROMPT` lets it make changes.", chat, mode.Title())
	}
	if name := worktreeOf(workspace, chat); name != "" {
		return fmt.Sprintf("Chat %s. `bottega worktree apply %s` brings its changes into this folder.", chat, name)
	}
	return fmt.Sprintf("Chat %s. `bottega review list` shows what has changed.", chat)
}

func readPrompt(command *cobra.Command, args []string) (string, error) {
	prompt := strings.Join(args, " ")
	if prompt == "-" {
		read := make(chan error, 1)
		var data []byte
		go func() {
			var err error
			data, err = io.ReadAll(io.LimitReader(command.InOrStdin(), maxStdin))
			read <- err
		}()
		select {
		case err := <-read:
			if err != nil {
				return "", failure{err}
			}
		case <-command.Context().Done():
			return "", context.Canceled
		}
		if prompt = string(data); len(data) < maxStdin { // an oversized prompt must stay oversized, so that it is refused
			prompt, _, _ = transform.String(unicode.BOMOverride(transform.Nop), prompt) // PowerShell writes UTF-16
		}
	}
	if strings.TrimSpace(prompt) == "" {
		return "", errors.New("the prompt is empty; say what the agent should do")
	}
	return prompt, nil
}

func chooseChat(workspace *engine.Workspace, flags runFlags) (string, error) {
	if flags.latest && flags.worktree != "" {
		return latestChatIn(workspace, flags.worktree)
	}
	if flags.latest || flags.chat != "" {
		return findChat(workspace, flags.chat)
	}
	return engine.NewChatID(), nil
}

// chooseAgent sets a chat's hosted agent. If the chat already uses that agent, it keeps its model.
func chooseAgent(workspace *engine.Workspace, chat, agent string) error {
	models, err := workspace.ChatModels(chat)
	if err != nil || models.Choice.Agent == agent {
		return err
	}
	return workspace.SetChatModel(chat, event.ModelChoice{Agent: agent})
}

// findChat checks that a chat exists. An empty id means the latest.
func findChat(workspace *engine.Workspace, id string) (string, error) {
	chats, err := workspace.Chats()
	switch {
	case err != nil:
		return "", err
	case len(chats) == 0:
		return "", errors.New("this workspace has no chat yet; start one with `bottega run PROMPT`")
	case id == "":
		return chats[0].ID, nil
	case !slices.ContainsFunc(chats, func(chat event.Chat) bool { return chat.ID == id }):
		return "", fmt.Errorf("this workspace has no chat %q; its latest is %s", id, chats[0].ID)
	}
	return id, nil
}
