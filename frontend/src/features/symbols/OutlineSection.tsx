import "./outline.css";
import { ChevronDown, ChevronRight } from "lucide-react";
import { useLayout } from "../../state/layout";
import { useTabs } from "../../state/tabs";
import { lazy } from "../../ui/lazy";

const Outline = lazy(() => import("./Outline"));

/** It asks no server while it is closed. */
export function OutlineSection() {
  const open = useLayout((layout) => layout.outline);
  const path = useTabs((tabs) => tabs.active);
  const Chevron = open ? ChevronDown : ChevronRight;
  if (!path) return null;
  return (
    <div className={open ? "outline open" : "outline"}>
      <button
        type="button"
        className="row dim"
        aria-expanded={open}
        onClick={() => useLayout.setState({ outline: !open })}
      >
        <Chevron />
        Outline
      </button>
      {open && <Outline key={path} path={path} />}
    </div>
  );
}
