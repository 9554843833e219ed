/** Scrolls to `top` as soon as the view has loaded enough of itself, unless the user moves first. Returns a way to stop. */
export function returnTo(top: number): () => void {
  const stop = new AbortController();
  const growth = new ResizeObserver(() => scrollTo(0, top));
  stop.signal.addEventListener('abort', () => growth.disconnect());
  for (const type of ['wheel', 'pointerdown', 'keydown'])
    addEventListener(type, () => stop.abort(), { signal: stop.signal });
  addEventListener('scroll', () => Math.abs(scrollY - top) < 1 && stop.abort(), { signal: stop.signal });
  if (top > 0) growth.observe(document.body);
  else scrollTo(0, 0);
  return () => stop.abort();
}
