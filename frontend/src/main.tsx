import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./ui/tokens.css";
import "./ui/base.css";
import "./ui/primitives.css";
import "./state/opening";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { App } from "./shell/App";
import { listenForCommands } from "./shell/commands";
import { acceptDrops } from "./shell/drops";
import { guardPage } from "./shell/guardPage";
import { followFrame } from "./state/frame";
import { firstFrame, fontsLoaded, opening } from "./state/opening";
import { showError } from "./state/overlays";
import { start } from "./state/session";
import { followSettingsFile, followTheme } from "./state/settings";
import { loadPopups } from "./ui/lazy";

guardPage();
listenForCommands();
acceptDrops();
followFrame().catch(showError);
followSettingsFile();
// Loading them at once would hold up the first frame on its way to the screen.
firstFrame.then(() => setTimeout(loadPopups, 100));
const started = Promise.all([start(opening).catch(showError), fontsLoaded]);
const root = createRoot(document.getElementById("root") as HTMLElement);
started.then(() => {
  followTheme();
  // No frame may be painted between the two, because painting the empty page takes as long as the full one.
  flushSync(() => root.render(<App />));
});
