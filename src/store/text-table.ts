// A chunk's texts as JSON. Most are paths, so a number before a text says how much of the last folder goes before it.

const LONGEST_TEXT = 1024;

export function packTexts(texts: Iterable<string>): string {
  const packed: (string | number)[] = [];
  let last = '';
  for (const whole of texts) {
    const text = whole.slice(0, LONGEST_TEXT);
    let shared = 0;
    for (let at = 0; at < text.length && at < last.length && text.charCodeAt(at) === last.charCodeAt(at); at++)
      if (text.charCodeAt(at) === 0x2f) shared = at + 1;
    if (shared > 0) packed.push(shared);
    packed.push(text.slice(shared));
    if (text.includes('/')) last = text;
  }
  return JSON.stringify(packed);
}

export function unpackTexts(json: string): string[] {
  const texts: string[] = [];
  let last = '';
  let start = '';
  for (const item of JSON.parse(json) as (string | number)[]) {
    if (typeof item === 'number') start = last.slice(0, item);
    else {
      texts.push(start + item);
      if (start !== '' || item.includes('/')) last = start + item;
      start = '';
    }
  }
  return texts;
}
