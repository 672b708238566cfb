import { ScanSearch } from "lucide-react";
import { openSettings } from "../../state/overlays";
import { useSearchIndex } from "../../state/searchIndex";
import { activity } from "./describe";

/** The status bar item for the index, while it is busy or something is wrong with it. */
export function IndexStatus() {
  const status = useSearchIndex((index) => index.status);
  if (!status) return null;
  const limited = status.state === "ready" && status.problem;
  const text = activity(status) ?? (limited && (status.model ? "Index incomplete" : "Search is limited"));
  if (!text) return null;
  return (
    <button type="button" className="row guard-status" title={status.problem} onClick={() => openSettings("index")}>
      <ScanSearch className={limited ? "accent" : undefined} />
      {text}
    </button>
  );
}
