// Fetches a file for Rust as the page would, under the same policy.

export async function fetchText(url: string, max: number): Promise<string | undefined> {
  try {
    const { ok, body } = await fetch(url, { redirect: 'error' });
    if (!ok || !body) return undefined;
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    let text = '';
    while (text.length <= max) {
      const { done, value } = await reader.read();
      if (done) return text;
      text += value;
    }
    await reader.cancel();
  } catch {
    // What cannot be fetched is done without.
  }
  return undefined;
}
