// Canvases that are sharp on any screen.

/** Clears the canvas, with a pixel for each of the screen's, and gives a context that measures in CSS pixels. */
export function freshContext(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d")!;
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  context.lineJoin = context.lineCap = "round";
  return context;
}

export const themeColor = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
