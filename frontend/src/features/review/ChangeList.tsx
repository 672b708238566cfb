import { useCheckout } from "../../state/checkout";
import "./review.css";
import { Check, CircleHelp, FileMinus, FilePen, FilePlus, FileSymlink, Files, ListTree, Terminal } from "lucide-react";
import { useMemo, useRef } from "react";
import type { Chat, PendingFile } from "../../api";
import { useChats } from "../../state/chats";
import { matching, narrowTo, revealInReview, settle, useReview, useShown } from "../../state/review";
import { foldBulk, type Group, type Grouping, groupFiles } from "../../state/reviewGroups";
import { openFile, showReview } from "../../state/tabs";
import { IconButton } from "../../ui/Button";
import { FileName } from "../../ui/FileName";
import { count } from "../../ui/format";
import { useDropMenu } from "../../ui/Menu";
import { Counts } from "../../ui/Status";
import { useEvenRows } from "../../ui/useEvenRows";
import { GroupActions } from "./GroupActions";

const rowHeight = 28;
const maxAccepted = 5;

const groupings: Record<Grouping, string> = {
  none: "No groups",
  chat: "By chat",
  turn: "By turn",
  command: "By command",
  folder: "By folder",
};

type Row = { key: string } & ({ file: PendingFile; group?: Group } | { group: Group; bulk: boolean });

function fileRows(files: PendingFile[], folds: boolean, group?: Group): Row[] {
  const { single, bulk } = folds ? foldBulk(files) : { single: files, bulk: [] };
  return [
    ...single.map((file) => ({ key: `${group?.key}\0${file.path}`, file, group })),
    // Within a group, the row stands for that group's share of the output.
    ...bulk.map((output) => ({
      key: `${group?.key}\0\0${output.key}`,
      group: { ...output, folder: group?.folder },
      bulk: true,
    })),
  ];
}

function rowsOf(files: PendingFile[], grouping: Grouping, chats: Chat[], folds: boolean): Row[] {
  if (grouping === "none") return fileRows(files, folds);
  return groupFiles(files, grouping, chats).flatMap((group) => [
    { key: group.key, group, bulk: false },
    ...fileRows(group.files, folds, group),
  ]);
}

export function PendingBadge() {
  const length = useReview(({ pending }) => pending?.files?.filter((file) => !file.moved_to).length ?? 0);
  return length === 0 ? null : <span className="badge">{length > 99 ? "99+" : length}</span>;
}

function iconOf({ moved_from, status, commands }: PendingFile) {
  if (moved_from) return FileSymlink;
  if (status === "modified") return commands ? Terminal : FilePen;
  return status === "added" ? FilePlus : FileMinus;
}

export function ChangeList() {
  const all = useReview((review) => review.pending?.files);
  const filter = useReview((review) => review.filter);
  const grouping = useReview((review) => review.grouping);
  const chats = useChats(({ list }) => list);
  const rows = useMemo(() => rowsOf(matching(all, filter), grouping, chats, !filter), [all, filter, grouping, chats]);
  const { single } = useShown();
  const current = useReview((review) => settle(single, review.cursor)?.path);
  const scroller = useRef<HTMLDivElement>(null);
  const { indexes } = useEvenRows(scroller, rows.length, rowHeight);
  return (
    <>
      <h3 className="list-heading">To review</h3>
      {all && <Controls filter={filter} grouping={grouping} />}
      {rows.length === 0 && <p className="dim list-hint">{all ? "No matching paths." : "No changes to review."}</p>}
      <div ref={scroller} className="change-list">
        <div style={{ height: rows.length * rowHeight, paddingTop: (indexes[0] ?? 0) * rowHeight }}>
          {indexes.map((index) => {
            const row = rows[index] as Row;
            return "file" in row ? (
              <FileRow key={row.key} file={row.file} group={row.group} current={row.file.path === current} />
            ) : (
              <GroupRow key={row.key} group={row.group} bulk={row.bulk} />
            );
          })}
        </div>
      </div>
      <Accepted />
    </>
  );
}

function Controls({ filter, grouping }: { filter: string; grouping: Grouping }) {
  const checkout = useCheckout();
  const choices = (Object.keys(groupings) as Grouping[]).map((choice) => ({
    label: groupings[choice],
    checked: choice === grouping,
    run: () => useReview.set(checkout, { grouping: choice }),
  }));
  const [button, menu] = useDropMenu({ label: "Group changes", groups: [choices], align: "end" });
  return (
    <div className="row change-controls">
      <input
        className="input"
        aria-label="Filter changes by path"
        placeholder="Filter by path"
        spellCheck={false}
        value={filter}
        onChange={({ target }) => useReview.set(checkout, { filter: target.value })}
      />
      <IconButton icon={ListTree} label="Group changes" {...button} />
      {menu}
    </div>
  );
}

function FileRow({ file, group, current }: { file: PendingFile; group?: Group; current: boolean }) {
  const checkout = useCheckout();
  const Icon = iconOf(file);
  // The counts are those of the whole file, of which a group may hold only a part.
  const whole = !group?.scope || file.sources?.length === 1;
  return (
    <button
      type="button"
      className={group ? "list-row in-group" : "list-row"}
      title={file.path}
      aria-current={current}
      onClick={() => revealInReview(checkout, file.path, group)}
    >
      <Icon className="dim" aria-label={file.status} />
      <FileName path={file.path} />
      {file.unknown && <CircleHelp className="accent" aria-label="author unknown" />}
      {whole && <Counts added={file.added} removed={file.removed} />}
    </button>
  );
}

function GroupRow({ group, bulk }: { group: Group; bulk: boolean }) {
  const checkout = useCheckout();
  const show = () => {
    narrowTo(checkout, group);
    showReview(checkout);
  };
  return (
    <div className={bulk ? "row change-group bulk" : "row change-group"}>
      <button type="button" className="list-row grow" title={`Show only this: ${group.label}`} onClick={show}>
        {bulk && <Files className="dim" />}
        <span className="grow clip">
          {bulk ? `${count(group.files.length, "file")} from ${group.label}` : group.label}
        </span>
        {!bulk && <small className="dim">{group.files.length}</small>}
      </button>
      <GroupActions group={group} />
    </div>
  );
}

function Accepted() {
  const checkout = useCheckout();
  const accepted = useReview((review) => review.accepted);
  return (
    <>
      {accepted.length > 0 && <h3 className="list-heading">Accepted</h3>}
      {accepted.slice(-maxAccepted).map((path) => (
        <button
          key={path}
          type="button"
          className="list-row dim accepted-file"
          title={path}
          onClick={() => openFile(checkout, path)}
        >
          <Check className="added" />
          <FileName path={path} />
        </button>
      ))}
      {accepted.length > maxAccepted && <p className="dim list-hint">and {accepted.length - maxAccepted} more</p>}
    </>
  );
}
