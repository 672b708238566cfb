import { GitBranch, GitCompareArrows, ScanSearch } from "lucide-react";
import { useShallow } from "zustand/react/shallow";
import {
  closeFile,
  closeGitDiff,
  closeInspector,
  editFile,
  hasPreview,
  isInspecting,
  isPreviewing,
  isShowingGit,
  setPreviewing,
  showGitDiff,
  showInspector,
  showReview,
  useTabs,
} from "../../state/tabs";
import { Segments } from "../../ui/Button";
import { splitPath } from "../../ui/format";
import { Tab } from "../../ui/Tab";
import { PendingBadge } from "../review/ChangeList";
import { CloseDialog } from "./CloseDialog";

export function TabStrip() {
  const [files, active, unsaved, inspector, gitDiff] = useTabs(
    useShallow((tabs) => [tabs.files, tabs.active, tabs.unsaved, tabs.inspector, tabs.gitDiff] as const),
  );
  const inspecting = useTabs(isInspecting);
  const showingGit = useTabs(isShowingGit);
  if (files.length === 0 && !inspector && !gitDiff) return null;
  const names = files.map((path) => splitPath(path)[1]);
  return (
    <div className="bar">
      <div className="tabs grow" onWheel={(wheel) => wheel.currentTarget.scrollBy(wheel.deltaY, 0)}>
        <Tab selected={active === null && !inspecting && !showingGit} onSelect={showReview}>
          <GitCompareArrows /> Review <PendingBadge />
        </Tab>
        {inspector && (
          <Tab
            selected={inspecting}
            onSelect={() => showInspector(inspector.turn)}
            close={{ label: "Close the inspector", run: closeInspector }}
          >
            <ScanSearch /> Inspector
          </Tab>
        )}
        {gitDiff && (
          <Tab
            selected={showingGit}
            onSelect={() => showGitDiff(gitDiff.title)}
            close={{ label: "Close the diff", run: closeGitDiff }}
          >
            <GitBranch /> <span className="clip">{gitDiff.title}</span>
          </Tab>
        )}
        {files.map((path) => {
          const [folder, name] = splitPath(path);
          const close = { label: `Close ${name}`, run: () => closeFile(path) };
          return (
            <Tab
              key={path}
              selected={path === active}
              title={path}
              file={path}
              onSelect={() => editFile(path)}
              close={close}
            >
              <span className="clip">{name}</span>
              {names.indexOf(name) !== names.lastIndexOf(name) && <span className="dim clip">{folder}</span>}
              {unsaved.includes(path) && <span className="unsaved-mark" role="img" aria-label="Unsaved" />}
            </Tab>
          );
        })}
      </div>
      {active && hasPreview(active) && <PreviewChoice path={active} />}
      <CloseDialog />
    </div>
  );
}

function PreviewChoice({ path }: { path: string }) {
  const previewing = useTabs((tabs) => isPreviewing(tabs, path));
  return (
    <Segments
      value={previewing ? "preview" : "source"}
      options={[
        ["source", "Source"],
        ["preview", "Preview"],
      ]}
      onChange={(choice) => setPreviewing(path, choice === "preview")}
    />
  );
}
