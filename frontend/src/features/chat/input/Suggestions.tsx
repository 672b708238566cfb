import type { Mention } from "../../../api";
import { splitPath } from "../../../ui/format";
import { mentionIcons } from "./icons";

interface Props {
  id: string;
  mentions: Mention[];
  at: number;
  onChoose: (mention: Mention) => void;
}

const keepInView = (row: HTMLElement | null) => row?.scrollIntoView({ block: "nearest" });

function labelsOf({ kind, path, detail, text }: Mention): [detail?: string, name?: string] {
  if (kind === "symbol") return [path, detail];
  return path ? splitPath(path.replace(/\/$/, "")) : [detail, text.slice(1)];
}

/** The choices for a word. The focus stays in the text. */
export function Suggestions({ id, mentions, at, onChoose }: Props) {
  return (
    <div
      id={id}
      className="menu suggestions"
      role="listbox"
      aria-label="Suggestions"
      onMouseDown={(press) => press.preventDefault()}
    >
      {mentions.map((mention, n) => {
        const Icon = mentionIcons[mention.kind];
        const [detail, name] = labelsOf(mention);
        return (
          <button
            key={mention.kind + mention.text}
            ref={n === at ? keepInView : undefined}
            id={`${id}-${n}`}
            type="button"
            role="option"
            className="list-row"
            tabIndex={-1}
            aria-selected={n === at}
            onClick={() => onChoose(mention)}
          >
            <Icon className="dim" aria-label={mention.kind} />
            <span className="clip">{name}</span>
            <span className="grow dim clip">{detail}</span>
          </button>
        );
      })}
    </div>
  );
}
