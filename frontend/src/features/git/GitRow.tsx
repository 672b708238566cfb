import type { GitChange } from "../../api";
import { type Checkout, useCheckout } from "../../state/checkout";
import { areaTitles, showChanges, showCommit, useGitDiff } from "../../state/gitDiff";
import { focusOn } from "../../state/layout";
import { isShowingGit, openFile, useTabs } from "../../state/tabs";
import { IconButton } from "../../ui/Button";
import { FileName } from "../../ui/FileName";
import { age } from "../../ui/format";
import { act } from "./actions";
import { actionsOf } from "./fileActions";
import type { Item } from "./items";

const marks: Record<string, [meaning: string, colour: string]> = {
  M: ["modified", "dim"],
  A: ["added", "added"],
  U: ["untracked", "added"],
  R: ["renamed", "dim"],
  D: ["deleted", "removed"],
  "!": ["in conflict", "accent"],
};

export function openChange(checkout: Checkout, { path, mark }: GitChange) {
  if (mark === "D") return;
  openFile(checkout, path);
  focusOn("editor");
}

function useIsShown(item: Item): boolean {
  const inFront = useTabs(isShowingGit);
  return useGitDiff(
    ({ area, commit, cursor }) =>
      inFront &&
      (item.kind === "commit"
        ? item.commit.id === commit?.id
        : item.kind === "file" && item.area === area && item.change.path === cursor?.path),
  );
}

interface Props {
  item: Item;
  /** It is where Tab enters the list. */
  isStop: boolean;
  readOnly?: boolean;
  onOlder: () => void;
}

export function GitRow({ item, isStop, readOnly, onOlder }: Props) {
  const checkout = useCheckout();
  const tabIndex = isStop ? 0 : -1;
  const main = {
    type: "button",
    className: "list-row",
    tabIndex,
    "data-stop": isStop,
    "aria-current": useIsShown(item),
  } as const;
  switch (item.kind) {
    case "area":
      return (
        <>
          <button {...main} title={`Show ${item.area}`} onClick={() => showChanges(checkout, item.area)}>
            {areaTitles[item.area]} <span>{item.total.toLocaleString("en")}</span>
          </button>
          {!readOnly &&
            item.area !== "conflicts" &&
            actionsOf[item.area].map(({ verb, label, icon }) => (
              <IconButton
                key={verb}
                icon={icon}
                label={`${label} all`}
                tabIndex={tabIndex}
                onClick={() => act(checkout, verb)}
              />
            ))}
        </>
      );
    case "file": {
      const { path, from, mark } = item.change;
      const [meaning, colour] = marks[mark] ?? [];
      const about = `${path}, ${from ? `renamed from ${from}` : meaning}`;
      return (
        <>
          <button
            {...main}
            title={about}
            onClick={() => showChanges(checkout, item.area, path)}
            onDoubleClick={() => openChange(checkout, item.change)}
          >
            <span className={`git-letter ${colour}`} role="img" aria-label={meaning}>
              {mark}
            </span>
            <FileName path={path} />
          </button>
          {!readOnly &&
            actionsOf[item.area].map(({ verb, label, icon, key }) => (
              <IconButton
                key={verb}
                icon={icon}
                label={`${label} ${path}`}
                shortcut={key}
                tabIndex={tabIndex}
                onClick={() => act(checkout, verb, { path })}
              />
            ))}
        </>
      );
    }
    case "commit": {
      const { id, message, author, time_ms } = item.commit;
      const [subject] = message.split("\n");
      return (
        <button
          {...main}
          title={`${subject}\n${id.slice(0, 7)} by ${author}`}
          onClick={() => showCommit(checkout, item.commit)}
        >
          <span className="grow clip">{subject}</span>
          <span className="dim">{age(time_ms)}</span>
        </button>
      );
    }
    case "older":
      return (
        <button {...main} onClick={onOlder}>
          Show older commits
        </button>
      );
    case "heading":
      return <h3>{item.text}</h3>;
    default:
      return (
        <p className="clip" title={item.text}>
          {item.text}
        </p>
      );
  }
}
