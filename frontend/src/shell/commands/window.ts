import { api } from "../../api";
import { openLog } from "../../state/errorLog";
import { resetZoom, zoomBy } from "../../state/frame";
import { openDialog } from "../../state/overlays";
import { chooseFolder } from "../../state/session";
import { openSettingsFile } from "../../state/settingsFile";
import { openBeside } from "../../state/windows";
import type { Command } from "./command";

async function chooseAndOpen() {
  const path = await api.chooseFolder();
  if (path) await openBeside(path);
}

const anywhere = true;

export const windowCommands: Command[] = [
  {
    id: "open-folder",
    title: "File: Open folder",
    shortcut: "Mod+O",
    run: chooseAndOpen,
    anywhere,
    yieldsToShell: true,
  },
  { id: "open-folder-here", title: "File: Open folder in this window", run: chooseFolder, anywhere },
  { id: "new-window", title: "File: New window", shortcut: "Mod+Shift+N", run: () => api.newWindow(""), anywhere },
  { id: "zoom-in", title: "View: Zoom in", shortcut: "Mod+=", run: () => zoomBy(1), anywhere },
  { id: "zoom-out", title: "View: Zoom out", shortcut: "Mod+-", run: () => zoomBy(-1), anywhere },
  { id: "zoom-reset", title: "View: Actual size", shortcut: "Mod+0", run: resetZoom, anywhere },
  { id: "open-settings-file", title: "Settings: Open the file", run: openSettingsFile, anywhere },
  { id: "help", title: "Help: Chat and keyboard shortcuts", run: () => openDialog("help") },
  { id: "open-log", title: "Help: Open the log", run: openLog },
];
