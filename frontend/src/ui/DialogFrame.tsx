import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useState } from "react";
import { IconButton } from "./Button";

interface FrameProps {
  className: string;
  onClose: () => void;
  children: ReactNode;
}

export function Frame({ className, onClose, children }: FrameProps) {
  const [opener] = useState(document.activeElement);
  const [section] = useState(() => opener?.closest("section"));
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="scrim" onClick={onClose} />
        <Radix.Content
          className={`dialog ${className}`}
          aria-describedby={undefined}
          onOpenAutoFocus={(event) => {
            const preferred = (event.target as HTMLElement).querySelector<HTMLElement>("[data-autofocus]");
            preferred?.focus();
            if (preferred) event.preventDefault();
          }}
          // Only a click on the scrim closes it: not one on a toast, nor the rest of the double click that opened it.
          onInteractOutside={(event) => event.preventDefault()}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            // What was chosen in the dialog may have moved the focus on purpose, or the opener, as to a split's other side.
            if (opener?.closest("section") !== section) return;
            if (document.activeElement === document.body && opener instanceof HTMLElement) opener.focus();
          }}
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

export default function TitledFrame({ title, wide, onClose, children }: DialogProps) {
  return (
    <Frame className={wide ? "wide" : ""} onClose={onClose}>
      <div className="row">
        <Radix.Title className="dialog-title grow">{title}</Radix.Title>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </div>
      {children}
    </Frame>
  );
}
