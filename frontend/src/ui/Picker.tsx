import { Command } from "cmdk";
import { Dialog as Radix, VisuallyHidden } from "radix-ui";
import type { ReactNode } from "react";
import { Frame } from "./DialogFrame";

interface PickerProps {
  title: string;
  query: string;
  empty: string;
  onQuery: (query: string) => void;
  onClose: () => void;
  /** Command.Item elements, already filtered. */
  children: ReactNode;
}

/** A list to choose from by typing. */
export function Picker({ title, query, empty, onQuery, onClose, children }: PickerProps) {
  return (
    <Frame className="picker" onClose={onClose}>
      <VisuallyHidden.Root asChild>
        <Radix.Title>{title}</Radix.Title>
      </VisuallyHidden.Root>
      <Command label={title} shouldFilter={false} vimBindings={false} loop>
        <Command.Input data-autofocus placeholder={title} value={query} onValueChange={onQuery} />
        <Command.Empty role="status">{empty}</Command.Empty>
        {/* The focus stays in the field. */}
        <Command.List onMouseDown={(press) => press.preventDefault()}>{children}</Command.List>
      </Command>
    </Frame>
  );
}
