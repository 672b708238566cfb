import { useCheckout } from "../state/checkout";
import { focusOn, useLayout } from "../state/layout";
import { showPlaces, showProblems, useProblems } from "../state/problems";
import { Boundary } from "../ui/Boundary";
import { Segments } from "../ui/Button";
import { lazy } from "../ui/lazy";
import { narrowBelow } from "../ui/narrow";

const panes = {
  terminal: { label: "Terminals", Pane: lazy(() => import("../features/terminal/TerminalPane")) },
  problems: { label: "Problems", Pane: lazy(() => import("../features/problems/ProblemsPane")) },
  places: { label: "References", Pane: lazy(() => import("../features/problems/PlacesPane")) },
};

const markNarrow = narrowBelow(600);

type PaneName = keyof typeof panes;

/** The pane below the editor. Each of its views draws the switcher in its own bar. */
export function Panel({ height }: { height: number }) {
  const tab = useLayout((layout) => layout.panelTab);
  const placesInFront = useProblems(({ places }) => places?.inFront);
  const current = tab === "problems" && placesInFront ? "places" : tab;
  const { label, Pane } = panes[current];
  return (
    <section
      ref={markNarrow}
      className="pane side panel"
      aria-label={label}
      data-pane="panel"
      style={{ flexBasis: height }}
    >
      <Boundary key={current}>
        <Pane switcher={<Switcher current={current} />} />
      </Boundary>
    </section>
  );
}

function Switcher({ current }: { current: PaneName }) {
  const checkout = useCheckout();
  const total = useProblems(({ problems }) => problems?.total ?? 0);
  const places = useProblems((state) => state.places);
  const options: [PaneName, string][] = [
    ["terminal", panes.terminal.label],
    ["problems", `${panes.problems.label} ${total.toLocaleString("en")}`],
  ];
  const show = {
    terminal: () => focusOn("terminal"),
    problems: () => showProblems(checkout),
    places: () => places && showPlaces(checkout, places.title, places),
  };
  if (places) options.push(["places", panes.places.label]);
  return <Segments value={current} options={options} onChange={(chosen) => show[chosen]()} />;
}
