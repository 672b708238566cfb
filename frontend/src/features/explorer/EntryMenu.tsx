import { type ReactNode, useState } from "react";
import { root } from "../../state/tree";
import { useContextMenu } from "../../ui/Menu";
import { type Action, actionGroups } from "./actions";
import { useExplorer } from "./store";

interface Props {
  disabled: boolean;
  pathAt: (target: EventTarget) => string;
  tree: () => HTMLElement | null;
  onChoose: (action: Action, path: string) => void;
  children: ReactNode;
}

export function EntryMenu({ disabled, pathAt, tree, onChoose, children }: Props) {
  const [path, setPath] = useState(root);
  const canPaste = useExplorer(({ clipboard }) => clipboard !== undefined);
  const groups = actionGroups.map((group) =>
    group
      .filter(({ id, onRoot }) => (onRoot || path !== root) && (canPaste || id !== "paste-entry"))
      .map((action) => ({ label: action.label, shortcut: action.shortcut, run: () => onChoose(action, path) })),
  );
  const [open, menu] = useContextMenu({ label: "Files", groups }, tree);
  return (
    <>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the tree inside has the role and the keys */}
      <div
        className={menu && path !== root ? "pane on-entry" : "pane"}
        onContextMenu={(click) => {
          if (disabled) return;
          setPath(pathAt(click.target));
          open(click);
        }}
      >
        {children}
      </div>
      {menu}
    </>
  );
}
