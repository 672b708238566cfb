import { Command } from "cmdk";
import { ChevronDown } from "lucide-react";
import { Popover } from "radix-ui";
import { useEffect, useState } from "react";
import { api, type Connection, explain } from "../../api";
import { Button, Segments } from "../../ui/Button";
import { Notice } from "../../ui/Status";
import { Input } from "./fields";

interface Props {
  label: string;
  /** What the button says. */
  action: string;
  placeholder: string;
  value: string;
  /** The providers to pick from. */
  sources: { name: string; connection: Connection }[];
  disabled?: boolean;
  onChange: (value: string) => void;
  onPick: (model: string, source: string) => void;
}

/** Models' names, typed or picked from an endpoint's list. The endpoint is asked only when the list opens. */
export function ModelField({ action, sources, onPick, ...input }: Props) {
  const [open, setOpen] = useState(false);
  const [chosen, setChosen] = useState<string>();
  const source = sources.find(({ name }) => name === chosen) ?? sources[0];
  return (
    <Popover.Root open={open} onOpenChange={setOpen} modal>
      <Popover.Anchor className="row grow">
        <Input {...input} />
        <Popover.Trigger asChild>
          <Button disabled={input.disabled}>
            {action} <ChevronDown />
          </Button>
        </Popover.Trigger>
      </Popover.Anchor>
      <Popover.Portal>
        {source && (
          <Popover.Content className="menu picker model-list" aria-label="Models" sideOffset={4} collisionPadding={8}>
            {sources.length > 1 && (
              <Segments value={source.name} options={sources.map(({ name }) => [name, name])} onChange={setChosen} />
            )}
            <ModelList
              key={source.name}
              connection={source.connection}
              onPick={(model) => {
                onPick(model, source.name);
                setOpen(false);
              }}
            />
          </Popover.Content>
        )}
      </Popover.Portal>
    </Popover.Root>
  );
}

function ModelList({
  connection: { base_url, key, preset, corrects },
  onPick,
}: {
  connection: Connection;
  onPick: (model: string) => void;
}) {
  const [models, setModels] = useState<string[]>();
  const [error, setError] = useState<string>();
  useEffect(() => {
    api.models({ base_url, key, preset, corrects, model: "" }).then(setModels, (failure) => setError(explain(failure)));
  }, [base_url, key, preset, corrects]);
  if (error) return <Notice tone="error">{error}</Notice>;
  return (
    <Command label="Models">
      <Command.Input placeholder="Filter the models" />
      <Command.List>
        <Command.Empty>
          {models ? "No matching models. You can type any model name in the field." : "Loading models…"}
        </Command.Empty>
        {models?.map((model) => (
          <Command.Item key={model} className="list-row" onSelect={() => onPick(model)}>
            <span className="clip">{model}</span>
          </Command.Item>
        ))}
      </Command.List>
    </Command>
  );
}
