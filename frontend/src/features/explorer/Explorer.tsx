import { type Checkout, useCheckout } from "../../state/checkout";
import "./explorer.css";
import {
  ArchiveRestore,
  ChevronsDownUp,
  CircleAlert,
  FilePlus,
  FolderOpen,
  FolderPlus,
  LocateFixed,
} from "lucide-react";
import { useMemo, useRef } from "react";
import { useFocusRequest } from "../../state/layout";
import { showError } from "../../state/overlays";
import { useTabs } from "../../state/tabs";
import { root, useTree } from "../../state/tree";
import { Button, IconButton } from "../../ui/Button";
import { lazy } from "../../ui/lazy";
import { Empty, Loading } from "../../ui/Status";
import { OutlineSection } from "../symbols/OutlineSection";
import { create } from "./actions";
import { FileTree } from "./FileTree";
import { visibleRows } from "./rows";
import { revealInTree, showDeleted, useExplorer } from "./store";

const DeletedDialog = lazy(() => import("./DeletedDialog"), null);

const createHere = (checkout: Checkout, isDir: boolean) => () =>
  create(isDir)(checkout, useExplorer.get(checkout).cursor);

export function Explorer() {
  const checkout = useCheckout();
  const active = useTabs((tabs) => tabs.active);
  const showsDeleted = useExplorer((explorer) => explorer.showsDeleted);
  return (
    <>
      <div className="explorer-tools">
        <IconButton icon={FilePlus} label="New file" onClick={createHere(checkout, false)} />
        <IconButton icon={FolderPlus} label="New folder" onClick={createHere(checkout, true)} />
        <span className="grow" />
        <IconButton
          icon={LocateFixed}
          label="Reveal the open file"
          disabled={!active}
          onClick={() => active && revealInTree(checkout, active).catch(showError)}
        />
        <IconButton
          icon={ChevronsDownUp}
          label="Collapse all folders"
          onClick={() => useTree.set(checkout, { expanded: [] })}
        />
        <IconButton icon={ArchiveRestore} label="Recently deleted" onClick={() => showDeleted(checkout)} />
      </div>
      <Files />
      <OutlineSection />
      {showsDeleted && <DeletedDialog />}
    </>
  );
}

function Files() {
  const { folders, expanded } = useTree();
  const naming = useExplorer((explorer) => explorer.naming);
  const rows = useMemo(() => visibleRows(folders, expanded, naming), [folders, expanded, naming]);
  const top = folders.get(root);
  if (top === undefined) return <Loading />;
  if (typeof top === "string") return <Empty icon={CircleAlert} title="Cannot list the files" hint={top} />;
  if (rows.length > 0) return <FileTree rows={rows} />;
  return <NoFiles />;
}

function NoFiles() {
  const checkout = useCheckout();
  const button = useRef<HTMLButtonElement>(null);
  useFocusRequest("files", () => button.current?.focus());
  return (
    <Empty icon={FolderOpen} title="No files yet" hint="Ask the agent to start something.">
      <Button ref={button} onClick={() => create(false)(checkout)}>
        Create a file
      </Button>
    </Empty>
  );
}
