import { ShieldQuestion } from "lucide-react";
import type { Languages } from "../../api";
import { useCheckout } from "../../state/checkout";
import { awaitingTrust, trustLanguages } from "../../state/problems";
import { Button } from "../../ui/Button";
import { Empty } from "../../ui/Status";

export function trustMeaning(sandboxed: boolean): string {
  const where = sandboxed ? "in the sandbox" : "with your permissions";
  return `Language servers can run this folder's code, such as build scripts and plugins. They would do so ${where}.`;
}

/** The trust prompt for language servers. It waits in the Problems pane, and never takes the focus. */
export function TrustOffer({ languages }: { languages: Languages }) {
  const checkout = useCheckout();
  const servers = awaitingTrust(languages);
  return (
    <Empty
      icon={ShieldQuestion}
      title={`Check this folder with ${servers.map(({ name }) => name).join(" and ")}?`}
      hint={trustMeaning(servers.every(({ sandboxed }) => sandboxed))}
    >
      <div className="row">
        {!languages.decided && <Button onClick={() => trustLanguages(checkout, false)}>Don't trust</Button>}
        <Button look="primary" onClick={() => trustLanguages(checkout, true)}>
          Trust and turn on
        </Button>
      </div>
    </Empty>
  );
}
