import { X } from "lucide-react";
import { type ReactNode, useLayoutEffect, useState } from "react";
import { useCheckout } from "../state/checkout";
import { closeSide, focusSide, type Side } from "../state/split";
import { type Split, useTabs } from "../state/tabs";
import { Boundary } from "../ui/Boundary";
import { IconButton } from "../ui/Button";
import { lazy } from "../ui/lazy";
import { narrowBelow } from "../ui/narrow";
import { Splitter } from "../ui/Splitter";

const FileView = lazy(() => import("../features/editor/FileView"));
const SecondView = lazy(() => import("../features/editor/SecondView"));

const minSide = 160;
const markNarrow = narrowBelow(560);

interface Props {
  /** The page that shows where no file does, and its name. */
  page: ReactNode;
  name: string;
}

/** The active file or the page, alone or beside another. */
export function Stage({ page, name }: Props) {
  const active = useTabs((tabs) => tabs.active);
  const split = useTabs((tabs) => tabs.split);
  const show = (file: string | null) => (
    <Boundary key={file ?? name}>{file ? <FileView path={file} /> : page}</Boundary>
  );
  if (!split) return <div className="pane stage">{show(active)}</div>;
  return <Sides active={active} split={split} show={show} name={name} />;
}

interface SidesProps {
  active: string | null;
  split: Split;
  show: (file: string | null) => ReactNode;
  name: string;
}

function Sides({ active, split, show, name }: SidesProps) {
  const checkout = useCheckout();
  const [frame, setFrame] = useState<HTMLElement | null>(null);
  useLayoutEffect(() => markNarrow(frame), [frame]);
  const [share, setShare] = useState(0.5);
  const width = frame?.offsetWidth || 2 * minSide;
  const half = (side: Side) => {
    const focused = side === split.focused;
    const file = focused ? active : split.other;
    const twice = !focused && file !== null && file === active;
    // A second view of one file takes the focus by itself, once it knows where.
    const enter = twice ? undefined : () => focusSide(checkout, side);
    return (
      <section
        className="pane split-side"
        aria-label={`The ${side} side`}
        data-focused={focused}
        data-side={side}
        style={{ flexGrow: side === "left" ? share : 1 - share }}
      >
        <div className="row split-title">
          <span className="grow clip">{file ?? name}</span>
          <IconButton icon={X} label={`Close the ${side} side`} onClick={() => closeSide(checkout, side)} />
        </div>
        <div className="pane stage" onPointerDownCapture={enter} onFocusCapture={enter} onKeyDownCapture={enter}>
          {twice ? (
            <Boundary key={`second ${file}`}>
              <SecondView path={file} side={side} />
            </Boundary>
          ) : (
            show(file)
          )}
        </div>
      </section>
    );
  };
  return (
    <div ref={setFrame} className="pane split">
      {half("left")}
      <Splitter
        label="Width of the left side"
        pane="left"
        size={Math.round(share * width)}
        min={minSide}
        max={width - minSide}
        onResize={(size) => setShare(size / width)}
      />
      {half("right")}
    </div>
  );
}
