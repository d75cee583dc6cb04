/** The top of a chain of parents, which may end at one that is gone, or loop. */
export function rootOf(id: string, parentOf: (id: string) => string | null | undefined): string {
  const chain = new Set<string>();
  let top = id;
  while (!chain.has(top)) {
    chain.add(top);
    top = parentOf(top) || top;
  }
  return top;
}
