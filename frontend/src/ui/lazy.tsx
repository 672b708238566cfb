import { type ComponentType, type ReactNode, useEffect, useState } from "react";
import { Loading } from "./Status";

type Load<Props> = () => Promise<{ default: ComponentType<Props> }>;

/** A view that is loaded when first shown. React's own `lazy` would delay it by 300 ms, however quickly it loaded. */
export function lazy<Props extends object>(load: Load<Props>, meanwhile: ReactNode = <Loading />) {
  let Loaded: ComponentType<Props> | undefined;
  const preload = async () => {
    Loaded = (await load()).default;
    return Loaded;
  };
  function Lazy(props: Props) {
    const [{ View, error }, set] = useState<{ View?: ComponentType<Props>; error?: unknown }>({ View: Loaded });
    useEffect(() => {
      if (View) return;
      preload().then(
        (loaded) => set({ View: loaded }),
        (error) => set({ error }),
      );
    }, [View]);
    if (error) throw error;
    return View ? <View {...props} /> : meanwhile;
  }
  return Object.assign(Lazy, { preload });
}

const popups: (() => Promise<unknown>)[] = [];

/** A menu or dialog. It loads after the window starts, but before first use, so that it receives the keys typed after its shortcut. */
export function lazyPopup<Props extends object>(load: Load<Props>) {
  const Popup = lazy(load, null);
  popups.push(Popup.preload);
  return Popup;
}

/** One that fails to load says so when it is opened. */
export async function loadPopups() {
  await Promise.allSettled(popups.map((preload) => preload()));
  performance.mark("popups-loaded");
}
