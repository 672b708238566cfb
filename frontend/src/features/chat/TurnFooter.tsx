import { useCheckout } from "../../state/checkout";
import { useSpending } from "../../state/spending";
import { showInspector } from "../../state/tabs";
import { describeTally } from "../inspector/describe";

/** Which models answered a turn, and what it used. */
export function TurnFooter({ turn }: { turn: number }) {
  const checkout = useCheckout();
  const tally = useSpending(({ spending }) => spending?.turns?.[turn]);
  if (!tally?.usage.input_tokens) return null;
  return (
    <button
      type="button"
      className="turn-footer dim"
      title="Inspect these calls"
      onClick={() => showInspector(checkout, turn)}
    >
      {[tally.models?.join(" → "), ...describeTally(tally)].filter(Boolean).join(" · ")}
    </button>
  );
}
