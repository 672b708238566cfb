import { ChevronDown } from "lucide-react";
import { Button } from "./Button";
import { useDropMenu } from "./Menu";

interface Props<T> {
  title: string;
  look?: "quiet";
  className?: string;
  value: T;
  /** name is the tooltip, where the label alone would not do. */
  choices: { value: T; label: string; meaning: string; name?: string }[];
  onChange: (value: T) => void;
}

/** A button that shows the current choice, and opens upward on all of them with their meanings. */
export function ChoiceMenu<T extends string>({ title, look, className, value, choices, onChange }: Props<T>) {
  const items = choices.map(({ label, meaning, name, value: choice }) => ({
    label,
    meaning,
    tooltip: name,
    checked: choice === value,
    run: () => onChange(choice),
  }));
  const [button, menu] = useDropMenu({ label: title, groups: [items], side: "top" });
  return (
    <>
      <Button look={look} className={className} title={title} {...button}>
        {choices.find((choice) => choice.value === value)?.label} <ChevronDown />
      </Button>
      {menu}
    </>
  );
}
