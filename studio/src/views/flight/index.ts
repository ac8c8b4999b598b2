// The 3D view.
import type { View, ViewHost } from "../view.ts";

export function createFlightView(element: HTMLElement, host: ViewHost): View {
  return {
    show: () => host.showProgress("waiting"),
    setVisible: (visible) => void (element.hidden = !visible),
  };
}
