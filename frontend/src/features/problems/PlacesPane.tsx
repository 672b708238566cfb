import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { Location } from "../../api";
import { useCheckout } from "../../state/checkout";
import { closePlaces, useProblems } from "../../state/problems";
import { IconButton } from "../../ui/Button";
import { PlaceList } from "./PlaceList";

/** The references to a name, or its definitions if it has several. */
export default function PlacesPane({ switcher }: { switcher: ReactNode }) {
  const checkout = useCheckout();
  const places = useProblems((state) => state.places);
  if (!places?.list) return null;
  const { title, list, total } = places;
  return (
    <>
      <div className="bar problems-bar">
        <h3 className="clip">{title}</h3>
        {total > list.length && <span className="dim clip">first {list.length.toLocaleString("en")}</span>}
        <span className="grow" />
        <IconButton icon={X} label="Close the references" shortcut="Escape" onClick={() => closePlaces(checkout)} />
        {switcher}
      </div>
      <PlaceList key={title} label={title} places={list} draw={drawLocation} onEscape={() => closePlaces(checkout)} />
    </>
  );
}

function drawLocation({ range, preview }: Location) {
  return (
    <>
      <span className="dim mono place-line">{range.start.line}</span>
      <code className="clip">{preview}</code>
    </>
  );
}
