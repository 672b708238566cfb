import { Notice } from "../../ui/Status";
import type { Failure } from "./actions";

/** Git's refusal, with what it and its hooks printed. */
export function GitFailure({ summary, output }: Failure) {
  return (
    <div className="git-failure">
      <Notice tone="error">{summary}</Notice>
      {output && (
        <textarea
          className="mono"
          aria-label="Git output"
          readOnly
          rows={Math.min(10, output.split("\n").length + 2)}
          value={output}
        />
      )}
    </div>
  );
}
