import { type ReactNode, useEffect, useState } from "react";
import { useCheckout } from "../../state/checkout";
import { useCurrentPath } from "../../state/moves";
import { openAt, openFile } from "../../state/tabs";
import { placeOf } from "./places";

/** Opens the file that a target such as path:line names. It stays plain text unless there is such a file. */
export function PlaceLink({ target, children }: { target: string; children: ReactNode }) {
  const checkout = useCheckout();
  const { path: named, start, end, column } = placeOf(target);
  const path = useCurrentPath(named);
  const [found, setFound] = useState<{ path: string; file: string }>();
  useEffect(() => {
    // On Windows, even looking for a path that starts so would call another computer.
    if (/^[\\/]{2}/.test(path)) return;
    let current = true;
    checkout.api.findFile(".", path).then(
      (file) => current && setFound({ path, file }),
      () => {}, // the text is still there to read
    );
    return () => {
      current = false;
    };
  }, [path]);
  if (found?.path !== path || !found.file) return children;
  return (
    <button
      type="button"
      className="place-link"
      title={target}
      onClick={() =>
        start && column
          ? openAt(checkout, found.file, start, column, column, true)
          : openFile(checkout, found.file, start, end)
      }
    >
      {children}
    </button>
  );
}
