import { useRef, useState } from "react";
import { useSpending } from "../../state/spending";
import { dollars, percent } from "../../ui/amounts";
import { Button } from "../../ui/Button";
import { lazyPopup } from "../../ui/lazy";

const ContextDetails = lazyPopup(() => import("./ContextDetails"));

const nearlyFull = 0.7;

/** How full the context window is, and what the chat has cost. */
export function ContextMeter({ running }: { running: boolean }) {
  const spending = useSpending((state) => state.spending);
  const button = useRef<HTMLButtonElement>(null);
  const [open, setOpen] = useState(false);
  if (!spending?.context.window) return null;
  const { used, window } = spending.context;
  const { cost } = spending.chat;
  return (
    <>
      <Button
        ref={button}
        look="quiet"
        className="context-meter"
        title="Context and cost"
        aria-haspopup="dialog"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <Ring share={used / window} />
        {percent(used, window)}
        {cost !== undefined && ` · ${dollars(cost)}`}
      </Button>
      {open && <ContextDetails meter={button} spending={spending} running={running} onClose={() => setOpen(false)} />}
    </>
  );
}

function Ring({ share }: { share: number }) {
  return (
    <svg viewBox="0 0 14 14" width={14} height={14} className={share >= nearlyFull ? "accent" : ""} aria-hidden>
      <circle cx={7} cy={7} r={5.5} />
      <circle cx={7} cy={7} r={5.5} pathLength={1} strokeDasharray={`${Math.min(share, 1)} 1`} />
    </svg>
  );
}
