import { ChevronDown, Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import { explain, type Rule, type RuleKind } from "../../api";
import { useCheckout } from "../../state/checkout";
import { Button, IconButton } from "../../ui/Button";
import { isShortcut } from "../../ui/keys";
import { useDropMenu } from "../../ui/Menu";
import { Notice } from "../../ui/Status";
import { ruleKinds } from "./ruleKinds";

/** Makes a change, and says whether it was accepted. */
type Apply = (change: Promise<void>) => Promise<boolean>;

export function Rules() {
  const checkout = useCheckout();
  const [rules, setRules] = useState<Rule[]>();
  const [problem, setProblem] = useState("");
  useEffect(() => {
    checkout.api.rules().then(setRules, (error) => setProblem(explain(error)));
  }, []);
  const apply: Apply = async (change) => {
    try {
      await change;
      setRules(await checkout.api.rules());
      setProblem("");
      return true;
    } catch (error) {
      setProblem(explain(error));
      return false;
    }
  };
  return (
    <>
      <p className="dim">
        {rules?.length === 0 && "No rules yet. Choose “Always allow” on an approval request to add one. "}
        End a command with <code>*</code> to allow any arguments after it.
      </p>
      {rules?.map((rule) => (
        <StoredRule key={`${rule.kind} ${rule.pattern}`} rule={rule} apply={apply} />
      ))}
      <NewRule apply={apply} />
      {problem && <Notice tone="error">{problem}</Notice>}
    </>
  );
}

function StoredRule({ rule, apply }: { rule: Rule; apply: Apply }) {
  const checkout = useCheckout();
  const [pattern, setPattern] = useState(rule.pattern);
  return (
    <div className="row rule">
      <KindMenu kind={rule.kind} onChange={(kind) => apply(checkout.api.replaceRule(rule, { kind, pattern }))} />
      <input
        className="input mono"
        aria-label={`Rule ${rule.pattern}`}
        spellCheck={false}
        value={pattern}
        onChange={(change) => setPattern(change.target.value)}
        onBlur={() => pattern !== rule.pattern && apply(checkout.api.replaceRule(rule, { ...rule, pattern }))}
        onKeyDown={(press) => isShortcut(press, "Enter") && press.currentTarget.blur()}
      />
      <IconButton
        icon={Trash2}
        label={`Remove ${rule.pattern}`}
        // Blurring the field would save its edit, so the rule would no longer be the one that this button removes.
        onMouseDown={(press) => press.preventDefault()}
        onClick={() => apply(checkout.api.replaceRule(rule, null))}
      />
    </div>
  );
}

function NewRule({ apply }: { apply: Apply }) {
  const checkout = useCheckout();
  const [kind, setKind] = useState<RuleKind>("network");
  const [pattern, setPattern] = useState("");
  const add = async () =>
    pattern.trim() && (await apply(checkout.api.replaceRule(null, { kind, pattern }))) && setPattern("");
  return (
    <div className="row rule">
      <KindMenu kind={kind} onChange={setKind} />
      <input
        className="input mono"
        aria-label="New rule"
        placeholder={ruleKinds[kind].example}
        spellCheck={false}
        value={pattern}
        onChange={(change) => setPattern(change.target.value)}
        onKeyDown={(press) => isShortcut(press, "Enter") && add()}
      />
      <Button disabled={!pattern.trim()} onClick={add}>
        Add
      </Button>
    </div>
  );
}

function KindMenu({ kind, onChange }: { kind: RuleKind; onChange: (kind: RuleKind) => void }) {
  const items = Object.entries(ruleKinds).map(([option, { label }]) => ({
    label,
    checked: option === kind,
    run: () => onChange(option as RuleKind),
  }));
  const [button, menu] = useDropMenu({ label: "Rule type", groups: [items] });
  return (
    <>
      <Button className="rule-kind" {...button}>
        {ruleKinds[kind].label} <ChevronDown />
      </Button>
      {menu}
    </>
  );
}
