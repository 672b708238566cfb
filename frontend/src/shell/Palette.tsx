import { useCheckout } from "../state/checkout";
import "./palette.css";
import { Command } from "cmdk";
import { File } from "lucide-react";
import { memo, type RefObject, useEffect, useRef, useState } from "react";
import { type CodeSymbol, explain, type FileMatch } from "../api";
import { SymbolIcon } from "../features/symbols/SymbolIcon";
import { findSymbols, goToSymbol, useSymbols } from "../features/symbols/useSymbols";
import { focusOn } from "../state/layout";
import { closeDialog, showError } from "../state/overlays";
import { openAt, openFile, recentFiles, useTabs } from "../state/tabs";
import { splitPath } from "../ui/format";
import { shortcutLabel } from "../ui/keys";
import { Picker } from "../ui/Picker";
import { commands, runCommand } from "./commands";
import { parseFileQuery } from "./fileQuery";
import { fuzzyFilter } from "./fuzzy";

/** Finds a file by a few of its letters, with an optional :line:column, after ">" a command, and after "@" or "#" a symbol. */
export default function Palette({ start }: { start: string }) {
  const checkout = useCheckout();
  const [query, setQuery] = useState(start);
  const wantsCommand = query.startsWith(">");
  const { name, line, column = 1 } = parseFileQuery(query);
  const active = useTabs((tabs) => tabs.active);
  const wanted = name === "" && query.includes(":") && active ? active : name;
  const question = query.startsWith("@") ? "@" : query.startsWith("#") ? `#${query.slice(1).trim()}` : undefined;
  const found = useMatches(wantsCommand || question ? undefined : wanted);
  const known = useSymbols(question);

  async function openSymbol(chosen: CodeSymbol) {
    closeDialog();
    const [symbol] = known.question === question ? [chosen] : await findSymbols(checkout, question ?? "");
    if (!symbol) throw new Error(`no symbol matches ${query.slice(1)}`);
    goToSymbol(checkout, symbol);
  }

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
      empty={wantsCommand ? "No matching commands." : question ? known.empty : found.empty}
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
      ) : question ? (
        <SymbolRows query={query} symbols={known.symbols} onOpen={(symbol) => openSymbol(symbol).catch(showError)} />
      ) : (
        <FileRows files={found.files} onOpen={onOpen} />
      )}
    </Picker>
  );
}

interface SymbolRowsProps {
  query: string;
  symbols: CodeSymbol[];
  onOpen: (symbol: CodeSymbol) => void;
}

const maxSymbols = 200;

/** The servers match a workspace's symbols, and a file's are matched here. */
function SymbolRows({ query, symbols, onOpen }: SymbolRowsProps) {
  const inFile = query.startsWith("@");
  // The spaces let a letter that starts a part of a name count as the start of a word.
  const titled = symbols.map((symbol) => ({
    symbol,
    title: `${symbol.qualified} ${symbol.name.replace(/\p{Lu}/gu, " $&")}`,
  }));
  return (inFile ? fuzzyFilter(query.slice(1), titled) : titled).slice(0, maxSymbols).map(({ symbol }, rank) => (
    <Command.Item key={rank} value={`${rank}`} className="list-row" onSelect={() => onOpen(symbol)}>
      <SymbolIcon kind={symbol.kind} />
      <span className="grow clip">{symbol.qualified}</span>
      <span className="dim clip">{inFile ? `line ${symbol.at.line}` : `${symbol.path}:${symbol.at.line}`}</span>
    </Command.Item>
  ));
}

interface FileRowsProps {
  files: FileMatch[];
  onOpen: RefObject<(file: FileMatch) => Promise<void>>;
}

/** Memoised, so that a keystroke's query is not delayed by redrawing the previous results. */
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
    empty: "Loading…",
  });
  useEffect(() => {
    if (query === undefined) return;
    let current = true;
    checkout.api.matchFiles(query, recentFiles(checkout)).then(
      (files) =>
        current && setFound({ query, files, empty: "No matching files. To open an ignored file, type its full path." }),
      (error) => current && setFound({ query, files: [], empty: explain(error) }),
    );
    return () => {
      current = false;
    };
  }, [query]);
  return found;
}
