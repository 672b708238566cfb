import { type ReactNode, Suspense, useEffect } from "react";
import { closeDialog, showError, useOverlays } from "../state/overlays";
import { ErrorBoundary } from "../ui/Boundary";

/** Closes a dialog that has crashed, and says so. It shows its children again once another is asked for. */
export function DialogBoundary({ children }: { children: ReactNode }) {
  return (
    <ErrorBoundary fallback={(_, retry) => <Crashed retry={retry} />}>
      <Suspense>{children}</Suspense>
    </ErrorBoundary>
  );
}

function Crashed({ retry }: { retry: () => void }) {
  useEffect(() => {
    showError("A dialog crashed, and was closed. The log has the details.");
    useOverlays.getState().question?.answer(false);
    closeDialog();
    return useOverlays.subscribe(({ dialog, question }) => (dialog || question) && retry());
  }, [retry]);
  return null;
}
