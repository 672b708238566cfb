import { useCheckout } from "../state/checkout";
import "./palette.css";
import { Command } from "cmdk";
import { File } from "lucide-react";
import { memo, type RefObject, useEffect, useRef, useState } from "react";
import { explain, type FileMatch } from "../api";
import { focusOn } from "../state/layout";
import { closeDialog, showError } from "../state/overlays";
import { openAt, openFile, recentFiles, useTabs } from "../state/tabs";
import { splitPath } from "../ui/format";
import { shortcutLabel } from "../ui/keys";
import { Picker } from "../ui/Picker";
import { commands, runCommand } from "./commands";
import { parseFileQuery } from "./fileQuery";
import { fuzzyFilter } from "./fuzzy";

/** Finds a file by a few of its letters, with an optional :line:column, or after ">" a command. */
export default function Palette({ start }: { start: string }) {
  const checkout = useCheckout();
  const [query, setQuery] = useState(start);
  const wantsCommand = query.startsWith(">");
  const { name, line, column = 1 } = parseFileQuery(query);
  const active = useTabs((tabs) => tabs.active);
  const wanted = name === "" && query.includes(":") && active ? active : name;
  const found = useMatches(wantsCommand ? undefined : wanted);

  async function open(chosen: FileMatch) {
    closeDialog();
    // Enter may come before the list for the last letters does.
    const [file] = found.query === wanted ? [chosen] : await checkout.api.matchFiles(wanted, recentFiles(checkout));
    if (!file) throw new Error(`no file matches ${wanted}`);
    if (line) openAt(checkout, file.path, line, column);
    else openFile(checkout, file.path);
    focusOn("editor");
  }

  const onOpen = useRef(open);
  onOpen.current = open;

  function run(id: string) {
    closeDialog();
    runCommand(id);
  }

  // A row's value is its rank, so that the first stays chosen when a late answer replaces the list.
  return (
    <Picker
      title="Go to a file, or type > for commands"
      query={query}
      empty={wantsCommand ? "No command matches." : found.empty}
      onQuery={setQuery}
      onClose={closeDialog}
    >
      {wantsCommand ? (
        fuzzyFilter(query.slice(1), commands).map(({ id, title, shortcut, marks }, rank) => (
          <Command.Item key={rank} value={`${rank}`} className="list-row" onSelect={() => run(id)}>
            <span className="grow clip">
              <Marked text={title} marks={marks} />
            </span>
            {shortcut && <kbd>{shortcutLabel(shortcut)}</kbd>}
          </Command.Item>
        ))
      ) : (
        <FileRows files={found.files} onOpen={onOpen} />
      )}
    </Picker>
  );
}

interface FileRowsProps {
  files: FileMatch[];
  onOpen: RefObject<(file: FileMatch) => Promise<void>>;
}

/** A key leaves these alone, so that its question is not held up by drawing the last answer again. */
const FileRows = memo(({ files, onOpen }: FileRowsProps) =>
  files.map((file, rank) => (
    <Command.Item
      key={rank}
      value={`${rank}`}
      className="list-row"
      onSelect={() => onOpen.current(file).catch(showError)}
    >
      <FileLabel {...file} />
    </Command.Item>
  )),
);

function FileLabel({ path, marks = [], recent }: FileMatch) {
  const [folder, name] = splitPath(path);
  const skipped = [...folder].length;
  return (
    <>
      <File className="dim" />
      <span className="clip">
        <Marked text={name} marks={marks.map((mark) => mark - skipped)} />
      </span>
      <span className="dim grow clip">
        <Marked text={folder} marks={marks} />
      </span>
      {recent && <small className="dim">recent</small>}
    </>
  );
}

/** marks count code points. */
function Marked({ text, marks }: { text: string; marks: number[] }) {
  const runs: { at: number; text: string; marked: boolean }[] = [];
  for (const [at, character] of [...text].entries()) {
    const last = runs.at(-1);
    if (last?.marked === marks.includes(at)) last.text += character;
    else runs.push({ at, text: character, marked: marks.includes(at) });
  }
  return runs.map((run) => (run.marked ? <mark key={run.at}>{run.text}</mark> : run.text));
}

function useMatches(query: string | undefined) {
  const checkout = useCheckout();
  const [found, setFound] = useState<{ query?: string; files: FileMatch[]; empty: string }>({
    files: [],
    empty: "Looking…",
  });
  useEffect(() => {
    if (query === undefined) return;
    let current = true;
    checkout.api.matchFiles(query, recentFiles(checkout)).then(
      (files) =>
        current && setFound({ query, files, empty: "No file matches. To open an ignored one, type its whole path." }),
      (error) => current && setFound({ query, files: [], empty: explain(error) }),
    );
    return () => {
      current = false;
    };
  }, [query]);
  return found;
}
