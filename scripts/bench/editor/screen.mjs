/* global document, requestAnimationFrame */
// What a window shows, and since when.

export const STATUS_BAR = ['[id="turnmeter.turnmeter.cost"]'];
/** Each selector but the last is a frame's. */
export const PANEL = ['iframe.webview', '#active-frame', 'main'];
export const viewNamed = (name) => [`.part.sidebar .pane:has(.pane-header[aria-label^="${name}"]) .pane-body`];

/** Runs in the page. After each frame is drawn, it notes the text if that has changed. */
async function record({ place, wanted, quietMs }) {
  const changes = [];
  for (const deadline = Date.now() + 60_000; Date.now() < deadline;) {
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    const element = place.reduce((outer, one) => (outer?.contentDocument ?? outer)?.querySelector(one), document);
    const text = element?.textContent ?? '';
    const isBusy = text === '' || element.querySelector('.codicon-loading, .loading') !== null;
    const last = changes.at(-1);
    if (text !== last?.text || isBusy !== last.isBusy) changes.push({ at: Date.now(), text, isBusy });
    else if (!isBusy && changes.length > 1 && text.includes(wanted) && Date.now() - last.at > quietMs)
      return { shownAt: changes.find((change) => change.text.includes(wanted)).at, settledAt: last.at };
  }
  throw new Error(
    `${place.at(-1)} should have changed to "${wanted}", and shows: ${changes.at(-1).text.slice(0, 300)}`,
  );
}

/**
 * Does `act`, and waits until the place has changed, holds the `wanted` text and has been still for a while. Returns the
 * milliseconds until the text was `shown`, and until the place had `settled`, from the act or the time that it returns.
 */
export async function timeOnScreen(page, place, act, { wanted = '', quietMs = 500 } = {}) {
  const [{ shownAt, settledAt }, startedAt] = await Promise.all([
    page.evaluate(record, { place, wanted, quietMs }),
    page.waitForTimeout(100).then(async () => {
      const now = Date.now();
      return (await act()) ?? now;
    }),
  ]);
  if (settledAt < startedAt) throw new Error(`${place.at(-1)} was still changing before the act. Is the machine idle?`);
  return { shown: shownAt - startedAt, settled: settledAt - startedAt };
}
