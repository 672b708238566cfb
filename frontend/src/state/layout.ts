import { useEffect, useEffectEvent } from "react";
import { create } from "zustand";

export interface Layout {
  sidebar: boolean;
  terminal: boolean;
  chat: boolean;
  /** Until the user sets a size, it follows the window's. */
  sidebarWidth?: number;
  terminalHeight?: number;
  chatWidth?: number;
  sidebarTab: "agents" | "files" | "search" | "git" | "changes";
  /** What the pane below the editor shows while `terminal` is set. */
  panelTab: "terminal" | "problems";
  /** Whether the outline below the file tree is open. */
  outline: boolean;
  sideBySide: boolean;
  /** Terminals keep a copy of their text for screen readers, which slows them. */
  spokenTerminals: boolean;
}

export const useLayout = create<Layout>(() => ({
  sidebar: true,
  terminal: false,
  chat: true,
  sidebarTab: "files",
  panelTab: "terminal",
  outline: false,
  sideBySide: false,
  spokenTerminals: false,
}));

export type FocusTarget =
  "composer" | "review" | "git-diff" | "terminal" | "files" | "editor" | "search" | "git" | "problems";

const useWantedFocus = create<{ target?: FocusTarget }>(() => ({}));

/** Moves the focus to a view, as soon as it is there. */
export function focusOn(target: FocusTarget) {
  if (target === "composer") useLayout.setState({ chat: true });
  if (target === "terminal" || target === "problems") useLayout.setState({ terminal: true, panelTab: target });
  if (target === "files" || target === "search" || target === "git")
    useLayout.setState({ sidebar: true, sidebarTab: target });
  useWantedFocus.setState({ target });
}

export const focusIsRequested = () => useWantedFocus.getState().target !== undefined;
export const dropFocusRequest = () => useWantedFocus.setState({ target: undefined });

export function useFocusRequest(target: FocusTarget, focus: () => void, applies = true) {
  const wanted = useWantedFocus((state) => applies && state.target === target);
  const take = useEffectEvent(focus);
  useEffect(() => {
    if (!wanted) return;
    dropFocusRequest();
    take();
  }, [wanted]);
}
