// What a right click offers on text, a link or a file's tab.

import { api } from "../api";
import { activeEditor } from "../features/editor/active";
import { quoteInChat } from "../state/chats";
import type { Checkout } from "../state/checkout";
import { useGit } from "../state/git";
import { openAgentLink } from "../state/links";
import { showError } from "../state/overlays";
import { splitEditor } from "../state/split";
import { closeFile, useTabs } from "../state/tabs";
import type { MenuItem } from "../ui/Menu";
import { commands, runCommand } from "./commands";

function item(label: string, work: () => unknown, shortcut?: string): MenuItem {
  return { label, shortcut, run: () => Promise.resolve().then(work).catch(showError) };
}

function command(label: string, id: string): MenuItem {
  return item(label, () => runCommand(id), commands.find((other) => other.id === id)?.shortcut);
}

interface Editable {
  selected: string;
  readOnly: boolean;
  replace(text: string): void;
  selectAll(): void;
}

function clipboardItems({ selected, readOnly, replace, selectAll }: Editable): MenuItem[] {
  const cut = () => {
    // At once: by the time of Go's answer, something else may be selected.
    replace("");
    return api.copy(selected);
  };
  const paste = () => api.paste().then((text) => text && replace(text));
  return [
    selected && !readOnly ? item("Cut", cut, "Mod+X") : [],
    selected ? item("Copy", () => api.copy(selected), "Mod+C") : [],
    readOnly ? [] : item("Paste", paste, "Mod+V"),
    item("Select all", selectAll, "Mod+A"),
  ].flat();
}

function fieldItems(field: HTMLInputElement | HTMLTextAreaElement): MenuItem[] {
  return clipboardItems({
    selected: field.type === "password" ? "" : field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0),
    readOnly: field.readOnly,
    // Only this keeps the field's undo history, and tells React.
    replace: (text) =>
      document.activeElement === field && document.execCommand(text ? "insertText" : "delete", false, text),
    selectAll: () => field.select(),
  });
}

function editorItems(checkout: Checkout): MenuItem[][] {
  const view = activeEditor()?.view;
  if (!view) return [];
  const { state } = view;
  const { readOnly } = state;
  const selected = state.selection.ranges.flatMap(({ from, to }) => state.sliceDoc(from, to) || []).join("\n");
  return [
    clipboardItems({
      selected,
      readOnly,
      replace: (text) =>
        view.dispatch(view.state.replaceSelection(text), { scrollIntoView: true, userEvent: "input.paste" }),
      selectAll: () => view.dispatch({ selection: { anchor: 0, head: view.state.doc.length } }),
    }),
    [command("Go to definition", "go-to-definition"), command("Find references", "find-references")],
    readOnly ? [] : [command("Quick fix…", "quick-fix"), command("Rename symbol…", "rename-symbol")],
    [
      readOnly ? [] : command("Edit with a model", "inline-edit"),
      selected ? command("Add to chat", "focus-chat") : [],
      useGit.get(checkout).status?.repository ? command("Toggle blame", "toggle-blame") : [],
    ].flat(),
  ];
}

function tabItems(checkout: Checkout, path: string): MenuItem[][] {
  const { files } = useTabs.get(checkout);
  const others = files.filter((file) => file !== path);
  const closing = [
    item("Close others", () => closeFile(checkout, ...others)),
    item("Close all", () => closeFile(checkout, ...files)),
  ];
  return [
    [item("Close", () => closeFile(checkout, path)), ...(others.length > 0 ? closing : [])],
    [item("Open to the side", () => splitEditor(checkout, path)), item("Copy relative path", () => api.copy(path))],
  ];
}

function readingItems(checkout: Checkout, target: Element): MenuItem[][] {
  const selected = target.closest(".selectable") ? String(getSelection()) : "";
  const address = target.closest("a")?.href;
  const copy = item("Copy", () => api.copy(selected), "Mod+C");
  // A dialog covers the message box.
  const quote = target.closest("[role=dialog]")
    ? []
    : item("Add to chat", () => quoteInChat(checkout, "About this:", selected));
  return [
    selected ? [copy, quote].flat() : [],
    address
      ? [item("Open link", () => openAgentLink(checkout, address)), item("Copy link", () => api.copy(address))]
      : [],
  ];
}

const textFields = "textarea, input:not([type=checkbox], [type=radio], [type=range], [type=file])";

export function contextItems(checkout: Checkout, target: Element): MenuItem[][] {
  const field = target.closest<HTMLInputElement | HTMLTextAreaElement>(textFields);
  if (field) return field.disabled ? [] : [fieldItems(field)];
  if (target.closest(".cm-content")) return editorItems(checkout);
  const path = target.closest<HTMLElement>("[data-tab-file]")?.dataset.tabFile;
  return path ? tabItems(checkout, path) : readingItems(checkout, target);
}
