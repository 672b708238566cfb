import {
  Braces,
  File,
  Folder,
  GitCompare,
  type LucideIcon,
  Plug,
  ScrollText,
  Slash,
  SquareTerminal,
  Wrench,
} from "lucide-react";
import type { MentionKind } from "../../../api";

export const mentionIcons: Record<MentionKind, LucideIcon> = {
  file: File,
  folder: Folder,
  symbol: Braces,
  rule: ScrollText,
  terminal: SquareTerminal,
  diff: GitCompare,
  command: Slash,
  action: Slash,
  skill: Wrench,
  prompt: Plug,
};
