import { CircleX, Info, TriangleAlert } from "lucide-react";
import type { Problem } from "../../api";

const marks = {
  error: <CircleX className="removed" aria-label="Error" />,
  warning: <TriangleAlert className="warning" aria-label="Warning" />,
  info: <Info className="dim" aria-label="Note" />,
  hint: <Info className="dim" aria-label="Hint" />,
};

/** A problem's icon and message, for a row. */
export function ProblemLine({ problem: { severity, message } }: { problem: Problem }) {
  return (
    <>
      {marks[severity]}
      <span className="clip" title={message}>
        {message}
      </span>
    </>
  );
}
