import "./worktrees.css";
import { ChevronDown, Folder, FolderGit2 } from "lucide-react";
import { useChats } from "../../state/chats";
import { type Checkout, useCheckout } from "../../state/checkout";
import { focusOn } from "../../state/layout";
import { openDialog, showError } from "../../state/overlays";
import { type Place, setPlace, useWorktrees } from "../../state/worktrees";
import { Button } from "../../ui/Button";
import { useDropMenu } from "../../ui/Menu";
import { Spinner } from "../../ui/Status";
import { saveFirst } from "../editor/saveFirst";
import { useHasCommit } from "./useHasCommit";

const maxOffered = 5;
const needsCommit = "Worktrees need a git repository with at least one commit";

/** A new worktree copies the disk, so it would lack the unsaved text that the user sees. */
export async function mayTakePlace(checkout: Checkout, chat: string): Promise<boolean> {
  const place = useWorktrees.get(checkout).places[chat];
  if (!place || place.name || place.from) return true;
  const question = {
    text: "Unsaved changes are not copied to the worktree.",
    confirm: "Save all",
    other: "Continue without saving",
  };
  return (await saveFirst(checkout, () => true, question)) !== undefined;
}

/** Chooses where a chat that has no message yet will run. */
export function PlaceMenu({ chat }: { chat: string }) {
  const checkout = useCheckout();
  const { list, places, busy } = useWorktrees();
  const place = places[chat];
  const possible = useHasCommit();
  const folderBusy = useChats(({ list }) => list.some(({ running, worktree }) => running && !worktree));
  const choose = (chosen?: Place) => () => {
    setPlace(checkout, chat, chosen);
    focusOn("composer");
  };
  const here = { label: "This folder", meaning: "Edits your files directly", checked: !place, run: choose() };
  const fresh = {
    label: "New worktree",
    meaning: possible ? "Works on a copy of your files, uncommitted changes included" : needsCommit,
    checked: place !== undefined && !place.from && !place.name,
    run: possible ? choose({}) : () => showError(needsCommit),
  };
  const fromBranch = {
    label: "New worktree from a branch…",
    checked: Boolean(place?.from),
    run: () => openDialog("worktree-from"),
  };
  const existing = list
    .filter(({ removed }) => !removed)
    .slice(0, maxOffered)
    .map(({ name }) => ({ label: `Worktree ${name}`, checked: place?.name === name, run: choose({ name }) }));
  const groups = [possible ? [here, fresh, fromBranch] : [here, fresh], existing].filter(({ length }) => length > 0);
  const title = "Where the agent works";
  const [button, menu] = useDropMenu({ label: title, groups, side: "top" });
  if (busy[chat])
    return (
      <p className="row dim place-row" role="status">
        <Spinner /> Creating the worktree…
      </p>
    );
  return (
    <>
      {folderBusy && possible && !place && (
        <p className="dim place-offer">
          Another agent is working in this folder.{" "}
          <button type="button" className="file-link accent" onClick={choose({})}>
            Use a new worktree
          </button>
        </p>
      )}
      <div className="row place-row">
        <Button look="quiet" title={title} {...button}>
          {place ? <FolderGit2 /> : <Folder />}
          <span className="clip">{describe(place)}</span>
          <ChevronDown />
        </Button>
        {menu}
      </div>
    </>
  );
}

function describe(place?: Place) {
  if (place?.name) return `Worktree ${place.name}`;
  if (place?.from) return `New worktree from ${place.from}`;
  return place ? "New worktree" : "This folder";
}
