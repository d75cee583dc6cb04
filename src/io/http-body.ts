/** A response's text, or null as soon as it passes `mostBytes`. */
export async function textUpTo(body: AsyncIterable<Uint8Array> | null, mostBytes: number): Promise<string | null> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > mostBytes) return null;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
