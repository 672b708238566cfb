import { CircleAlert } from "lucide-react";
import { Component, type ReactNode, Suspense } from "react";
import { Button } from "./Button";
import { Empty, Loading, Notice } from "./Status";

interface ErrorBoundaryProps {
  fallback: (message: string, retry: () => void) => ReactNode;
  children: ReactNode;
}

/** Shows something else in the place of children that have thrown. */
export class ErrorBoundary extends Component<ErrorBoundaryProps, { message?: string }> {
  state: { message?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { message: String(error) };
  }

  /** React keeps a caught error from the window's listeners, which log it. */
  componentDidCatch(error: unknown) {
    reportError(error);
  }

  retry = () => this.setState({ message: undefined });

  render() {
    const { message } = this.state;
    return message === undefined ? this.props.children : this.props.fallback(message, this.retry);
  }
}

const crashedView = (message: string, retry: () => void) => (
  <Empty icon={CircleAlert} title="This view crashed" hint={message}>
    <Button onClick={retry}>Reload the view</Button>
  </Empty>
);

/** Keeps a loading or crashed view from blanking the whole window. */
export function Boundary({ children }: { children: ReactNode }) {
  return (
    <ErrorBoundary fallback={crashedView}>
      <Suspense fallback={<Loading />}>{children}</Suspense>
    </ErrorBoundary>
  );
}

/** Keeps a crash in a small part, such as a card or a bar, from breaking its whole view. */
export function InlineBoundary({ what, children }: { what: string; children: ReactNode }) {
  const fallback = (_: string, retry: () => void) => (
    <div className="row">
      <Notice tone="error">{what} crashed. The log has the details.</Notice>
      <Button onClick={retry}>Reload the view</Button>
    </div>
  );
  return <ErrorBoundary fallback={fallback}>{children}</ErrorBoundary>;
}
