import { CircleAlert } from "lucide-react";
import { Component, type ReactNode, Suspense } from "react";
import { Button } from "./Button";
import { Empty, Loading, Notice } from "./Status";

interface CatcherProps {
  instead: (fault: string, retry: () => void) => ReactNode;
  children: ReactNode;
}

/** Shows something else in the place of children that have thrown. */
export class Catcher extends Component<CatcherProps, { fault?: string }> {
  state: { fault?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { fault: String(error) };
  }

  /** React keeps a caught error from the window's listeners, which log it. */
  componentDidCatch(error: unknown) {
    reportError(error);
  }

  retry = () => this.setState({ fault: undefined });

  render() {
    const { fault } = this.state;
    return fault === undefined ? this.props.children : this.props.instead(fault, this.retry);
  }
}

const crashedView = (fault: string, retry: () => void) => (
  <Empty icon={CircleAlert} title="This view crashed" hint={fault}>
    <Button onClick={retry}>Reload the view</Button>
  </Empty>
);

/** Keeps a view that is loading, or has crashed, from taking the window with it. */
export function Boundary({ children }: { children: ReactNode }) {
  return (
    <Catcher instead={crashedView}>
      <Suspense fallback={<Loading />}>{children}</Suspense>
    </Catcher>
  );
}

/** Keeps a small part that has crashed, such as a card or a bar, from taking its view with it. */
export function Shield({ what, children }: { what: string; children: ReactNode }) {
  const instead = (_: string, retry: () => void) => (
    <div className="row">
      <Notice tone="error">{what} crashed. The log has the details.</Notice>
      <Button onClick={retry}>Reload the view</Button>
    </div>
  );
  return <Catcher instead={instead}>{children}</Catcher>;
}
