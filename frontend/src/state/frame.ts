// The window's zoom and size, kept from one start to the next.
import { create } from "zustand";
import { api } from "../api";
import { coalesce } from "./coalesce";
import { showError } from "./overlays";

const actual = 100;
const steps = [50, 67, 80, 90, actual, 110, 125, 150, 175, 200];
const settleMs = 300;

/** In percent. */
export const useZoom = create<number>(() => actual);

const showZoom = coalesce(async () => {
  const percent = useZoom.getState();
  if (await api.zoomView(percent)) return;
  const { style } = document.documentElement;
  style.zoom = `${percent}%`;
  style.setProperty("--zoom", String(percent / actual));
});

const rememberZoom = coalesce(() => api.rememberZoom(useZoom.getState()));

async function setZoom(percent?: number) {
  if (!percent) return;
  useZoom.setState(percent, true);
  await Promise.all([showZoom(), rememberZoom()]);
}

export const resetZoom = () => setZoom(actual);

export function zoomBy(direction: 1 | -1) {
  const now = useZoom.getState();
  return setZoom(direction > 0 ? steps.find((step) => step > now) : steps.findLast((step) => step < now));
}

export async function followFrame() {
  let timer: number | undefined;
  window.addEventListener("resize", () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => api.rememberSize().catch(showError), settleMs);
  });
  useZoom.setState((await api.frame()).zoom, true);
  if (useZoom.getState() !== actual) await showZoom();
}
