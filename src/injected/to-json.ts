// Turns an evaluated value into JSON text, in the page's own world.

export async function toJson(value: unknown, max: number): Promise<string | undefined> {
  const ancestors: unknown[] = [];
  const json = JSON.stringify(await value, function (this: unknown, _: string, each: unknown): unknown {
    if (typeof each === 'bigint') return String(each);
    if (typeof each !== 'object' || each === null) return each;
    ancestors.length = ancestors.indexOf(this) + 1;
    if (ancestors.includes(each)) return '[circular]';
    if (each instanceof Node) return `[${each.nodeName.toLowerCase()}]`;
    if (each instanceof Error) return String(each);
    const plain = each instanceof Map || each instanceof Set ? [...each] : each;
    ancestors.push(each, plain);
    if (plain === each) ancestors.pop();
    return plain;
  });
  return json?.slice(0, max);
}
