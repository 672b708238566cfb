import { Check, type LucideIcon, Minus, Plus, Undo2 } from "lucide-react";
import type { GitArea } from "../../api";
import type { Verb } from "./actions";

export interface Action {
  verb: Verb;
  label: string;
  icon: LucideIcon;
  /** It acts on a hunk of a diff, or on a row of the list. With Shift, on the hunk's file. */
  key: string;
}

/** What can be done to the files of each area, with the usual thing last. */
export const actionsOf: Record<GitArea, Action[]> = {
  unstaged: [
    { verb: "discard", label: "Discard", icon: Undo2, key: "D" },
    { verb: "stage", label: "Stage", icon: Plus, key: "S" },
  ],
  staged: [{ verb: "unstage", label: "Unstage", icon: Minus, key: "U" }],
  conflicts: [{ verb: "resolve", label: "Mark resolved", icon: Check, key: "S" }],
  commit: [],
  branch: [],
};
