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
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="scrim" />
        <Radix.Content
          className={`dialog ${className}`}
          aria-describedby={undefined}
          onOpenAutoFocus={(event) => {
            const preferred = (event.target as HTMLElement).querySelector<HTMLElement>("[data-autofocus]");
            preferred?.focus();
            if (preferred) event.preventDefault();
          }}
          // Dismissing a form's error must not close the form.
          onInteractOutside={(event) => (event.target as Element).closest(".toast") && event.preventDefault()}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            // What was chosen in the dialog may have moved the focus on purpose.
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
