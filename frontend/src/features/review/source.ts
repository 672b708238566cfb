// What a list of diffs draws from: the pending changes, or one of git's.
import { type ComponentType, createContext, use } from "react";
import { createStore, type StoreApi, useStore } from "zustand";
import type { PendingFile } from "../../api";
import type { Cursor, Diffs } from "../../state/review";

interface Folds {
  collapsed: string[];
  /** By path, the ids of unfolded gaps. */
  unfolded: Map<string, string[]>;
}

export interface HunkProps {
  file: PendingFile;
  hunk: number;
  current: boolean;
}

export interface DiffSource {
  diffs: Pick<StoreApi<Diffs>, "getState" | "getInitialState" | "subscribe">;
  folds: StoreApi<Folds>;
  /** Makes a file's diff current. It is called at every draw, and must ask only when it has to. */
  load: (file: PendingFile) => void;
  point: (cursor: Cursor) => void;
  takesComments?: boolean;
  /** Set when the new side is the file on disk, to which findings refer. */
  showsFindings?: boolean;
  FileActions: ComponentType<{ file: PendingFile }>;
  HunkActions: ComponentType<HunkProps>;
}

export const Source = createContext<DiffSource | undefined>(undefined);

export function useSource(): DiffSource {
  const source = use(Source);
  if (!source) throw new Error("a diff is drawn outside its list");
  return source;
}

export function useDiffs<T>(select: (diffs: Diffs) => T): T {
  return useStore(useSource().diffs, select);
}

export const newFolds = () => createStore<Folds>(() => ({ collapsed: [], unfolded: new Map() }));

const toggled = (list: string[], value: string) =>
  list.includes(value) ? list.filter((other) => other !== value) : [...list, value];

export function toggleFile({ folds }: DiffSource, path: string) {
  folds.setState(({ collapsed }) => ({ collapsed: toggled(collapsed, path) }));
}

export function toggleGap({ folds }: DiffSource, path: string, id: string) {
  folds.setState(({ unfolded }) => ({
    unfolded: new Map(unfolded).set(path, toggled(unfolded.get(path) ?? [], id)),
  }));
}
